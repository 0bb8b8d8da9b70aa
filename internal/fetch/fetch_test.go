package fetch

import (
	"bytes"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

func newClient(t testing.TB, o Options) *Client {
	t.Helper()
	client := New(o)
	t.Cleanup(client.Close)
	return client
}

func serve(t testing.TB, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func serveTLS(t *testing.T, handler http.HandlerFunc) *httptest.Server {
	t.Helper()
	server := httptest.NewUnstartedServer(handler)
	server.EnableHTTP2, server.Config.ErrorLog = true, log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	return server
}

func trust(client *Client, server *httptest.Server) {
	roots := x509.NewCertPool()
	roots.AddCert(server.Certificate())
	client.network.open.TLSClientConfig.RootCAs = roots
}

func mustGet(t *testing.T, client *Client, request Request) *Response {
	t.Helper()
	response, err := client.Get(t.Context(), request)
	if err != nil {
		t.Fatalf("Get(%s): %v", request.URL, err)
	}
	return response
}

func mustFail(t *testing.T, client *Client, request Request, want string) error {
	t.Helper()
	_, err := client.Get(t.Context(), request)
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("Get(%s) gave the error %v, want one with %q", request.URL, err, want)
	}
	return err
}

func compress(t testing.TB, encoding string, text []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	var writer io.WriteCloser
	switch encoding {
	case "gzip":
		writer = gzip.NewWriter(&out)
	case "deflate":
		writer = zlib.NewWriter(&out)
	case "br":
		writer = brotli.NewWriterLevel(&out, 1)
	case "zstd":
		writer, _ = zstd.NewWriter(&out)
	default:
		return text
	}
	if _, err := writer.Write(text); err != nil || writer.Close() != nil {
		t.Fatal("cannot compress")
	}
	return out.Bytes()
}

func serveEncoded(t testing.TB, encoding string, body []byte) string {
	t.Helper()
	return serve(t, func(w http.ResponseWriter, _ *http.Request) {
		if encoding == "identity" {
			w.Header().Set("Content-Length", fmt.Sprint(len(body)))
		} else if encoding != "chunked" {
			w.Header().Set("Content-Encoding", encoding)
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = w.Write(body)
	})
}

func TestBodyIsDecompressedAndCutAtTheLimit(t *testing.T) {
	const limit = 500_000
	client := newClient(t, Options{AllowPrivate: true, MaxSize: limit})
	for _, encoding := range []string{"identity", "chunked", "gzip", "br", "zstd", "deflate", "UTF-8"} {
		for _, size := range []int{0, 5000, limit - 1, limit, limit + 1, 3 * limit} {
			t.Run(fmt.Sprint(encoding, "/", size), func(t *testing.T) {
				text := bytes.Repeat([]byte("0123456789"), size/10+1)[:size]
				got := mustGet(t, client, Request{URL: serveEncoded(t, encoding, compress(t, encoding, text))})
				if !bytes.Equal(got.Body, text[:min(size, limit)]) || got.Cut != (size > limit) {
					t.Errorf("got %d bytes, cut %v", len(got.Body), got.Cut)
				}
				got.Release() // later cases then get used buffers
			})
		}
	}
}

func TestOddCompression(t *testing.T) {
	client := newClient(t, Options{AllowPrivate: true})
	zipped := compress(t, "gzip", []byte("page"))
	for name, c := range map[string]struct {
		encoding   string
		body       []byte
		want, fail string
	}{
		"twice":              {"gzip, gzip", compress(t, "gzip", zipped), "page", ""},
		"junk after the end": {"gzip", append(bytes.Clone(zipped), "<!-- cached at noon -->"...), "page", ""},
		"newline at the end": {"gzip", append(bytes.Clone(zipped), '\n'), "page", ""},
		"two members":        {"gzip", append(bytes.Clone(zipped), zipped...), "pagepage", ""},
		"no body":            {"gzip", nil, "", ""},
		"cut short":          {"gzip", zipped[:len(zipped)-9], "", "before the page was complete"},
		"not what it says":   {"gzip", []byte("just a plain page"), "", "not in gzip"},
		"too many encodings": {"br, br, br, br", zipped, "", "4 times"},
	} {
		t.Run(name, func(t *testing.T) {
			request := Request{URL: serveEncoded(t, c.encoding, c.body)}
			if c.fail != "" {
				_ = mustFail(t, client, request, c.fail)
			} else if got := mustGet(t, client, request); string(got.Body) != c.want {
				t.Errorf("got %q", got.Body)
			}
		})
	}
}

func TestEndlessBodyIsCut(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			fmt.Fprint(w, strings.Repeat("more ", 1000))
		}
	})
	if got := mustGet(t, newClient(t, Options{AllowPrivate: true, MaxSize: 1 << 20}), Request{URL: url}); !got.Cut || len(got.Body) != 1<<20 {
		t.Errorf("got %d bytes, cut %v", len(got.Body), got.Cut)
	}
}

func TestStalledBodyMeetsTheDeadline(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, "a start")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	_ = mustFail(t, newClient(t, Options{AllowPrivate: true, Timeout: 200 * time.Millisecond}), Request{URL: url}, "within 200ms (--timeout)")
}

func TestCancellationIsNotThePagesFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	if _, err := newClient(t, Options{AllowPrivate: true}).Get(ctx, Request{URL: url}); !errors.Is(err, context.Canceled) || Unreachable(err) {
		t.Errorf("got %v", err)
	}
}

func TestConditionalRequests(t *testing.T) {
	const old = "Mon, 02 Jan 2006 15:04:05 GMT"
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/fresh":
			w.Header().Set("Date", old)
			w.Header().Set("Last-Modified", old)
		case r.URL.Path == "/always" || r.Header.Get("If-None-Match") == `"1"` && r.Header.Get("If-Modified-Since") == old:
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("ETag", `"1"`)
			w.Header().Set("Last-Modified", old)
		}
	})
	client := newClient(t, Options{AllowPrivate: true})
	first := mustGet(t, client, Request{URL: url})
	second := mustGet(t, client, Request{URL: url, ETag: first.ETag, LastModified: first.LastModified})
	if first.NotModified || first.Date.IsZero() || !second.NotModified || second.ETag != `"1"` || second.LastModified != old {
		t.Errorf("got %+v, then %+v", first, second)
	}
	_ = mustFail(t, client, Request{URL: url + "/always"}, "304")
	if got := mustGet(t, client, Request{URL: url + "/fresh"}); got.LastModified != "" {
		t.Error("a date as new as its answer is kept, and could hide a change")
	}
}

func TestRedirects(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		redirect := func(status int, to string) { http.Redirect(w, r, to, status) }
		switch _, noCookie := r.Cookie("seen"); r.URL.Path {
		case "/old":
			redirect(301, "/older")
		case "/older":
			redirect(308, "/today")
		case "/today":
			redirect(302, "/page")
		case "/detour":
			redirect(307, "/old")
		case "/gate":
			if noCookie != nil {
				redirect(302, "/stamp")
			}
		case "/stamp":
			http.SetCookie(w, &http.Cookie{Name: "seen", Value: "yes"})
			redirect(302, "/gate")
		case "/loop":
			redirect(302, "/loop")
		case "/endless":
			redirect(302, "/endless?"+r.URL.RawQuery+"x")
		case "/file":
			redirect(302, "ftp://127.0.0.1/x")
		}
		fmt.Fprint(w, r.Header.Get("Cookie"))
	})
	client := newClient(t, Options{AllowPrivate: true})
	for _, c := range []struct{ path, end, moved, body string }{
		{"/old", "/page", "/today", ""},
		{"/detour", "/page", "", ""},
		{"/gate", "/gate", "", "seen=yes"},
		{"/page", "/page", "", ""}, // the cookie is gone again
	} {
		got := mustGet(t, client, Request{URL: url + c.path})
		if got.URL != url+c.end || strings.TrimPrefix(got.MovedTo, url) != c.moved || string(got.Body) != c.body {
			t.Errorf("%s ended at %s, moved to %q, with %q", c.path, got.URL, got.MovedTo, got.Body)
		}
	}
	_ = mustFail(t, client, Request{URL: url + "/loop"}, "redirects in a loop")
	_ = mustFail(t, client, Request{URL: url + "/endless"}, "more than 20 times")
	_ = mustFail(t, client, Request{URL: url + "/file"}, "not an http or https address")
}

func TestWhatIsSent(t *testing.T) {
	server := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		user, password, _ := r.BasicAuth()
		fmt.Fprintln(w, r.Proto, r.UserAgent(), r.RequestURI, user, password)
	})
	client := newClient(t, Options{AllowPrivate: true, UserAgent: "pagefeed/1.0"})
	trust(client, server)
	got := mustGet(t, client, Request{URL: strings.Replace(server.URL, "//", "//name:secret@", 1) + "/é?q=a é"})
	if want := "HTTP/2.0 pagefeed/1.0 /%C3%A9?q=a%20%C3%A9 name secret\n"; string(got.Body) != want {
		t.Errorf("the server saw %q, want %q", got.Body, want)
	}
	if strings.Contains(got.URL, "secret") {
		t.Errorf("links would start from %s", got.URL)
	}
}

func TestHost(t *testing.T) {
	for url, want := range map[string]string{
		"https://Example.org/a":     "example.org:443",
		"https://example.org:443/b": "example.org:443",
		"http://u:p@example.org":    "example.org:80",
		"http://[2001:db8::1]:81/":  "[2001:db8::1]:81",
	} {
		if got := Host(url); got != want {
			t.Errorf("Host(%s) = %s, want %s", url, got, want)
		}
	}
}

// The time includes the server's, which runs in the same process.
func BenchmarkGet(b *testing.B) {
	var page []byte
	for i := 0; len(page) < 138_000; i++ {
		page = fmt.Appendf(page, "<li><a href=\"/papers/%x\">Paper number %d</a></li>\n", i*i*7919, i)
	}
	for _, encoding := range []string{"identity", "chunked", "gzip", "br", "zstd"} {
		b.Run(encoding, func(b *testing.B) {
			request := Request{URL: serveEncoded(b, encoding, compress(b, encoding, page))}
			client := newClient(b, Options{AllowPrivate: true})
			b.ReportAllocs()
			for b.Loop() {
				if _, err := client.Get(b.Context(), request); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
