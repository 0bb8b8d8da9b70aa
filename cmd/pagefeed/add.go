package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"pagefeed/internal/check"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/database"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

// tryTimeout keeps `add` quick when the page is slow or the network is down.
const tryTimeout = 5 * time.Second

type addCommand struct {
	URL         string   `arg:"" help:"The page."`
	Description []string `arg:"" optional:"" help:"Its name, with any tags and options."`
}

func (addCommand) Help() string {
	return `With --group, the link goes under that heading.

Examples:

    pagefeed add https://example.org My Page
    pagefeed add https://shop.example/kettle Kettle select=.price below=40 --group Shopping`
}

func (c addCommand) Run(ctx context.Context, a *app) error {
	if len(a.Group) > 1 {
		return errors.New("give one --group: a link goes under one heading")
	}
	link, line, err := parseWords(c.URL, c.Description)
	if err != nil {
		return err
	}
	added := edit.ParseLink(link)
	if len(a.Group) == 1 {
		added.Group = a.Group[0]
	}
	if _, err := os.Stat(a.Watchlist); errors.Is(err, fs.ErrNotExist) && !a.source().Remote() && database.IsFile(a.State) && database.Exists(a.State) {
		a.log.Warn().Msgf("%s is missing, so a new list is started; the next check stops watching all that is not on it", a.Watchlist)
	}
	list := edit.List{Source: a.source()}
	result, err := list.Add(ctx, added)
	if err != nil {
		return err
	}
	if result.Known {
		fmt.Printf("%s is already in %s.\n", result.Watch.Feed, a.Watchlist)
	} else {
		fmt.Printf("Added %s to %s. The next check starts its feed.\n", result.Watch.Feed, a.Watchlist)
	}
	for _, warning := range result.Warnings {
		a.log.Warn().Msg(warning.Message)
	}
	a.tryPage(ctx, line)
	return nil
}

// parseWords reads a watch from the command line.
func parseWords(url string, words []string) (link string, line watch.Watch, err error) {
	if link, err = watch.Link(url, words...); err != nil {
		return "", line, err
	}
	return link, watch.Parse(link, watch.ParseOptions{}).Watches[0], nil
}

// tryPage reports at once if the page cannot be checked, or has a feed of its own.
func (a *app) tryPage(ctx context.Context, line watch.Watch) {
	ctx, cancel := context.WithTimeout(ctx, tryTimeout)
	defer cancel()
	client, err := a.openClient()
	var preview check.Preview
	if err == nil {
		preview, err = check.Look(ctx, client, line)
	}
	if err != nil && ctx.Err() == nil {
		a.log.Warn().Msgf("the page cannot be checked just now: %v", err)
	}
	if preview.Document != nil {
		printOffers(preview.Document.Feeds)
	}
}

func printOffers(feeds []string) {
	for _, feed := range feeds {
		fmt.Println("The page offers a feed of its own:", plain.Line(feed))
	}
}
