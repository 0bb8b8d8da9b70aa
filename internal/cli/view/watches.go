package view

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"pagefeed/internal/cli/terminal"
	"pagefeed/internal/plain"
	"pagefeed/internal/report"
	"pagefeed/internal/state/catalog"
)

// Watches shows a table of watches.
func Watches(out io.Writer, rows []report.Watch) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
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
