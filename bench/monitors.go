package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"

	"pagefeed/hashstore"
)

// A monitor is pagefeed or urlwatch, with a list of pages and a state of its own.
type monitor interface {
	fmt.Stringer
	// check makes one pass, and returns each page's outcome by its URL.
	check(context.Context) (outcomes, cost, error)
	// news returns what a user would read about a page after the last pass.
	news(page int) (string, error)
}

type outcomes map[string]hashstore.Outcome

// expect fails unless each page had the outcome that is wanted of it.
func (o outcomes) expect(urls []string, want func(page int) hashstore.Outcome) error {
	for page, url := range urls {
		if o[url] != want(page) {
			return fmt.Errorf("the outcome of %s is %q, not %q", url, o[url], want(page))
		}
	}
	return nil
}

func all(outcome hashstore.Outcome) func(int) hashstore.Outcome {
	return func(int) hashstore.Outcome { return outcome }
}

// newMonitors returns pagefeed, and then urlwatch unless it is left out.
func (b *bench) newMonitors(urls []string) ([]monitor, error) {
	ours, err := b.newPagefeed(urls)
	if err != nil || b.alone {
		return []monitor{ours}, err
	}
	peer, err := b.newUrlwatch(urls)
	return []monitor{ours, peer}, err
}

type pagefeed struct {
	home
	binary string
}

func (b *bench) newPagefeed(urls []string) (*pagefeed, error) {
	var list strings.Builder
	for page, url := range urls {
		fmt.Fprintf(&list, "* [%s Page %d]\n", url, page)
	}
	home, err := b.newHome("watchlist.txt", list.String())
	return &pagefeed{home: home, binary: b.binary}, err
}

func (*pagefeed) String() string { return "pagefeed" }

func (p *pagefeed) check(ctx context.Context) (outcomes, cost, error) {
	output, c, err := p.measure(ctx, p.binary, "check", "--allow-private", "--json")
	found := outcomes{}
	for line := range strings.Lines(output) {
		var row struct {
			URL, Error string
			Outcome    hashstore.Outcome
		}
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			return nil, c, err
		}
		found[row.URL] = row.Outcome
		if row.Error != "" {
			progress("%s: %s", row.URL, row.Error)
		}
	}
	return found, c, err
}

// checkAll makes a pass in which every page must have one outcome.
func (p *pagefeed) checkAll(ctx context.Context, urls []string, want hashstore.Outcome) (cost, error) {
	found, c, err := p.check(ctx)
	if err != nil {
		return c, err
	}
	return c, found.expect(urls, all(want))
}

func (p *pagefeed) news(page int) (string, error) {
	feed, err := os.ReadFile(p.path(fmt.Sprintf("public/feeds/page_%d.xml", page)))
	return string(feed), err
}

type urlwatch struct {
	home
	urls   []string
	report string
}

func (b *bench) newUrlwatch(urls []string) (*urlwatch, error) {
	jobs := make([]string, len(urls))
	for page, url := range urls {
		jobs[page] = fmt.Sprintf("url: %s\nfilter:\n  - html2text\n", url)
	}
	home, err := b.newHome("urls.yaml", strings.Join(jobs, "---\n"))
	return &urlwatch{home: home, urls: urls}, err
}

func (*urlwatch) String() string { return "urlwatch" }

var (
	urlwatchHeading  = regexp.MustCompile(`(?m)^(NEW|CHANGED|ERROR): (http://\S+)$`)
	urlwatchOutcomes = map[string]hashstore.Outcome{
		"NEW": hashstore.OutcomeStarted, "CHANGED": hashstore.OutcomeChanged, "ERROR": hashstore.OutcomeFailed,
	}
)

func (u *urlwatch) check(ctx context.Context) (found outcomes, c cost, err error) {
	u.report, c, err = u.measure(ctx, "urlwatch", "--urls", u.path("urls.yaml"))
	found = outcomes{}
	for _, url := range u.urls {
		found[url] = hashstore.OutcomeUnchanged // of which it says nothing
	}
	for _, heading := range urlwatchHeading.FindAllStringSubmatch(u.report, -1) {
		found[heading[2]] = urlwatchOutcomes[heading[1]]
	}
	return found, c, err
}

func (u *urlwatch) news(int) (string, error) { return u.report, nil }
