package fetch

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

func TestRefreshTarget(t *testing.T) {
	address, _ := url.Parse("https://example.org/a/page")
	meta := func(content string) string { return `<meta http-equiv="refresh" content="` + content + `">` }
	for page, want := range map[string]string{
		meta("0; url=/new/"):                                  "https://example.org/new/",
		meta("10;URL='b?x=1&amp;y=2'"):                        "https://example.org/a/b?x=1&y=2",
		meta("0.5, https://example.net/50%"):                  "https://example.net/50%25",
		meta("0; url=?lang=en"):                               "https://example.org/a/page?lang=en",
		`<META CONTENT="1; url=/b" HTTP-EQUIV=REFRESH>`:       "https://example.org/b",
		`<base href="/c/">` + meta("0; url=d"):                "https://example.org/c/d",
		meta("11; url=/b"):                                    "",
		meta("99999999999999999999; url=/b"):                  "",
		meta("5"):                                             "",
		meta("0; url=page#top"):                               "",
		meta("5; url=?t=123"):                                 "",
		meta("0; url=mailto:a@example.org"):                   "",
		"<noscript>" + meta("0; url=/b") + "</noscript>":      "",
		"<!-- " + meta("0; url=/b") + " -->":                  "",
		"<script>write('" + meta("0; url=/b") + "')</script>": "",
	} {
		got := ""
		if next, _ := refreshTarget(address, http.Header{"Content-Type": {"text/html"}}, []byte(page)); next != nil {
			got = next.String()
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", page, got, want)
		}
	}
	if next, _ := refreshTarget(address, http.Header{"Content-Type": {"text/plain"}}, []byte(meta("0; url=/b"))); next != nil {
		t.Errorf("plain text leads to %s", next)
	}
}

func TestARefreshIsGuardedAndCountedAsARedirect(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a private address was reached") })
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/":
			w.Header().Set("Refresh", "0; url=/new")
		case "/new":
			fmt.Fprint(w, "moved here")
		case "/out":
			fmt.Fprintf(w, `<html><meta http-equiv=refresh content="0; url=%s">`, other)
		default:
			fmt.Fprintf(w, `<html><meta http-equiv=refresh content="0; url=%sx">`, r.URL.Path)
		}
	})
	client := newClient(t, Options{Auth: map[string]Credentials{"site": {URLs: []string{site + "/"}}}})
	if got := mustGet(t, client, Request{URL: site, Auth: "site"}); string(got.Body) != "moved here" || got.URL != site+"/new" || got.MovedTo != "" {
		t.Errorf("got %+v", got)
	}
	_ = mustFail(t, client, Request{URL: site + "/out", Auth: "site"}, "is a private address")
	_ = mustFail(t, client, Request{URL: site + "/x", Auth: "site"}, "more than 20 times")
}

func TestAPageThatStartsADownloadStays(t *testing.T) {
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" {
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Refresh", r.FormValue("wait")+"; url=/file?"+r.URL.RawQuery)
		} else {
			w.Header().Set("Content-Type", r.FormValue("type"))
			w.Header().Set("Content-Disposition", r.FormValue("as"))
		}
		fmt.Fprint(w, r.URL.Path)
	})
	client := newClient(t, Options{AllowPrivate: true})
	for query, want := range map[string]string{
		"wait=5&type=application/zip":        "/",
		"wait=5&type=text/csv&as=attachment": "/",
		"wait=5&type=text/html":              "/file",
		"wait=5&type=application/rss%2Bxml":  "/file",
		"wait=0&type=application/zip":        "/file",
	} {
		if got := mustGet(t, client, Request{URL: site + "/?" + query}); string(got.Body) != want {
			t.Errorf("%s gave %q, want %q", query, got.Body, want)
		}
	}
}

func TestADateCountsOnlyForThePageThatGaveIt(t *testing.T) {
	for _, status := range []int{http.StatusMovedPermanently, http.StatusFound} {
		leadsTo := make(chan string, 1)
		site := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/" {
				if next := <-leadsTo; next != "/" {
					http.Redirect(w, r, next, status)
					return
				}
			}
			http.ServeContent(w, r, "", time.Unix(1e9, 0), strings.NewReader(r.URL.Path))
		})
		client, date, last := newClient(t, Options{AllowPrivate: true}), "", ""
		for _, page := range []string{"/", "/", "/a", "/a", "/b", "/"} {
			leadsTo <- page
			got := mustGet(t, client, Request{URL: site, LastModified: date})
			if got.NotModified != (page == last) {
				t.Errorf("after %d, %s then %s gave %+v", status, last, page, got)
			}
			date, last = got.LastModified, page
		}
	}
}

