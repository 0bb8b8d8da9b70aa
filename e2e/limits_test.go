//go:build linux

package e2e

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

// capped returns a home whose commands die if they take a gibibyte.
func capped(t *testing.T) *home {
	h := newHome(t)
	h.ulimit = "-d 1048576"
	return h
}

// An excess is a page, and the options of its watch, that go past a limit.
type excess struct {
	name, options string
	page          http.HandlerFunc
	refusal       string
}

// repeated serves a head, a piece many times over, and a tail.
func repeated(head, piece string, times int, tail string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, head, strings.Repeat(piece, times), tail)
	}
}

func endless(w http.ResponseWriter, _ *http.Request) {
	for piece := strings.Repeat("<p>more", 10_000); ; {
		if _, err := io.WriteString(w, piece); err != nil {
			return
		}
	}
}

// bomb unpacks to 200 MB.
func bomb(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Encoding", "gzip")
	packer, piece := must(gzip.NewWriterLevel(w, gzip.BestSpeed)), strings.Repeat(" ", 1e6)
	fmt.Fprint(packer, page(""))
	for range 200 {
		fmt.Fprint(packer, piece)
	}
	_ = packer.Close() // pagefeed has had enough
}

func (e excess) start(t *testing.T) *process {
	h := capped(t)
	h.handle("/excess", e.page)
	h.page("/hall", "")
	h.list("[@/excess Excess "+e.options+"]", "[@/hall Hall]")
	return h.start("check", "--json", "--timeout", "1h")
}

func (e excess) wantRefusal(t *testing.T, p *process) {
	t.Helper()
	results := p.exits(0).results()
	if got := results["excess"]; got.Outcome != "failed" || !strings.Contains(got.Error, e.refusal) || results["hall"].Outcome != "started" {
		t.Errorf("%s: got %v, want %q; the page beside it: %v\n%s", e.name, got, e.refusal, results["hall"], &p.log)
	}
}

const rssHead, rssTail = `<rss version="2.0"><channel><title>Hall</title>`, `</channel></rss>`

func TestAPagePastALimitFailsAlone(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	var unclosed strings.Builder
	for i := range 400 {
		fmt.Fprintf(&unclosed, "<b id=%d>", i)
	}
	for _, e := range []excess{
		{"endless", "", endless, "larger than the size limit"},
		{"compressed", "", bomb, "larger than the size limit"},
		{"HTML elements", "", repeated("", "<p>x", 5e6, ""), "1000000 elements"},
		{"HTML that multiplies", "", repeated("<p>"+unclosed.String(), "<p>x", 100_000, ""), "too much memory"},
		{"JSON nesting", "jq=.", repeated("", "[", 5e6, ""), "200"},
		{"JSON values", "", repeated("[", "0,", 9e6, "0]"), "2000000"},
		{"XML nesting", "", repeated(`<?xml version="1.0"?>`, "<x>", 5e6, ""), "200"},
		{"XML tags", "", repeated(`<?xml version="1.0"?><x>`, "<y/>", 4e6, "</x>"), "2000000"},
		{"lines", "", repeated("", "x\n", 9e6, ""), "1000000 lines"},
		{"feed items", "", repeated(rssHead, "<item>1</item>", 100_001, rssTail), "100000 items"},
		{"tags in an item", "", repeated(rssHead+"<item>", "<x>", 5e6, "</item>"+rssTail), "tags"},
		{"XPath", `xpath="//*[//*[//*[//nav]]]"`, repeated("", "<p>x", 2000, ""), "too many steps"},
		{"jq loop", `jq="def f: f; f"`, repeated("{}", "", 0, ""), "too much time or memory"},
		{"jq doubling", `jq="reduce range(60) as $i (tojson; . + .)"`, repeated("{}", "", 0, ""), "too much time or memory"},
	} {
		t.Run(e.name, func(t *testing.T) {
			t.Parallel()
			p := e.start(t)
			t.Logf("%s: %d MB", e.name, p.peakMemory())
			e.wantRefusal(t, p)
		})
	}
}

