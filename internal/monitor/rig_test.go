package monitor

import (
	"bytes"
	"context"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/google/go-cmp/cmp"
	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/publish"
	"pagefeed/watch"
)

func TestMain(m *testing.M) {
	// The store's compressor makes a channel at its first use, which must not belong to one simulation.
	new(hashstore.Parts).Set("first", []byte("use"))
	m.Run()
}

// A site is a real HTTP server whose pages a test sets. It keeps no connection
// open, so simulated time moves on between requests.
type site struct {
	*httptest.Server
	mu       sync.Mutex
	pages    map[string]http.HandlerFunc
	requests []string
}

func newSite(t *testing.T) *site {
	s := &site{pages: map[string]http.HandlerFunc{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		handler, request := s.pages[r.URL.Path], r.URL.Path
		if r.Header.Get("If-None-Match") != "" {
			request += "?"
		}
		if r.URL.Path != "/list" {
			s.requests = append(s.requests, request)
		}
		s.mu.Unlock()
		if handler == nil {
			handler = http.NotFound
		}
		w.Header().Set("Connection", "close")
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) handle(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = handler
}

// set serves a page with an honest ETag.
func (s *site) set(path, content string) {
	s.handle(path, tagged(fmt.Sprint(crc32.ChecksumIEEE([]byte(content))), content))
}

func tagged(tag, content string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+tag+`"`)
		if r.Header.Get("If-None-Match") == `"`+tag+`"` {
			w.WriteHeader(http.StatusNotModified)
			return
		}
		fmt.Fprint(w, page(content))
	}
}

func page(content string) string {
	return "<!doctype html><meta charset=utf-8><h1>Village hall</h1><p>The hall is on the green, beside the old pump.</p><p>" + content
}

func status(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if len(header) > 0 {
			w.Header().Set(header[0], header[1])
		}
		w.WriteHeader(code)
	}
}

// seen returns the paths requested since the last call, a conditional request's with a "?".
func (s *site) seen() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests := strings.Join(s.requests, " ")
	s.requests = nil
	return requests
}

// A rig is a monitor with a real store and directory, whose list is a page of its site.
type rig struct {
	*testing.T
	*Monitor
	*site
	log   lockedBuffer
	taken int64
}

type lockedBuffer struct {
	mu sync.Mutex
	bytes.Buffer
}

func (b *lockedBuffer) Write(line []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.Buffer.Write(line)
}

// simulate runs a test in simulated time, which starts at midnight UTC on Saturday 1 January 2000.
func simulate(t *testing.T, test func(*rig)) { simulateOn(t, newSite(t), test) }

func simulateOn(t *testing.T, s *site, test func(*rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, site: s}
		client := fetch.New(fetch.Options{AllowPrivate: true})
		defer client.Close()
		r.Monitor = New(Options{
			Client: client, Publish: publish.Options{Dir: filepath.Join(t.TempDir(), "public")}, Log: zerolog.New(&r.log),
			Source: watch.Source{Location: s.URL + "/list", Download: func(ctx context.Context, url string) (document.Page, error) {
				response, err := client.Get(ctx, fetch.Request{URL: url})
				if err != nil {
					return document.Page{}, err
				}
				return response.Page, nil
			}},
		})
		r.loseState()
		test(r)
	})
}

func (r *rig) loseState() {
	store := must(hashstore.Open(r.Context(), "memory:"))
	r.Cleanup(func() { r.ok(store.Close()) })
	r.Store, r.taken = store, 0
	r.restart()
}

func (r *rig) restart() { r.Monitor = New(r.Options) }

// list sets the watchlist. In it, @ stands for the site.
func (r *rig) list(lines ...string) {
	text := strings.ReplaceAll(strings.Join(lines, "\n"), "@", r.URL)
	r.handle("/list", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintln(w, "Our pages:\n"+text)
	})
}

// pass checks everything, and returns the new entries as "feed:category".
func (r *rig) pass() string { return r.passOver(Selection{}) }

func (r *rig) passOver(selection Selection) string {
	r.Helper()
	_, err := r.Pass(r.Context(), selection)
	r.ok(err)
	return r.news()
}

func (r *rig) news() string {
	var news []string
	for _, entry := range must(r.Store.Entries(r.Context(), hashstore.EntryQuery{After: r.taken})) {
		news, r.taken = append(news, entry.Feed+":"+string(entry.Category)), entry.Seq
	}
	return strings.Join(news, " ")
}

func (r *rig) newest() hashstore.Entry {
	return must(r.Store.Entries(r.Context(), hashstore.EntryQuery{NewestFirst: true, Limit: 1}))[0]
}

func (r *rig) watches() []hashstore.Watch {
	return must(r.Store.Watches(r.Context(), hashstore.WatchQuery{}))
}

func (r *rig) feeds() []hashstore.Feed { return must(r.Store.Feeds(r.Context())) }

func (r *rig) file(name string) string {
	return string(must(os.ReadFile(filepath.Join(r.Publish.Dir, name))))
}

func (r *rig) ok(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) want(got, want any) {
	r.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		r.Fatalf("(-want +got)\n%s\nlog:\n%s", diff, r.log.String())
	}
}

func (r *rig) contains(text, part string) {
	r.Helper()
	if !strings.Contains(text, part) {
		r.Fatalf("no %q in:\n%s", part, text)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
