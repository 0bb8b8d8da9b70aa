package page_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

func servedHTML(body string) filter.Page {
	return filter.Page{URL: "https://example.org/dir/page", ContentType: "text/html; charset=utf-8", Body: []byte(body)}
}

func extracted(t *testing.T, page filter.Page, o filter.Options) *filter.Document {
	t.Helper()
	doc, err := filter.Extract(page, o)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// outline writes each block as its text, its links as [words→URL] and its images as {URL}.
func outline(doc *filter.Document) string {
	var lines []string
	for _, block := range doc.Blocks {
		line := block.Text
		for _, link := range block.Links {
			line += fmt.Sprintf("[%s→%s]", block.Text[link.Start:link.End], link.URL)
		}
		for _, image := range block.Images {
			line += "{" + image.URL + "}"
		}
		lines = append(lines, strings.ReplaceAll(line, "https://example.org", ""))
	}
	return strings.Join(lines, "\n")
}

func TestExtractBlocks(t *testing.T) {
	const rich = `<p>See <a href="a">the <b>map</b></a> <img src="m.png"></p>`
	for name, tc := range map[string]struct {
		body    string
		options filter.Options
		want    string
	}{
		"lines":             {body: "<h1>A</h1>b<br>c<ul><li>d<li>e</ul>", want: "A\nb\nc\nd\ne"},
		"inline tags":       {body: "<p>un<b>believ</b>able</p>", want: "unbelievable"},
		"spaces":            {body: "<p> a&nbsp;\n b\u200b\u00adc\x08 e\u0301</p>", want: "a bc é"},
		"unseen":            {body: "<p>a<script>1</script><style>2</style><template>3</template><noscript>4</noscript><!--5--></p>", want: "a"},
		"struck out":        {body: "<p>a <del> <b>$</b>1 2 </del> c<s></s><p><s>d<br>e</s>", want: "a ~~$1 2~~ c\n~~d~~\n~~e~~"},
		"icons":             {body: `<table><tr><td><i class=icon-check></i><td><svg aria-label=No></svg><td><svg><title>Soon</title></svg><td><i class=check></i>a</table>`, want: "✓ | No | Soon | a"},
		"frames":            {body: `<iframe src=/embed/1>a</iframe><iframe src=/count>b</iframe>`, want: "[embedded][[embedded]→/embed/1]"},
		"preformatted":      {body: "<pre>a  b\nc</pre>", want: "a b\nc"},
		"rows":              {body: "<table><tr><th>A<th>B<tr><td><p>1<p>2<td><tr><td><td>3<tr><td><td></table>", want: "A | B\n1 2 |\n| 3"},
		"layout table":      {body: "<table><tr><td>menu<td><h1>A</h1><table><tr><td>1<td>2</table></table>", want: "menu\nA\n1 | 2"},
		"links and images":  {body: rich, want: "See the map[the map→/dir/a]{/dir/m.png}"},
		"nolinks":           {body: rich, options: filter.Options{NoLinks: true}, want: "See the map{/dir/m.png}"},
		"noimgs":            {body: rich, options: filter.Options{NoImages: true}, want: "See the map[the map→/dir/a]"},
		"nohtml":            {body: rich, options: filter.Options{NoHTML: true}, want: "See the map"},
		"base":              {body: `<base href="/other/"><a href="a">x</a>`, want: "x[x→/other/a]"},
		"dead ends":         {body: `<a href="#top">a</a> <a href="javascript:x()">b</a><img src="data:,x">`, want: "a b"},
		"bare percent":      {body: `<a href="100%">a</a>`, want: "a[a→/dir/100%25]"},
		"touching links":    {body: `<a href=/a>a</a><a href=/b>b</a>`, want: "a b[a→/a][b→/b]"},
		"lazy image":        {body: `<img src="blank.gif" data-src="real.png">`, want: "{/dir/real.png}"},
		"lazier image":      {body: `<img src="data:,x" data-lazy-src="real.png">`, want: "{/dir/real.png}"},
		"srcset alone":      {body: `<img srcset="a.png 1x, b.png 2x">`, want: "{/dir/a.png}"},
		"protected address": {body: `<a href="/cdn-cgi/l/email-protection#016041642f6e7366">[email&#160;protected]</a>`, want: "a@e.org[a@e.org→mailto:a@e.org]"},
		"select":            {body: "<div>a<div>b</div></div><p>c</p><div>d</div>", options: filter.Options{Select: "div"}, want: "a\nb\nd"},
		"select a script":   {body: "<p>a</p><script id=s>b</script>", options: filter.Options{Select: "#s"}, want: "b"},
		"ignore":            {body: "<main><p>a <i>b</i></p><p class=x>c</p></main>", options: filter.Options{Select: "p", Ignore: []string{"main i", ".x"}}, want: "a"},
		"xpath":             {body: "<p>a</p><p>b</p>", options: filter.Options{XPath: "//p[2]"}, want: "b"},
		"xpath attribute":   {body: "<p title=t>a</p>", options: filter.Options{XPath: "//p/@title"}, want: "t"},
		"xpath count":       {body: "<p>a</p><p>b</p>", options: filter.Options{XPath: "count(//p)"}, want: "2"},
		"mask":              {body: `<p>run 12 of <a href=/a>map 7</a> <a href=/b>8</a></p><p>9</p>`, options: filter.Options{Mask: []string{`\d+`}}, want: "run of map[map→/a]"},
		"exact":             {body: "<P  id=a>b\n<!--c-->", options: filter.Options{Mode: filter.ModeExact}, want: "<P  id=a>b\n<!--c-->"},
		"exact with tags":   {body: rich, options: filter.Options{Mode: filter.ModeExact, Select: "p", NoLinks: true, NoImages: true}, want: "<p>See the <b>map</b> </p>"},
		"unclosed fonts":    {body: strings.Repeat("<font>", 600) + "a<p><a href=/b>b</a>", want: "a\nb[b→/b]"},
		"deep":              {body: strings.Repeat("<div>", 5000) + "a<div>b</div><script>c</script>", want: "a\nb"},
		"deep tables":       {body: strings.Repeat("<table><tr><td>", 1000) + "a", want: "a"},
		"all in noscript":   {body: "<body><script></script><noscript><p>" + strings.Repeat("a", 400) + "</p></noscript>", want: strings.Repeat("a", 400)},
	} {
		t.Run(name, func(t *testing.T) {
			if got := outline(extracted(t, servedHTML(tc.body), tc.options)); got != tc.want {
				t.Errorf("got\n%s\nwant\n%s", got, tc.want)
			}
		})
	}
}

func TestExtractDescribesThePage(t *testing.T) {
	got := extracted(t, servedHTML(`<title> The  shop </title><link rel=alternate type=application/atom+xml href=/atom>
		<h1>Kettles</h1><div class="x9 offer"><p>Steel <span hidden>new</span> kettle</p></div>`), filter.Options{})
	want := &filter.Document{Kind: filter.KindPage, Title: "The shop", Feeds: []string{"https://example.org/atom"}, Blocks: []filter.Block{
		{Text: "Kettles", Place: "h1"},
		{Text: "new", Heading: "Kettles", Place: "div.offer p", Chrome: "hidden", Region: document.Boilerplate},
		{Text: "Steel kettle", Heading: "Kettles", Place: "div.offer p"},
	}}
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(filter.Block{}, "Field")); diff != "" {
		t.Error(diff)
	}
}

