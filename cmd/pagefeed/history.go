package main

import (
	"context"
	"os"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/view"
	"pagefeed/internal/output/notify"
)

type historyCommand struct {
	Name []string `arg:"" help:"The feed's name, or its description."`
	JSON bool     `help:"Print one object a line for each entry, as webhooks get it."`
}

func (historyCommand) Help() string {
	return `The newest entry comes last. Each changed passage of the latest ones has the
ignore= option that would leave it out from now on.

Example:

    pagefeed history my_page`
}

func (c historyCommand) Run(ctx context.Context, a *app) error {
	feed, err := a.findFeed(ctx, c.Name)
	if err != nil {
		return err
	}
	entries, err := a.store.Entries(ctx, hashstore.EntryQuery{FeedID: feed.ID, Private: true})
	if err != nil {
		return err
	}
	if !c.JSON {
		return view.History(ctx, os.Stdout, a.store, feed, entries)
	}
	encoder := jsonLines()
	for _, entry := range entries {
		if err := encoder.Encode(notify.NewEntryJSON(entry)); err != nil {
			return err
		}
	}
	return nil
}
