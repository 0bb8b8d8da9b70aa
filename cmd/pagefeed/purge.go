package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/watchlist/reconcile"
)

type purgeCommand struct {
	Names []string `arg:"" optional:"" name:"name" help:"The feeds to purge."`
	All   bool     `help:"Purge every feed, or with --group every feed of those groups."`
}

func (purgeCommand) Help() string {
	return `This cannot be undone. The list is not touched: a feed that is still on it starts afresh at the next check.

Examples:

    pagefeed purge my_page
    pagefeed purge --all`
}

func (c purgeCommand) Validate() error {
	if c.All == (len(c.Names) > 0) {
		return errors.New("give either the names of feeds or --all")
	}
	return nil
}

func (c purgeCommand) Run(ctx context.Context, a *app) error {
	store, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	purged, err := reconcile.Purge(ctx, store, a.publishing(), c.Names, a.groups())
	if err == nil {
		fmt.Printf("Purged %s.\n", english.Plural(purged, "feed", ""))
	}
	return err
}
