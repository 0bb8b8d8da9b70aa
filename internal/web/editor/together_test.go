package editor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"pagefeed/internal/document"
	"pagefeed/watch"
)

// These tests use the editor as colleagues do. One has a browser; the other uses the rig, or the file.

// fill puts pairs of names and values into the screen's form, as pasting does.
func fill(pairs ...string) step {
	var script strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		fmt.Fprintf(&script, `{ const field = document.querySelector("[name=%s]"); field.value = %q;
			field.dispatchEvent(new Event("input", {bubbles: true})) }`, pairs[i], pairs[i+1])
	}
	return chromedp.Evaluate[chromedp.Void](script.String())
}

func link(text string) step {
	return chromedp.Evaluate[chromedp.Void](fmt.Sprintf("[...document.links].find((a) => a.textContent.startsWith(%q)).click()", text))
}

// back presses Back, and waits for a condition. The screen may come with a request or without.
func (b browser) back(condition string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void]("history.back()"))
	for b.ctx.Err() == nil {
		// A change of screen ends a poll with an error.
		if _, err := chromedp.Run(b.ctx, chromedp.Poll[bool](condition, chromedp.WithPollingTimeout(time.Second))); err == nil {
			return
		}
	}
	b.t.Fatalf("after Back, never %s", condition)
}

// openWatch goes to a watch's screen by way of the overview.
func (b browser) openWatch(r *rig, title string) {
	b.t.Helper()
	b.load(200, chromedp.Navigate(r.open("/edit/").follow(title).url.String()))
}

func TestBrowserRenamesAndMovesAWatchInOneSave(t *testing.T) {
	s := newSite(t)
	old, moved := s.put("/old", shop("44.90", "")), s.put("/new", shop("38.50", ""))
	r, b := newRig(t, "["+old+" Kettle]\n"), newBrowser(t)
	colleague := r.open("/edit/").follow("Kettle").press("Check now")
	b.openWatch(r, "Kettle")
	b.load(200, fill("url", moved, "title", "Steel pot"), button("save"))
	colleague.press("Save", "every", "2h").want(200, "h1", "Steel pot").press("Check now")
	r.wantList("[" + moved + " Steel pot every=2h]\n")
	r.open("/feeds/kettle.xml").want(200, "entry title", "44.90 → 38.50")
}

func TestBrowserAsksWhetherARewrittenLineIsTheSameWatch(t *testing.T) {
	s := newSite(t)
	old, moved := s.put("/old", shop("44.90", "")), s.put("/new", shop("38.50", ""))
	list := func(first, last string) string { return "* [" + first + "]\n* [https://b.test B]\n* [" + last + "]\n" }
	r, b := newRig(t, list(old+" Kettle", "https://c.test C")), newBrowser(t)
	r.open("/edit/").follow("Kettle").press("Check now")
	replaced := r.open("/edit/").follow("C").url.RequestURI()
	rewritten := list(moved+" Steel pot", "https://d.test D")
	b.load(200, chromedp.Navigate(r.URL+"/edit/text"))
	b.load(422, fill("text", rewritten), button("save"))
	b.want(bodyText, "Is Steel pot the watch that was Kettle?")
	b.load(422, click(`[aria-label="Line 1"] [value=same]`), button("save"))
	b.load(200, click(`[aria-label="Line 3"] [value=other]`), button("save"))
	r.wantList(rewritten)
	r.open("/edit/").follow("Steel pot").press("Check now")
	r.open("/feeds/kettle.xml").want(200, "entry title", "44.90 → 38.50")
	r.open(replaced).want(404, "main")

	// A removal here and an addition there raise no question.
	r.open("/edit/text").press("Save", "text", "* [https://b.test B]\n* [https://d.test D]\n* [https://e.test E]\n").want(200, "main", "Saved.")
}

func TestBrowserLogsOut(t *testing.T) {
	r, b := newRig(t, "[https://a.test Secret plans]\n", withPassword), newBrowser(t)
	b.load(401, chromedp.Navigate(r.URL+"/edit/text"))
	b.load(200, fill("password", r.options.Password), click("form.card button"))
	jar, err := chromedp.Call(b.ctx, network.GetCookies, network.GetCookiesParams{})
	must(t, err)
	b.load(401, click("form[action=logout] button"))
	b.back(`location.pathname == "/edit/text" && document.title.startsWith("Log in")`)

	request, err := http.NewRequest(http.MethodGet, r.URL+"/edit/text", nil)
	must(t, err)
	request.AddCookie(&http.Cookie{Name: jar.Cookies[0].Name, Value: jar.Cookies[0].Value})
	r.read(r.client.Do(request)).want(401, "h1", "Log in")
}

