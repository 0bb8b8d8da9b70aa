package browser

import (
	"cmp"
	"context"
	_ "embed" // for the scripts
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	cdpnetwork "github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"pagefeed/internal/document"
)

// A page is ready when neither it nor its requests have changed for quietTime. One
// with a clock or a carousel never gets there, and is taken busyTime after its last request.
const (
	pollInterval = 100 * time.Millisecond
	quietTime    = 500 * time.Millisecond
	busyTime     = 3 * time.Second
)

var (
	//go:embed progress.js
	progressScript string
	//go:embed snapshot.js
	snapshotScript string
)

// tab is one page in the browser.
type tab struct {
	Request
	relay *relay
	abort func()

	frame    cdp.FrameID
	document atomic.Value // the URL that the main frame asked for last
	crashed  atomic.Bool
	awaiting bool // the page has loaded, without the element of wait=
}

func (t *tab) open(ctx context.Context) error {
	if err := chromedp.Do(ctx); err != nil {
		return err
	}
	session := chromedp.FromContext(ctx)
	t.frame = cdp.FrameID(session.Target.TargetID)
	t.document.Store("")
	_, err := chromedp.CallBrowser(ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: session.BrowserContextID,
	})
	if err != nil {
		return err
	}
	return chromedp.Listen(ctx, func(event any) {
		switch event := event.(type) {
		case *cdpnetwork.EventRequestWillBeSent:
			if event.Type == cdpnetwork.ResourceTypeDocument && event.FrameID == t.frame {
				t.document.Store(event.Request.URL)
			}
		case *page.EventJavascriptDialogOpening:
			// An alert() stops the page until it is answered. If that fails, the deadline tells.
			go func() { _, _ = chromedp.Call(ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) }()
		case *inspector.EventTargetCrashed:
			t.crashed.Store(true)
			t.abort()
		}
	})
}

func (t *tab) load(ctx context.Context, address *url.URL) (Page, error) {
	giveUp := time.Now().Add(t.Timeout / 2)
	navigation, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: t.URL})
	if err != nil {
		return Page{}, fmt.Errorf("the browser cannot load the page: %w", err)
	}
	result := t.outcome()
	switch kind := result.header.Get("Content-Type"); {
	case result.err == nil && (navigation.IsDownload || kind != "" && !strings.Contains(kind, "html") && navigation.ErrorText == ""):
		return Page{}, ErrNotHTML
	case navigation.ErrorText == "net::ERR_TOO_MANY_REDIRECTS":
		return Page{}, fmt.Errorf("%s redirects in a loop; the page may need a login (auth=)", address.Host)
	case navigation.ErrorText != "":
		return Page{}, cmp.Or(result.err, fmt.Errorf("the browser cannot load the page: %s", navigation.ErrorText))
	}
	// Even a page with an error status gets its time: its script may lead on to the real one.
	if err := t.waitUntilReady(ctx, giveUp); err != nil {
		return Page{}, err
	}
	if result = t.outcome(); result.err != nil {
		return Page{}, result.err
	}
	snapshot, err := evaluate[struct{ URL, HTML string }](ctx, t.frame, snapshotScript, t.MaxSize+1)
	if err != nil {
		return Page{}, fmt.Errorf("the browser cannot read the page: %w", err)
	}
	if !strings.HasPrefix(snapshot.URL, "http") {
		return Page{}, errors.New("the page's script led the browser to an address that it cannot load")
	}
	size := min(int64(len(snapshot.HTML)), t.MaxSize)
	loaded := Page{Page: document.Page{
		URL: snapshot.URL, ContentType: "text/html; charset=utf-8", Body: []byte(snapshot.HTML[:size]), Cut: size < int64(len(snapshot.HTML)),
	}}
	loaded.Date, _ = http.ParseTime(result.header.Get("Date"))
	return loaded, nil
}

func (t *tab) outcome() outcome {
	return t.relay.outcomeOf(t.document.Load().(string))
}

// progress is what progress.js sees of a page.
type progress struct {
	Parsed, Found bool
	Changes       float64
	Invalid       bool // the selector
}

// waitUntilReady waits until the page is ready. After giveUp, requests that are still open no longer count.
func (t *tab) waitUntilReady(ctx context.Context, giveUp time.Time) error {
	ticks := time.NewTicker(pollInterval)
	defer ticks.Stop()
	var last progress
	lastRequests, changed, requested := int64(0), time.Now(), time.Now()
	for {
		// An error means that the page is moving to another address; it reads as not parsed.
		seen, _ := evaluate[progress](ctx, t.frame, progressScript, t.Wait)
		if seen.Invalid {
			return fmt.Errorf("wait=%q is not a CSS selector that the browser knows", t.Wait)
		}
		if result := t.outcome(); result.broken {
			return result.err // such a document never finishes loading
		}
		requests, pending := t.relay.requests.Load(), t.relay.pending.Load()
		now := time.Now()
		if seen != last {
			changed = now
		}
		// The element of wait= says that the requests that matter are over.
		if !seen.Parsed || seen.Found != last.Found || (pending > 0 || requests != lastRequests) && (t.Wait == "" || !seen.Found) {
			requested = now
		}
		last, lastRequests = seen, requests
		quiet := pending == 0 && now.Sub(changed) >= quietTime && now.Sub(requested) >= quietTime
		ready := quiet || now.Sub(requested) >= busyTime || now.After(giveUp)
		if seen.Parsed {
			if t.awaiting = !seen.Found; ready && (seen.Found || t.outcome().err != nil) {
				return nil
			}
		}
		select {
		case <-ticks.C:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// evaluate calls a script's function in a world of its own, whose built-ins the page cannot replace.
func evaluate[Result any, Argument string | int64](ctx context.Context, frame cdp.FrameID, script string, argument Argument) (result Result, err error) {
	literal, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "pagefeed"})
	if err != nil {
		return result, err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[Result](fmt.Sprintf("(%s)(%s)", script, literal),
		func(p *runtime.EvaluateParams) { p.ContextID = world.ExecutionContextID }))
}
