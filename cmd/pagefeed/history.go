package main

import (
	"context"
	"os"

	"pagefeed/internal/cli/view"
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
	feed, err := a.findFeed(ctx, c.Name)
	if err != nil {
		return err
	}
	return view.History(ctx, os.Stdout, a.store, feed)
}