func TestBrowserMergesAndSettlesAClash(t *testing.T) {
	const base = "== Papers ==\n* [https://a.test A]\n* [https://b.test B]\n"
	const shops = "\n== Shops mode=text ==\n* [https://s.test S]\n"
	r, b := newRig(t, base), newBrowser(t)
	b.load(200, chromedp.Navigate(r.URL+"/edit/text"))
	theirs := strings.Replace(base, " B]", " B nohtml]", 1) + shops
	r.write(theirs)
	yours := strings.Replace(base, " B]", " B every=2h]", 1) + "* [https://c.test C]\n"
	b.load(409, fill("text", yours), button("save"))
	b.want("conflict.innerText", "Line 3")
	b.want(`document.querySelector(".gutter mark").textContent`, "3")
	b.load(409, button("save"))
	r.wantList(theirs)
	b.load(200, button(`"yours 0"`))
	b.load(200, button("save"))
	r.wantList(yours + shops)
}

func TestBrowserAsksBeforeDroppingWatches(t *testing.T) {
	list := longList(30)
	r, b := newRig(t, list), newBrowser(t)
	b.load(200, chromedp.Navigate(r.URL+"/edit/text"))
	b.load(422, fill("text", strings.Replace(list, "* [https://example.org/2 ", "<!-- * [https://example.org/2 ", 1)), button("save"))
	b.want(bodyText, "28 of 30 watches")
	b.load(422, fill("text", ""), button("save"))
	b.want(bodyText, "30 of 30 watches")
	r.wantList(list)
	b.load(200, button("force"))
	r.wantList("")
}

func TestBrowserSavesOnce(t *testing.T) {
	r, b := newRig(t, "[https://a.test A]\n"), newBrowser(t)
	b.openWatch(r, "A")
	withoutScripts := r.open("/edit/").follow("A")
	b.load(200, fill("title", "B"), chromedp.Evaluate[chromedp.Void](`for (const _ of [1, 2]) document.querySelector("[value=save]").click()`))
	b.back(`!location.search.includes("saved") && document.readyState == "complete"`)
	b.load(200, button("save"))
	b.want(bodyText, "Saved.")
	removing := withoutScripts.press("Save", "title", "B").want(200, "main", "Saved.").press("Remove…")
	r.wantList("[https://a.test B]\n")
	add := r.open("/edit/add")
	for range 2 {
		removing.press("Remove it").want(200, "main", "off the list")
		add.press("Save", "url", "c.test/a b", "group", "new").want(200, "main", "Saved.")
	}
	r.wantList("== new ==\n* [https://c.test/a%20b c.test a%20b]\n")
}

func TestBrowserKeepsWhatWasTyped(t *testing.T) {
	r, b := newRig(t, "["+newSite(t).put("/", shop("1", ""))+" A]\n"), newBrowser(t)
	b.openWatch(r, "A")
	chromium.warnings.Store(0)
	b.load(200, chromedp.SendKeys(chromedp.CSS("[name=every]"), "2h"), button("check"))
	b.want("outcome.innerText", "started")
	b.want(`document.querySelector("[name=every]").value`, "2h")
	b.load(200, click("nav a[href=text]"))
	if n := chromium.warnings.Load(); n != 1 {
		t.Errorf("there were %d warnings, want one for the link", n)
	}
	r.stop()
	b.do(fill("text", "Typed"), button("save"))
	b.await(`document.getElementById("not-saved") && text.value == "Typed"`)
}

func TestBrowserPickerSaysWhatMayMove(t *testing.T) {
	address := newSite(t).put("/", `<title>News</title><main><div>No name</div><div id="text-3">A name</div>
		<p><img src="a.png" id="chart"><iframe id="map" src="about:blank"></iframe><p>`+strings.Repeat("Some words. ", 30))
	r, b := newRig(t, ""), newBrowser(t)
	b.load(200, chromedp.EmulateViewport(375, 667), chromedp.Navigate(r.URL+"/edit/add"))
	b.load(200, fill("url", address), button("pick"))
	for element, want := range map[string]string{"main > div": "div:nth-of-type(1) true", "#text-3": "#text-3 false", "#chart": "#chart false", "#map": "#map false"} {
		b.point(element)
		b.want(`picked.textContent + " " + !document.getElementById("may-move").hidden`, want)
	}
	b.want("copy.getBoundingClientRect().bottom <= innerHeight", "true")
	b.load(200, button("ignore"))
	b.await("preview.getBoundingClientRect().top < innerHeight - 200")
}

