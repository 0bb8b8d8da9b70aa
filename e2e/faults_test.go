//go:build linux

package e2e

import (
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
)

// These are faults that monitors are known for, where only the whole program can show the right behaviour.

func TestWhatIsNewsAndWhatIsNot(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	const report, tokens = "<p><a href=v%d.pdf>Report</a>", "<style>a{b:%d}</style><script>%[1]d</script><input type=hidden value=%[1]d>"
	steps := map[string]struct{ options, before, after, outcome, shown string }{
		"link":         {"", page(fmt.Sprintf(report, 1)), page(fmt.Sprintf(report, 2)), "changed", "v2.pdf"},
		"link_nolinks": {"nolinks", page(fmt.Sprintf(report, 1)), page(fmt.Sprintf(report, 2)), "unchanged", ""},
		"link_nohtml":  {"nohtml", page(fmt.Sprintf(report, 1)), page(fmt.Sprintf(report, 2)), "unchanged", ""},
		"token":        {"", page(fmt.Sprintf(tokens, 1)), page(fmt.Sprintf(tokens, 2)), "unchanged", ""},
		"token_exact":  {"mode=exact", page(fmt.Sprintf(tokens, 1)), page(fmt.Sprintf(tokens, 2)), "changed", "value="},
		"selector":     {"select=b", page("<b>Open</b>"), page(""), "failed", ""},
		"challenge":    {"", page(""), "<title>Just a moment...</title><p>Checking your browser", "failed", ""},
		"key_order":    {"", `{"a": 1, "b": 2}`, `{"b":2,"a":1}`, "unchanged", ""},
		"base":         {"", page(""), page("<base href=docs/><p><a href=plan.pdf>New plan</a>"), "changed", h.URL + "/moved/docs/plan.pdf"},
		"forbidden":    {"", page(""), page("<p>Bell\b ring\uFFFE &#8; ]]> tonight"), "changed", "tonight"},
		"shift_jis":    {"", "<meta charset=Shift_JIS><p>\x93\xfa", "<meta charset=Shift_JIS><p>\x93\xfa<p>\x93\xfa\x96\x7b", "changed", "日本"},
	}
	var lines []string
	for name, step := range steps {
		lines = append(lines, fmt.Sprintf("[@/%s %[1]s %s]", name, step.options))
		h.handle("/"+name, http.RedirectHandler("/moved/"+name, http.StatusFound).ServeHTTP)
		h.serve("/moved/"+name, "text/html", step.before)
	}
	h.list(lines...)
	h.check("--strict")
	for name, step := range steps {
		h.serve("/moved/"+name, "text/html", step.after)
	}
	results := h.check()
	for name, step := range steps {
		switch {
		case results[name].Outcome != step.outcome:
			t.Errorf("%s: %v, want %s", name, results[name], step.outcome)
		case step.outcome == "changed":
			contains(t, h.feed(name).Entries[1].Content, step.shown)
		default:
			h.wantEntries(name, "started")
		}
	}
	h.wantWholeFiles()
}

func TestADescriptionIsHarmless(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.page("/hall", "")
	h.list("== ../../group &lt;script>a&lt;/script> ==", "[@/hall ../../x]", "[@/hall &lt;script>b&lt;/script>]", "[@/hall Named name=/../y]")
	h.check("--strict", "--base-url", "https://feeds.example/")
	h.wantEntries("x", "started")
	h.wantEntries("y", "started")
	files, _ := h.published()
	for name, data := range files {
		if strings.Contains(string(data), "<script>a") || strings.Contains(string(data), "<script>b") && name != "status.json" {
			t.Errorf("%s has the markup", name)
		}
	}
	contains(t, h.read("public/index.html"), "&lt;script&gt;b", "../../x")
	for _, entry := range must(os.ReadDir(h.dir)) {
		if name := entry.Name(); name != "public" && name != "watchlist.txt" && !strings.HasPrefix(name, "pagefeed.db") {
			t.Errorf("%s was written outside --out", name)
		}
	}
}

func TestListSuggestsANewAddress(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	for _, status := range []int{301, 302, 308} {
		h.handle(fmt.Sprint("/", status), http.RedirectHandler(fmt.Sprint("/after", status), status).ServeHTTP)
		h.page(fmt.Sprint("/after", status), "")
	}
	h.list("[@/301 A]", "[@/302 B]", "[@/308 C]")
	h.check("--strict")
	list := h.succeeds("list").out.String()
	if contains(t, list, "/after301", "/after308"); strings.Contains(list, "/after302") {
		t.Errorf("a temporary redirect is suggested:\n%s", list)
	}
}

func TestASiteLearnsWhoIsAsking(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.handle("/agent", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.UserAgent()) })
	version := strings.Fields(h.succeeds("--version").out.String())[1]
	contains(t, h.succeeds("preview", h.URL+"/agent", "--base-url", "https://feeds.example/").out.String(),
		"pagefeed/"+version+" (+https://feeds.example/)")
}
