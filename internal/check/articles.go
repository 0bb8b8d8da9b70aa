package check

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/internal/fetch"
	"pagefeed/internal/read/article"
)

const (
	maxArticles = 200 // for one check, the newest first
	// maxSilent is how often a host may fail to answer before its other articles are left out.
	maxSilent = 3
)

// addArticles replaces the body of each item with the article at its link. An item whose article fails keeps its summary.
func (c *check) addArticles(ctx context.Context) {
	own, _, _ := strings.Cut(c.line.URL, "#")
	bodies, silent := map[string]string{own: ""}, map[string]int{}
	for i, e := range slices.Backward(c.Entries) {
		address, _, _ := strings.Cut(e.Link, "#")
		if _, done := bodies[address]; !done && e.Category == hashstore.Item && len(bodies) <= maxArticles && silent[fetch.Host(address)] < maxSilent {
			body, err := c.getArticle(ctx, address)
			if bodies[address] = body; err != nil && ctx.Err() == nil {
				c.checker.Log.Warn().Err(err).Str("url", address).Msg("an article cannot be read, so its item has the summary")
			}
			if fetch.Unreachable(err) {
				silent[fetch.Host(address)]++
			}
		}
		if body := bodies[address]; body != "" {
			c.Entries[i].HTML = body
		}
	}
}

// getArticle returns the article at an address, safe to show.
func (c *check) getArticle(ctx context.Context, address string) (safe string, err error) {
	// wait=, click= and scroll= describe the list's page, not an article's.
	page, err := c.getFurther(ctx, fetch.Request{URL: address, Auth: c.line.Options.Auth, Browser: c.line.Options.Browser})
	if err != nil {
		return "", err
	}
	err = c.checker.catchPanic(func() error {
		markup, err := article.Read(page, c.line.Options.Filter.Ignore)
		safe = entry.OfItem(&document.Item{HTML: markup}, address, false).HTML
		return err
	})
	return safe, err
}

// getFurther downloads a further page or an article. A check makes one such download at a
// time, in the place that it holds for its own host. Other hosts get one at a time from all checks.
func (c *check) getFurther(ctx context.Context, request fetch.Request) (document.Page, error) {
	c.stopReading()
	defer c.startReading()
	host := fetch.Host(request.URL)
	if host != fetch.Host(c.line.URL) {
		defer c.checker.otherHosts.take(host)()
	}
	if until := c.checker.rests.end(host); until.After(time.Now()) {
		return document.Page{}, fmt.Errorf("%s asked to be left alone until %s", host, until.Local().Format(time.DateTime))
	}
	response, err := c.checker.get(ctx, request)
	if err != nil {
		return document.Page{}, err
	}
	return response.Page, nil
}

// turns lets one check at a time use a host.
type turns struct{ busy sync.Map }

// take waits for a host's turn, and returns the function that ends it.
func (t *turns) take(host string) (done func()) {
	mine := make(chan struct{})
	for {
		other, busy := t.busy.LoadOrStore(host, mine)
		if !busy {
			return func() { t.busy.Delete(host); close(mine) }
		}
		<-other.(chan struct{})
	}
}
