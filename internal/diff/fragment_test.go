package diff

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"pagefeed/internal/testenv"
)

// Paragraphs and rows stand a screen apart, except inside the element "change".
// The page reports whether the browser has scrolled to that element.
const scrolledPage = `<!doctype html><meta charset="utf-8">
<style>:is(p, section):not(section *) { margin: 3000px 0 } table { border-spacing: 0 3000px }</style>%s
<script>onscrollend = () => { const r = document.getElementById("change").getBoundingClientRect();
fetch("/%d", {method: "POST", body: r.bottom > 0 && r.top < innerHeight}) }</script>`

func TestChromiumOpensThePageAtTheChange(t *testing.T) {
	chromium := testenv.Program(t, "chromium")
	var rows strings.Builder
	for i := range 70 {
		fmt.Fprintf(&rows, "<tr><td>Route %d<td>North pier<td>Daily<td>Cancelled", i+1)
	}
	const shared = "We keep your data for as long as the law allows and then we delete it within "
	cases := []struct{ name, markup string }{
		{"figure seen earlier", `<p>12 rooms<table><tr id=change><td>Rome<td>{9|12}</table>`},
		{"punctuation", `<section id=change><p>Papers{|<p>Peer-to-peer, R&amp;D and <b>100%</b> more}</section>`},
		{"Japanese", `<p>火曜日<p id=change>図書館は、{月|火}曜日が休館です。`},
		{"values that other rows have", `<table><tr><th>Route<th>From<th>Days<th>Status` + rows.String() + `<tr id=change><td>Route 71<td>North pier<td>Daily<td>{On time|Cancelled}</table>`},
		{"a sentence that two sections share", `<section><h2>Pupils</h2><p>` + shared + `ten days.</section><section id=change><h2>Staff</h2><p>` + shared + `{thirty|ten} days.</section>`},
		{"a shared sentence after a shared one", `<section><h2>Pupils</h2><p>Read on.<p>Fees are due in May.<p>Thanks.</section><section id=change><h2>Staff</h2><p>Read on.<p>Fees are due in {June|May}.<p>Thanks.</section>`},
		{"a removal after a line that stands twice", `<section><h2>Monday</h2><p>Book at the desk<p>Yoga</section><section id=change><h2>Friday</h2><p>Book at the desk{<p>Pilates at noon|}<p>Yoga</section>`},
		{"a new image", `<p>Welcome<section id=change><p>The plan of the hall<p>{|<img src=plan.png>}</section><p>Goodbye`},
		{"a swapped image", `<section id=change><p><img src={a|b}.png><p>Figure one</section><p>Goodbye`},
		{"a heading with a hidden link to itself", `<link rel=stylesheet href="data:text/css,.self%7Bvisibility:hidden%7D"><p>Downloads<section id=change><h2>Solr {9.2|9.3} <a class=self href=#solr>¶</a></h2><p>Get solr 9.3 here</section>`},
		{"struck text", `<p>Mug $39<p id=change>Kettle {$45|<del>$45</del> $39}`},
	}
	landed := make([]chan string, len(cases))
	for i := range landed {
		landed[i] = make(chan string, 10)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if i, err := strconv.Atoi(r.URL.Path[1:]); err != nil {
			http.NotFound(w, r)
		} else if r.Method == http.MethodGet {
			fmt.Fprintf(w, scrolledPage, alternatives.ReplaceAllString(cases[i].markup, "$2"), i)
		} else if body, err := io.ReadAll(r.Body); err == nil {
			landed[i] <- string(body)
		}
	}))
	t.Cleanup(server.Close)
	browser := newBrowser(t, chromium)
	for i, c := range cases {
		address := fmt.Sprint(server.URL, "/", i, describe(t, c.markup).Fragment)
		if err := chromedp.Do(browser, chromedp.Navigate(address)); err != nil {
			t.Fatal(err)
		}
		select {
		case inSight := <-landed[i]:
			if inSight != "true" {
				t.Errorf("%s: %s opened at another place", c.name, address)
			}
		case <-time.After(30 * time.Second):
			t.Errorf("%s: %s matched nothing", c.name, address)
		}
	}
}

func newBrowser(t *testing.T, chromium string) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium),
		chromedp.Flag("no-proxy-server", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(stop)
	ctx, stop = chromedp.NewContext(ctx, chromedp.WithAllocatorOptions(options...))
	t.Cleanup(stop)
	return ctx
}
