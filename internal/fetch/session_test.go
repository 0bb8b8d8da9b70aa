package fetch

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/fetch/login"
	"pagefeed/internal/state/values"
	"pagefeed/internal/testenv"
)

const clubPassword = `p&ss "wörd"`

const plainForm = `<form method=post action=/login><input type=hidden name=token value="%s">
<input name=user><input type=password name=password><button name=go value=in>Log in</button></form>`

// scriptForm has no form until its script has run, and sends JSON-like fields by itself.
const scriptForm = `<div id=app></div><script>setTimeout(() => {
	app.innerHTML = '<input name=user><input type=password name=password><button disabled type=button>Log in</button>';
	const [user, password, button] = app.children;
	password.oninput = () => button.disabled = false;
	button.onclick = async () => {
		const answer = await fetch("/api/session", {method: "POST", redirect: "manual",
			body: new URLSearchParams({token: "%s", user: user.value, password: password.value, go: "in"})});
		if (answer.type === "opaqueredirect") { document.cookie = "theme=dark; path=/"; location = "/home"; }
	};
}, 50)</script>`

// A club is a site with a login. Each members' page replaces the session's cookie.
type club struct {
	url string

	mu        sync.Mutex
	form      string
	loggedOut func(w http.ResponseWriter, r *http.Request) // the answer to a stranger
	refusal   func(w http.ResponseWriter, r *http.Request) // and to a wrong password
	session   string
	attempts  int
	strays    []string // paths outside the login that were sent the session
}

func newClub(t *testing.T) *club {
	c := &club{form: plainForm}
	c.loggedOut = func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "/login?next="+r.URL.Path, http.StatusFound)
	}
	c.refusal = c.showForm
	server := httptest.NewServer(c)
	t.Cleanup(server.Close)
	c.url = server.URL
	return c
}

func (c *club) showForm(w http.ResponseWriter, _ *http.Request) {
	token := rand.Text()
	w.Header().Add("Set-Cookie", "csrf="+token+"; Path=/")
	writeHTML(w, "<meta charset=utf-8>"+fmt.Sprintf(c.form, token))
}

func (c *club) rotate(w http.ResponseWriter) {
	c.session = `{"id":"` + rand.Text() + `"}`
	w.Header().Add("Set-Cookie", "session="+c.session+"; Path=/; HttpOnly")
}

func (c *club) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.Header().Set("Connection", "close") // so that simulated time moves on
	cookies := r.Header.Get("Cookie")
	switch path := r.URL.Path; {
	case r.Method == http.MethodPost:
		c.attempts++
		token := r.PostFormValue("token")
		if token == "" || !strings.Contains(cookies, "csrf="+token) || r.PostFormValue("go") != "in" ||
			r.PostFormValue("user") != "ann" || r.PostFormValue("password") != clubPassword {
			c.refusal(w, r)
			return
		}
		c.rotate(w)
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	case path == "/login":
		c.showForm(w, r)
	case !strings.HasPrefix(path, "/members/"):
		if strings.Contains(cookies, "session=") && path != "/favicon.ico" {
			c.strays = append(c.strays, path)
		}
		writeHTML(w, "The public side")
	case c.session == "" || !strings.Contains(cookies, "session="+c.session):
		c.loggedOut(w, r)
	case path == "/members/board":
		http.Error(w, "", http.StatusForbidden)
	case path == "/members/gone":
		http.NotFound(w, r)
	case path == "/members/profile":
		writeHTML(w, "Profile <form method=post><input name=user><input type=password name=password><input type=password name=again></form>")
	case path == "/members/away":
		c.rotate(w)
		http.Redirect(w, r, "/elsewhere", http.StatusFound)
	default:
		c.rotate(w)
		writeHTML(w, `Minutes <a href=/logout>Log out</a> <img src=/logo><script>fetch("/counter"); document.write("cookies: " + document.cookie)</script>`)
	}
}

func (c *club) change(change func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	change()
}

func (c *club) expire() { c.change(func() { c.session = "" }) }

func (c *club) want(t *testing.T, attempts int) {
	t.Helper()
	c.change(func() {
		if c.attempts != attempts || len(c.strays) > 0 {
			t.Fatalf("the form was sent %d times, want %d; the session also went to %q", c.attempts, attempts, c.strays)
		}
	})
}

func (c *club) page(name string) Request {
	return Request{URL: c.url + "/members/" + name, Auth: "club"}
}

