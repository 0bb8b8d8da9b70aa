package strip_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/read/strip"
	"pagefeed/internal/testenv"
)

func fingerprinted(body string) filter.Page {
	return filter.Page{URL: "https://example.org/a/", ContentType: "text/html; charset=utf-8", Body: []byte("<!doctype html>" + body)}
}

// outcome is what a check would go on with.
func outcome(page filter.Page, o filter.Options) string {
	doc, err := filter.Extract(page, o)
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprint(doc.Hash(), doc.Feeds, doc.Language, doc.AssumedCharset)
}

// unstripped returns options that read the same, but from the whole page.
func unstripped(o filter.Options) filter.Options {
	o.Ignore = append(slices.Clip(o.Ignore), "nothing:empty")
	return o
}

func filled(template, value string) filter.Page {
	return fingerprinted(strings.ReplaceAll(template, "@", value))
}

func TestFingerprintPassesOverWhatNoReaderSees(t *testing.T) {
	for name, c := range map[string]struct {
		template string
		options  filter.Options
	}{
		"nonce":                    {template: `<script nonce="@" src="/a.js"></script><style nonce=@>p{}</style><p>Text`},
		"hidden input":             {template: `<p>Text<form><input type="hidden" name="token" value="@"></form>`},
		"script body":              {template: `<p>Text</p><script>if (a<b) token = "</p>@"</script>`},
		"old script in a comment":  {template: "<p>Text</p><SCRIPT><!--\nvar t = '@'\n//--></SCRIPT>"},
		"comment":                  {template: `<p>Text<!-- served by <b>@</b> -->`},
		"meta token":               {template: `<meta name="csrf-token" content="@"><p>Text`},
		"cache-buster":             {template: `<link rel="stylesheet" href="/a.css?v=@"><script src="/a.js?v=@"></script><p>Text`},
		"data attribute":           {template: `<p data-request='@'><a href="/b" data-click="@">Text</a>`},
		"style that hides nothing": {template: `<p style="color: #@">Text`},
		"script after a drawing":   {template: `<svg><title>Icon</title><style><![CDATA[a{}]]></style><path d="@"/></svg><script>a<b; "@"</script><p>Text`},
		"frame in noscript":        {template: `<noscript><iframe src="/count?@"></iframe></noscript><p>Text`},
		"beside a selection":       {`<script>"@"</script><p class="price" data-t="@">40`, filter.Options{Select: "p.price"}},
		"beside an ignored part":   {`<script id="s">"@"</script><p>Text<p data-ad="1" title="@">Buy`, filter.Options{Ignore: []string{"[data-ad]"}}},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := filled(c.template, "111"), filled(c.template, "abcdef")
			if x, y := filter.Fingerprint(a, c.options), filter.Fingerprint(b, c.options); x == "" || x != y {
				t.Errorf("fingerprints are %q and %q, want one", x, y)
			}
			if outcome(a, c.options) != outcome(b, c.options) {
				t.Error("the documents differ")
			}
		})
	}
}

