package editor

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rs/zerolog"
)

func TestAccess(t *testing.T) {
	const public = "https://feeds.example.org/news/"
	r := newRig(t, "[https://example.org/ Secret plans]\n")
	for _, c := range []struct {
		name                               string
		password, baseURL, listen          string
		method, host, from, header, reason string
		want                               int
	}{
		{name: "loopback", want: 200},
		{name: "localhost", listen: "localhost:80", host: "LOCALHOST.:80", want: 200},
		{name: "IPv6 loopback", listen: "[::1]:80", host: "[::1]", from: "[::1]:5", want: 200},
		{name: "all interfaces", listen: ":80", want: 403, reason: "PAGEFEED_EDIT_PASSWORD"},
		{name: "another machine", from: "192.0.2.1:5", want: 403},
		{name: "base URL", baseURL: public, want: 403, reason: "--base-url"},
		{name: "Forwarded", header: "Forwarded: for=192.0.2.1", want: 403, reason: "proxy"},
		{name: "X-Forwarded-For", header: "X-Forwarded-For: 127.0.0.1", want: 403, reason: "proxy"},
		{name: "X-Real-IP", header: "X-Real-IP: 192.0.2.1", want: 403, reason: "proxy"},
		{name: "Via", header: "Via: 1.1 proxy", want: 403, reason: "proxy"},
		{name: "foreign host", host: "127.0.0.1.example.net", want: 403, reason: "localhost"},
		{name: "cross-site form", method: "POST", header: "Sec-Fetch-Site: cross-site", want: 403, reason: "another site"},
		{name: "form on another port", method: "POST", header: "Sec-Fetch-Site: same-site", want: 403, reason: "another site"},
		{name: "foreign origin", method: "POST", header: "Origin: https://example.net", want: 403, reason: "another site"},
		{name: "own origin", method: "POST", header: "Origin: http://127.0.0.1:80", want: 200},
		{name: "password on loopback", password: "p", want: 401},
		{name: "password and form", password: "p", method: "POST", want: 401},
		{name: "password by address", password: "p", listen: ":80", host: "192.0.2.7", from: "192.0.2.1:5", want: 401},
		{name: "password by home name", password: "p", listen: ":80", host: "nas.local:80", want: 401},
		{name: "password by base URL", password: "p", baseURL: public, host: "feeds.example.org", header: "Via: 1.1 proxy", want: 401},
		{name: "password and foreign host", password: "p", baseURL: public, host: "example.net", want: 403, reason: "host name"},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := r.options
			o.Password, o.BaseURL, o.Listen = c.password, c.baseURL, cmp.Or(c.listen, "127.0.0.1:80")
			request := httptest.NewRequest(cmp.Or(c.method, "GET"), "/edit/text", nil)
			request.Host, request.RemoteAddr = cmp.Or(c.host, "127.0.0.1:80"), cmp.Or(c.from, "127.0.0.1:5")
			if name, value, ok := strings.Cut(c.header, ": "); ok {
				request.Header.Set(name, value)
			}
			got := httptest.NewRecorder()
			New(o).ServeHTTP(got, request)
			body := got.Body.String()
			if got.Code != c.want || !strings.Contains(body, c.reason) || c.want != 200 && strings.Contains(body, "Secret") {
				t.Errorf("got %d, want %d and %q:\n%s", got.Code, c.want, c.reason, body)
			}
		})
	}
}

func TestTextSurvivesTheEndOfALogin(t *testing.T) {
	r := newRig(t, "", withPassword)
	text := r.open("/edit/text").want(401, "h1", "Log in").press("Log in", "password", "open sesame")
	text.press("Log out").want(401, "h1", "Log in")
	text.press("Log out").press("Log in", "password", "open sesame").want(200, "h1", "Watches").press("Log out")
	login := text.press("Save", "text", "Notes\n[https://example.org/ A]\n").want(401, "main", "What you typed is kept")
	login = login.press("Log in", "password", "guess").want(401, "main", "not the password")
	r.wantList("")
	login.press("Log in", "password", "open sesame").want(200, "main", "Saved.")
	r.wantList("Notes\n[https://example.org/ A]\n")
}

func TestAHugeFormIsRefused(t *testing.T) {
	request := httptest.NewRequest(http.MethodPost, "http://localhost/edit/text", strings.NewReader("text="+strings.Repeat("a", maxForm)))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	got := httptest.NewRecorder()
	New(Options{Password: "right"}).ServeHTTP(got, request)
	if got.Code != http.StatusRequestEntityTooLarge {
		t.Errorf("got %d: %s", got.Code, got.Body)
	}
}

func TestTheLogSaysWhetherThereIsAnEditor(t *testing.T) {
	for _, c := range []struct {
		options Options
		want    string
	}{
		{Options{Listen: "127.0.0.1:80"}, "edited at /edit"},
		{Options{Listen: ":80", Password: "p"}, "edited at /edit"},
		{Options{Listen: ":80"}, "needs a password in PAGEFEED_EDIT_PASSWORD"},
	} {
		var log strings.Builder
		c.options.Log = zerolog.New(&log)
		New(c.options)
		if !strings.Contains(log.String(), c.want) {
			t.Errorf("got %s, want %q", &log, c.want)
		}
	}
}