func TestAnswersThatABrowserCopesWith(t *testing.T) {
	const cookie = `consent[v]={"ads":"nö", "a b":1}`
	site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch path := r.URL.Path; {
		case path == "/html" && !strings.Contains(r.Header.Get("Accept"), "text/html"), path == "/data" && r.Header.Get("Accept") != "*/*":
			http.NotFound(w, r)
		case path == "/cookie" && r.Header.Get("Cookie") != cookie:
			w.Header().Set("Set-Cookie", cookie+"; Path=/")
			http.Redirect(w, r, path, http.StatusFound)
		case path == "/percent":
			w.Header().Set("Location", "/50%-off%21")
			w.WriteHeader(http.StatusFound)
		case r.URL.RawQuery != "":
			w.Header().Set("Content-Range", "bytes "+r.URL.RawQuery)
			w.WriteHeader(http.StatusPartialContent)
			fmt.Fprint(w, path)
		default:
			fmt.Fprint(w, path)
		}
	})
	client := newClient(t, Options{AllowPrivate: true})
	for path, want := range map[string]string{"/html": "/html", "/data": "/data", "/cookie": "/cookie", "/percent": "/50%-off!", "/all?0-3/4": "/all"} {
		if got := mustGet(t, client, Request{URL: site + path, Data: path == "/data"}); string(got.Body) != want {
			t.Errorf("%s gave %q", path, got.Body)
		}
	}
	for _, part := range []string{"0-3/9", "5-8/9", "0-3/*"} {
		_ = mustFail(t, client, Request{URL: site + "/all?" + part}, "only a part")
	}
}

func TestAProxyThatWantsALoginIsNamed(t *testing.T) {
	proxy, _ := url.Parse(serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusProxyAuthRequired) }))
	client := newClient(t, Options{AllowPrivate: true})
	client.network.proxy = func(*url.URL) (*url.URL, error) { return proxy, nil }
	for _, scheme := range []string{"http", "https"} {
		_ = mustFail(t, client, Request{URL: scheme + "://" + proxy.Host}, "the proxy answered 407")
	}
}

func TestApacheWithCompressionAnswers304(t *testing.T) {
	apache, dir := testenv.Program(t, "apache2"), t.TempDir()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().String()
	_ = listener.Close()
	config := "ServerName localhost\nListen " + address + "\nDocumentRoot .\nErrorLog error.log\nPidFile pid\nDefaultRuntimeDir .\nAddOutputFilter DEFLATE html\nAddOutputFilter BROTLI_COMPRESS htm\nTypesConfig /dev/null\n"
	for _, module := range []string{"mpm_event", "authz_core", "mime", "deflate", "brotli"} {
		config = fmt.Sprintf("LoadModule %s_module /usr/lib/apache2/modules/mod_%[1]s.so\n", module) + config
	}
	write := func(name, text string) {
		// Apache gives a weak tag to a file that is under a second old.
		path, old := filepath.Join(dir, name), time.Now().Add(-time.Hour)
		if os.WriteFile(path, []byte(text), 0o644) != nil || os.Chtimes(path, old, old) != nil {
			t.Fatal("cannot write", name)
		}
	}
	write("apache.conf", config)
	server := exec.Command(apache, "-X", "-d", dir, "-f", "apache.conf")
	server.Stderr = t.Output()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = server.Process.Kill(), server.Wait() })
	for range 500 {
		if connection, err := net.Dial("tcp", address); err == nil {
			_ = connection.Close()
			break
		}
		time.Sleep(20 * time.Millisecond) // Apache gives no sign that it listens
	}

	client := newClient(t, Options{AllowPrivate: true})
	for name, suffix := range map[string]string{"page.html": `-gzip"`, "page.htm": `-br"`} {
		write(name, strings.Repeat("<p>Open on Monday.", 100))
		request := Request{URL: "http://" + address + "/" + name}
		got := mustGet(t, client, request)
		if !strings.HasSuffix(got.ETag, suffix) {
			t.Fatalf("%s has the tag %s", name, got.ETag)
		}
		for range 2 {
			request.ETag, request.LastModified = got.ETag, got.LastModified
			if got = mustGet(t, client, request); !got.NotModified {
				t.Errorf("%s was sent again for the tag %s", name, request.ETag)
			}
		}
		write(name, "<p>Closed.")
		if got := mustGet(t, client, request); string(got.Body) != "<p>Closed." {
			t.Errorf("a change gave %+v", got)
		}
	}
}
