package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestFailuresNameTheirCause(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if status, err := strconv.Atoi(r.URL.Path[1:]); err == nil {
			w.WriteHeader(status)
		} else {
			w.Header().Set("Content-Length", "100")
		}
	})
	client := newClient(t, Options{AllowPrivate: true})
	for name, c := range map[string]struct{ url, want string }{
		"missing":     {url + "/404", "404 Not Found: check the address"},
		"login":       {url + "/401", "auth="},
		"gateway":     {url + "/502", "502 Bad Gateway"},
		"short body":  {url + "/short", "closed the connection before the page was complete"},
		"no TLS":      {strings.Replace(url, "http", "https", 1), "does not speak TLS"},
		"self-signed": {serveTLS(t, http.NotFound).URL, "not signed by a trusted authority"},
		"not the web": {"gopher://127.0.0.1/", "not a valid http or https URL"},
	} {
		t.Run(name, func(t *testing.T) {
			err := mustFail(t, client, Request{URL: strings.Replace(c.url, "//", "//name:secret@", 1) + "?key=secret"}, c.want)
			if Unreachable(err) || strings.Contains(err.Error(), "secret") {
				t.Errorf("%v (unreachable: %v)", err, Unreachable(err))
			}
		})
	}
}

func TestUnreachable(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	closed := "http://" + listener.Addr().String()
	redirecting := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, closed, http.StatusFound) })
	_ = listener.Close()
	client := newClient(t, Options{AllowPrivate: true})
	if err := mustFail(t, client, Request{URL: closed}, "cannot connect"); !Unreachable(err) {
		t.Errorf("a server answered, says %v", err)
	}
	if err := mustFail(t, client, Request{URL: redirecting}, "after a redirect: cannot connect"); Unreachable(err) {
		t.Errorf("no server answered, says %v", err)
	}
	for name, c := range map[string]struct {
		cause           error
		connected, want bool
	}{
		"no such name":        {&net.OpError{Op: "dial", Err: &net.DNSError{Name: "example.org", IsNotFound: true}}, false, true},
		"no name server":      {&net.OpError{Op: "dial", Err: &net.DNSError{Name: "example.org", IsTimeout: true}}, false, true},
		"no connection":       {context.DeadlineExceeded, false, true},
		"a server that hangs": {context.DeadlineExceeded, true, false},
	} {
		if err := explain(c.cause, "example.org", time.Second, c.connected); Unreachable(err) != c.want {
			t.Errorf("%s: Unreachable(%v) is not %v", name, err, c.want)
		}
	}
}

func TestRetryAfter(t *testing.T) {
	client := newClient(t, Options{AllowPrivate: true})
	for name, c := range map[string]struct {
		status int
		value  string
		want   time.Duration
	}{
		"seconds":                      {429, "120", 2 * time.Minute},
		"a date on the server's clock": {503, "Mon, 02 Jan 2006 16:04:05 GMT", time.Hour},
		"a year":                       {429, "31536000", maxRest},
		"beyond any integer":           {429, "99999999999999999999999", maxRest},
		"the past":                     {503, "Sun, 01 Jan 2006 16:04:05 GMT", 0},
		"negative":                     {429, "-5", 0},
		"another status":               {500, "120", 0},
	} {
		t.Run(name, func(t *testing.T) {
			url := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Date", "Mon, 02 Jan 2006 15:04:05 GMT")
				w.Header().Set("Retry-After", c.value)
				w.WriteHeader(c.status)
			})
			err := mustFail(t, client, Request{URL: url}, strconv.Itoa(c.status))
			rest, ok := errors.AsType[*RetryAfterError](err)
			if ok != (c.want > 0) || ok && (rest.Wait != c.want || rest.Host != Host(url)) {
				t.Errorf("got %#v, want a rest of %s", err, c.want)
			}
		})
	}
}

func FuzzRetryAfter(f *testing.F) {
	f.Add("120")
	f.Add("Fri, 31 Dec 9999 23:59:59 GMT")
	f.Fuzz(func(t *testing.T, value string) {
		if wait := retryAfter(http.Header{"Retry-After": {value}}, time.Unix(1e9, 0)); wait < 0 || wait > maxRest {
			t.Errorf("%q gives %s", value, wait)
		}
	})
}
