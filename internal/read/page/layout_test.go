package page_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/internal/read/page"
)

// repeated writes format three times, with 1, 2 and 3 for each #.
func repeated(format string) (markup string) {
	for _, n := range []string{"1", "2", "3"} {
		markup += strings.ReplaceAll(format, "#", n)
	}
	return markup
}

func blockOf(t *testing.T, doc *filter.Document, text string) filter.Block {
	t.Helper()
	for _, block := range doc.Blocks {
		if block.Text == text {
			return block
		}
	}
	t.Fatalf("no block %q in\n%s", text, outline(doc))
	return filter.Block{}
}

func TestRegions(t *testing.T) {
	prose := strings.Repeat("<p>The library lends books, maps and records to everyone in the town.</p>", 8)
	stories := repeated("<div><h2><a href=/s/#>A long report on the river, part #</a></h2><p>What the council plans for next year.</p></div>")
	for name, tc := range map[string]struct {
		markup string
		want   document.Region
	}{
		"plain text":              {prose + "<p>x</p>", document.Main},
		"navigation":              {prose + "<nav>x</nav>", document.Boilerplate},
		"aside":                   {prose + "<aside>x</aside>", document.Side},
		"aside with the text":     {"<p>Hello</p><aside><p>x</p>" + prose + "</aside>", document.Main},
		"page's header":           {"<header>x</header>" + prose, document.Side},
		"article's header":        {"<article><header>x</header>" + prose + "</article>", document.Main},
		"outside main":            {"<main>" + prose + "</main><div>x</div>", document.Side},
		"outside a tiny main":     {"<main>Hello</main><div>x</div>" + prose, document.Main},
		"before the title":        {"<div>x</div><div><h1>Library</h1>" + prose + "</div>", document.Side},
		"beside the title":        {"<div><p>x</p><h1>Library</h1>" + prose + "</div>", document.Main},
		"links after":             {"<div>" + prose + "</div><ul><li>x" + repeated("<li><a href=/#>Another page</a>") + "</ul>", document.Side},
		"text after":              {"<div>" + prose + "</div><ul><li>x" + repeated("<li>More text") + "</ul>", document.Main},
		"menu after a skip link":  {"<a href=#m>Skip</a><ul><li>x" + repeated(repeated("<li><a href=/a>Town</a><li><a href=/b>Hall</a>")) + "</ul>" + prose, document.Side},
		"cards like a menu":       {"<div>" + repeated("<div><a href=/t>Town</a><h3><a href=/s/#>New maps</a></h3><p><a href=/ann>Ann</a></div>") + "x</div>" + prose, document.Main},
		"slides are all there is": {"<nav>" + prose + "</nav><h1>News</h1><div class=slider><p>x</p>" + stories + stories + "</div><footer>" + prose + "</footer>", document.Main},
		"around a list":           {"<div>x</div><div>" + stories + "</div>", document.Side},
	} {
		t.Run(name, func(t *testing.T) {
			if got := blockOf(t, extracted(t, servedHTML(tc.markup), filter.Options{}), "x").Region; got != tc.want {
				t.Errorf("got region %d, want %d", got, tc.want)
			}
			if got := blockOf(t, extracted(t, servedHTML(tc.markup), filter.Options{Select: "body"}), "x").Region; got != document.Main {
				t.Errorf("a picked line is in region %d", got)
			}
		})
	}
}

