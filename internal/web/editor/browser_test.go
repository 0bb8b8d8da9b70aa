package editor

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pagefeed/internal/testenv"
)

type step = chromedp.Action[chromedp.Void]

// chromium is started by the first test that needs it. The tests take turns in
// its one tab, since a new tab costs more than most of them.
var chromium struct {
	ctx context.Context
	// warnings counts the warnings against leaving a screen. The answer is always to leave.
	warnings atomic.Int64
}

func TestMain(m *testing.M) {
	m.Run()
	if chromium.ctx != nil {
		_ = chromedp.Cancel(chromium.ctx)
	}
}

func startChromium(t *testing.T) {
	program, err := exec.LookPath("chromium-headless-shell") // it has no window to draw, and so costs half as much
	if err != nil {
		program = testenv.Program(t, "chromium")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.WindowSize(1100, 900),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// These save processes, and work that no test looks at.
		chromedp.DisableGPU, chromedp.Flag("in-process-gpu", true), chromedp.Flag("enable-features", "NetworkServiceInProcess2"),
		chromedp.Flag("disable-features", "Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,SegmentationPlatform"),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("incognito", true), chromedp.Flag("animation-duration-scale", "0"),
	)
	chromium.ctx, _ = chromedp.NewContext(context.Background(), chromedp.WithAllocatorOptions(options...)) // TestMain ends it
	must(t, chromedp.Do(chromium.ctx))
	dialogs := chromedp.Events(chromium.ctx, page.JavascriptDialogOpening)
	go func() {
		for _, err := range dialogs {
			if err == nil {
				chromium.warnings.Add(1)
				_, _ = chromedp.Call(chromium.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true})
			}
		}
	}()
}

// browser is a real Chromium, for the time of one test.
type browser struct {
	t   *testing.T
	ctx context.Context
}

func newBrowser(t *testing.T) browser {
	if chromium.ctx == nil {
		startChromium(t)
	}
	ctx, stop := context.WithTimeout(chromium.ctx, 3*time.Minute)
	t.Cleanup(stop)
	_, err := chromedp.Call(ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
	must(t, errors.Join(err, chromedp.Do(ctx, chromedp.ResetViewport())))
	return browser{t, ctx}
}

func (b browser) do(steps ...step) {
	b.t.Helper()
	must(b.t, chromedp.Do(b.ctx, steps...))
}

// load takes steps that lead to another screen, and checks its status.
func (b browser) load(status int64, steps ...step) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.ctx, steps...)
	must(b.t, err)
	if response.Status != status {
		b.t.Fatalf("status %d, want %d:\n%s", response.Status, status, b.eval("document.body.innerText"))
	}
}

func (b browser) eval(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	must(b.t, err)
	return value
}

func (b browser) want(expression, phrase string) {
	b.t.Helper()
	if got := b.eval(expression); !strings.Contains(got, phrase) {
		b.t.Fatalf("%s lacks %q:\n%s", expression, phrase, got)
	}
}

func (b browser) await(condition string) {
	b.t.Helper()
	_, err := chromedp.Run(b.ctx, chromedp.Poll[bool]("Boolean("+condition+")"))
	if err != nil {
		b.t.Fatalf("waiting for %s: %v\n%s", condition, err, b.eval("document.body.innerText"))
	}
}

const bodyText = "document.body.innerText"

func click(selector string) step { return chromedp.Click(chromedp.CSS(selector)) }

func button(action string) step { return click("button[value=" + action + "]") }

// point clicks with the mouse on an element of the picker's copy.
func (b browser) point(selector string) {
	b.t.Helper()
	element := fmt.Sprintf("copy.contentDocument.querySelector(%q)", selector)
	b.await(element + ` && !picked.textContent.includes("Loading")`)
	at, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]float64](`(() => {
		const frame = copy.getBoundingClientRect(), box = `+element+`.getBoundingClientRect();
		return [frame.x + box.x + box.width / 2, frame.y + box.y + box.height / 2];
	})()`))
	must(b.t, err)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
	b.await(element + `.hasAttribute("data-picked")`)
}

// tabTo moves the focus with the keyboard alone, to the control of that name or label.
func (b browser) tabTo(label string) {
	b.t.Helper()
	for range 30 {
		if b.eval(fmt.Sprintf("[document.activeElement.name, document.activeElement.textContent].includes(%q)", label)) == "true" {
			return
		}
		b.do(chromedp.KeyEvent(kb.Tab))
	}
	b.t.Fatalf("the Tab key never reaches %q", label)
}

