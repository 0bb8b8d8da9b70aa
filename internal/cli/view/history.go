package view

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/terminal"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/passage"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/reconcile"
)

// History shows a feed's entries, and what its watches have held back.
func History(ctx context.Context, out io.Writer, store *hashstore.Store, feed hashstore.Feed, entries []hashstore.Entry) error {
	passages, err := passagesOf(ctx, store, entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		fmt.Fprintf(out, "%s  %s  %s\n", terminal.Time(entry.Time), entry.Category, plain.Line(entry.Title))
		for line := range strings.Lines(prose.Text(entry.HTML) + "\n" + entry.Link) {
			if line = plain.Line(line); line != "" {
				fmt.Fprintln(out, "   ", line)
			}
		}
		for _, p := range passages[entry.ID] {
			fmt.Fprintf(out, "    To ignore changes at “%s”: %s\n", plain.Cut(p.Text, 40), p.Option())
			if !p.Lasts {
				fmt.Fprintln(out, "      Nothing names this part, so the selector may move to other content.")
			}
		}
		fmt.Fprintln(out)
	}
	return printHeldBack(ctx, out, store, feed)
}

// passagesOf returns the changed passages of each watch's latest entries, by entry id.
func passagesOf(ctx context.Context, store *hashstore.Store, entries []hashstore.Entry) (map[string][]passage.Passage, error) {
	var ids []int64
	for _, entry := range entries {
		if entry.Category == hashstore.Changed && !slices.Contains(ids, entry.WatchID) {
			ids = append(ids, entry.WatchID)
		}
	}
	if ids == nil {
		return nil, nil
	}
	watches, err := store.Watches(ctx, hashstore.WatchQuery{IDs: ids, Private: true})
	found := map[string][]passage.Passage{}
	for _, w := range watches {
		changes, err := passage.Latest(ctx, store, w.ID, reconcile.Parse(&w).Line.Options.Filter)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			found[change.Entry.ID] = change.Passages
		}
	}
	return found, err
}

func printHeldBack(ctx context.Context, out io.Writer, store *hashstore.Store, feed hashstore.Feed) error {
	watches, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if err != nil {
		return err
	}
	for _, w := range watches {
		if w.Listing.FeedID != feed.ID {
			continue
		}
		withheld, err := store.Withheld(ctx, w.ID)
		if err != nil {
			return err
		}
		if len(withheld) > 0 {
			fmt.Fprintf(out, "Held back on %s:\n", plain.Line(w.Listing.URL))
		}
		for _, note := range withheld {
			printWithheld(out, note.Rule+", "+terminal.Time(note.Time), note.Text, note.Advice)
		}
		if w.Status.Error != "" {
			fmt.Fprintf(out, "The last check of %s failed: %s\n", plain.Line(w.Listing.URL), plain.Line(w.Status.Error))
		}
	}
	return nil
}
