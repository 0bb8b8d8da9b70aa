package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"golang.org/x/term"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/cli/pager"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/versions"
	"pagefeed/internal/watchlist/reconcile"
)

const whenHelp = `WHEN is a version's number, a date, a date and time, or a time ago, and means the version that held then. A date alone means the end of that day. Old versions are read with the watch's present options.`

// watchArgs name the watch whose versions a command reads.
type watchArgs struct {
	Name []string `arg:"" help:"The feed's name, or its description."`
	URL  string   `placeholder:"URL" help:"Which page, if the feed has several. A part of its address or of its line will do."`
}

type versionsCommand struct {
	watchArgs
	JSON bool `help:"Print one object a line for each version."`
}

func (versionsCommand) Help() string {
	return `Example:

    pagefeed versions my_page`
}

func (c versionsCommand) Run(ctx context.Context, a *app) error {
	timeline, err := c.open(ctx, a)
	if err != nil {
		return err
	}
	if c.JSON {
		encoder := jsonLines()
		for _, v := range timeline.Versions {
			err = errors.Join(err, encoder.Encode(v))
		}
		return err
	}
	if len(timeline.Versions) == 0 {
		return versions.ErrNone
	}
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "VERSION\tFOUND\tSIZE\tREPORTED")
	for _, v := range timeline.Versions {
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\n", v.Number, v.Time.Local().Format(versions.TimeLayout), humanize.Bytes(uint64(v.Size)), cmp.Or(plain.Line(v.Summary), "-"))
	}
	_ = table.Flush() // into memory
	return pager.Show(ctx, os.Stdout, func(pager.Screen) string { return out.String() })
}

type showCommand struct {
	watchArgs
	At  string `placeholder:"WHEN" help:"Which version; the newest by default."`
	Raw bool   `help:"Write the bytes that were downloaded."`
}

func (showCommand) Help() string {
	return whenHelp + `

Examples:

    pagefeed show my_page --at 2026-03-02
    pagefeed show my_page --at 1 --raw > first.html`
}

func (c showCommand) Run(ctx context.Context, a *app) error {
	timeline, err := c.open(ctx, a)
	if err != nil {
		return err
	}
	version, err := timeline.At(c.At, time.Now())
	if err != nil {
		return err
	}
	if !c.Raw {
		blocks, err := timeline.Blocks(ctx, version)
		if err != nil {
			return err
		}
		return pager.Show(ctx, os.Stdout, func(pager.Screen) string { return versions.Text(blocks) })
	}
	page, err := timeline.Page(ctx, version)
	if err != nil {
		return err
	}
	if term.IsTerminal(int(os.Stdout.Fd())) && bytes.ContainsFunc(page.Body, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) }) {
		return errors.New("this version holds control characters, which a terminal would obey; send it to a file with > FILE")
	}
	_, err = os.Stdout.Write(page.Body)
	return err
}

type diffCommand struct {
	watchArgs
	From string `placeholder:"WHEN" help:"The earlier version; by default the one before --to."`
	To   string `placeholder:"WHEN" help:"The later version; the newest by default."`
}

func (diffCommand) Help() string {
	return whenHelp + `

Examples:

    pagefeed diff my_page --from 7d
    pagefeed diff my_page --from 3 --to "2026-03-02 14:30"`
}

func (c diffCommand) Run(ctx context.Context, a *app) error {
	timeline, err := c.open(ctx, a)
	if err != nil {
		return err
	}
	to, err := timeline.At(c.To, time.Now())
	if err != nil {
		return err
	}
	from := timeline.Before(to)
	if c.From != "" {
		from, err = timeline.At(c.From, time.Now())
	}
	if early, ok := errors.AsType[versions.TooEarlyError](err); ok {
		a.log.Warn().Msgf("%v, so the comparison starts there", err)
		from = early.First
	} else if err != nil {
		return err
	}
	rows, err := timeline.Compare(ctx, from, to)
	if err != nil {
		return err
	}
	name := func(v archive.Version) string {
		return fmt.Sprintf("version %d, %s", v.Number, v.Time.Local().Format(versions.TimeLayout))
	}
	if len(rows) == 0 {
		fmt.Fprintf(os.Stderr, "Nothing differs between %s and %s.\n", name(from), name(to))
		return nil
	}
	return pager.Show(ctx, os.Stdout, func(screen pager.Screen) string {
		return fmt.Sprintf("--- %s\n+++ %s\n%s", name(from), name(to), versions.Unified(rows, screen.Colour))
	})
}

func (c watchArgs) open(ctx context.Context, a *app) (*versions.Timeline, error) {
	feed, err := a.findFeed(ctx, c.Name)
	if err != nil {
		return nil, err
	}
	watches, err := a.store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if err != nil {
		return nil, err
	}
	stored, err := c.choose(slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return w.Listing.FeedID != feed.ID }))
	if err != nil {
		return nil, err
	}
	return versions.Open(ctx, a.store, stored.ID, a.presentOptions(ctx, stored))
}

// choose picks the watch that --url names. It prefers a whole address to a part of a line, and a listed watch to a removed one.
func (c watchArgs) choose(all []hashstore.Watch) (*hashstore.Watch, error) {
	var exact, partial catalog.Feed
	var lines string
	for i, w := range all {
		if w.Listing.URL == c.URL {
			exact.Watches = append(exact.Watches, &all[i])
		} else if strings.Contains(w.Listing.URL+" "+w.Listing.Link, c.URL) {
			partial.Watches = append(partial.Watches, &all[i])
		}
		lines += "\n" + plain.Line(cmp.Or(w.Listing.Link, w.Listing.URL))
	}
	matching := exact.Current()
	if len(matching) == 0 {
		matching = partial.Current()
	}
	switch len(matching) {
	case 0:
		return nil, fmt.Errorf("no line of the feed holds %q; its lines are:%s", c.URL, lines)
	case 1:
		return matching[0], nil
	}
	return nil, fmt.Errorf("the feed has several watches; give --url the address of one, or another part of its line:%s", lines)
}

// presentOptions returns those of the watch's line in a local list, which may
// have been edited since the last check, or else the stored ones.
func (a *app) presentOptions(ctx context.Context, stored *hashstore.Watch) filter.Options {
	if !a.source().Remote() {
		list, _ := a.readList(ctx) // with no list, nothing is found below
		continued, _ := reconcile.Lookup(ctx, a.store, list)
		if i := slices.IndexFunc(continued, func(w *hashstore.Watch) bool { return w != nil && w.ID == stored.ID }); i >= 0 {
			return list.Watches[i].Options.Filter
		}
	}
	return reconcile.Parse(stored).Line.Options.Filter
}
