package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
)

const refusal = "is a private address"

// serveForbidden starts a server that no request may reach.
func serveForbidden(t *testing.T) string {
	t.Helper()
	return serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("%s got past the guard", r.URL) })
}

// useProxy sends the requests of new clients through handler, and returns a client that knows two names.
func useProxy(t *testing.T, o Options, handler http.HandlerFunc) *Client {
	t.Helper()
	proxy := serve(t, handler)
	for name, value := range map[string]string{"HTTP_PROXY": proxy, "HTTPS_PROXY": proxy, "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
	client := newClient(t, o)
	client.network.lookup = func(_ context.Context, _, host string) ([]netip.Addr, error) {
		if host == "inside.example.org" {
			return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
		}
		return nil, errors.New("no DNS behind this proxy")
	}
	return client
}

func TestGuardRefusesLoopback(t *testing.T) {
	url := serveForbidden(t)
	for _, host := range []string{"127.0.0.1", "localhost", "[::ffff:127.0.0.1]"} {
		if err := mustFail(t, newClient(t, Options{}), Request{URL: strings.Replace(url, "127.0.0.1", host, 1)}, refusal); Unreachable(err) {
			t.Errorf("the refusal of %s counts as a network that is down", host)
		}
	}
}

func TestGuardJudgesHosts(t *testing.T) {
	network := newNetwork(Options{})
	network.lookup = func(context.Context, string, string) ([]netip.Addr, error) { return nil, nil }
	for host, public := range map[string]bool{
		"1.2.3.4": true, "2a00::1": true, "64:ff9b::102:304": true, "example.org": true, "пример.рф": true, "example.org.": true,
		"10.0.0.1": false, "169.254.0.1": false, "100.64.0.1": false, "0.0.0.0": false, "::1": false, "fd00::1": false,
		"fe80::1%eth0": false, "::ffff:10.0.0.1": false, "64:ff9b::a00:1": false,
		"2130706433": false, "0x7f.1": false, "127.1": false, "0x7f.0x1": false, "１２７.０.０.１": false,
		"wiki": false, "wiki.": false, "printer.LOCAL": false, "a.localhost": false, "db.internal": false,
	} {
		if err := network.checkName(t.Context(), host); (err == nil) != public {
			t.Errorf("%s: got %v", host, err)
		}
	}
}

func TestTrustEndsWithItsRequest(t *testing.T) {
	elsewhere := strings.Replace(serveForbidden(t), "127.0.0.1", "localhost", 1)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, elsewhere, http.StatusFound)
		}
	})
	client := newClient(t, Options{})
	mustGet(t, client, Request{URL: url, Trusted: true})
	_ = mustFail(t, client, Request{URL: url}, refusal) // although a connection to it is idle
	_ = mustFail(t, client, Request{URL: url + "/away", Trusted: true}, refusal)
}

func TestGuardHoldsBehindAProxy(t *testing.T) {
	var requests atomic.Int32
	private := serveForbidden(t)
	client := useProxy(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path == "/away" {
			http.Redirect(w, r, private, http.StatusFound)
		}
		fmt.Fprint(w, "proxied ", r.URL)
	})
	if got := mustGet(t, client, Request{URL: "http://www.example.org/"}); string(got.Body) != "proxied http://www.example.org/" {
		t.Errorf("got %q", got.Body)
	}
	_ = mustFail(t, client, Request{URL: "http://www.example.org/away"}, refusal)
	_ = mustFail(t, client, Request{URL: "http://inside.example.org/"}, refusal)
	if requests.Load() != 2 {
		t.Errorf("the proxy had %d requests, want 2", requests.Load())
	}
}

func TestCredentialsStayUnderTheirPrefixes(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.FormValue("to"); to != "" {
			http.Redirect(w, r, to, http.StatusFound)
		}
		fmt.Fprint(w, r.Header.Get("X-Token"))
	})
	auth := map[string]Credentials{"wiki": {URLs: []string{url + "/public/"}, Headers: map[string]string{"x-token": "secret"}}}
	open := newClient(t, Options{Auth: auth, AllowPrivate: true})
	for path, want := range map[string]string{
		"/public/a": "secret", "/public/a?to=/public/b": "secret", "/other?to=/public/b": "secret",
		"/other": "", "/public/a?to=/other": "", "/public/a?to=../other": "",
	} {
		if got := mustGet(t, open, Request{URL: url + path, Auth: "wiki"}); string(got.Body) != want {
			t.Errorf("%s was sent %q, want %q", path, got.Body, want)
		}
	}
	guarded := newClient(t, Options{Auth: auth})
	mustGet(t, guarded, Request{URL: url + "/public/a", Auth: "wiki"})
	_ = mustFail(t, guarded, Request{URL: url + "/public/a"}, refusal)
	_ = mustFail(t, guarded, Request{URL: url + "/public/a?to=/other", Auth: "wiki"}, refusal)
	_ = mustFail(t, guarded, Request{URL: url + "/public/a", Auth: "typo"}, "[auth.typo]")
}

func TestPrefixCovers(t *testing.T) {
	credentials := Credentials{URLs: []string{"https://wiki.example.org/public"}}
	for raw, want := range map[string]bool{
		"https://wiki.example.org/public":                true,
		"https://WIKI.example.org:443/public/a..b?x=../": true,
		"https://wiki.example.org/publicity":             false,
		"http://wiki.example.org/public/":                false,
		"https://wiki.example.org:8443/public/":          false,
		"https://wiki.example.org.example.com/public/":   false,
		"https://wiki.example.org@example.com/public/":   false,
		"https://wiki.example.org/public/../staff":       false,
		"https://wiki.example.org/public/%2E%2e/staff":   false,
		"https://wiki.example.org/public/..%2fstaff":     false,
		"https://wiki.example.org/public/%252e%252e/x":   false,
		"https://wiki.example.org/public/..;/staff":      false,
		`https://wiki.example.org/public/..\staff`:       false,
	} {
		if address, err := url.Parse(raw); err != nil || credentials.covers(address) != want {
			t.Errorf("%s: want %v (%v)", raw, want, err)
		}
	}
}

func TestValidateCredentials(t *testing.T) {
	site := []string{"https://example.org"}
	for name, c := range map[string]struct {
		credentials Credentials
		want        string
	}{
		"good":       {Credentials{URLs: site, Headers: map[string]string{"Cookie": "a=secret"}}, "<nil>"},
		"no prefix":  {Credentials{}, "urls is missing"},
		"no scheme":  {Credentials{URLs: []string{"example.org/secret"}}, "https://"},
		"password":   {Credentials{URLs: []string{"https://u:secret@example.org/"}}, "Authorization"},
		"query":      {Credentials{URLs: []string{"https://example.org/?key=secret"}}, "no ?"},
		"line break": {Credentials{URLs: site, Headers: map[string]string{"Cookie": "secret\n"}}, "line break"},
		"whole line": {Credentials{URLs: site, Headers: map[string]string{"Cookie: secret": ""}}, "not a header name"},
	} {
		if got := fmt.Sprint(c.credentials.Validate()); !strings.Contains(got, c.want) || strings.Contains(got, "secret") {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