func TestFingerprintNoticesWhatCounts(t *testing.T) {
	story := strings.Repeat("A long story. ", 40)
	for name, c := range map[string]struct {
		template string
		options  filter.Options
	}{
		"text":                          {template: `<p>@`},
		"link":                          {template: `<A HREF=/@>Text</A>`},
		"embedded video":                {template: `<p>Text<iframe src="/embed/@"></iframe>`},
		"label of an icon":              {template: `<table><tr><td>A<td><svg aria-label="@"></svg></table>`},
		"link in a drawing":             {template: `<svg><a xlink:href="/@">Text</a></svg>`},
		"base":                          {template: `<base href="/@/"><a href="b">Text</a>`},
		"image by its old name":         {template: `<p>Text<image src="/@.png">`},
		"comment in a title":            {template: `<title><!--@--></title><p>Text`},
		"comment in a text area":        {template: `<textarea><!--@--></textarea>`},
		"comment in plain text":         {template: `<plaintext><!--@-->`},
		"comment that ends at once":     {template: `<!-->@-->`},
		"comment that ends with a bang": {template: `<!-- a --!>@-->`},
		"comment in an attribute":       {template: `<p title="<!--">@-->`},
		"script in a drawing":           {template: `<svg><script><p>@</script>`},
		"empty script in a drawing":     {template: `<svg><script/>@</script></svg>`},
		"drawing that stays open":       {template: `<svg><foreignObject><p></svg></p></foreignObject><style><p>@</style>`},
		"CDATA":                         {template: `<svg><![CDATA[ > <!--@--> ]]></svg>`},
		"script that writes a script":   {template: `<script><!--<script></script><!--</script>@-->`},
		"page in noscript":              {template: `<noscript><p>` + story + `@</p></noscript>`},
		"selected script":               {`<script>@</script>`, filter.Options{Select: "SCRIPT"}},
		"script selected by id":         {`<script id="data">@</script>`, filter.Options{Select: "#data"}},
		"selected attribute":            {`<p data-day="@">Today<p data-day="one">Always`, filter.Options{Select: "[data-day=one]"}},
		"ignored attribute":             {`<p>Text<p lang="@">Perhaps`, filter.Options{Ignore: []string{"[lang=one]"}}},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := filled(c.template, "one"), filled(c.template, "two")
			if outcome(a, c.options) == outcome(b, c.options) {
				t.Fatal("the documents are equal, so the case shows nothing")
			}
			if filter.Fingerprint(a, c.options) == filter.Fingerprint(b, c.options) {
				t.Error("the fingerprints are equal")
			}
		})
	}
}

func TestFingerprintCoversAddressOptionsAndEncoding(t *testing.T) {
	page := fingerprinted("<p><a href=b>caf\xc3\xa9</a>")
	moved, latin := page, page
	moved.URL = "https://example.org/z/"
	latin.ContentType = "text/html; charset=windows-1252"
	seen := map[string]bool{"": true}
	for i, fingerprint := range []string{
		filter.Fingerprint(page, filter.Options{}), filter.Fingerprint(moved, filter.Options{}), filter.Fingerprint(latin, filter.Options{}),
		filter.Fingerprint(page, filter.Options{NoLinks: true}), filter.Fingerprint(page, filter.Options{Mask: []string{"caf"}}),
	} {
		if seen[fingerprint] {
			t.Errorf("fingerprint %d is empty or not new: %q", i, fingerprint)
		}
		seen[fingerprint] = true
	}
}

func TestFingerprintIsEmptyWithoutAPromise(t *testing.T) {
	page := fingerprinted("<ul><li>One<li>Two</ul>")
	for name, c := range map[string]struct {
		page    filter.Page
		options filter.Options
	}{
		"exact":        {page, filter.Options{Mode: filter.ModeExact}},
		"items":        {page, filter.Options{Mode: filter.ModeItems}},
		"item":         {page, filter.Options{Item: "li"}},
		"xpath":        {page, filter.Options{XPath: "//comment()"}},
		"pseudo-class": {page, filter.Options{Ignore: []string{"div:contains(token)"}}},
		"any element":  {page, filter.Options{Select: "head > *"}},
		"cut":          {page: filter.Page{Body: page.Body, Cut: true}},
		"text":         {page: filter.Page{ContentType: "text/plain", Body: []byte("Write <!-- this --> for a comment.")}},
		"feed":         {page: filter.Page{ContentType: "text/html", Body: []byte(`<rss version="2.0"><channel></channel></rss>`)}},
	} {
		t.Run(name, func(t *testing.T) {
			if got := filter.Fingerprint(c.page, c.options); got != "" {
				t.Errorf("got %q", got)
			}
		})
	}
}

var fingerprintOptions = []filter.Options{
	{}, {}, {Mode: filter.ModeText}, {Select: ".one, #nav, p"}, {Select: "noscript, style"}, {Select: "[data-x=one], [href]"}, {Ignore: []string{"[title~=one]", "svg"}},
}

