package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pagefeed/internal/check"
	"pagefeed/internal/plain"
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
	heading := ""
	if len(a.Group) == 1 {
		heading = a.Group[0]
	}
	result := "Added %s to %s. The next check starts its feed.\n"
	err = a.source().Edit(ctx, func(text string) (string, error) {
		edited := watch.Add(text, link, heading)
		if slices.EqualFunc(watch.Parse(text, watch.ParseOptions{}).Watches, watch.Parse(edited, watch.ParseOptions{}).Watches, sameWatch) {
			result = "%s is already in %s.\n"
			return text, nil
		}
		return edited, nil
	})
	if err != nil {
		return err
	}
	fmt.Printf(result, line.Feed, a.Watchlist)
	a.tryPage(ctx, line)
	return nil
}

func sameWatch(a, b watch.Watch) bool {
	return a.String() == b.String() && slices.Equal(a.Groups, b.Groups)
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