func TestBrowserPicksAPartAndItsChangeReachesTheFeed(t *testing.T) {
	s, elsewhere := newSite(t), newSite(t)
	s.put("/shop.css", `@import "`+elsewhere.URL+`/import"; .price { color: rgb(1, 2, 3); background: url(`+elsewhere.URL+`/background) }`)
	lively := strings.ReplaceAll(`<script>document.querySelector("h1").remove()</script><img src="AWAY/image" onerror="this.remove()">
<p style="background: url(AWAY/inline)"><a href="AWAY/link">More</a></p><iframe src="AWAY/frame"></iframe>`, "AWAY", elsewhere.URL)
	address := s.put("/kettle", shop("44.90", "Ships today")+lively)
	r, b := newRig(t, "<!-- ours -->\n"), newBrowser(t)

	b.load(200, chromedp.Navigate(r.URL+"/edit"))
	b.load(200, click("a.button[href=add]"))
	b.load(200, chromedp.SendKeys(chromedp.CSS("[name=url]"), address+kb.Enter))
	b.want("compared.innerText", "Ships today")

	b.load(200, button("pick"))
	b.point("p a")
	b.point(".review + .review")
	b.want("picked.textContent", "li:nth-of-type(2)")
	b.do(click("#every"))
	b.want(`copy.contentDocument.querySelectorAll(".review[data-picked]").length`, "2")
	b.do(click("#wider"))
	b.await(`copy.contentDocument.querySelector("ul[data-picked]")`)
	b.point(".review")
	b.load(200, button("ignore"))
	if compared := b.eval("compared.innerText"); strings.Contains(compared, "loud") || !strings.Contains(compared, "44.90") {
		t.Errorf("with the reviews ignored, this is compared:\n%s", compared)
	}

	b.load(200, button("pick"))
	b.point(".price")
	b.want(`copy.contentDocument.querySelector("h1").textContent`, "Steel kettle")
	b.want(`getComputedStyle(copy.contentDocument.querySelector(".price")).color`, "rgb(1, 2, 3)")
	b.do(click("#plain"))
	b.await(`copy.contentWindow.location.search.includes("plain") && !picker.elements.picked.value`)
	b.point(".price")
	b.want(`getComputedStyle(copy.contentDocument.querySelector(".price")).color`, "rgb(0, 0, 0)")
	b.load(200, button("select"))
	b.load(200, button("save"))
	r.wantList("<!-- ours -->\n* [" + address + " Steel kettle select=.price ignore=.review]\n")
	for _, request := range elsewhere.requests() {
		t.Errorf("the copy loaded %s", request.URL)
	}

	checkNow := button("check")
	b.load(200, checkNow)
	s.put("/kettle", shop("44.90", "Ships tomorrow"))
	b.load(200, checkNow)
	b.want("outcome.innerText", "unchanged")
	s.put("/kettle", shop("38.50", "Ships tomorrow"))
	b.load(200, checkNow)
	b.do(click("[data-copy]"))
	b.await(`document.querySelector("[data-copy]").textContent == "Copied"`)
	r.open(strings.TrimPrefix(b.eval("feed.value"), r.URL)).want(200, "entry title", "44.90 → 38.50")
}

func TestBrowserMergesByKeyboardWithoutScripts(t *testing.T) {
	address := newSite(t).put("/", shop("44.90", ""))
	r, b := newRig(t, "Our list\n"), newBrowser(t)
	_, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	enter := func(status int64, label string) {
		t.Helper()
		b.tabTo(label)
		b.load(status, chromedp.KeyEvent(kb.Enter))
	}
	b.load(200, chromedp.Navigate(r.URL+"/edit/"))
	enter(200, "Add a page")
	b.tabTo("url")
	b.load(200, chromedp.KeyEvent(address+kb.Enter))
	enter(200, "Save")
	b.want(`document.querySelector("[data-copy]").hidden`, "true")
	enter(200, "Check now")
	b.want("outcome.innerText", "started")

	enter(200, "List text")
	first := r.list()
	r.open("/edit/text").press("Save", "text", first+"Theirs\n").want(200, "main", "Saved.")
	b.tabTo("text")
	b.do(chromedp.KeyEvent("Mine" + kb.Enter))
	enter(200, "Save")
	b.want(bodyText, "changes that others made")
	r.wantList("Mine\n" + first + "Theirs\n")
}

func TestBrowserLogsInBehindAProxy(t *testing.T) {
	address := newSite(t).put("/", shop("44.90", ""))
	r := newRig(t, "[https://example.org/ Secret plans]\n", withPassword)
	target, err := url.Parse(r.URL)
	must(t, err)
	proxy := httptest.NewServer(http.StripPrefix("/tools/feeds", &httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(target)
		p.SetXForwarded()
	}}))
	t.Cleanup(proxy.Close)
	base, b := proxy.URL+"/tools/feeds/", newBrowser(t)
	password := func(text string) step { return chromedp.SendKeys(chromedp.CSS("[name=password]"), text+kb.Enter) }

	b.load(401, chromedp.Navigate(base+"edit"))
	b.load(401, password("let me in"))
	b.want(bodyText, "That is not the password.")
	b.load(200, password(r.options.Password))
	b.want(bodyText, "Secret plans")

	b.load(200, click("a.button[href=add]"))
	bookmarklet, err := url.PathUnescape(strings.TrimPrefix(b.eval("bookmarklet.href"), "javascript:"))
	must(t, err)
	b.load(200, chromedp.Navigate(address))
	b.load(200, chromedp.Evaluate[chromedp.Void]("window.open = (address) => location.assign(address); "+bookmarklet))
	b.load(200, button("save"))
	b.want("feed.value", base+"feeds/steel_kettle.xml")

	r.write("Notes\n[https://example.org/ Bad every=often]\nMore notes\n")
	b.load(200, click("nav a[href=text]"))
	b.do(click(".problems a"))
	b.want(`"<" + text.value.slice(text.selectionStart, text.selectionEnd) + ">"`, "<[https://example.org/ Bad every=often]>")

	b.load(401, click("form[action=logout] button"))
	b.load(200, chromedp.Navigate(base+"healthz"))
}
