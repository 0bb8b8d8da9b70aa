package digest

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"pagefeed/hashstore"
)

var update = flag.Bool("update", false, "rewrite the files in testdata")

func sampleMaterial() Material {
	now := time.Date(2026, time.March, 3, 7, 30, 0, 0, time.UTC)
	group := func(title string) hashstore.Group { return hashstore.Group{Name: strings.ToLower(title), Title: title} }
	listed := func(id int64, groups ...hashstore.Group) hashstore.Watch {
		return hashstore.Watch{ID: id, Listing: hashstore.Listing{Groups: groups}}
	}
	m := Material{Made: now, Since: now.Add(-day), BaseURL: "https://feeds.example.org/", Watches: []hashstore.Watch{
		listed(1, group("Shopping")), listed(2, group("Work"), group("Papers")), listed(3, group("Work")), listed(4),
		{ID: 5, Listing: hashstore.Listing{Title: "Ferry times", URL: "https://ferry.example/"},
			Status: hashstore.Status{Error: "the server answered 502 Bad Gateway", FailingSince: now.Add(-3 * day)}},
		{ID: 6, Listing: hashstore.Listing{Title: "Removed", Removed: now}, Status: hashstore.Status{Error: "gone"}},
	}}
	m.Entries = []hashstore.Entry{
		{WatchID: 1, FeedTitle: "Kettle", Category: hashstore.Changed, Title: "Kettle: 44.90 → 38.50", Link: "https://shop.example/kettle",
			HTML: "<p>Steel kettle, 1.7 l</p><p>− Now <del>44.90</del> €, in stock</p><p>+ Now <ins>38.50</ins> €, in stock</p>"},
		{WatchID: 2, FeedTitle: "Systems Group", Category: hashstore.Item, Title: "Logs that never skip: ordering commits without a sequence",
			Link: "https://example.edu/logs", Author: "Systems Group", Published: now.Add(-day),
			HTML: `<p>A reader with a cursor misses entries when numbers are handed out before commit. We show that a one-row counter
				closes the gap, and measure what it costs. The <a href="https://example.edu/code">code and data</a> are public.</p>`},
		{WatchID: 2, FeedTitle: "Systems Group", Category: hashstore.Item, Title: "Seminar dates for spring", Link: "https://example.edu/seminar"},
		{WatchID: 3, FeedTitle: "Weekly links", Category: hashstore.Item, Title: "Logs that never skip", Link: "https://example.edu/logs?utm_source=weekly"},
		{WatchID: 4, FeedTitle: "Library", Category: hashstore.Changed, Title: "Library: The reading room is closed on Friday", Link: "https://library.example/",
			HTML: `<p>+ <ins>The reading room is closed on Friday while the heating is replaced. Reserved books can be collected at the
				<a href="https://library.example/desk">front desk</a> until noon.</ins></p>`},
		{WatchID: 4, FeedTitle: "Library", Category: hashstore.Started},
		{WatchID: 5, FeedTitle: "Ferry times", Category: hashstore.Failing},
	}
	for i := range m.Entries {
		m.Entries[i].Feed, m.Entries[i].Time = strings.ToLower(m.Entries[i].FeedTitle), now
	}
	m.Entries[0].Time = now.Add(-9 * time.Hour)
	return m
}

func show(t *testing.T, e *Edition, format string) string {
	var out strings.Builder
	if err := e.Show(t.Context(), &out, format); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestFormats(t *testing.T) {
	edition := Compose(sampleMaterial())
	for file, got := range map[string]string{
		"edition.txt":  show(t, edition, ""),
		"edition.md":   show(t, edition, "markdown"),
		"edition.html": strings.Replace(show(t, edition, "html"), stylesheet(), "", 1),
		"edition.ansi": (&page{width: 72, escapes: true}).edition(edition),
	} {
		t.Run(file, func(t *testing.T) {
			path := filepath.Join("testdata", file)
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if diff := cmp.Diff(string(want), got); err != nil || diff != "" {
				t.Error(err, diff)
			}
		})
	}
	if err := edition.Show(t.Context(), new(strings.Builder), "pdf"); err == nil {
		t.Error("an unknown format was accepted")
	}
}

// ownEscapes are the only escapes that an edition may send to a terminal.
var ownEscapes = regexp.MustCompile(`\x1b\[[0-9;]+m|\x1b\]8;;(?:(?i:https?)://[!-~]+)?\x1b\\`)

func FuzzPageTextStaysText(f *testing.F) {
	f.Add("a\x1b[2J\x1b]0;title\a\u009b31m\r\u202e\xff", "https://example.org/\x1b\\\a")
	f.Add("<script>alert(1)</script>", "javascript:alert(1)")
	f.Add(strings.Repeat("日本語 long-hyphenated-word ", 9)+strings.Repeat("x", 90), "https://example.org/\u009c é")
	f.Fuzz(func(t *testing.T, text, link string) {
		entry := hashstore.Entry{WatchID: 1, FeedTitle: text, Title: text, Author: text, Link: link, HTML: "<p>+ " + text + `<a href="` + link + `">a</a>`}
		edition := Compose(Material{Entries: []hashstore.Entry{entry}, Watches: []hashstore.Watch{{
			ID: 1, Listing: hashstore.Listing{Title: text, URL: link, Groups: []hashstore.Group{{Title: text}}}, Status: hashstore.Status{Error: text},
		}}})
		terminal := ownEscapes.ReplaceAllString((&page{width: 40, escapes: true}).edition(edition), "")
		for _, shown := range []string{terminal, show(t, edition, "text"), show(t, edition, "markdown"), show(t, edition, "html")} {
			if !utf8.ValidString(shown) || strings.ContainsFunc(shown, func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Errorf("a control character is in %q", shown)
			}
		}
		if html := show(t, edition, "html"); strings.Contains(html, "<script") || strings.Contains(html, `href="javascript`) {
			t.Errorf("a script is in %s", html)
		}
	})
}

func TestWrappingFitsAndLosesNothing(t *testing.T) {
	m := sampleMaterial()
	m.BaseURL, m.Entries[0].HTML = "", "<p>+ "+strings.Repeat("日本語のテキスト", 20)+" a-b-c "+strings.Repeat("x", 120)+"</p>"
	edition := Compose(m)
	letters := func(width int) (string, []string) {
		text := ownEscapes.ReplaceAllString((&page{width: width, escapes: true}).edition(edition), "")
		return strings.NewReplacer(" ", "", "\n", "", "─", "").Replace(text), strings.Split(text, "\n")
	}
	want, _ := letters(0)
	for width := minWidth; width <= maxWidth; width++ {
		got, rows := letters(width)
		if got != want {
			t.Fatalf("at width %d the text is %s", width, got)
		}
		for _, row := range rows {
			if ansi.StringWidth(row) > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
	}
}