func openStore(t *testing.T, location string) *hashstore.Store {
	store, err := hashstore.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func loginClient(t *testing.T, o Options, store *hashstore.Store, prefix string, settings login.Settings) *Client {
	o.Auth = map[string]Credentials{"club": {URLs: []string{prefix}, Login: &settings, Clicks: []string{"#more"}}}
	o.State = func(context.Context) (*hashstore.Store, error) { return store, nil }
	return newClient(t, o)
}

func (c *club) settings(password string) login.Settings {
	return login.Settings{URL: c.url + "/login", Fields: map[string]string{"user": "ann", "password": password}}
}

func (c *club) client(t *testing.T, store *hashstore.Store, password string) *Client {
	return loginClient(t, Options{}, store, c.url+"/members/", c.settings(password))
}

func TestOneLoginServesManyProcessesThoughTheCookieRotates(t *testing.T) {
	c, state := newClub(t), filepath.Join(t.TempDir(), "state.db")
	var workers sync.WaitGroup
	for range 3 {
		client := c.client(t, openStore(t, state), clubPassword)
		for page := range 3 {
			workers.Go(func() {
				if response, err := client.Get(t.Context(), c.page(fmt.Sprint(page))); err != nil || !strings.Contains(string(response.Body), "Minutes") {
					t.Errorf("page %d: %v", page, err)
				}
			})
		}
	}
	workers.Wait()
	c.want(t, 1)
	stored, _, err := values.Get(t.Context(), openStore(t, state), "login:club")
	if text := string(stored.Data); err != nil || !strings.Contains(text, "session") || strings.Contains(text, "wörd") {
		t.Errorf("the state holds %s (%v)", text, err)
	}
}

func TestAnExpiredSessionIsRenewed(t *testing.T) {
	for name, loggedOut := range map[string]func(*club) http.HandlerFunc{
		"a redirect to the form": func(c *club) http.HandlerFunc { return c.loggedOut },
		"the form in its place":  func(c *club) http.HandlerFunc { return c.showForm },
		"403": func(*club) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) }
		},
		"404":                         func(*club) http.HandlerFunc { return http.NotFound },
		"a redirect to the home page": func(*club) http.HandlerFunc { return http.RedirectHandler("/", http.StatusFound).ServeHTTP },
		"a page with no way to log out": func(*club) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, "Join us <button>Log in</button>") }
		},
		"a link to the form": func(*club) http.HandlerFunc {
			return func(w http.ResponseWriter, _ *http.Request) {
				writeHTML(w, `Please <a href="../login/?next=x">log in</a>`)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClub(t)
			c.change(func() { c.loggedOut = loggedOut(c) })
			client := loginClient(t, Options{AllowPrivate: true}, openStore(t, "memory:"), c.url+"/members/", c.settings(clubPassword))
			for round := 1; round <= 4; round++ {
				wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
				wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
				c.want(t, round)
				c.expire()
			}
		})
	}
}

func TestAWrongPasswordIsRarelyTriedAgain(t *testing.T) {
	c := newClub(t)
	synctest.Test(t, func(t *testing.T) {
		store := openStore(t, "memory:")
		client := c.client(t, store, "hunter2")
		for _, attempts := range []int{1, 2, 2, 3} { // after waits of one day and of two
			for range 3 {
				if err := mustFail(t, client, c.page("news"), "auth=club failed: the site refused the name or password"); strings.Contains(err.Error(), "hunter2") {
					t.Error(err)
				}
			}
			c.want(t, attempts)
			time.Sleep(24 * time.Hour)
		}
		if err := client.LogIn(t.Context(), "club"); err == nil {
			t.Error("a login by command was not refused")
		}
		c.want(t, 4)
		wantInBody(t, mustGet(t, c.client(t, store, clubPassword), c.page("news")), "Minutes")
	})
}

func TestAPasswordThatIsRefusedWithNoFormIsSentTwiceAtMost(t *testing.T) {
	c := newClub(t)
	c.change(func() { c.refusal = func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, "Go back") } })
	client := c.client(t, openStore(t, "memory:"), "hunter2")
	for page := range 10 {
		_ = mustFail(t, client, c.page(fmt.Sprint(page%5)), "auth=club failed")
	}
	c.want(t, 2)
}

func TestATeaserIsNotTakenForThePage(t *testing.T) {
	c := newClub(t)
	c.change(func() {
		c.refusal = func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, "Go back") }
		c.loggedOut = func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, "<a href=/login>Log in</a> to read on") }
	})
	client := c.client(t, openStore(t, "memory:"), "hunter2")
	for page := range 10 {
		_ = mustFail(t, client, c.page(fmt.Sprint(page%5)), "auth=club failed")
	}
	c.want(t, 2)
}

func TestOddPagesCostOneLoginAtMost(t *testing.T) {
	c := newClub(t)
	client := c.client(t, openStore(t, "memory:"), clubPassword)
	for range 3 {
		wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
		wantInBody(t, mustGet(t, client, c.page("profile")), "Profile")
		wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
		_ = mustFail(t, client, c.page("gone"), "404")
	}
	c.want(t, 2)
	c.expire()
	wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
}

func TestAForbiddenPageDoesNotStopTheOthers(t *testing.T) {
	c := newClub(t)
	client := c.client(t, openStore(t, "memory:"), clubPassword)
	mustGet(t, client, c.page("news"))
	for range 4 {
		c.expire()
		wantInBody(t, mustGet(t, client, c.page("news")), "Minutes")
		_ = mustFail(t, client, c.page("board"), "may not see this page")
	}
	c.want(t, 6)
}

