// Package web serves the published directory, per-client feeds, the editor, the API
// and what a supervisor or Prometheus asks for.
package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"github.com/klauspost/compress/gzhttp"
	"github.com/rs/zerolog"

	"pagefeed/hashstore"
)

const (
	defaultEntries = 50
	maxConnections = 512
	// stopGrace is how long requests in progress get to finish when the server stops.
	stopGrace = time.Second
)

// Options say what to serve.
type Options struct {
	Store   *hashstore.Store
	Dir     string       // where publish writes
	BaseURL string       // empty to go by each request's Host
	Entries int          // the most that a client gets at once
	Editor  http.Handler // mounted at /edit and /edit/; may be nil
	API     http.Handler // mounted at /api/; may be nil
	Home    http.Handler // replaces the index at /; may be nil
	Log     zerolog.Logger
}

type server struct {
	Options
	compressed *compressedFiles
}

// Handler returns the handler of every route.
func Handler(options Options) http.Handler {
	s := server{options, &compressedFiles{byName: map[string]compressedFile{}}}
	if s.Entries <= 0 {
		s.Entries = defaultEntries
	}
	public := http.NewServeMux()
	public.HandleFunc("GET /", s.published)
	if s.Home != nil {
		public.Handle("GET /{$}", s.Home)
	}
	public.HandleFunc("POST /clients", s.newClient)
	public.HandleFunc("GET /healthz", s.healthz)
	public.HandleFunc("GET /metrics", s.metrics)
	if s.BaseURL == "" {
		public.HandleFunc("GET /feeds.opml", s.opml)
	}
	compressed := gzhttp.GzipHandler(public)

	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		compressed.ServeHTTP(w, r)
	})
	// The editor is not compressed: the size of a page that holds both a token
	// and text from outside would give the token away.
	if s.Editor != nil {
		mux.Handle("/edit", s.Editor)
		mux.Handle("/edit/", s.Editor)
	}
	if s.API != nil {
		mux.Handle("/api/", s.API)
	}
	return mux
}

// Serve answers requests until ctx ends, and then returns nil.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	limited := limitConnections(listener, maxConnections)
	server := &http.Server{
		ConnState:         limited.noteState,
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		WriteTimeout:      5 * time.Minute, // the editor's preview waits for a download
		IdleTimeout:       30 * time.Second,
		MaxHeaderBytes:    64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(limited) }()
	select {
	case err := <-failed:
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		_ = server.Close() // it can only complain of the listener, which is closed already
	}
	<-failed
	return nil
}

// fail logs the cause, which may name paths and hosts, and tells the visitor only that there is one.
func (s server) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		s.Log.Error().Err(err).Str("path", r.URL.EscapedPath()).Msg("cannot answer a request")
	}
	http.Error(w, "pagefeed cannot use its state just now; its log says why", http.StatusServiceUnavailable)
}
