package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/terminal"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/passage"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/reconcile"
)

type historyCommand struct {
	Name []string `arg:"" help:"The feed's name, or its description."`
}

func (historyCommand) Help() string {
	return `The newest entry comes last. Each changed passage of the latest ones has the
ignore= option that would leave it out from now on.

Example:

    pagefeed history my_page`
}

func (c historyCommand) Run(ctx context.Context, a *app) error {
	store, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return err
	}
	if len(feeds) == 0 {
		return errors.New("nothing has been checked yet; run `pagefeed check` first")
	}
	feed, err := reconcile.FindFeed(feeds, strings.Join(c.Name, " "))
	if err != nil {
		return err
	}
	entries, err := store.Entries(ctx, hashstore.EntryQuery{FeedID: feed.ID, Private: true})
	if err != nil {
		return err
	}
	passages, err := passagesOf(ctx, store, entries)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		fmt.Printf("%s  %s  %s\n", terminal.Time(entry.Time), entry.Category, plain.Line(entry.Title))
		for line := range strings.Lines(prose.Text(entry.HTML) + "\n" + entry.Link) {
			if line = plain.Line(line); line != "" {
				fmt.Println("   ", line)
			}
		}
		for _, p := range passages[entry.ID] {
			fmt.Printf("    To ignore changes at “%s”: %s\n", plain.Cut(p.Text, 40), p.Option())
		}
		fmt.Println()
	}
	return printHeldBack(ctx, store, feed)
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

func printHeldBack(ctx context.Context, store *hashstore.Store, feed hashstore.Feed) error {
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
			fmt.Printf("Held back on %s:\n", plain.Line(w.Listing.URL))
		}
		for _, note := range withheld {
			printWithheld(note.Rule+", "+terminal.Time(note.Time), note.Text, note.Advice)
		}
		if w.Status.Error != "" {
			fmt.Printf("The last check of %s failed: %s\n", plain.Line(w.Listing.URL), plain.Line(w.Status.Error))
		}
	}
	return nil
}