func TestTheSessionStaysUnderItsURLs(t *testing.T) {
	c := newClub(t)
	client := loginClient(t, Options{AllowPrivate: true}, openStore(t, "memory:"), c.url+"/members/", c.settings(clubPassword))
	wantInBody(t, mustGet(t, client, c.page("away")), "The public side")
	wantInBody(t, mustGet(t, client, Request{URL: c.url + "/settings", Auth: "club"}), "The public side")
	wantInBody(t, mustGet(t, client, Request{URL: c.url + "/members/news"}), "name=password")
	_ = mustFail(t, client, Request{URL: c.url + "/members/news", Auth: "club", Browser: true, Clicks: "#more\n#leave"}, `click="#leave" is not allowed`)
	c.want(t, 1)
}

func TestOnlyTheLoginsOwnFormIsFilledIn(t *testing.T) {
	other := newClub(t)
	for want, answer := range map[string]http.HandlerFunc{
		"only a form at the url itself": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, other.url+"/login", http.StatusFound)
		},
		"sent to another site": func(w http.ResponseWriter, _ *http.Request) {
			writeHTML(w, strings.Replace(plainForm, "/login", other.url+"/login", 1))
		},
		"but has these: email, pass": func(w http.ResponseWriter, _ *http.Request) {
			writeHTML(w, "<form><input name=email><input name=pass>")
		},
		`add render = "browser"`: func(w http.ResponseWriter, _ *http.Request) { writeHTML(w, scriptForm) },
		"not sent by POST": func(w http.ResponseWriter, _ *http.Request) {
			writeHTML(w, "<form><input name=user><input name=password>")
		},
	} {
		c := &club{url: serve(t, answer)}
		_ = mustFail(t, c.client(t, openStore(t, "memory:"), clubPassword), c.page("news"), want)
	}
	other.want(t, 0)
}

func TestLoginsInTheBrowser(t *testing.T) {
	options := browserOptions(t)
	options.AllowPrivate = true
	shared := newClient(t, options)
	clientFor := func(c *club, password, render string) *Client {
		settings := c.settings(password)
		settings.Render = render
		client := loginClient(t, options, openStore(t, "memory:"), c.url+"/members/", settings)
		client.browser = shared.browser
		return client
	}
	scripted, wrong, plain := newClub(t), newClub(t), newClub(t)
	scripted.change(func() { scripted.form = scriptForm })
	var logins sync.WaitGroup
	run := func(name string, client *Client, test func(*testing.T, *Client)) {
		logins.Go(func() { t.Run(name, func(t *testing.T) { test(t, client) }) })
	}
	run("a form built by a script", clientFor(scripted, clubPassword, "browser"), func(t *testing.T, client *Client) {
		wantInBody(t, mustGet(t, client, scripted.page("news")), "Minutes")
		rendered := scripted.page("news")
		rendered.Browser = true
		wantInBody(t, mustGet(t, client, rendered), "theme=dark")
		wantInBody(t, mustGet(t, client, scripted.page("news")), "Minutes")
		scripted.want(t, 1)
	})
	run("a wrong password", clientFor(wrong, "hunter2", "browser"), func(t *testing.T, client *Client) {
		for range 2 {
			_ = mustFail(t, client, wrong.page("news"), "the site refused")
		}
		wrong.want(t, 1)
	})
	run("a rendered page whose session expires", clientFor(plain, clubPassword, ""), func(t *testing.T, client *Client) {
		rendered := plain.page("news")
		rendered.Browser, rendered.Wait = true, "img"
		for range 2 {
			wantInBody(t, mustGet(t, client, rendered), "Minutes")
			plain.expire()
		}
		plain.want(t, 2)
	})
	logins.Wait()
}

func TestLoggingInToMediaWiki(t *testing.T) {
	wiki, store := testenv.MediaWiki(t), openStore(t, "memory:")
	wiki.Edit(t, "Minutes", "The roof was mended.")
	clientWith := func(password string) *Client {
		return loginClient(t, Options{}, store, wiki.URL+"/private/index.php/Minutes",
			login.Settings{URL: wiki.LoginPage(), Fields: map[string]string{"wpName": testenv.WikiUser, "wpPassword": password}})
	}
	page := Request{URL: wiki.URL + "/private/index.php/Minutes", Auth: "club"}
	_ = mustFail(t, clientWith("not the password"), page, "the site refused")

	client := clientWith(testenv.WikiPassword)
	wantInBody(t, mustGet(t, client, page), "The roof was mended.")
	// The wiki then answers 200, with a link to its form.
	err := client.accounts["club"].Use(t.Context(), store, func(s *login.Session) error {
		for i := range s.Cookies {
			s.Cookies[i].Value = "expired"
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	wantInBody(t, mustGet(t, client, page), "The roof was mended.")
}
