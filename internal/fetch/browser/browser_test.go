package browser

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pagefeed/internal/testenv"
)

// The tests of package fetch load pages through the real Network.

func newBrowser(t *testing.T) *Browser {
	b := New(testenv.Program(t, "chromium"))
	t.Cleanup(b.Close)
	return b
}

// openNetwork sends every request as it is.
type openNetwork struct{ http.RoundTripper }

func (openNetwork) StatusError(_ *url.URL, answer *http.Response) error {
	return errors.New(answer.Status)
}
func (openNetwork) Explain(err error, _ string, _ bool) error { return err }

func requestFor(t *testing.T, handler http.HandlerFunc) Request {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return Request{URL: server.URL, Timeout: 2 * time.Minute, MaxSize: 1 << 20, Network: openNetwork{server.Client().Transport}}
}

func TestAPageIsLoadedAgainIfTheBrowserIsKilled(t *testing.T) {
	b := newBrowser(t)
	var once sync.Once
	page, err := b.Load(t.Context(), requestFor(t, func(w http.ResponseWriter, _ *http.Request) {
		once.Do(func() {
			b.mutex.Lock()
			defer b.mutex.Unlock()
			if err := chromedp.FromContext(b.running).Browser.Process().Kill(); err != nil {
				t.Error(err)
			}
		})
		fmt.Fprint(w, "<html>back again")
	}))
	if err != nil || !bytes.Contains(page.Body, []byte("back again")) {
		t.Errorf("got %q, %v", page.Body, err)
	}
}

func TestAKilledBrowserHasEndedBeforeItsContextSaysSo(t *testing.T) {
	browser := newBrowser(t)
	running, err := browser.acquire(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer browser.release()
	lagging := context.WithoutCancel(running)
	if ended(lagging) {
		t.Fatal("a live browser counts as ended")
	}
	if err := chromedp.FromContext(running).Browser.Process().Kill(); err != nil {
		t.Fatal(err)
	}
	<-running.Done()
	if !ended(lagging) {
		t.Error("a killed browser counts as live")
	}
}
