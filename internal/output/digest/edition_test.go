package digest

import (
	"strings"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
)

func TestTheRestOfALongChangeIsLinked(t *testing.T) {
	entry := hashstore.Entry{ID: "urn:uuid:1", Feed: "terms", Category: hashstore.Changed, Link: "https://shop.example/terms", HTML: strings.Repeat("<p>+ a</p>", 27)}
	for base, want := range map[string]string{"": entry.Link, "https://example.org/": "https://example.org/history/terms.html#entry-1"} {
		lines := Compose(Material{Entries: []hashstore.Entry{entry}, BaseURL: base}).Sections[0].Feeds[0].Articles[0].Excerpt
		equal(t, []string{lines[len(lines)-1].Text()}, "… and 17 more lines <"+want+">")
	}
}

func TestExcerptsAreBrief(t *testing.T) {
	excerpt := func(category hashstore.Category, html string) string {
		return prose.Join(Excerpt(hashstore.Entry{Category: category, Title: "Title", HTML: html}), prose.Line.Words, "\n")
	}
	for _, c := range []struct {
		name, got, prefix, suffix string
	}{
		{"an item", excerpt(hashstore.Item, "<h1>Title</h1><p>One.</p>"+strings.Repeat("<p>word</p>", 500)), "One. word", "word…"},
		{"many lines", excerpt(hashstore.Changed, strings.Repeat("<p>+ a</p>", 30)), "+ a\n", "+ a\n… and 20 more lines"},
		{"a long line", excerpt(hashstore.Changed, "<p>+ "+strings.Repeat("word ", 500)+"</p>"), "+ word", "word…"},
	} {
		if !strings.HasPrefix(c.got, c.prefix) || !strings.HasSuffix(c.got, c.suffix) || len([]rune(c.got)) > maxPassage {
			t.Errorf("%s: got %q", c.name, c.got)
		}
	}
}

func TestAnExcerptDoesNotRepeatItsHeadline(t *testing.T) {
	for html, want := range map[string]string{
		`<p><a href="https://example.org/p.pdf">Clocks</a>. A. Author, 2021.</p>`: "A. Author, 2021.",
		"<p>Clocks – Berlin</p><p>Full time</p>":                                  "Berlin Full time",
		"<p>Clocks.</p><p>An essay.</p>":                                          "An essay.",
		"<p>Clocks go back tonight.</p>":                                          "Clocks go back tonight.",
		"<p>Clocks.org has moved.</p>":                                            "Clocks.org has moved.",
	} {
		equal(t, []string{prose.Join(Excerpt(hashstore.Entry{Category: hashstore.Item, Title: "Clocks", HTML: html}), prose.Line.Words, "\n")}, want)
	}
}

func TestAnExcerptTellsEachRowOnce(t *testing.T) {
	const change = "<del>17</del> → <ins>18</ins>"
	const sentence, table = "<p>United: Points " + change + "</p>", "<table><tr><th>Team<th>Points<tr><td>United<td>" + change
	for html, want := range map[string]string{
		sentence + table + "</table><p>+ Soon": "United: Points 17 → 18\n+ Soon",
		table:                                  "Team | Points\nUnited | 17 → 18",
		sentence + table + "<tr><td>+ <ins>Rovers</ins><td><ins>3</ins>": "United: Points 17 → 18\nTeam | Points\nUnited | 17 → 18\n+ Rovers | 3",
	} {
		equal(t, []string{prose.Join(Excerpt(hashstore.Entry{Category: hashstore.Changed, HTML: html}), prose.Line.Words, "\n")}, want)
	}
}

func TestLeadNamesWhatIsHeld(t *testing.T) {
	held := hashstore.Watch{Listing: hashstore.Listing{Title: "Hall"}, Status: hashstore.Status{Holding: true}}
	if lead := Compose(Material{Watches: []hashstore.Watch{held, {}}}).Lead(); !strings.HasSuffix(lead, "held until it has lasted: Hall.") {
		t.Error(lead)
	}
}
