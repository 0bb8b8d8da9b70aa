package browser

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

// listPage has a script whose more() adds the next five items, up to a total.
const listPage = `<!doctype html><style>li { height: 400px }</style><ul id=list></ul>%s<script>
let count = 0;
async function more() {
	if (count >= %d) return document.querySelector("#more")?.remove();
	const first = count;
	count += 5;
	list.insertAdjacentHTML("beforeend", await (await fetch("/items?from=" + first)).text());
}
%s</script>`

func TestClicksAndScrollsGiveTheWholeList(t *testing.T) {
	b := newBrowser(t)
	const button = `<button id=more onclick="more()">Load more</button>`
	for name, c := range map[string]struct {
		body, script, wait string
		clicks             []string
		scrolls            int
		total, want        int
	}{
		"load more":      {body: button, script: "more(); setInterval(() => fetch('/beacon'), 1000)", clicks: []string{"#absent", "#more"}, total: 20, want: 20},
		"endless scroll": {script: "more(); onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 50 && more()", scrolls: 9, total: 20, want: 20},
		"two scrolls": {
			body: "<p id=end>…", script: "more().then(() => new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(end))", scrolls: 2, total: 99, want: 15,
		},
		"a consent form": {
			body: "<form method=post><button id=agree>Agree</button></form>", clicks: []string{"#agree"}, wait: "li", total: 5, want: 5,
			script: `if (document.cookie) { agree.remove(); more() }`,
		},
		"a button that opens and closes": {
			body: `<button id=open onclick="count ? (count = 0, list.innerHTML = '') : more()">Show</button>`, clicks: []string{"#open"}, total: 5, want: 5,
		},
		"a button that comes late, and rests after a click": {
			script: `setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<button id=more>More</button>"), 900);
				onclick = async ({target}) => { target.disabled = true; await more(); setTimeout(() => target.disabled = false, 700) }`,
			clicks: []string{"#more"}, total: 10, want: 10,
		},
		"a button in a box in a shadow tree": {
			body:   `<div><template shadowrootmode=open><p id=box><button style="width: 100%" onpointerup="more()">More</button></template></div>`,
			clicks: []string{"#box"}, total: 10, want: 10,
		},
		"a tall footer": {
			body:   `<p id=end>…<footer style="height: 3000px"></footer>`,
			script: "more().then(() => new IntersectionObserver(([e]) => e.isIntersecting && more()).observe(end))", scrolls: 2, total: 15, want: 15,
		},
		"no end": {body: button, clicks: []string{"#more"}, total: 999, want: 5 * maxClicks},
	} {
		t.Run(name, func(t *testing.T) {
			if c.want == 5*maxClicks {
				testenv.Long(t)
			}
			t.Parallel()
			request := requestFor(t, func(w http.ResponseWriter, r *http.Request) {
				switch {
				case r.Method == http.MethodPost:
					w.Header().Set("Set-Cookie", "agreed=1")
					http.Redirect(w, r, "/", http.StatusSeeOther)
				case r.URL.Path == "/items":
					fmt.Fprint(w, strings.Repeat("<li class=item>An item of the list", 5))
				default:
					fmt.Fprintf(w, listPage, c.body, c.total, c.script)
				}
			})
			request.Clicks, request.Scrolls, request.Wait = c.clicks, c.scrolls, c.wait
			page, err := b.Load(t.Context(), request)
			if got := strings.Count(string(page.Body), `class="item"`); err != nil || got != c.want {
				t.Errorf("got %d items (%v), want %d", got, err, c.want)
			}
		})
	}
}

func TestAScriptThatLoopsIsNamed(t *testing.T) {
	b := newBrowser(t)
	healthy := requestFor(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>fine") })
	if _, err := b.Load(t.Context(), healthy); err != nil { // the browser is then warm
		t.Fatal(err)
	}
	request := requestFor(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html><script>for (;;);</script>") })
	request.Timeout = 4 * time.Second
	if _, err := b.Load(t.Context(), request); err == nil || !strings.Contains(err.Error(), "a script of the page") {
		t.Errorf("got %v", err)
	}
	if _, err := b.Load(t.Context(), healthy); err != nil {
		t.Errorf("the next page: %v", err)
	}
}

func TestNoTemporaryFolderOutlastsTheNextStart(t *testing.T) {
	temp, err := os.MkdirTemp("", "t") // t.TempDir is too long a path for Chromium's socket
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	folders := func() []string {
		paths, _ := filepath.Glob(filepath.Join(temp, "*"))
		return paths
	}
	b := newBrowser(t)
	if _, err := b.acquire(t.Context()); err != nil {
		t.Fatal(err)
	}
	b.release()
	inUse := folders()
	if len(inUse) != 1 {
		t.Fatalf("a running browser has %q", inUse)
	}
	// A process that is killed leaves the same, with no lock on it.
	killed := filepath.Join(temp, folderPrefix+"killed")
	if err := errors.Join(os.MkdirAll(filepath.Join(killed, profileDir), 0o700), os.WriteFile(filepath.Join(killed, lockFile), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	if New(""); !slices.Equal(folders(), inUse) {
		t.Errorf("the next start leaves %q, want %q", folders(), inUse)
	}
	if b.Close(); len(folders()) > 0 {
		t.Errorf("the end leaves %q", folders())
	}
}
