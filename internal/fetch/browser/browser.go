// Package browser loads a page in Chromium, and returns the HTML that its scripts leave.
//
// Chromium has no network of its own. Each tab's requests go through a relay on
// loopback to the caller's Network, which decides what may be reached.
package browser

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"pagefeed/internal/document"
)

// Tabs is how many pages the browser loads at once. Further ones wait, and their timeout starts later.
const Tabs = 3

// ErrNotHTML says that the address gave a file, such as a feed or a PDF, which Chromium would show in a viewer.
var ErrNotHTML = errors.New("the page is not HTML")

var errBrowserDied = errors.New("the browser stopped while it loaded the page; it may be short of memory")

// Network sends a page's requests, and words their failures.
type Network interface {
	// RoundTrip sends one request. The answer's body is decompressed.
	RoundTrip(*http.Request) (*http.Response, error)
	// StatusError explains an answer with an error status.
	StatusError(address *url.URL, answer *http.Response) error
	// Explain explains a failed request. connected says whether any server has answered the page.
	Explain(err error, host string, connected bool) error
}

// Request is a page to load.
type Request struct {
	URL     string
	Wait    string   // a CSS selector to wait for
	OrWait  string   // with Wait, another whose match ends the wait too
	Clicks  []string // CSS selectors
	Scrolls int
	Timeout time.Duration
	MaxSize int64 // of each download, and of the result
	Network Network
}

// Page is a loaded page.
type Page struct {
	document.Page
	Date time.Time // the server's clock, if it sent one
}

// New returns a Browser that runs the Chromium at path, or looks for one if path is empty.
// It clears away what killed processes have left on the disk.
func New(path string) *Browser {
	removeAbandonedFolders()
	return &Browser{path: path, tabs: make(chan struct{}, Tabs)}
}

// Load loads a page in a tab of its own, which shares no cookies or cache with any other.
func (b *Browser) Load(ctx context.Context, request Request) (page Page, err error) {
	load := func(ctx context.Context, t *tab) (err error) {
		page, err = t.load(ctx)
		return err
	}
	if err = b.inTab(ctx, request, load); errors.Is(err, errBrowserDied) {
		// Another tab's page may have been the cause.
		err = b.inTab(ctx, request, load)
	}
	return page, err
}

// inTab does work in a new tab, within the request's timeout.
func (b *Browser) inTab(ctx context.Context, request Request, work func(context.Context, *tab) error) error {
	address, err := url.Parse(request.URL)
	if err != nil {
		return err
	}
	running, err := b.acquire(ctx)
	if err != nil {
		return err
	}
	defer b.release()
	ctx, cancel := context.WithTimeout(ctx, request.Timeout)
	defer cancel()
	relay, err := newRelay(ctx, request)
	if err != nil {
		return fmt.Errorf("cannot start the browser's proxy: %w", err)
	}
	defer relay.server.Close() //nolint:errcheck // it fails only to close a listener twice

	// A browser context of its own gives the tab its own proxy, cookies and cache.
	tabCtx, closeTab := chromedp.NewContext(running, chromedp.WithNewBrowserContext(func(p *target.CreateBrowserContextParams) {
		p.ProxyServer, p.ProxyBypassList = relay.url, noBypass
	}))
	defer closeTab()
	defer context.AfterFunc(ctx, closeTab)()

	t := &tab{Request: request, host: address.Host, relay: relay, abort: cancel}
	if err := t.open(tabCtx); err != nil {
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err()
		}
		b.stopIf(func() bool { return b.running == running }) // it no longer answers
		if ctx.Err() != nil {
			return fmt.Errorf("timed out: the browser did not open a tab within %s (--timeout)", request.Timeout)
		}
		return errBrowserDied
	}
	switch err := work(tabCtx, t); {
	case err == nil:
		return nil
	case ended(running) || t.crashed.Load():
		return errBrowserDied
	case ctx.Err() == nil:
		return err
	case time.Since(t.answered) > min(busyTime, request.Timeout/3) && relay.connected.Load() && relay.pending.Load() == 0:
		return fmt.Errorf("timed out: a script of the page kept the browser busy for %s (--timeout), and may be in an endless loop", request.Timeout)
	case t.acting:
		return fmt.Errorf("timed out: clicking and scrolling were not done within %s (--timeout)", request.Timeout)
	case t.awaiting:
		return fmt.Errorf("timed out: nothing matched wait=%q within %s (--timeout)", request.Wait, request.Timeout)
	}
	return request.Network.Explain(ctx.Err(), address.Host, relay.connected.Load())
}
