package web

import (
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

// site has two feeds: kettle (watch 1), in the group shopping, and café (2).
type site struct {
	t *testing.T
	Options
}

func newSite(t *testing.T) *site {
	s := &site{t: t, Options: Options{Dir: t.TempDir(), Entries: 3}}
	s.open()
	must(t, s.Store.Arrange(t.Context(), hashstore.Arrangement{
		Feeds: []hashstore.Feed{{ID: "urn:x:1", Name: "kettle", Title: "Kettle", FormerNames: []string{"pot"}}, {ID: "urn:x:2", Name: "café", Title: "Café"}},
		Watches: []hashstore.Watch{
			{ID: 1, Listing: hashstore.Listing{FeedID: "urn:x:1", URL: "https://shop.example/", Groups: []hashstore.Group{{Name: "shopping", Title: "Shopping"}}}},
			{ID: 2, Listing: hashstore.Listing{FeedID: "urn:x:2", URL: "https://cafe.example/"}},
		},
	}))
	s.log(1, hashstore.Started, "start")
	return s
}

// open opens the state, which is hidden in the directory.
func (s *site) open() {
	store, err := hashstore.Open(s.t.Context(), filepath.Join(s.Dir, ".state"))
	must(s.t, err)
	s.t.Cleanup(func() { _ = store.Close() }) // some tests have closed it
	s.Store = store
}

func (s *site) log(id int64, category hashstore.Category, titles ...string) {
	watches, err := s.Store.Watches(s.t.Context(), hashstore.WatchQuery{IDs: []int64{id}})
	must(s.t, err)
	result := hashstore.Result{Watch: watches[0]}
	result.Watch.Status = hashstore.Status{Started: time.Unix(1e9, 0), Checked: time.Unix(1.5e9, 0), Outcome: hashstore.OutcomeChanged}
	for _, title := range titles {
		result.Entries = append(result.Entries, hashstore.Entry{Category: category, Time: time.Now(), Title: title, HTML: strings.Repeat("<p>text</p>", 100)})
	}
	_, err = s.Store.Commit(s.t.Context(), hashstore.Batch{Results: []hashstore.Result{result}})
	must(s.t, err)
	must(s.t, publish.Write(s.t.Context(), s.Store, publish.Options{Dir: s.Dir, BaseURL: s.BaseURL}))
}

// ask sends a request; header is pairs of name and value.
func (s *site) ask(method, target string, header ...string) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(s.t.Context(), method, target, nil), httptest.NewRecorder()
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	Handler(s.Options).ServeHTTP(answer, request)
	return answer
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func holds(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestMediaTypes(t *testing.T) {
	s := newSite(t)
	for target, want := range map[string]string{
		"/":                    "text/html; charset=utf-8",
		"/index.html":          "text/html; charset=utf-8",
		"/history/kettle.html": "text/html; charset=utf-8",
		"/pagefeed.css":        "text/css; charset=utf-8",
		"/all.xml":             "application/atom+xml; charset=utf-8",
		"/feeds/caf%C3%A9.xml": "application/atom+xml; charset=utf-8",
		"/groups/shopping.rss": "application/rss+xml; charset=utf-8",
		"/feeds.opml":          "text/x-opml; charset=utf-8",
		"/status.json":         "application/json",
	} {
		answer := s.ask("GET", target)
		same(t, "status of "+target, answer.Code, http.StatusOK)
		same(t, "type of "+target, answer.Header().Get("Content-Type"), want)
		same(t, "status of "+target+" again", s.ask("GET", target, "If-None-Match", answer.Header().Get("ETag")).Code, http.StatusNotModified)
	}
}

func TestCompressionAndValidators(t *testing.T) {
	s := newSite(t)
	const feed = "/feeds/kettle.xml"
	packed := s.ask("GET", feed, "Accept-Encoding", "gzip")
	same(t, "encoding", packed.Header().Get("Content-Encoding"), "gzip")
	unpacker, err := gzip.NewReader(packed.Body)
	must(t, err)
	body, err := io.ReadAll(unpacker)
	must(t, err)
	same(t, "body", string(body), s.ask("GET", feed).Body.String())

	tag, date := packed.Header().Get("ETag"), packed.Header().Get("Last-Modified")
	same(t, "by tag", s.ask("GET", feed, "If-None-Match", tag, "Accept-Encoding", "gzip").Code, http.StatusNotModified)
	same(t, "by date", s.ask("GET", feed, "If-Modified-Since", date).Code, http.StatusNotModified)
	s.log(1, hashstore.Changed, "news")
	holds(t, s.ask("GET", feed, "If-None-Match", tag, "If-Modified-Since", date).Body.String(), "<title>news<")
}

func TestOnlyPublicFilesAreServed(t *testing.T) {
	s := newSite(t)
	outside := filepath.Join(t.TempDir(), "secret")
	must(t, os.WriteFile(outside, []byte("secret"), 0o600))
	must(t, os.Symlink(outside, filepath.Join(s.Dir, "link")))
	up, err := filepath.Rel(s.Dir, outside)
	must(t, err)
	for _, target := range []string{"/.state", "/%2estate", "/link", "/feeds", "/feeds/", "/feeds/none.xml", "/a%00b", "/edit", "/" + strings.ReplaceAll(up, "/", "%2f")} {
		same(t, "status of "+target, s.ask("GET", target).Code, http.StatusNotFound)
	}
	same(t, "status of a PUT", s.ask("PUT", "/all.xml").Code, http.StatusMethodNotAllowed)
}

func TestOPMLAddresses(t *testing.T) {
	s := newSite(t)
	holds(t, s.ask("GET", "http://pi.example:8080/feeds.opml").Body.String(), `"http://pi.example:8080/feeds/kettle.xml"`)
	holds(t, s.ask("GET", "http://pi.example/feeds.opml", "X-Forwarded-Proto", "https").Body.String(), `"https://pi.example/feeds/kettle.xml"`)
	s.BaseURL = "https://example.org/watch"
	s.log(1, hashstore.Changed, "news")
	holds(t, s.ask("GET", "http://pi.example/feeds.opml").Body.String(), `"https://example.org/watch/feeds/kettle.xml"`)
}

func TestEditorGetsItsWholePath(t *testing.T) {
	s := newSite(t)
	s.Editor = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Method, " ", r.URL.Path) })
	same(t, "its root", s.ask("GET", "/edit").Body.String(), "GET /edit")
	same(t, "below it", s.ask("POST", "/edit/save").Body.String(), "POST /edit/save")
}

