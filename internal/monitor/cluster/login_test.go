package cluster_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func TestWorkersShareOneLoginThoughItsCookieRotates(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var session string
	logins := 0
	r := newRig(t)
	w := newWeb(t, 3, func(out http.ResponseWriter, request *http.Request) bool {
		mu.Lock()
		defer mu.Unlock()
		cookie, err := request.Cookie("session")
		if request.PostFormValue("password") == "open sesame" {
			logins++
		} else if err != nil || cookie.Value != session {
			fmt.Fprint(out, "<!doctype html><form method=post><input type=password name=password></form>")
			return true
		}
		session = rand.Text()
		http.SetCookie(out, &http.Cookie{Name: "session", Value: session, Path: "/"})
		return false
	})
	// The hosts differ only in their ports, so they share the cookie, but each has jobs of its own.
	r.write("pagefeed.toml", "[auth.club]", "private = true", `urls = ["`+strings.Join(w.hosts, `/", "`)+`/"]`,
		"[auth.club.login]", `url = "`+w.hosts[0]+`/login"`, `fields = { password = "open sesame" }`)
	r.write("watchlist.txt", append([]string{"== Club auth=club =="}, w.list(3)...)...)
	r.run("run", "--checks=none", "--every=1s")
	for round, name := range []string{"first", "second"} {
		r.worker(name, "--config", filepath.Join(r.home, "pagefeed.toml"))
		await(t, "an entry for each page", func() bool { return r.entries() >= 9*(round+1) })
		await(t, "a request from "+name, func() bool { return w.requestsFrom(name) > 0 })
		mu.Lock()
		if logins != round+1 {
			t.Errorf("with the %s worker there were %d logins", name, logins)
		}
		if round == 0 {
			session = "expired"
			w.edition.Add(1)
		}
		mu.Unlock()
	}
	if n := r.count(`SELECT count(*) FROM entries WHERE category = 'changed'`); n != 9 {
		t.Errorf("%d pages changed, want 9", n)
	}
}
