package browser

import (
	"cmp"
	"context"
	_ "embed" // for the scripts
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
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
	host  string
	relay *relay
	abort func()

	frame    cdp.FrameID
	document atomic.Value // the URL that the main frame asked for last
	crashed  atomic.Bool
	answered time.Time // when the page last ran a script of ours
	settled  time.Time // when the page had reacted to the last click or scroll
	acting   bool      // it is clicking or scrolling
	awaiting bool      // the page has loaded, without the element of wait=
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

func (t *tab) load(ctx context.Context) (Page, error) {
	wait := t.Wait
	if wait != "" && t.OrWait != "" {
		wait += ", " + t.OrWait
	}
	first := wait
	if wait != "" && len(t.Clicks) > 0 {
		first += ", " + t.Clicks[0] // the awaited element may come only after the clicks
	}
	err := t.navigate(ctx, first)
	if t.acting = err == nil && (len(t.Clicks) > 0 || t.Scrolls > 0); t.acting {
		if err = t.act(ctx); err == nil {
			t.acting = false
			err = cmp.Or(t.waitUntilReady(ctx, wait, time.Now().Add(busyTime)), t.outcome().err)
		}
	}
	if err != nil {
		return Page{}, err
	}
	return t.snapshot(ctx)
}

// navigate loads the page, and waits until it is ready and has a match for wait.
func (t *tab) navigate(ctx context.Context, wait string) error {
	giveUp := time.Now().Add(t.Timeout / 2)
	navigation, err := chromedp.Call(ctx, page.Navigate, page.NavigateParams{URL: t.URL})
	if err != nil {
		return fmt.Errorf("the browser cannot load the page: %w", err)
	}
	result := t.outcome()
	switch kind := result.header.Get("Content-Type"); {
	case result.err == nil && (navigation.IsDownload || kind != "" && !strings.Contains(kind, "html") && navigation.ErrorText == ""):
		return ErrNotHTML
	case navigation.ErrorText == "net::ERR_TOO_MANY_REDIRECTS":
		return fmt.Errorf("%s redirects in a loop; the page may need a login (auth=)", t.host)
	case navigation.ErrorText != "":
		return cmp.Or(result.err, fmt.Errorf("the browser cannot load the page: %s", navigation.ErrorText))
	}
	// Even a page with an error status gets its time: its script may lead on to the real one.
	if err := t.waitUntilReady(ctx, wait, giveUp); err != nil {
		return err
	}
	return t.outcome().err
}

func (t *tab) snapshot(ctx context.Context) (Page, error) {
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
	loaded.Date, _ = http.ParseTime(t.outcome().header.Get("Date"))
	return loaded, nil
}

func (t *tab) outcome() outcome {
	return t.relay.outcomeOf(t.document.Load().(string))
}

// progress is what progress.js sees of a page.
type progress struct {
	Parsed, Found bool
	AsksPassword  bool // the selector is found, and an input for a password is shown
	Changes       float64
	Length        int  // of its text
	Invalid       bool // the selector
}

// progress looks at the page. One that is moving to another address reads as not parsed.
func (t *tab) progress(ctx context.Context, selector string) progress {
	seen, _ := evaluate[progress](ctx, t.frame, progressScript, selector)
	if ctx.Err() == nil {
		t.answered = time.Now()
	}
	return seen
}

// pause waits until the next look at the page, and reports false if ctx ends first.
func pause(ctx context.Context) bool {
	select {
	case <-time.After(pollInterval):
		return true
	case <-ctx.Done():
		return false
	}
}

// waitUntilReady waits until the page is ready. After giveUp, requests that are still open no longer count.
func (t *tab) waitUntilReady(ctx context.Context, wait string, giveUp time.Time) error {
	var last progress
	lastRequests, changed, requested := int64(0), time.Now(), time.Now()
	for {
		seen := t.progress(ctx, wait)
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
		if !seen.Parsed || seen.Found != last.Found || (pending > 0 || requests != lastRequests) && (wait == "" || !seen.Found) {
			requested = now
		}
		last, lastRequests = seen, requests
		quiet := pending == 0 && now.Sub(changed) >= quietTime && now.Sub(requested) >= quietTime
		ready := quiet || now.Sub(requested) >= busyTime || now.After(giveUp)
		if seen.Parsed {
			if t.awaiting = !seen.Found; ready && (seen.Found || t.showsErrorPage()) {
				return nil
			}
		}
		if !pause(ctx) {
			return ctx.Err()
		}
	}
}

// showsErrorPage reports whether the site answered with an error. Such a page never gets the element of wait=.
func (t *tab) showsErrorPage() bool { return t.outcome().err != nil }

// evaluate calls a script's function in a world of its own, whose built-ins the page cannot replace.
func evaluate[Result any, Argument string | int64 | formToFill](ctx context.Context, frame cdp.FrameID, script string, argument Argument) (result Result, err error) {
	literal, err := json.Marshal(argument)
	if err != nil {
		return result, err
	}
	world, err := chromedp.Call(ctx, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: frame, WorldName: "pagefeed"})
	if err != nil {
		return result, err
	}
	return chromedp.Run(ctx, chromedp.Evaluate[Result](fmt.Sprintf("(%s)(%s)", script, literal),
		func(p *runtime.EvaluateParams) { p.ContextID, p.AwaitPromise = world.ExecutionContextID, new(true) }))
}
