package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

const maxHosts = 100

// A farm serves numbered pages on many loopback addresses, and notes which were asked for.
type farm struct {
	urls   []string
	server http.Server

	mu      sync.Mutex
	handler pageHandler
	visited []bool // by page
}

type pageHandler func(w http.ResponseWriter, r *http.Request, page int)

func newFarm(pages, hostCount int) (*farm, error) {
	f := &farm{}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{page}/{$}", f.answer)
	f.server.Handler = routes
	hosts := make([]net.Addr, min(pages, hostCount))
	for i := range hosts {
		listener, err := net.Listen("tcp", fmt.Sprintf("127.0.1.%d:0", i+1))
		if err != nil {
			return nil, errors.Join(err, f.server.Close())
		}
		hosts[i] = listener.Addr()
		go f.server.Serve(listener) //nolint:errcheck // a host that fails shows as pages never asked for
	}
	for page := range pages {
		f.urls = append(f.urls, fmt.Sprintf("http://%s/%d/", hosts[page%len(hosts)], page))
	}
	return f, nil
}

func (f *farm) close() { _ = f.server.Close() }

// serve sets how pages are answered from now on, and forgets the visits so far.
func (f *farm) serve(handler pageHandler) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.handler, f.visited = handler, make([]bool, len(f.urls))
}

func (f *farm) answer(w http.ResponseWriter, r *http.Request) {
	page, err := strconv.Atoi(r.PathValue("page"))
	f.mu.Lock()
	handler := f.handler
	if err != nil || page < 0 || page >= len(f.visited) {
		handler = func(w http.ResponseWriter, r *http.Request, _ int) { http.NotFound(w, r) }
	} else {
		f.visited[page] = true
	}
	f.mu.Unlock()
	handler(w, r, page)
}

// expectVisits fails if some page was not asked for.
func (f *farm) expectVisits() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if page := slices.Index(f.visited, false); page >= 0 {
		return fmt.Errorf("%s was never asked for", f.urls[page])
	}
	return nil
}

const htmlType = "text/html; charset=utf-8"

func send(w http.ResponseWriter, contentType string, body []byte) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	_, _ = w.Write(body) // the client reports a download that broke off
}
