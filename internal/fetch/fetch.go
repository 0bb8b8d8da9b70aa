// Package fetch makes one polite, bounded and guarded download, by HTTP or in a browser.
//
// A download ends within its deadline, holds no more than the size limit, and
// reaches a private address only where the operator has allowed it. Its errors
// end up in public feeds, so they name hosts, and never a password or a header.
// When to download, and how many at once, is for the caller to decide.
package fetch

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"strings"
	"time"

	"golang.org/x/sync/semaphore"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch/browser"
	"pagefeed/internal/fetch/login"
)

// Options configure a Client. Zero values get the defaults of the command line.
type Options struct {
	Timeout      time.Duration // for one whole download
	MaxSize      int64         // of a body, after decompression
	PerHost      int           // idle connections kept for each host
	AllowPrivate bool
	UserAgent    string
	Auth         map[string]Credentials
	Browser      string // the path of Chromium; empty finds it
	// State returns the store that keeps the sessions. It is called only for a page behind a login.
	State func(context.Context) (*hashstore.Store, error)
}

// Request is what to download.
type Request struct {
	URL                string
	ETag, LastModified string // from an earlier Response; either makes the request conditional
	Auth               string // a key of Options.Auth
	Browser            bool   // load the page in Chromium
	Wait               string // with Browser, a CSS selector to wait for
	Clicks             string // with Browser, CSS selectors to click, one a line, so that requests can be compared
	Scrolls            int    // with Browser, how often to scroll to the end
	Data               bool   // JSON is wanted, so an API that also has pages is not asked for HTML
	Trusted            bool   // the operator gave the URL, so its host may be private
	Share              *Share // counts a large body against the client's budget; nil for one that is not counted
}

func (r Request) clicks() []string {
	return strings.FieldsFunc(r.Clicks, func(r rune) bool { return r == '\n' })
}

// Response is a download that succeeded. A PDF arrives as its text, and a body
// past the size limit arrives cut.
type Response struct {
	document.Page
	ETag, LastModified string
	MovedTo            string    // where permanent redirects led, if there were any
	NotModified        bool      // the validators still hold, and there is no body
	Date               time.Time // the server's clock, if it told
}

// Client downloads pages. It is safe for concurrent use.
type Client struct {
	options  Options
	network  *network
	browser  *browser.Browser
	pdfSlots chan struct{}
	budget   *semaphore.Weighted       // the bytes of large bodies that may be held at once
	accounts map[string]*login.Account // by the name of their credentials
}

// New returns a client that uses the proxies named in the environment.
func New(o Options) *Client {
	o.Timeout = cmp.Or(o.Timeout, 30*time.Second)
	o.MaxSize = cmp.Or(o.MaxSize, 20<<20)
	o.PerHost = cmp.Or(o.PerHost, 6)
	o.UserAgent = cmp.Or(o.UserAgent, "pagefeed")
	accounts := map[string]*login.Account{}
	for name, credentials := range o.Auth {
		if credentials.Login != nil {
			accounts[name] = login.NewAccount(name, *credentials.Login)
		}
	}
	return &Client{
		accounts: accounts,
		options:  o,
		network:  newNetwork(o),
		browser:  browser.New(o.Browser),
		budget:   semaphore.NewWeighted(o.MaxSize + spareBudget),
		pdfSlots: make(chan struct{}, pdfReaders),
	}
}

// Close releases the client's connections and stops its browser.
func (c *Client) Close() {
	c.browser.Close()
	c.network.close()
}

// Get downloads a page. If ctx ends first, the error is that of ctx.
func (c *Client) Get(ctx context.Context, request Request) (*Response, error) {
	for {
		response, err := c.getOnce(ctx, request)
		if err == nil {
			request.Share.shrink(int64(len(response.Body)))
		}
		if err == nil || !request.Share.lacksRoom() {
			return response, err
		}
		if err := request.Share.wait(ctx); err != nil {
			return nil, err
		}
	}
}

func (c *Client) getOnce(ctx context.Context, request Request) (*Response, error) {
	address, err := url.Parse(request.URL)
	if err != nil || !isWeb(address) {
		return nil, errors.New("the address is not a valid http or https URL")
	}
	granted, err := c.accessFor(request, address)
	if err != nil {
		return nil, err
	}
	var response *Response
	if granted.credentials.Login != nil && granted.credentials.covers(address) {
		err = c.withSession(ctx, granted, func(a access) (err error) {
			response, err = c.getLoggedIn(ctx, request, address, a)
			return err
		})
	} else {
		response, err = c.get(ctx, request, address, granted)
	}
	if err == nil && isPDF(response.Page) {
		response.Page, err = c.readPDF(ctx, response.Page)
	}
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return response, nil
}

func (c *Client) get(ctx context.Context, request Request, address *url.URL, access access) (*Response, error) {
	if request.Browser {
		return c.render(ctx, request, address, access)
	}
	return c.download(ctx, request, address, access)
}
