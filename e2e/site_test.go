//go:build linux

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
)

// A site is a server on loopback whose pages a test sets.
type site struct {
	URL   string
	pages sync.Map
}

func newSite(t *testing.T) *site {
	s := &site{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handler, found := s.pages.Load(r.URL.Path); found {
			handler.(http.HandlerFunc)(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

func (s *site) handle(path string, handler http.HandlerFunc) { s.pages.Store(path, handler) }

func (s *site) serve(path, mediaType, body string) {
	s.handle(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", mediaType)
		_, _ = io.WriteString(w, body) // pagefeed may have had enough, or been killed
	})
}

func (s *site) page(path, content string) { s.serve(path, "text/html", page(content)) }

func page(content string) string {
	return "<!doctype html><meta charset=utf-8><h1>Village hall</h1><p>The hall is on the green, beside the old pump.</p>" + content
}
