package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/check"
	"pagefeed/internal/cli/view"
	"pagefeed/internal/state/database"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

// tryTimeout keeps `add` quick when the page is slow or the network is down.
const tryTimeout = 5 * time.Second

type addCommand struct {
	URL         string   `arg:"" help:"The page."`
	Description []string `arg:"" optional:"" help:"Its name, with any tags and options."`
	Auto        bool     `help:"Write the mode that suits the page: price, items or none."`
}

func (addCommand) Help() string {
	return `With --group, the link goes under that heading.

Examples:

    pagefeed add https://example.org My Page
    pagefeed add --auto https://example.org/news News
    pagefeed add https://shop.example/kettle Kettle mode=price below=40 --group Shopping`
}

func (c addCommand) Run(ctx context.Context, a *app) error {
	if len(a.Group) > 1 {
		return errors.New("give one --group: a link goes under one heading")
	}
	if c.Auto {
		mode, err := a.suitableMode(ctx, c.URL, c.Description)
		if err != nil {
			return err
		}
		c.Description = append(c.Description, mode...)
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

// suitableMode returns the option that --auto adds to the words, if any. Words that choose a mode or a part stand as they are.
func (a *app) suitableMode(ctx context.Context, url string, words []string) ([]string, error) {
	_, line, err := parseWords(url, words)
	if err != nil {
		// Options such as only=drops are valid only once the mode is there.
		if _, line, _ = parseWords(url, append(slices.Clone(words), "mode=price")); line.URL == "" {
			return nil, err
		}
	}
	f := line.Options.Filter
	if slices.ContainsFunc(strings.Fields(strings.Join(words, " ")), func(w string) bool { return strings.HasPrefix(w, "mode=") }) || f.Item+f.Select+f.XPath+f.JQ != "" {
		return nil, nil
	}
	preview, err := a.look(ctx, line)
	switch preview.Suggested {
	case "":
		return nil, fmt.Errorf("--auto needs to see the page, so nothing was added: %w", err)
	case check.SuggestAuto:
		return nil, nil
	}
	return []string{"mode=" + preview.Suggested}, nil
}

func (a *app) look(ctx context.Context, line watch.Watch) (check.Preview, error) {
	client, err := a.openClient()
	if err != nil {
		return check.Preview{}, err
	}
	return check.Look(ctx, client, line)
}

// tryPage reports at once if the page cannot be checked, and else how it is best followed.
func (a *app) tryPage(ctx context.Context, line watch.Watch) {
	ctx, cancel := context.WithTimeout(ctx, tryTimeout)
	defer cancel()
	preview, err := a.look(ctx, line)
	if err != nil && ctx.Err() == nil {
		a.log.Warn().Msgf("the page cannot be checked just now: %v", err)
	}
	if preview.Suggested != "" {
		view.Advice(os.Stdout, preview, line)
	}
}