func TestExtractMarksChrome(t *testing.T) {
	long := strings.Repeat("word ", 100)
	for markup, want := range map[string]string{
		`<nav>x</nav>`: "navigation",
		`<div class=mainNav><a href=/>x</a></div>`:                                     "navigation",
		`<div role=contentinfo>x</div>`:                                                "footer",
		`<div id=site-footer>x</div>`:                                                  "footer",
		`<p style="color: red; display: none">x</p>`:                                   "hidden",
		`<select><option>x</select>`:                                                   "form",
		`<div class=cookie-consent>x</div>`:                                            "consent",
		`<div class=share-buttons>x</div>`:                                             "share",
		`<div class=post__related><a href=/>x</a></div>`:                               "related",
		`<div class=ad-slot>x</div>`:                                                   "advert",
		`<article><footer>x</footer></article>`:                                        "",
		`<main><h1>A</h1><footer>x</footer></main>`:                                    "",
		`<main><h1>A</h1><nav>x</nav></main>`:                                          "",
		`<main><h1>A</h1><nav class=pager><a href=/>x</a></nav></main>`:                "navigation",
		`<main><nav>x</nav><h1>A</h1></main>`:                                          "navigation",
		`<div class=share><p>x</p>We share your data with those who pay for it.</div>`: "",
		`<div class=field--honeypot>x</div>`:                                           "widget",
		`<div class=has-nav><a href=/>x</a></div>`:                                     "",
		`<div class=nav>x</div>`:                                                       "",
		`<div class=cookie-table>x</div>`:                                              "",
		`<section id=cookie-consent>x</section>`:                                       "",
		`<div class=related-documents><a href=/>x</a></div>`:                           "",
		`<div aria-hidden=true><main>x</main></div>`:                                   "",
		`<footer><p>x</p>` + long + `</footer>`:                                        "",
		`<p class=ad>x</p><p class=ad>` + long + `</p>`:                                "",
	} {
		doc := extracted(t, servedHTML("<p>Some content</p>"+markup), filter.Options{})
		if got := doc.Blocks[slices.IndexFunc(doc.Blocks, func(b filter.Block) bool { return b.Text == "x" })].Chrome; got != want {
			t.Errorf("%.60s: got %q, want %q", markup, got, want)
		}
	}
	if got := extracted(t, servedHTML("<nav>x</nav>"), filter.Options{}).Blocks[0].Chrome; got != "" {
		t.Errorf("the only text of a page is %s", got)
	}
}