// Each is refused by the clock, so they run at once. Unchecked, each would take an hour or more.
func TestACostlyPatternOrSelectorFailsAlone(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	const refusal = "too much time"
	selector, nested := `"nav`+strings.Repeat(" *", 12)+`"`, repeated("", "<div>x", 200, "")
	excesses := []excess{
		{"select", "select=" + selector, nested, refusal},
		{"ignore", "ignore=" + selector, nested, refusal},
		{"item", "item=" + selector, nested, refusal},
		{"ignore in a feed", "ignore=" + selector, repeated(rssHead+"<item><description>", "&lt;div>x", 200, "</description></item>"+rssTail), refusal},
		{"mask", "mask=a*b|a", repeated("<p>", "a", 2e6, ""), refusal},
		{"mask in a list", "mask=a*b|a item=p", repeated("<p>", "a", 2e6, ""), refusal},
		{"when", "when=a*b|a item=p", repeated("<p>", "a", 2e6, ""), refusal},
		{"jq pattern", `jq='.[0] | gsub("a*b|a"; "")'`, repeated(`["`, "a", 2e6, `"]`), refusal},
	}
	var processes []*process
	for _, e := range excesses {
		processes = append(processes, e.start(t))
	}
	for i, e := range excesses {
		e.wantRefusal(t, processes[i])
	}
}

func TestDeepHTMLIsRead(t *testing.T) {
	t.Parallel()
	h := capped(t)
	h.list("[@/deep Deep]")
	for _, day := range []string{"Mondays", "Fridays"} {
		h.handle("/deep", repeated(page(""), "<div><font>", 100_000, "Open on "+day))
		h.check()
	}
	h.wantEntries("deep", "started changed")
}

func TestADrippingBodyDelaysNoOtherPage(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.handle("/drip", func(w http.ResponseWriter, r *http.Request) {
		for ; r.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			fmt.Fprint(w, "<p>drip")
			w.(http.Flusher).Flush()
		}
	})
	h.page("/hall", "")
	h.list("[@/drip Drip]", "[@/hall Hall]")
	contains(t, h.check("drip", "--timeout", "1s")["drip"].Error, "--timeout")
	h.loseState()
	h.start("run", "--timeout", "1h")
	h.awaitEntries("hall", "started")
}

func TestALinePastALimitIsRefusedAlone(t *testing.T) {
	t.Parallel()
	h := capped(t)
	var masks strings.Builder
	for i := range 201 {
		fmt.Fprint(&masks, " mask=", i)
	}
	var lines, refusals []string
	for line, refusal := range map[string]string{
		"[@/" + strings.Repeat("a", 9000) + " Address]":           "address",
		"[@/ " + strings.Repeat("a", 1001) + "]":                  "description",
		"[@/ Value select=" + strings.Repeat("a", 9000) + "]":     "8192 bytes",
		"[@/ Repeats" + masks.String() + "]":                      "200 times",
		"[@/ Pattern when=" + strings.Repeat(".{1000}", 21) + "]": "too large",
		"[@/ CSS select=" + strings.Repeat(":not(", 1500) + "]":   "CSS selector",
		"[@/ XPath xpath=" + strings.Repeat("(", 8000) + "]":      "XPath",
		`[@/ Search xpath="//p[matches(., '(a|b)+')]"]`:           "not supported",
		"[@/ Query jq=" + strings.Repeat("(", 8000) + "]":         "jq query",
	} {
		lines, refusals = append(lines, line), append(refusals, refusal)
	}
	h.list(append(lines, "[@/ Hall]")...)
	report := strings.Split(h.start("lint").exits(1).out.String(), "\n")
	for i, refusal := range refusals {
		contains(t, report[i], fmt.Sprintf("watchlist.txt:%d: error", i+1), refusal)
	}
	contains(t, report[len(refusals)], "1 watch,")
}

func TestTheSizeOfAList(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	h := capped(t)
	var list strings.Builder
	watches := 0
	for ; list.Len() < 16<<20-200; watches++ {
		fmt.Fprintf(&list, "* [https://site%d.example/news/and/notices/index.html The notices of hall %[1]d nolinks]\n", watches)
	}
	h.write("watchlist.txt", list.String())
	lint := h.start("lint")
	t.Logf("%d watches in %d MB", watches, lint.peakMemory())
	contains(t, lint.exits(0).out.String(), "watches, 0 errors")

	h.write("watchlist.txt", list.String()+strings.Repeat("\n", 64<<20-list.Len()+1))
	contains(t, h.fails("lint"), "at most 64 MiB")
	contains(t, h.fails("lint", "--watchlist", "/dev/zero"), "at most 64 MiB")
}
