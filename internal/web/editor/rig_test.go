package editor

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/fetch"
	"pagefeed/internal/monitor"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web"
	"pagefeed/publish"
	"pagefeed/watch"
)

// site is a web site to watch.
type site struct {
	*httptest.Server
	mu    sync.Mutex
	pages map[string]string
	asked []*http.Request
}

func newSite(t testing.TB) *site {
	s := &site{pages: map[string]string{}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.asked = append(s.asked, r)
		page, ok := s.pages[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		if strings.HasSuffix(r.URL.Path, ".css") {
			w.Header().Set("Content-Type", "text/css")
		}
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(s.Close)
	return s
}

// put sets a page and returns its address.
func (s *site) put(path, page string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.pages[path] = page
	return s.URL + path
}

func (s *site) requests() []*http.Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]*http.Request(nil), s.asked...)
}

// rig is pagefeed as `run --listen` wires it, without the schedule.
type rig struct {
	t       testing.TB
	URL     string
	options Options
	monitor *monitor.Monitor
	client  *http.Client
	stop    func()
}

func newRig(t testing.TB, list string, adjust ...func(*Options)) *rig {
	t.Helper()
	dir := t.TempDir()
	store, err := hashstore.Open(t.Context(), filepath.Join(dir, "state.db"))
	must(t, err)
	t.Cleanup(func() { must(t, store.Close()) })
	fetcher := fetch.New(fetch.Options{AllowPrivate: true})
	t.Cleanup(fetcher.Close)
	server := httptest.NewUnstartedServer(nil)
	t.Cleanup(server.Close)
	jar, err := cookiejar.New(nil)
	must(t, err)

	r := &rig{t: t, client: &http.Client{Jar: jar}, options: Options{
		List:  &edit.List{Source: watch.Source{Location: filepath.Join(dir, "watchlist.txt")}, Store: store},
		Store: store, Listen: server.Listener.Addr().String(),
		Preview: func(ctx context.Context, w watch.Watch) (check.Preview, error) {
			if !strings.HasPrefix(w.URL, "http://127.0.0.1:") {
				return check.Preview{}, errors.New("tests stay on loopback")
			}
			return check.Look(ctx, fetcher, w)
		},
	}}
	r.write(list)
	for _, each := range adjust {
		each(&r.options)
	}
	out := filepath.Join(dir, "public")
	r.monitor = monitor.New(monitor.Options{
		Store: store, Source: r.options.List.Source, ReadList: r.options.List.Read, Client: fetcher, Publish: publish.Options{Dir: out, BaseURL: r.options.BaseURL},
	})
	r.options.List.Reload, r.options.CheckNow = r.monitor.Reload, r.monitor.CheckNow
	must(t, r.monitor.Reload(t.Context()))
	server.Config.Handler = web.Handler(web.Options{Store: store, Dir: out, BaseURL: r.options.BaseURL, Entries: 50, Editor: New(r.options)})
	server.Start()
	r.URL, r.stop = server.URL, server.Close
	return r
}

func withPassword(o *Options) { o.Password = "open sesame" }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write edits the list by hand.
func (r *rig) write(list string) {
	r.t.Helper()
	must(r.t, os.WriteFile(r.options.List.Source.Location, []byte(list), 0o644))
}

func (r *rig) list() string {
	r.t.Helper()
	list, err := os.ReadFile(r.options.List.Source.Location)
	must(r.t, err)
	return string(list)
}

func (r *rig) wantList(want string) {
	r.t.Helper()
	if got := r.list(); got != want {
		r.t.Errorf("the list is\n%s\nwant\n%s", got, want)
	}
}

// shown is a screen as a browser without scripts has it.
type shown struct {
	*goquery.Document
	rig    *rig
	status int
	url    *url.URL
}

