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

type loginCommand struct {
	Name string `arg:"" help:"The NAME of [auth.NAME.login]."`
}

func (loginCommand) Help() string {
	return `Checks log in by themselves. Use this to try new settings, or to end the wait after a refused password.

Example:

    pagefeed login club`
}

func (c loginCommand) Run(ctx context.Context, a *app) error {
	client, err := a.openClient()
	if err == nil {
		err = client.LogIn(ctx, c.Name)
	}
	if err == nil {
		fmt.Printf("The site did not refuse the login. `pagefeed preview URL auth=%s` shows what it opens.\n", c.Name)
	}
	return err
}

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
