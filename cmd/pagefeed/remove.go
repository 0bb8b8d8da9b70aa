package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

type removeCommand struct {
	Name []string `arg:"" help:"The feed's name, or its description."`
}

func (removeCommand) Help() string {
	return `The feed and its history stay until it is purged.

Example:

    pagefeed remove my_page`
}

func (c removeCommand) Run(ctx context.Context, a *app) error {
	name := strings.Join(c.Name, " ")
	list := edit.List{Source: a.source()}
	removed, err := list.RemoveFeed(ctx, name)
	if errors.Is(err, edit.ErrNotListed) {
		return fmt.Errorf("no feed in %s is named %q; `pagefeed list` shows the names", a.Watchlist, name)
	}
	if err == nil {
		fmt.Printf("Removed %s from %s. The feed stays until `pagefeed purge %s`.\n", english.Plural(removed, "link", ""), a.Watchlist, watch.Name(name))
	}
	return err
}
