package fetch

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/net/websocket"

	"pagefeed/filter"
	"pagefeed/internal/testenv"
)

// browserOptions gives a slow machine its time.
func browserOptions(t *testing.T) Options {
	t.Helper()
	return Options{Browser: testenv.Program(t, "chromium"), Timeout: 2 * time.Minute, MaxSize: 1 << 20}
}

func writeHTML(w http.ResponseWriter, body string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprint(w, "<!DOCTYPE html><body>"+body)
}

func wantInBody(t *testing.T, response *Response, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(response.Body), part) {
			t.Errorf("no %q in %s", part, response.Body)
		}
	}
}

func TestBrowser(t *testing.T) {
	pages := map[string]string{
		"/built":     `<script>alert("hello"); fetch("/data").then(r => r.text()).then(text => document.body.append(text))</script>`,
		"/late":      `<script>setTimeout(() => document.body.innerHTML = "<p id=late>at " + "last</p>", 1500)</script>`,
		"/component": `<p id=host></p><script>host.attachShadow({mode: "open"}).innerHTML = "<b>in " + "shadow</b>"</script>`,
		"/cookie":    `<script>document.body.append("[" + document.cookie + "]"); document.cookie = "a=1"</script>`,
		"/leave":     `<script>location = "/missing"</script>`,
		"/socket":    `<script>new WebSocket("wss://" + location.host + "/talk").onmessage = e => document.body.innerHTML = "<p id=said>" + e.data</script>`,
		"/huge":      strings.Repeat("<p>"+strings.Repeat("word ", 1000), 300),
	}
	server := serveTLS(t, func(w http.ResponseWriter, r *http.Request) {
		switch body, ok := pages[r.URL.Path]; {
		case ok:
			writeHTML(w, body)
		case r.URL.Path == "/data":
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Encoding", "br")
			_, _ = w.Write(compress(t, "br", []byte(`"café from a script"`)))
		case r.URL.Path == "/talk":
			websocket.Handler(func(socket *websocket.Conn) { fmt.Fprint(socket, "over a socket") }).ServeHTTP(w, r)
		case r.URL.Path == "/busy":
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			http.NotFound(w, r)
		}
	})
	o := browserOptions(t)
	o.AllowPrivate = true
	client := newClient(t, o)
	trust(client, server)

	t.Run("pages", func(t *testing.T) {
		for name, c := range map[string]struct{ path, wait, want, fail string }{
			"built by a script":     {path: "/built", want: "café from a script"},
			"waited for":            {path: "/late", wait: "#late", want: "at last"},
			"web component":         {path: "/component", want: "<b>in shadow</b></shadow-root>"},
			"web socket":            {path: "/socket", wait: "#said", want: "over a socket"},
			"not HTML":              {path: "/data", want: `"café from a script"`},
			"led to a missing page": {path: "/leave", wait: "#never", fail: "404 Not Found"},
			"bad selector":          {path: "/cookie", wait: "p:contains(x)", fail: "not a CSS selector"},
			"past the size limit":   {path: "/huge", fail: filter.ErrCut.Error()},
		} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				request := Request{URL: server.URL + c.path, Browser: true, Wait: c.wait}
				if c.fail != "" {
					_ = mustFail(t, client, request, c.fail)
				} else {
					wantInBody(t, mustGet(t, client, request), c.want)
				}
			})
		}
	})
	t.Run("cookies do not outlast a page", func(t *testing.T) {
		wantInBody(t, mustGet(t, client, Request{URL: server.URL + "/cookie", Browser: true}), "[]")
	})
	t.Run("Retry-After", func(t *testing.T) {
		err := mustFail(t, client, Request{URL: server.URL + "/busy", Browser: true}, "429")
		if _, ok := errors.AsType[*RetryAfterError](err); !ok {
			t.Errorf("got %#v", err)
		}
	})
	t.Run("deadline", func(t *testing.T) {
		hasty := *client
		hasty.options.Timeout = 2 * time.Second
		_ = mustFail(t, &hasty, Request{URL: server.URL + "/cookie", Browser: true, Wait: "#never"}, "within 2s (--timeout)")
	})
}