func (r *rig) read(response *http.Response, err error) shown {
	r.t.Helper()
	must(r.t, err)
	defer response.Body.Close()
	doc, err := goquery.NewDocumentFromReader(response.Body)
	must(r.t, err)
	return shown{Document: doc, rig: r, status: response.StatusCode, url: response.Request.URL}
}

func (r *rig) open(path string) shown {
	r.t.Helper()
	return r.read(r.client.Get(r.URL + path))
}

func (s shown) control(selector, label string) *goquery.Selection {
	s.rig.t.Helper()
	found := s.Find(selector).FilterFunction(func(_ int, each *goquery.Selection) bool { return each.Text() == label }).First()
	if found.Length() == 0 {
		s.rig.t.Fatalf("nothing says %q on:\n%s", label, s.text("body"))
	}
	return found
}

func (s shown) resolve(address string) string {
	resolved, err := s.url.Parse(address)
	must(s.rig.t, err)
	return resolved.String()
}

func (s shown) follow(label string) shown {
	s.rig.t.Helper()
	return s.rig.read(s.rig.client.Get(s.resolve(s.control("a", label).AttrOr("href", ""))))
}

// press types pairs of names and values into a button's form, and sends it.
func (s shown) press(label string, typed ...string) shown {
	s.rig.t.Helper()
	button := s.control("button", label)
	form, values := button.Closest("form"), url.Values{}
	for _, field := range form.Find("input[name], textarea, select").EachIter() {
		name := field.AttrOr("name", "")
		values.Set(name, s.value(name))
	}
	for i := 0; i < len(typed); i += 2 {
		if !values.Has(typed[i]) {
			s.rig.t.Fatalf("the form has no field %q", typed[i])
		}
		values.Set(typed[i], typed[i+1])
	}
	for name := range values {
		values.Set(name, strings.ReplaceAll(values.Get(name), "\n", "\r\n"))
	}
	if name, named := button.Attr("name"); named {
		values.Set(name, button.AttrOr("value", ""))
	}
	return s.rig.read(s.rig.client.PostForm(s.resolve(form.AttrOr("action", "")), values))
}

func (s shown) value(name string) string {
	field := s.Find("input, textarea, select").Filter("[name=" + name + "]")
	switch goquery.NodeName(field) {
	case "textarea":
		return field.Text()
	case "select":
		return field.Find("[selected]").AttrOr("value", "")
	}
	return field.AttrOr("value", "")
}

func (s shown) text(selector string) string {
	return strings.Join(strings.Fields(s.Find(selector).Text()), " ")
}

// want checks the status, and that the selected part has all the phrases.
func (s shown) want(status int, selector string, phrases ...string) shown {
	s.rig.t.Helper()
	if s.status != status {
		s.rig.t.Fatalf("status %d, want %d:\n%s", s.status, status, s.text("body"))
	}
	for _, phrase := range phrases {
		if !strings.Contains(s.text(selector), phrase) {
			s.rig.t.Fatalf("%s lacks %q:\n%s", selector, phrase, s.text("body"))
		}
	}
	return s
}

// shop is a page with a price, and things around it that tests change and ignore.
func shop(price, note string) string {
	return `<!doctype html><meta charset="utf-8"><title>Steel kettle</title>
<link rel="stylesheet" href="/shop.css"><link rel="alternate" type="application/atom+xml" href="/offers.xml">
<nav><a href="/">Home</a> <a href="/kitchen">Kitchen</a> <a href="/garden">Garden</a></nav>
<main><h1>Steel kettle</h1>
<p class="summary">A kettle of brushed steel that holds a litre and a half, boils it in four minutes and keeps it warm for an hour.</p>
<p>The handle stays cool, the lid opens with one hand, and the filter comes out for cleaning. It has a guarantee of five years.</p>
<p class="css-1x2y3z price">` + price + `</p><p class="note">` + note + `</p>
<ul><li class="review">Boils quickly.</li><li class="review">A little loud.</li></ul></main>
<footer>About us</footer>`
}
