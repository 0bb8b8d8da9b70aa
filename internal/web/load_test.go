package web

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

func TestIdleAndStalledConnectionsGiveWay(t *testing.T) {
	for name, request := range map[string]string{
		"silent":        "",
		"half a header": "GET / HT",
		"kept alive":    "GET /short HTTP/1.1\r\nHost: a\r\n\r\n",
		"never reading": "GET /endless HTTP/1.1\r\nHost: a\r\n\r\n",
	} {
		t.Run(name, func(t *testing.T) {
			inner, err := net.Listen("tcp", "127.0.0.1:0")
			must(t, err)
			listener := limitConnections(inner, 4)
			working, finish := make(chan bool), make(chan bool)
			server := &http.Server{ConnState: listener.noteState, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/slow" {
					working <- true
					<-finish
				}
				for piece := make([]byte, 1<<20); r.URL.Path == "/endless"; {
					if _, err := w.Write(piece); err != nil {
						return
					}
				}
			})}
			go server.Serve(listener) //nolint:errcheck // it ends with Close
			defer server.Close()      //nolint:errcheck // the test is over
			client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{DisableKeepAlives: true}}
			get := func(path string) error {
				answer, err := client.Get("http://" + inner.Addr().String() + path)
				if err == nil {
					err = answer.Body.Close()
				}
				return err
			}
			slow := make(chan error)
			go func() { slow <- get("/slow") }()
			<-working
			for range 3 {
				conn, err := net.Dial("tcp", inner.Addr().String())
				must(t, err)
				defer conn.Close() //nolint:errcheck // the test is over
				fmt.Fprint(conn, request)
			}
			// One of them must be waiting for its client, or the slow request is rightly the first to go.
			for waiting := false; !waiting; time.Sleep(time.Millisecond) {
				listener.mu.Lock()
				waiting = len(listener.open) == 4 && stalled(listener) == 3
				listener.mu.Unlock()
			}
			must(t, get("/short"))
			close(finish)
			must(t, <-slow)
		})
	}
}

// stalled counts the connections that wait for their clients, and stay so for a moment.
func stalled(l *limitedListener) (count int) {
	before := l.clock.Load()
	time.Sleep(20 * time.Millisecond)
	for c := range l.open {
		if (!c.handling.Load() || c.writing.Load()) && l.clock.Load() == before {
			count++
		}
	}
	return count
}

func TestALargeFileIsCompressedOnce(t *testing.T) {
	files := compressedFiles{byName: map[string]compressedFile{}}
	first, err := files.get("all.xml", "1", strings.NewReader("old"))
	must(t, err)
	again, err := files.get("all.xml", "1", iotest.ErrReader(io.ErrClosedPipe))
	must(t, err)
	same(t, "the memory is shared", &first[0] == &again[0], true)
	newer, err := files.get("all.xml", "2", strings.NewReader("new"))
	must(t, err)
	same(t, "a new version", gunzip(t, newer), "new")
	same(t, "the size kept", files.size, len(newer))
}

func TestALargeFileIsServedAsAskedFor(t *testing.T) {
	s := newSite(t)
	text := strings.Repeat("<entry/>", largeFile)
	must(t, os.WriteFile(filepath.Join(s.Dir, "all.xml"), []byte(text), 0o644))
	answer := s.ask("GET", "/all.xml", "Accept-Encoding", "br, gzip")
	same(t, "the text", gunzip(t, answer.Body.Bytes()) == text, true)
	same(t, "the encoding", answer.Header().Get("Content-Encoding"), "gzip")
	same(t, "Vary", answer.Header().Get("Vary"), "Accept-Encoding")
	same(t, "a second time", s.ask("GET", "/all.xml", "Accept-Encoding", "gzip", "If-None-Match", answer.Header().Get("ETag")).Code, http.StatusNotModified)
	same(t, "gzip refused", s.ask("GET", "/all.xml", "Accept-Encoding", "gzip;q=0").Body.Len(), len(text))
}

func gunzip(t *testing.T, data []byte) string {
	reader, err := gzip.NewReader(bytes.NewReader(data))
	must(t, err)
	text, err := io.ReadAll(reader)
	must(t, err)
	return string(text)
}