func TestBrowserObeysTheGuard(t *testing.T) {
	private := serveForbidden(t)
	stun, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = stun.Close() })
	var datagrams atomic.Int32
	go func() {
		if _, _, err := stun.ReadFrom(make([]byte, 2048)); err == nil {
			datagrams.Add(1)
		}
	}()
	wiki := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.URL.Path, "/public/") || r.URL.Path == "/public/delete" {
			t.Errorf("%s %s got past the guard", r.Method, r.URL)
		}
		writeHTML(w, r.Method+" with "+r.Header.Get("X-Token")+`<script>
			if (location.pathname == "/public/page") fetch("/staff").then(() => fetch("api", {method: "POST"}))
				.then(r => r.text()).then(text => document.body.innerHTML += "<p id=done>" + text)</script>`)
	})
	unverified := serveTLS(t, func(http.ResponseWriter, *http.Request) { t.Error("a bad certificate was accepted") })

	o := browserOptions(t)
	o.Auth = map[string]Credentials{"wiki": {URLs: []string{wiki + "/public/"}, Headers: map[string]string{"X-Token": "secret"}}}
	var mutex sync.Mutex
	var hosts []string
	client := useProxy(t, o, func(w http.ResponseWriter, r *http.Request) {
		mutex.Lock()
		hosts = append(hosts, r.Host+r.Header.Get("X-Token"))
		mutex.Unlock()
		if r.URL.Path != "/" {
			_, _ = io.Copy(io.Discard, r.Body)
			return
		}
		writeHTML(w, strings.NewReplacer("PRIVATE", private, "WIKI", wiki, "STUN", stun.LocalAddr().String()).Replace(`
			<form><input name=email><input name=city><input type=password></form>
			<script src="PRIVATE/script"></script><iframe src="PRIVATE/frame"></iframe><script>
			const tried = attempt => new Promise(attempt).catch(() => {});
			Promise.allSettled([
				fetch("PRIVATE/fetch", {mode: "no-cors"}),
				fetch("WIKI/public/delete", {mode: "no-cors", method: "POST"}),
				tried(done => new WebSocket("PRIVATE/socket".replace("http", "ws")).onclose = done),
				tried(done => new Worker(URL.createObjectURL(new Blob(['fetch("PRIVATE/worker").finally(() => postMessage(1))']))).onmessage = done),
				tried(done => {
					const peer = new RTCPeerConnection({iceServers: [{urls: "stun:STUN"}]});
					peer.onicegatheringstatechange = () => peer.iceGatheringState == "complete" && done();
					peer.createDataChannel("data");
					peer.setLocalDescription();
					setTimeout(done, 2000);
				}),
			]).then(() => document.body.innerHTML = "<p id=done>all " + "tried")</script>`))
	})

	wantInBody(t, mustGet(t, client, Request{URL: "http://www.example.org/", Browser: true, Wait: "#done", Auth: "wiki"}), "all tried")
	wantInBody(t, mustGet(t, client, Request{URL: wiki + "/public/page", Browser: true, Wait: "#done", Auth: "wiki"}), "GET with secret", "POST with secret")
	_ = mustFail(t, client, Request{URL: private, Browser: true}, refusal)
	_ = mustFail(t, client, Request{URL: unverified.URL, Browser: true, Trusted: true}, "not signed by a trusted authority")

	mutex.Lock()
	defer mutex.Unlock()
	if slices.Sort(hosts); !slices.Equal(slices.Compact(hosts), []string{"www.example.org"}) {
		t.Errorf("the browser asked for %q", hosts)
	}
	if datagrams.Load() > 0 {
		t.Error("WebRTC reached a private address")
	}
}