// checkPromise fails if stripping changes the document of a filled template, or if two fillings
// share a fingerprint and differ as documents. It reports whether they shared one.
func checkPromise(t *testing.T, template, one, other string, o filter.Options) bool {
	a, b := filled(template, one), filled(template, other)
	if outcome(a, o) != outcome(a, unstripped(o)) {
		kept, _ := strip.Markup(a.Body, o)
		t.Fatalf("with %+v, stripping changes the document:\n%q\n%q", o, a.Body, kept)
	}
	if fingerprint := filter.Fingerprint(a, o); fingerprint == "" || fingerprint != filter.Fingerprint(b, o) {
		return false
	}
	if outcome(a, o) != outcome(b, unstripped(o)) {
		t.Fatalf("with %+v, one fingerprint for two documents:\n%q\n%q", o, a.Body, b.Body)
	}
	return true
}

// tagSoup writes markup that leans on the corners of the tokenizer and parser.
type tagSoup struct {
	*rand.Rand
	attributes []string
}

func (s tagSoup) pick(choices string) string {
	all := strings.Split(choices, "|")
	return all[s.IntN(len(all))]
}

func (s tagSoup) value() string {
	return s.pick(`one|two||nav|hidden|true|display:none|display&#58;none|text/html|application/rss+xml|alternate|/x|a b|"|'|>|/|-->|<p>|</script>|<!--|]]>|=`)
}

func (s tagSoup) tag(value string) string {
	name := s.pick("p|div|a|img|image|b|font|nav|pre|table|tr|td|input|select|option|base|link|meta|body|template|br|button|h1|" +
		"script|script|SCRIPT|style|noscript|title|textarea|iframe|xmp|noframes|svg|svg|math|mi|desc|foreignObject|annotation-xml|g|col|frameset")
	if value == "" && s.IntN(3) == 0 {
		return "</" + name + ">"
	}
	tag := "<" + name
	for i := range s.IntN(3) + len(value) {
		if i > 0 || value == "" {
			value = s.value()
		}
		quote := s.pick(`"|"|'|`)
		tag += s.pick(" | | |/|\n") + s.attributes[s.IntN(len(s.attributes))] + s.pick("=|=|=| = ") + quote + value + quote
	}
	return tag + s.pick(">|>|>|/>| />") + s.pick("||word|word</"+name+">")
}

// template returns a page with one "@", mostly where a fingerprint passes over it.
func (s tagSoup) template() string {
	pieces := make([]string, 2+s.IntN(12))
	for i := range pieces {
		pieces[i] = s.tag("")
		if s.IntN(4) == 0 {
			pieces[i] = s.pick("word| |<|<!--|-->|--!>|<![CDATA[|]]>|<?|>|\"|</|\x00|" + strings.Repeat("many words ", 30))
		}
	}
	pieces[s.IntN(len(pieces))] = s.pick(s.tag("@") + "|" + s.tag("@") + "|<!--@-->|<script>@</script>|<style><p>@</style>|<script/>@</script>|<p @>|</p @>|@")
	return strings.Join(pieces, "")
}

func TestStrippingChangesNoDocument(t *testing.T) {
	soup := tagSoup{rand.New(rand.NewPCG(1, 2)), append(strip.NamedAttributes(t),
		"nonce", "value", "title", "data-x", "color", "encoding", "xlink:href", "xlink:title", "CLASS", "content")}
	pages := testenv.Rounds(5_000, 20_000)
	shared := 0
	for i := range pages {
		if checkPromise(t, soup.template(), soup.value(), soup.value(), fingerprintOptions[i%len(fingerprintOptions)]) {
			shared++
		}
	}
	if shared < pages/10 {
		t.Errorf("only %d of %d pairs shared a fingerprint, which shows too little", shared, pages)
	}
}

func FuzzFingerprint(f *testing.F) {
	soup := tagSoup{rand.New(rand.NewPCG(3, 4)), append(strip.NamedAttributes(f), "nonce", "data-x")}
	for i := range 50 {
		f.Add(soup.template(), soup.value(), soup.value(), uint8(i))
	}
	f.Fuzz(func(t *testing.T, template, one, other string, option uint8) {
		checkPromise(t, template, one, other, fingerprintOptions[int(option)%len(fingerprintOptions)])
	})
}
