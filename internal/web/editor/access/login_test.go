package access

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func guarded() http.Handler {
	g := Gate{Password: "right"}
	g.Start()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ParseForm() == nil {
			g.Admit(w, r, func(status int, _ Login) { w.WriteHeader(status) })
		}
	})
}

func guess(handler http.Handler, from, password string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodPost, "http://localhost/edit/", strings.NewReader(url.Values{"password": {password}}.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.RemoteAddr = from
	got := httptest.NewRecorder()
	handler.ServeHTTP(got, request)
	return got
}

func TestGuessesAreLimited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := guarded()
		try := func(from, password string, want int) {
			t.Helper()
			if got := guess(handler, from, password).Code; got != want {
				t.Fatalf("%s with %q got %d, want %d", from, password, got, want)
			}
		}
		for i := range guessesFromOne {
			try("[2001:db8::1]:5", "right", http.StatusSeeOther)
			try(fmt.Sprintf("[2001:db8::%d]:5", i), "wrong", http.StatusUnauthorized)
		}
		try("[2001:db8::99]:5", "right", http.StatusTooManyRequests)
		try("192.0.2.1:5", "right", http.StatusSeeOther)
		for i := range guessesFromAll - guessesFromOne {
			try(fmt.Sprintf("192.0.2.%d:5", i), "", http.StatusUnauthorized)
		}
		try("198.51.100.1:5", "wrong", http.StatusTooManyRequests)
		time.Sleep(time.Minute)
		try("[2001:db8::1]:5", "right", http.StatusSeeOther)
	})
}

func TestLoginEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := guarded()
		cookie, err := http.ParseSetCookie(guess(handler, "192.0.2.1:5", "right").Header().Get("Set-Cookie"))
		if err != nil {
			t.Fatal(err)
		}
		admitted := func(value string) bool {
			request := httptest.NewRequest(http.MethodGet, "http://localhost/edit/copy", nil)
			request.AddCookie(&http.Cookie{Name: cookie.Name, Value: value})
			got := httptest.NewRecorder()
			handler.ServeHTTP(got, request)
			return got.Code != http.StatusUnauthorized
		}
		if !admitted(cookie.Value) || admitted("9"+cookie.Value) {
			t.Error("only the cookie as it was given should be let in")
		}
		time.Sleep(loginLasts + time.Second)
		if admitted(cookie.Value) {
			t.Error("an old cookie was let in")
		}
	})
}
