package diff

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

func read(t testing.TB, markup string) []document.Block {
	t.Helper()
	page := document.Page{URL: "https://example.org/", ContentType: "text/html; charset=utf-8", Body: []byte("<!doctype html>" + markup)}
	doc, err := filter.Extract(page, filter.Options{Mode: filter.ModeText})
	if err != nil {
		t.Skip(err) // only the fuzzer writes such a page
	}
	return doc.Blocks
}

var alternatives = regexp.MustCompile(`\{(.*?)\|(.*?)\}`)

// versions reads markup in which each "{old|new}" is a change.
func versions(t testing.TB, markup string) (before, after []document.Block) {
	return read(t, alternatives.ReplaceAllString(markup, "$1")), read(t, alternatives.ReplaceAllString(markup, "$2"))
}

func describe(t testing.TB, markup string) Report {
	before, after := versions(t, markup)
	return Describe(before, after, Align(before, after))
}

const filler = "This sentence is here to make the paragraph long, and it says nothing more than that. "

func TestDescribe(t *testing.T) {
	for name, c := range map[string]struct {
		markup, title, fragment, added string
		lines                          []string
	}{
		"price": {
			markup: `<h1>Kettle</h1><p>Price: {44.90|38.50} €`,
			title:  "44.90 → 38.50", fragment: "Price%3A-,38.50", added: "38.50",
			lines: []string{"<b>Kettle</b>", "− Price: <del>44.90</del> €", "+ Price: <ins>38.50</ins> €"},
		},
		"short status": {
			markup: `<p>Kettle<p>{Out of|In} stock<p>Free delivery`,
			title:  "Out of stock → In stock", fragment: "In,-stock", added: "In",
			lines: []string{"Kettle", "− <del>Out of</del> stock", "+ <ins>In</ins> stock", "Free delivery"},
		},
		"one word in a long paragraph": {
			markup: `<h2>Hours</h2><p>Welcome.<p>` + filler + filler + `We close on {Mondays|Fridays}. ` + filler,
			title:  "Mondays → Fridays", fragment: "We%20close%20on-,Fridays", added: "Fridays",
			lines: []string{"<b>Hours</b>", "− … We close on <del>Mondays</del>. …", "+ … We close on <ins>Fridays</ins>. …"},
		},
		"word removed": {
			markup: `<p>` + filler + filler + `We do {not |}sell your data.`,
			title:  "− not (We do not sell your)", fragment: "We%20do%20sell%20your%20data",
			lines: []string{"− … We do <del>not</del> sell your data.", "+ … We do sell your data."},
		},
		"sentence added": {
			markup: `<p>` + filler + filler + `{|Dogs are welcome.}`,
			title:  "+ Dogs are welcome", fragment: "Dogs%20are%20welcome", added: "Dogs are welcome.",
			lines: []string{"+ … says nothing more than that. <ins>Dogs are welcome.</ins>"},
		},
		"row": {
			markup: `<table><tr><td>Oslo<td>12<tr><td>Rome<td>{9|12}</table>`,
			title:  "Rome: 9 → 12", fragment: "Rome-,12", added: "12",
			lines: []string{"Oslo | 12", "− Rome | <del>9</del>", "+ Rome | <ins>12</ins>"},
		},
		"small figure in a sentence": {
			markup: `<p>The next meeting of the club is on {3|10} March at noon.`,
			title:  "3 March → 10 March", fragment: "club%20is%20on-,10", added: "10",
			lines: []string{"− The next meeting of the club is on <del>3</del> March at noon.", "+ The next meeting of the club is on <ins>10</ins> March at noon."},
		},
		"new link": {
			markup: `<ul><li>Old paper{|<li><a href="/new?a&amp;b">Peer-to-peer, again</a>}</ul>`,
			title:  "+ Peer-to-peer, again", fragment: "Peer%2Dto%2Dpeer%2C%20again", added: "Peer-to-peer, again",
			lines: []string{"Old paper", `+ <ins><a href="https://example.org/new?a&amp;b">Peer-to-peer, again</a></ins>`},
		},
		"block removed": {
			markup: `<p>Tickets{<p>Sold out|}`,
			title:  "− Sold out", fragment: "Tickets",
			lines: []string{"Tickets", "− <del>Sold out</del>"},
		},
		"link target": {
			markup: `<a href="{v1|v2}.pdf">Report</a>`,
			title:  "v1.pdf → v2.pdf", fragment: "Report", added: "[link: v2.pdf]",
			lines: []string{
				`− <a href="https://example.org/v1.pdf">Report</a> <del><a href="https://example.org/v1.pdf">[link: v1.pdf]</a></del>`,
				`+ <a href="https://example.org/v2.pdf">Report</a> <ins><a href="https://example.org/v2.pdf">[link: v2.pdf]</a></ins>`,
			},
		},
		"picture": {
			markup: `<img alt="Map" src="{may|june}.png">`,
			title:  "[image: may.png] → [image: june.png]", added: "[image: june.png]",
			lines: []string{
				`− <del><a href="https://example.org/may.png">[image: may.png]</a></del>`,
				`+ <ins><a href="https://example.org/june.png">[image: june.png]</a></ins>`,
				`<img src="https://example.org/june.png" alt="" style="background:#fff">`,
			},
		},
		"Japanese": {
			markup: `<p>いつもご利用いただきありがとうございます。図書館は、{月|火}曜日が休館です。本は入口の返却箱へお返しください。`,
			title:  "月 → 火", fragment: "%E7%81%AB%E6%9B%9C%E6%97%A5%E3%81%8C%E4%BC%91%E9%A4%A8%E3%81%A7%E3%81%99", added: "火",
			lines: []string{"− … 図書館は、<del>月</del>曜日が休館です。 …", "+ … 図書館は、<ins>火</ins>曜日が休館です。 …"},
		},
		"struck out": {
			markup: `<p>{$45|<del>$45</del> $39}<p>Was <s>$60</s>`,
			title:  "$45 → $39", fragment: "45%20%2439", added: "~~\n~~ $39",
			lines: []string{"− $45", "+ <ins><s>$45</s></ins> <ins>$39</ins>", "Was <s>$60</s>"},
		},
		"pictures among words": {
			markup: `<p>Our new rooms {|<img src=a.png><img src=b.png>}`,
			title:  "+ [image: a.png]", fragment: "Our%20new%20rooms", added: "[image: a.png] [image: b.png]",
			lines: []string{
				"− Our new rooms",
				`+ Our new rooms <ins><a href="https://example.org/a.png">[image: a.png]</a> <a href="https://example.org/b.png">[image: b.png]</a></ins>`,
				`<img src="https://example.org/a.png" alt="" style="background:#fff"> <img src="https://example.org/b.png" alt="" style="background:#fff">`,
			},
		},
		"markup as text": {
			markup: `<p>{|&lt;script&gt;go}`,
			title:  "+ <script>go", fragment: "script%3Ego", added: "<script>go",
			lines: []string{"+ <ins>&lt;script&gt;go</ins>"},
		},
		"date of the update comes second": {
			markup: `<p>Updated {May|June}<p>Terms{|<p>We may now share your address with our partners.}`,
			title:  "+ We may now share your address with our partners (and 1 more change)", fragment: "We%20may%20now%20share%20your%20address%20with%20our",
			added: "June\nWe may now share your address with our partners.",
			lines: []string{"− Updated <del>May</del>", "+ Updated <ins>June</ins>", "Terms", "+ <ins>We may now share your address with our partners.</ins>"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			want := Report{Title: c.title, HTML: "<p>" + strings.Join(c.lines, "</p>\n<p>") + "</p>\n"}
			if c.fragment != "" {
				want.Fragment = "#:~:text=" + c.fragment
			}
			got := describe(t, c.markup)
			if got.Added() != c.added {
				t.Errorf("added %q, want %q", got.Added(), c.added)
			}
			got.Passages = nil
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestTitleOfAMovedLinkShowsWhatDiffers(t *testing.T) {
	const want = "2025/report.pdf → 2026/report.pdf"
	if got := describe(t, `<a href="/a/very/long/way/down/in/the/archive/{2025|2026}/report.pdf">Report</a>`).Title; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDroppedEditsStayOutOfTheContext(t *testing.T) {
	before, after := versions(t, `<h2>{17|18} comments</h2><p>{102|345} views<p>{Open|Closed}<p>{5|6} minutes ago`)
	const want = "<p>− <del>Open</del></p>\n<p>+ <ins>Closed</ins></p>\n"
	if got := Describe(before, after, []Edit{{Old: 2, New: 2}}).HTML; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABlankLineIsShown(t *testing.T) {
	before, after := blocks("<ul>"), blocks("<ul>", "\t")
	if got, want := Describe(before, after, Align(before, after)).Title, "+ [white space]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAMovedBlockAddsNothing(t *testing.T) {
	if got := describe(t, `{<p>Berlin|}<p>Oslo<p>Rome{|<p>Berlin}`); got.Added() != "" || !strings.Contains(got.HTML, "Berlin") {
		t.Errorf("got %+v, want the move shown and no added words", got)
	}
}

func TestALongDiffKeepsTheNewWordsAndCountsTheRest(t *testing.T) {
	var markup strings.Builder
	for i := range 500 {
		fmt.Fprintf(&markup, `<p><a href="/{a|b}/%d">Page %d</a>`, i, i)
	}
	got := describe(t, markup.String()+"<p>The end{| is near}")
	if !strings.Contains(got.HTML, "<ins>is near</ins>") || !strings.HasSuffix(got.HTML, "<p><i>… and 500 more changes</i></p>\n") {
		t.Errorf("got %q", got.HTML)
	}
}

func TestOnlySafeLinksAreClickable(t *testing.T) {
	after := []document.Block{{Text: "Go\x1b now", Links: []document.Link{{URL: "javascript:go()", End: 2}}}}
	if got, want := Describe(nil, after, Align(nil, after)).HTML, "<p>+ <ins>Go now</ins></p>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestExcerpt(t *testing.T) {
	page := append([]document.Block{{Text: "Home", Chrome: "navigation"}}, read(t, `<p><a href="/a">A &lt; B</a>`+strings.Repeat("<p>Line", 20))...)
	want := `<p><a href="https://example.org/a">A &lt; B</a></p>` + "\n" + strings.Repeat("<p>Line</p>\n", 11) + "<p><i>… and 9 more lines</i></p>\n"
	if got := Excerpt(page); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := LinkRest(want, "https://example.org/?a&b"); !strings.HasSuffix(got, `… and <a href="https://example.org/?a&amp;b">9 more lines on the page</a></i></p>`+"\n") {
		t.Errorf("linked, it is %q", got)
	}
	if got := Excerpt(blocks(strings.Repeat(filler, 1000))); len(got) > 600 || !strings.HasSuffix(got, "…</p>\n") {
		t.Errorf("a long paragraph gave %q", got)
	}
}

var ownMarkup = regexp.MustCompile(`</?(p|b|i|a|s|ins|del|table|tr|th|td)>|<a href="(https?|mailto|ftp):[^"<>]*">|<img src="[^"<>]*" alt="" style="background:#fff">`)

// FuzzDescribe checks that any change gives a title and a marked line, and that
// nothing of the page becomes markup.
func FuzzDescribe(f *testing.F) {
	f.Add(`<p>a <a href=1>b</a><img src=x>`, `<p>a<a href=2>b</a><img src=y alt='"><b>'>`)
	f.Add(`<p>a .`, `<p>a.`)
	f.Add(`<a href=1><img src=x></a>`, `<a href=2><img src=x></a>`)
	f.Add(`<a href=1>a</a> <a href=2>b</a>`, `<a href=2>a</a> <a href=1>b</a>`)
	f.Add(`<table><tr><td>a<td>|`, `<h1>日本語</h1>`+filler+filler)
	f.Add(`<table><tr><th>A<th>B<tr><td>x<td><s>1</s>`, `<table><tr><th>A<th>"C"<th>B<tr><td>x<td><td>&lt;<tr><td><td>y`)
	f.Add(`<p><s>a</s>b<s>c</s> ~~~`, `<p>a<s>b</s>c ~~~`)
	f.Fuzz(func(t *testing.T, one, other string) {
		before, after := read(t, one), read(t, other)
		edits := Align(before, after)
		checkEdits(t, before, after, edits)
		report := Describe(before, after, edits)
		marked := strings.Contains(report.HTML, "<ins>") || strings.Contains(report.HTML, "<del>")
		if len(edits) > 0 && (report.Title == "" || !marked) {
			t.Errorf("the change is not shown: %+v", report)
		}
		if rest := ownMarkup.ReplaceAllString(report.HTML+Excerpt(after), ""); strings.ContainsAny(rest, `<>"`) {
			t.Errorf("foreign markup in %q", rest)
		}
	})
}

func TestTitleNamesAllThatWasStruckOut(t *testing.T) {
	before := []document.Block{{Text: "Fees are due now and are refunded within two weeks of a request. Ask us."}}
	after := []document.Block{{Text: "Fees are due now and ~~are refunded within two weeks of a request~~. Ask us."}}
	if got, want := Describe(before, after, Align(before, after)).Title, "− are refunded within two weeks of a request"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
