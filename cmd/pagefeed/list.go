package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"pagefeed/internal/cli/terminal"
	"pagefeed/internal/plain"
	"pagefeed/internal/report"
	"pagefeed/internal/state/catalog"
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
		return printWatches(rows)
	}
	out := jsonLines()
	for _, row := range rows {
		if err := out.Encode(row); err != nil {
			return err
		}
	}
	return nil
}

func printWatches(rows []report.Watch) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FEED\tHEALTH\tENTRIES\tLAST CHANGE\tURL")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", row.Feed, row.Health, row.Entries, terminal.Time(row.Changed), plain.Line(row.URL))
		note := func(label, text string) {
			if text != "" {
				fmt.Fprintf(table, "\t\t\t\t  %s %s\n", label, plain.Line(text))
			}
		}
		note("now:", cmp.Or(row.Unmet, row.Reading))
		if strings.HasPrefix(row.Address, catalog.PrivateDir+"/") {
			note("private, at", row.Address)
		}
		note("fails:", row.Error)
		note("has moved to", row.MovedTo)
		note("offers a feed of its own:", row.Offers)
	}
	return table.Flush()
}
