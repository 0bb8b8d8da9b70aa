package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/watchlist/reconcile"
)

type newAddressCommand struct {
	Name []string `arg:"" help:"The feed's name, or its description."`
}

func (newAddressCommand) Help() string {
	return `The files at the old address are removed. Give the new one to those who should keep reading.

Example:

    pagefeed new-address club_news`
}

func (c newAddressCommand) Run(ctx context.Context, a *app) error {
	store, err := a.readStore(ctx)
	if err != nil {
		return err
	}
	feed, err := reconcile.NewAddress(ctx, store, a.publishing(), strings.Join(c.Name, " "))
	if err != nil {
		return err
	}
	file := catalog.Place{Secret: feed.Secret}.Stem() + feedfile.AtomExt
	fmt.Println(cmp.Or(feedfile.Address(string(a.BaseURL), file), filepath.Join(a.Out, file)))
	return nil
}
