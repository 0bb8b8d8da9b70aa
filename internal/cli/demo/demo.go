// Package demo is for trying pagefeed without a network: a small site that changes
// every few seconds, and a page that shows what pagefeed makes of it.
package demo

import (
	_ "embed"
	"encoding/xml"
	"fmt"
	"html/template"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"pagefeed/internal/output/theme"
)

var (
	//go:embed pages.html
	pagesSource string
	//go:embed watchlist.txt
	watchlist string
)

// Watchlist returns the list that watches a Site served at baseURL. It sets no
// interval, and so leaves the pace to the caller.
func Watchlist(baseURL string) string {
	return strings.ReplaceAll(watchlist, "http://demo.example", strings.TrimSuffix(baseURL, "/"))
}

var pages = sync.OnceValue(func() *template.Template { return template.Must(template.New("").Parse(pagesSource)) })

func show[T any](w http.ResponseWriter, name string, data T) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	_ = pages().ExecuteTemplate(w, name, data) // fails only if the client has gone
}

// Site returns the sample site, whose story begins at start. Its links are
// relative, so it may be served under any path.
func Site(start time.Time) http.Handler {
	now := func() town { return town{start: start, now: time.Now()} }

	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { show(w, "home", now()) })
	for _, name := range []string{"kettle", "ferries", "news", "library"} {
		var responses atomic.Uint32
		mux.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) {
			t := now()
			t.response = int(responses.Add(1))
			show(w, name, t)
		})
	}
	for path, find := range map[string]func(town, int) story{"/story": town.news, "/sighting": town.sighting} {
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, r *http.Request) {
			number, err := strconv.Atoi(r.FormValue("n"))
			if t := now(); err == nil && number > 0 && number <= t.latestStory() {
				show(w, "story", find(t, number))
				return
			}
			http.NotFound(w, r)
		})
	}
	mux.HandleFunc("GET /birds.xml", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/atom+xml; charset=utf-8")
		fmt.Fprint(w, xml.Header)
		_ = pages().ExecuteTemplate(w, "birds", now())
	})
	mux.HandleFunc("GET /style.css", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/css; charset=utf-8")
		fmt.Fprint(w, theme.CSS)
	})
	return mux
}
