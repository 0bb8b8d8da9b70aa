package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

type listCommand struct {
	JSON bool `help:"Print one object a line for each watch."`
}

func (listCommand) Help() string {
	return `Examples:

    pagefeed list
    pagefeed list --group papers --json`
}

type listRow struct {
	Feed    string         `json:"feed"`
	Title   string         `json:"title"`
	URL     string         `json:"url"`
	Groups  []string       `json:"groups"`
	Tags    []string       `json:"tags"`
	Health  catalog.Health `json:"health"`
	Entries int            `json:"entries"`
	Checked time.Time      `json:"checked,omitzero"`
	Changed time.Time      `json:"changed,omitzero"`
	Error   string         `json:"error,omitzero"`
	MovedTo string         `json:"moved_to,omitzero"`
	Offers  string         `json:"offers,omitzero"`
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
	counts, err := store.Counts(ctx)
	if err != nil {
		return err
	}
	var rows []listRow
	for i, line := range list.Watches {
		if stored := cmp.Or(matches[i], &hashstore.Watch{}); a.inGroups(line) {
			rows = append(rows, newListRow(line, stored, counts[stored.ID]))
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

func newListRow(line watch.Watch, stored *hashstore.Watch, entries int) listRow {
	status := stored.Status
	row := listRow{
		Feed: line.Feed, Title: line.Title, URL: line.URL, Groups: []string{}, Tags: line.Options.Tags(), Health: catalog.HealthOf(stored), Entries: entries,
		Checked: status.Checked, Changed: status.Changed, Error: status.Error, MovedTo: status.MovedTo, Offers: status.Offers,
	}
	for _, group := range line.Groups {
		row.Groups = append(row.Groups, group.Name)
	}
	return row
}

func printWatches(rows []listRow) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "FEED\tHEALTH\tENTRIES\tLAST CHANGE\tURL")
	for _, row := range rows {
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", row.Feed, row.Health, row.Entries, localTime(row.Changed), plain.Line(row.URL))
		note := func(label, text string) {
			if text != "" {
				fmt.Fprintf(table, "\t\t\t\t  %s %s\n", label, plain.Line(text))
			}
		}
		note("fails:", row.Error)
		note("has moved to", row.MovedTo)
		note("offers a feed of its own:", row.Offers)
	}
	return table.Flush()
}
