package check

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// A download is one copy of the page, as far as it has been read.
type download struct {
	page        document.Page
	date        time.Time // by the server's clock
	notModified bool      // the server answered 304, so there is no body
	seen        seen
	document    *document.Document // nil until it is read
	version     int                // its number in the archive, if this check adds it
}

// requestFor returns what to download for a line that has not been checked before.
func requestFor(line watch.Watch) fetch.Request {
	return fetch.Request{
		URL: line.URL, Auth: line.Options.Auth, Browser: line.Options.Browser, Wait: line.Options.Wait,
		Clicks: strings.Join(line.Options.Click, "\n"), Scrolls: line.Options.Scroll,
		Data: line.Options.Filter.JQ != "",
	}
}

// A source gives the same two downloads to every check of a page. Each is made when it is first needed.
type source struct {
	first, again func() (*fetch.Response, error)
	responses    []*fetch.Response
	share        *fetch.Share // of the first download, and stands for all that is read after it
}

func (k *Checker) newSource(ctx context.Context, checks []*check) *source {
	s, request := &source{share: k.Client.NewShare()}, checks[0].request
	once := func(request fetch.Request) func() (*fetch.Response, error) {
		return sync.OnceValues(func() (*fetch.Response, error) {
			response, err := k.get(ctx, request)
			if err == nil {
				s.responses = append(s.responses, response)
			}
			return response, err
		})
	}
	first := withValidators(request, checks)
	first.Share = s.share
	s.first, s.again = once(first), once(request)
	return s
}

func (s *source) release() {
	s.share.Release()
	for _, response := range s.responses {
		response.Release()
	}
}

// get makes one download, and notes a host's Retry-After.
func (k *Checker) get(ctx context.Context, request fetch.Request) (*fetch.Response, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	response, err := k.Client.Get(ctx, request)
	if busy, ok := errors.AsType[*fetch.RetryAfterError](err); ok {
		// After a redirect the host that asks is not the one that the list names.
		for _, host := range slices.Compact([]string{busy.Host, fetch.Host(request.URL)}) {
			k.rest(context.WithoutCancel(ctx), host, busy.Wait)
		}
	}
	return response, err
}

// download gets the page. After a 304, a change that is still undecided is read from the stored body.
func (c *check) download(ctx context.Context) (*download, error) {
	// The list may have been read with other settings, or not at all since they changed.
	if !c.Watch.Listing.Private && reconcile.IsPrivate(c.line, c.checker.Client.Sections()) {
		return nil, errors.New("its feed is public but should not be, so it is not checked until the list has been read with today's settings")
	}
	response, err := c.source.first()
	if err != nil {
		return nil, err
	}
	c.Watch.Status.MovedTo, c.Watch.Status.Outcome = response.MovedTo, hashstore.OutcomeUnchanged
	if !response.NotModified {
		return c.newDownload(response), nil
	}
	latest := &download{page: response.Page, date: response.Date, notModified: true, seen: c.previous}
	if c.undecided() {
		held, ok, err := c.loadBody(ctx, heldPart)
		if err == nil && !ok {
			if response, err = c.source.again(); err == nil {
				return c.newDownload(response), nil
			}
		}
		if err != nil {
			return nil, err
		}
		latest.page = held.page(response.URL)
	}
	return latest, nil
}

// downloadAgain gets and reads the page a second time, to see what changes by
// itself. It returns the first download if the second fails or has nothing new.
func (c *check) downloadAgain(first *download) *download {
	c.stopReading()
	defer c.startReading()
	response, err := c.source.again()
	if err != nil {
		return first
	}
	second := c.newDownload(response)
	if level, err := c.compare(second, first.seen); err != nil || level < sameDocument {
		return first
	}
	return second
}

func (c *check) newDownload(response *fetch.Response) *download {
	d := &download{page: response.Page, date: response.Date, seen: c.previous}
	d.seen.ETag, d.seen.LastModified, d.seen.Downloaded = response.ETag, response.LastModified, c.began
	return d
}
