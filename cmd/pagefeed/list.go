package main

import (
	"context"
	"os"

	"pagefeed/internal/cli/view"
	"pagefeed/internal/report"
	"pagefeed/internal/watchlist/reconcile"
)

type listCommand struct {
	JSON bool `help:"Print one object a line for each watch."`
}

func (listCommand) Help() string {
	return `Examples:

    pagefeed list
    pagefeed list --group papers --json`
}

func (c listCommand) Run(ctx context.Context, a *app) error {
	list, err := a.readList(ctx)
	if err != nil {
		return err
	}
	for _, problem := range list.Problems {
		a.log.Warn().Msgf("watchlist line %d: %s", problem.Line, problem.Message)
	}
	store, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	matches, err := reconcile.Lookup(ctx, store, list)
	if err != nil {
		return err
	}
	all, err := report.Watches(ctx, store, list.Watches, matches)
	if err != nil {
		return err
	}
	var rows []report.Watch
	for i, line := range list.Watches {
		if a.inGroups(line) {
			rows = append(rows, all[i])
		}
	}
	if !c.JSON {
		return view.Watches(os.Stdout, rows)
	}
	out := jsonLines()
	for _, row := range rows {
		if err := out.Encode(row); err != nil {
			return err
		}
	}
	return nil
}