func TestExtractDecodes(t *testing.T) {
	for name, tc := range map[string]struct{ body, charset, want, assumed string }{
		"Shift_JIS in meta":    {body: "<meta charset=Shift_JIS><p>\x93\xfa\x96\x7b", want: "日本"},
		"windows-1251 in meta": {body: `<meta http-equiv=Content-Type content="text/html; charset=windows-1251"><p>` + "\xe4\xe0", want: "да"},
		"byte order mark":      {body: "\xef\xbb\xbf<p>é", want: "é"},
		"UTF-16":               {body: "\xff\xfe<\x00p\x00>\x00\xe9\x00", want: "é"},
		"undeclared":           {body: "<p>\xe9 a", want: "é a", assumed: "windows-1252"},
		"undeclared ASCII":     {body: "<p>a", want: "a"},
		"overridden":           {body: "<meta charset=utf-8><p>\xe4\xe0", charset: "windows-1251", want: "да"},
		"stray byte":           {body: "<meta charset=utf-8><p>a\xffb", want: "a\uFFFDb"},
	} {
		t.Run(name, func(t *testing.T) {
			doc := extracted(t, filter.Page{ContentType: "text/html", Body: []byte(tc.body)}, filter.Options{Charset: tc.charset})
			if got := outline(doc); got != tc.want || doc.AssumedCharset != tc.assumed {
				t.Errorf("got %q, assuming %q", got, doc.AssumedCharset)
			}
		})
	}
}

func TestExtractFails(t *testing.T) {
	for name, tc := range map[string]struct {
		body    string
		options filter.Options
		want    string
	}{
		"no match":        {"<p>a", filter.Options{Select: ".price"}, `select=".price" matches nothing`},
		"no xpath match":  {"<p>a", filter.Options{XPath: "//b"}, "matches nothing"},
		"empty string":    {"<p>a", filter.Options{XPath: "string(//b)"}, "matches nothing"},
		"all ignored":     {"<p>a", filter.Options{Select: "p", Ignore: []string{"body"}}, "leaves out all"},
		"scripted":        {"<div id=app></div><script src=a.js></script>", filter.Options{Select: ".price"}, "render=browser"},
		"bad selector":    {"<p>a", filter.Options{Select: "p["}, "not a CSS selector"},
		"query of markup": {"<p>a", filter.Options{JQ: ".a"}, "jq="},
		"costly xpath":    {strings.Repeat("<p>a", 500), filter.Options{XPath: "//*[//*[//*[//b]]]"}, "too many steps"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, err := filter.Extract(servedHTML(tc.body), tc.options); err == nil || !strings.Contains(err.Error(), tc.want) {
				t.Errorf("got %v, want %q", err, tc.want)
			}
		})
	}
	cut := servedHTML("<p>a")
	cut.Cut = true
	if _, err := filter.Extract(cut, filter.Options{}); !errors.Is(err, filter.ErrCut) {
		t.Errorf("a cut page gives %v", err)
	}
}

func TestHashTellsDocumentsApart(t *testing.T) {
	seen := map[string]string{}
	for _, body := range []string{"<p>ab", "<p>a<p>b", "<p><a href=x>ab</a>", "<p><a href=y>ab</a>", "<p>ab<img src=x>", "<p>a<nav>b</nav>", "<title>t</title><p>ab"} {
		hash := extracted(t, servedHTML(body), filter.Options{}).Hash()
		if other, ok := seen[hash]; ok {
			t.Errorf("%s and %s have one hash", body, other)
		}
		seen[hash] = body
	}
	if seen[extracted(t, servedHTML("<p data-x=1> ab <style>1</style>"), filter.Options{}).Hash()] != "<p>ab" {
		t.Error("unseen markup changes the hash")
	}
}

func FuzzExtractHTML(f *testing.F) {
	f.Add(`<table><tr><td><a href=a>b <nav>c</nav></a><td><img src=d></table>`, `\w `)
	f.Add(`<pre><a href=/a>1`+"\n"+`2 é</a></pre><div class=cookieBanner hidden>x`, `\d`)
	f.Fuzz(func(t *testing.T, body, mask string) {
		doc, err := filter.Extract(servedHTML(body), filter.Options{Mask: []string{mask}})
		if err != nil || doc.Kind != filter.KindPage {
			return
		}
		for _, block := range doc.Blocks {
			if !utf8.ValidString(block.Text) || strings.Join(strings.Fields(block.Text), " ") != block.Text {
				t.Errorf("untidy text %q", block.Text)
			}
			end := 0
			for _, link := range block.Links {
				if link.Start < end || link.End < link.Start || link.End > len(block.Text) {
					t.Errorf("links %v of %q", block.Links, block.Text)
				}
				end = link.End
			}
		}
	})
}
