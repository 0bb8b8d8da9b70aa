package main

import (
	"context"
	"os"
	"slices"

	"pagefeed/internal/watchlist/importer"
	"pagefeed/watch"
)

type exportCommand struct{}

func (exportCommand) Help() string {
	return `This lists the watched sources. To subscribe to pagefeed's own feeds, use feeds.opml in --out.

Example:

    pagefeed export > watchlist.opml`
}

func (exportCommand) Run(ctx context.Context, a *app) error {
	list, err := a.readList(ctx)
	if err != nil {
		return err
	}
	list.Watches = slices.DeleteFunc(list.Watches, func(line watch.Watch) bool { return !a.inGroups(line) })
	return importer.Export(os.Stdout, list)
}