func TestBrowserNamesEachPage(t *testing.T) {
	s := newSite(t)
	titled := func(path, title string) string { return s.put(path, "<title>"+title+"</title><p>Words.") }
	r, b := newRig(t, ""), newBrowser(t)
	b.load(200, chromedp.Navigate(r.URL+"/edit/add"))
	b.load(200, fill("url", titled("/a", "Jobs")), button("preview"))
	b.load(200, fill("url", titled("/b", "News")), button("preview"))
	b.load(200, button("save"))
	r.open("/edit/add").press("Save", "url", titled("/c", "Events"))
	r.open("/edit/add").press("Save", "url", titled("/de/news", "News"))
	r.wantList(strings.ReplaceAll("* [S/b News]\n* [S/c Events]\n* [S/de/news News de news]\n", "[S", "["+s.URL))
}

func TestBrowserEditsAWatchAddedTwice(t *testing.T) {
	r, b := newRig(t, "* [https://a.test A]\n"), newBrowser(t)
	b.load(200, chromedp.Navigate(r.URL+"/edit/add"))
	b.load(200, fill("url", "a.test", "title", "A", "every", "1d"), button("save"))
	b.want(bodyText, "also written as [https://a.test A every=1d]")
	b.load(200, fill("select", "main"), button("save"))
	r.wantList("* [https://a.test A select=main]\n* [https://a.test A every=1d select=main]\n")
	b.load(200, fill("every", "2d"), button("save"))
	r.wantList("* [https://a.test A select=main every=2d]\n")
}

func TestBrowserFindsProblemsAtTheirLines(t *testing.T) {
	r, b := newRig(t, "", func(o *Options) {
		o.List.Lint = func(list watch.List) (problems []watch.Problem) {
			for _, w := range list.Watches {
				problems = append(problems, watch.Problem{Line: w.Line, Message: "auth=" + w.Options.Auth + " names no credentials"})
			}
			return problems
		}
	}), newBrowser(t)
	r.open("/edit/add").press("Save", "url", "a.test", "more", "auth=club").want(422, "[role=alert]", "auth=club names no")
	const typed = "htp://a.test\n1. https://a.test\nName https://a.test\n<https://a.test>\n[host/path Name]\n[https://a.test auth=club]\n"
	b.load(200, chromedp.Navigate(r.URL+"/edit/text"))
	b.load(200, fill("text", typed), button("lint"))
	b.want(`document.querySelectorAll(".problems li").length`, "6")
	b.do(fill("text", strings.Repeat("Pasted\n", 50)+typed), link("Line 53"))
	b.want(`"<" + text.value.slice(text.selectionStart, text.selectionEnd) + ">"`, "<Name https://a.test>")
	b.want(`document.querySelector(".gutter").textContent`, "\n56\n57\n")
}

func TestBrowserNoticesThatTheFileIsGone(t *testing.T) {
	r, b := newRig(t, "[https://a.test A]\n"), newBrowser(t)
	path := r.options.List.Source.Location
	must(t, os.Rename(path, path+".old"))
	b.load(200, chromedp.Navigate(r.URL+"/edit/add"))
	b.want("unreadable.innerText", "is missing")
	b.load(422, fill("url", "b.test", "title", "B"), button("save"))
	r.open("/edit/text").press("Save", "text", "Other").want(422, "main", "Not saved.")
	must(t, os.Rename(path+".old", path))
	b.load(200, button("save"))
	r.wantList("[https://a.test A]\n* [https://b.test B]\n")
}

func TestBrowserShowsTheCheckOfACorrectedWatch(t *testing.T) {
	s := newSite(t)
	r, b := newRig(t, "["+s.URL+"/missing A]\n"), newBrowser(t)
	r.open("/edit/").press("Check now")
	b.openWatch(r, "A")
	b.want("health.innerText", "404")
	b.load(200, fill("url", s.put("/", shop("1", ""))), button("save"))
	b.want(`outcome.innerText + health.innerText.includes("404")`, "Checking…false")
	r.open("/edit/").press("Check now")
	b.await(`outcome.innerText.includes("started")`)
}