func TestRecords(t *testing.T) {
	const link = "<a href=/s/#>A long report, in part #</a>"
	for name, tc := range map[string]struct{ markup, want string }{
		"paragraphs":          {repeated("<p>x#</p>"), ""},
		"two are no list":     {"<div><h2>A</h2>x1</div><div><h2>B</h2>x2</div>", ""},
		"article":             {"<article><h2>A</h2><a href=/a>More</a><p>x2</p></article>", "A /a"},
		"cards":               {repeated("<div><a href=/by>Ann</a> " + link + "<p>x#</p></div>"), "A long report, in part 2 /s/2"},
		"a link is the card":  {repeated("<a href=/s/#><h3>Title #</h3>x#</a>"), "Title 2 /s/2"},
		"a list in a card":    {repeated("<div>" + link + "<ul><li>a<li>b<li>x#</ul></div>"), "A long report, in part 2 /s/2"},
		"stories in sections": {strings.Repeat("<section><h2>Sport</h2><ul>"+repeated("<li>"+link+"<p>x#")+"</ul></section>", 3), "A long report, in part 2 /s/2"},
		"headings and text":   {repeated("<h2>Title #</h2><p>x#</p>"), "Title 2 "},
		"two rows each":       {"<table>" + repeated("<tr class=a><td>#.<td>"+link+"<tr><td colspan=2>x#") + "</table>", "A long report, in part 2 /s/2"},
		"featured story":      {"<div class=top><h2>Top</h2>x2</div>" + repeated("<div><h2>Title #</h2>y</div>"), "Top "},
	} {
		t.Run(name, func(t *testing.T) {
			got := ""
			if record := blockOf(t, extracted(t, servedHTML(tc.markup), filter.Options{}), "x2").Record; record != nil {
				got = record.Name + " " + strings.TrimPrefix(record.Link, "https://example.org")
			}
			if got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestCellsKnowTheirColumns(t *testing.T) {
	for name, tc := range map[string]struct {
		rows, want string
		mask       []string
	}{
		"header":        {rows: "<tr><th>Team<th>Won<tr><td>United<td><b>3</b>", want: "Team=United Won=3"},
		"thead":         {rows: "<thead><tr><td>Team<td>Won<tbody><tr><th>United<td>3", want: "Team=United Won=3"},
		"no header":     {rows: "<tr><td>City<td>2<tr><th>United<td>3", want: "=United =3"},
		"empty cells":   {rows: "<tr><td><th>A<th>B<tr><td><td>1<td>", want: "= A=1 B="},
		"bar in a cell": {rows: "<tr><th>A<th>B<tr><td>1 | 2<td><s>3</s>", want: "A=1 | 2 B=~~3~~"},
		"spans above":   {rows: "<tr><th rowspan=2>Team<th colspan=2>Home<tr><th>Won<th>Lost<tr><td>United<td>3<td>1", want: "Team=United Home Won=3 Home Lost=1"},
		"spans below":   {rows: "<tr><th>Day<th>Time<th>Film<tr><td rowspan=2>Monday<td>18<td>Up<tr><td>20<td>Heat", want: "Time=20 Film=Heat"},
		"masked":        {rows: "<tr><th>Team<th>Week 7<tr><td>7 United 7<td>A 7", want: "Team=United Week=A", mask: []string{"7"}},
	} {
		t.Run(name, func(t *testing.T) {
			doc := extracted(t, servedHTML("<table>"+tc.rows+"</table>"), filter.Options{Mask: tc.mask})
			row := doc.Blocks[len(doc.Blocks)-1]
			var got []string
			for _, cell := range row.Cells {
				got = append(got, fmt.Sprint(cell.Column, "=", row.Text[cell.Start:cell.End]))
			}
			if strings.Join(got, " ") != tc.want || row.Record == nil || row.Header {
				t.Errorf("got %q in %+v, want %q", got, row, tc.want)
			}
		})
	}
}

func TestAnalyseAnswersForAnyNode(t *testing.T) {
	tree, err := html.Parse(strings.NewReader("<nav><a href=/>Home</a></nav>" + repeated("<div id=r#><h2><a href=/#>Title #</a></h2><p>Text</p></div>")))
	if err != nil {
		t.Fatal(err)
	}
	layout := page.Analyse(tree)
	find := func(selector string) *html.Node { return cascadia.MustCompile(selector).MatchFirst(tree) }
	if home := find("nav a").FirstChild; layout.Region(home) != document.Boilerplate || layout.Boilerplate(home) != "navigation" || layout.Record(home) != nil {
		t.Error("the menu is not boilerplate")
	}
	if layout.Record(find("#r2 p")) != find("#r2") || layout.Field(find("#r1 p")) != layout.Field(find("#r2 p")) || layout.Field(find("#r2 p")) == layout.Field(find("#r2 h2")) {
		t.Error("the records or their fields are wrong")
	}
	if text, linked := layout.Size(find("#r1")); text != len("Title 1Text") || linked != len("Title 1") {
		t.Errorf("got sizes %d and %d", text, linked)
	}
}
