package cluster_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A web is some hosts on loopback, whose pages all change when its edition does.
type web struct {
	hosts   []string
	edition atomic.Int64
	delay   atomic.Int64 // before each answer

	mu       sync.Mutex
	requests map[string]int // by process
	open     map[string]int // by host
	peak     int            // of any host's open requests
}

var processName = regexp.MustCompile(`http://(\w+)\.invalid/`)

func sender(r *http.Request) string {
	if match := processName.FindStringSubmatch(r.UserAgent()); match != nil {
		return match[1]
	}
	return ""
}

// newWeb starts the hosts. If intercept is set it sees each request first, and reports whether it has dealt with it.
func newWeb(t testing.TB, hosts int, intercept func(http.ResponseWriter, *http.Request) bool) *web {
	w := &web{requests: map[string]int{}, open: map[string]int{}}
	for range hosts {
		server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			defer w.enter(r)()
			if intercept != nil && intercept(out, r) {
				return
			}
			select {
			case <-time.After(time.Duration(w.delay.Load())):
			case <-r.Context().Done():
			}
			// So short an answer is sent only when the handler has returned, and has been counted out.
			fmt.Fprintf(out, "<!doctype html><meta charset=utf-8><h1>Notices</h1><p>Page %s is in edition %d.</p>", r.URL.Path, w.edition.Load())
		}))
		t.Cleanup(server.Close)
		w.hosts = append(w.hosts, server.URL)
	}
	return w
}

func (w *web) enter(r *http.Request) (leave func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests[sender(r)]++
	w.open[r.Host]++
	w.peak = max(w.peak, w.open[r.Host])
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.open[r.Host]--
	}
}

func (w *web) requestsFrom(process string) int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.requests[process]
}

func (w *web) allRequests() (n int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, requests := range w.requests {
		n += requests
	}
	return n
}

func (w *web) mostAtOnce() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.peak
}

// list returns the links to so many pages of each host, with one feed for a host.
func (w *web) list(pages int) []string {
	var lines []string
	for i, host := range w.hosts {
		for page := range pages {
			lines = append(lines, fmt.Sprintf("* [%s/%d Host %d mode=text]", host, page, i))
		}
	}
	return lines
}