func TestBrowserSaysWhatBecomesOfOptions(t *testing.T) {
	s := newSite(t)
	s.put("/offers.xml", `<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id><title>Toasters halved</title></entry></feed>`)
	r, b := newRig(t, "== Lists mode=items ==\n[https://a.test A]\n", func(o *Options) { o.List.Source.MinEvery = time.Minute }), newBrowser(t)
	b.openWatch(r, "A")
	b.want(`document.querySelector("[name=mode]").selectedOptions[0].text`, "Each new item of a list (from its group)")
	b.load(200, link("Add a page"))
	b.load(200, fill("url", s.put("/", shop("1", "")), "group", "🛒", "every", "10s", "select", "main", "more", "when=halved"), button("preview"))
	b.load(200, click("[name=offered]"))
	b.want("preview.innerText", "not its feed: select=main")
	b.load(200, button("save"))
	b.want(bodyText, "so 1m is used")
	b.want(bodyText, "makes no group")
	r.wantList("== Lists mode=items ==\n[https://a.test A]\n\n== 🛒 ==\n* [" + s.URL + "/offers.xml Steel kettle when=halved every=10s]\n")
}

func TestBrowserFiltersTheOverview(t *testing.T) {
	busy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	t.Cleanup(busy.Close)
	s := newSite(t)
	r, b := newRig(t, "== Art ==\n["+s.URL+"/ A]\n== Parts ==\n["+busy.URL+" Busy]\n"), newBrowser(t)
	r.open("/edit/").press("Check now")
	b.load(200, chromedp.Navigate(r.URL+"/edit/"))
	b.load(200, link("Art"))
	b.want(bodyText, "1 of 2 watches")
	b.load(200, link("Only failing"))
	s.put("/", shop("1", ""))
	b.load(200, click(".act button"))
	b.want(bodyText, "Last check: started")

	b.load(200, chromedp.Navigate(r.URL+"/edit/?q=busy"))
	b.load(200, click(".act button"))
	b.load(200, click(".act button"))
	b.want(bodyText, "Not checked: 127.0.0.1")
}

func TestAListOnTheWebHasTheNoticesOfAFile(t *testing.T) {
	var text atomic.Value
	text.Store("[https://a.test A]\n[https://b.test B every=often]")
	r := newRig(t, "", func(o *Options) {
		o.List.Source = watch.Source{Location: "https://wiki.test/list.txt", Download: func(context.Context, string) (document.Page, error) {
			if text.Load() == "" {
				return document.Page{}, errors.New("the wiki is down")
			}
			return document.Page{Body: []byte(text.Load().(string))}, nil
		}}
	})
	text.Store("")
	down := r.open("/edit/").want(200, "main", "1 problem", "Last read").press("Read the list now").want(200, "#unreadable", "the wiki is down")
	down.follow("List text").want(200, "main", "the wiki is down", "[https://a.test A]", "Line 2")
	down.follow("Try a page").press("Preview", "url", newSite(t).put("/", shop("44.90", ""))).want(200, "#preview", "44.90")
	text.Store("[https://c.test Third]")
	if up := down.press("Read the list now").want(200, "tbody", "Third"); up.text("#unreadable") != "" {
		t.Error("the notice stays")
	}
}

func TestASaveParsesTheListOnce(t *testing.T) {
	var parses atomic.Int64
	r := newRig(t, longList(5), func(o *Options) {
		o.List.Lint = func(watch.List) []watch.Problem { parses.Add(1); return nil }
	})
	form := r.open("/edit/").follow("Page 00003")
	parses.Store(0)
	form.press("Save", "title", "Other", "url", "other.test").want(200, "main", "Saved.")
	if must(t, r.monitor.Reload(t.Context())); parses.Load() != 1 {
		t.Errorf("it was parsed %d times", parses.Load())
	}
}

func TestAPrivateWatchShowsItsSecretAddress(t *testing.T) {
	r := newRig(t, "["+newSite(t).put("/", shop("1", ""))+" Club]\n")
	saved := r.open("/edit/").follow("Club").press("Save", "more", "private=yes").press("Check now")
	address := saved.Find("#feed").AttrOr("value", "")
	if r.open(strings.TrimPrefix(address, r.URL)).want(200, "title", "Club"); !strings.Contains(address, "/private/") {
		t.Errorf("the address is %s", address)
	}
	r.open("/edit/").follow("Club").press("Save", "more", "").want(200, "main", "Saved.")
}