func TestHealthAndMetrics(t *testing.T) {
	s := newSite(t)
	s.newClient()
	same(t, "health", s.ask("GET", "/healthz").Body.String(), "ok\n")
	holds(t, s.ask("GET", "/metrics").Body.String(),
		"# TYPE pagefeed_entries_total counter\npagefeed_entries_total 1\n", "\npagefeed_feeds 2\n", "\npagefeed_clients 1\n",
		"\npagefeed_watches{health=\"ok\"} 1\n", "\npagefeed_watches{health=\"waiting\"} 1\n", "\npagefeed_watches{health=\"failing\"} 0\n",
		"\npagefeed_last_outcomes{outcome=\"changed\"} 1\n",
		"\npagefeed_last_check_timestamp_seconds 1500000000\n", "\npagefeed_last_change_timestamp_seconds 0\n")

	must(t, s.Store.Close())
	for _, target := range []string{"/healthz", "/metrics", "/all.xml?client=abcdefgh"} {
		answer := s.ask("GET", target)
		same(t, "status of "+target+" with no state", answer.Code, http.StatusServiceUnavailable)
		same(t, target+" names a path", strings.Contains(answer.Body.String(), s.Dir), false)
	}
	same(t, "status of a feed with no state", s.ask("GET", "/all.xml").Code, http.StatusOK)
}

func TestAPrivateFeedMovesNoMetric(t *testing.T) {
	s := newSite(t)
	before := s.ask("GET", "/metrics").Body.String()
	must(t, s.Store.Arrange(t.Context(), hashstore.Arrangement{
		Feeds:   []hashstore.Feed{{ID: "urn:x:3", Name: "board", Secret: "token"}},
		Watches: []hashstore.Watch{{ID: 3, Listing: hashstore.Listing{FeedID: "urn:x:3"}}},
		Entries: []hashstore.Entry{{WatchID: 3}, {WatchID: 3}},
	}))
	same(t, "the metrics", s.ask("GET", "/metrics").Body.String(), before)
	s.log(1, hashstore.Changed, "news")
	holds(t, s.ask("GET", "/metrics").Body.String(), "\npagefeed_entries_total 2\n")
}

func TestServeFinishesARequestAsItStops(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	served := make(chan error)
	go func() {
		served <- Serve(ctx, listener, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			stop()
			fmt.Fprint(w, "last")
		}))
	}()
	response, err := http.Get("http://" + listener.Addr().String())
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	same(t, "body", string(body), "last")
	must(t, <-served)
	if Serve(t.Context(), listener, http.NotFoundHandler()) == nil {
		t.Error("serving on the closed listener gave no error")
	}
}
