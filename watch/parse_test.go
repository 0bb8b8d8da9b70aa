package watch_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/filter"
	"pagefeed/watch"
)

func parse(text string) watch.List {
	return watch.Parse(text, watch.ParseOptions{Local: true, MinEvery: 5 * time.Minute})
}

// summary writes each watch on a line, with its groups after it.
func summary(list watch.List) string {
	var lines []string
	for _, w := range list.Watches {
		lines = append(lines, strings.Join(append([]string{w.String()}, groupNames(w)...), " "))
	}
	return strings.Join(lines, "\n")
}

func TestParseReadsEveryOption(t *testing.T) {
	list := parse(`== Shops ==
* [https://example.org/k Steel NoHTML Kettle nolinks noimgs item=li select="div p" xpath=//p jq=.a ignore=a ignore=b` +
		` mask="\d+" charset=latin1 only=added when=a unless=b below=40 above=-1.5 id=link updates=yes` +
		` render=browser wait=#app auth=intranet name=Tea every=1h30m during="sat,sun"]`)
	want := watch.List{Watches: []watch.Watch{{
		URL: "https://example.org/k", Feed: "tea", Title: "Steel Kettle", Line: 2,
		Groups:    []watch.Group{{Name: "shops", Title: "Shops"}},
		Schedules: []watch.Schedule{{Every: 90 * time.Minute, During: "sat,sun"}},
		Options: watch.Options{
			Filter: filter.Options{
				Mode: filter.ModeItems, NoLinks: true, NoImages: true, NoHTML: true, Select: "div p", XPath: "//p", JQ: ".a",
				Item: "li", Ignore: []string{"a", "b"}, Mask: []string{`\d+`}, Charset: "latin1",
			},
			OnlyAdded: true, When: "a", Unless: "b", Below: new(40.0), Above: new(-1.5),
			ID: "link", Updates: true, Browser: true, Wait: "#app", Auth: "intranet",
		},
	}}}
	if diff := cmp.Diff(want, list); diff != "" {
		t.Error(diff)
	}
	checkRoundTrip(t, list.Watches[0])
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"prose that looks like more", "See https://a.test. (Or https://b.test) [and/or] [[Team/Our list]] <nowiki>https://c.test {{x}}</nowiki>", ""},
		{"braces in an option", `[https://a.test A mask="\{{2}"]`, `[https://a.test A mask="\&#123;{2}"]`},
		{"links to the wiki", "== [[Team:Papers|Our papers]] [[Category:X]] ==\n[https://a.test By [[Ann Lee]] nohtml]", "[https://a.test By Ann Lee nohtml] our_papers"},
		{"HTML", `== <span id="a b" title=c>News</span> ==` + "\n" + `[https://a.test <font color="red">A</font><br>B when=<span>]`, `[https://a.test A B when="&#60;span>"] news`},
		{"prose alone", "Nothing at https://a.test yet. [[Help]] [1] a=b", ""},
		{"a scheme in capitals", "[HTTPS://a.test/X A]", "[https://a.test/X A]"},
		{"only an entity with a whole name", "[https://a.test/?a&copyright;&amp;b A]", "[https://a.test/?a&amp;copyright;&b A]"},
		{"an encoded space in the address", "[https://a.test/a&#32;b A]", "[https://a.test/a%20b A]"},
		{"a description of symbols", "[https://a.test ★ ❤️]", "[https://a.test a.test]"},
		{"markup that a wiki shows as text", "[https://a.test <script> <b>B</b>]", "[https://a.test &#60;script> B]"},
		{"an escaped tag is a word", "[https://a.test &#110;ohtml size&#61;9]", "[https://a.test &#110;ohtml size&#61;9]"},
		{"control characters", "[https://a.test A\x1b[31m\u202eB]", "[https://a.test A[31mB]"},
		{"invisible characters from a paste", "\ufeff* \u200bhttps://a.test\u200b A nohtml\u200e", "[https://a.test A nohtml]"},
		{"a bare address ends before punctuation", "- https://a.test/x_(y), A", "[https://a.test/x_(y) A]"},
		{"a bare address may have brackets", "https://a.test/?a[]=1 A [b]", "[https://a.test/?a%5B%5D=1 A [b&#93;]"},
		{"a bare address that is switched off", "<nowiki>https://a.test</nowiki>", ""},
		{"a comment across lines", "[https://a.test A<!--\n-->B]", "[https://a.test AB]"},
		{"a tag that is never closed", "<nowiki> [https://a.test A]", "[https://a.test A]"},
		{"a comment that is switched off", "<nowiki><!--</nowiki> [https://a.test A]", "[https://a.test A]"},
		{"source code", "<SyntaxHighlight lang=x>\n[https://a.test A]\n</syntaxhighlight >", ""},

		{"curly quotes", "[https://a.test A select=“a[href] b” when=„x y“]", `[https://a.test A select="a[href&#93; b" when="x y"]`},
		{"no-break spaces", "[https://a.test\u00a0A\u00a0select=\"div\u00a0p\"]", `[https://a.test A select="div p"]`},
		{"single quotes", `[https://a.test A when='it's "so"']`, `[https://a.test A when="it's &#34;so&#34;"]`},
		{"quotes within quotes", `[https://a.test A select="a[rel="next"]"]`, `[https://a.test A select="a[rel=&#34;next&#34;&#93;"]`},
		{"wait implies the browser", "[https://a.test A wait=p]", "[https://a.test A render=browser wait=p]"},
		{"defaults are not written", "[https://a.test A mode=Auto updates=no only=all render=http name=a]", "[https://a.test A]"},

		{"subheadings", "= T =\n== A ==\n=== B ===\n[https://a.test X]\n== C ==\n[https://b.test Y]", "[https://a.test X] t a b\n[https://b.test Y] t c"},
		{"a heading's options", "== A nohtml ignore=a every=6h ==\n=== ignore=b ===\n[https://a.test X ignore=c every=1d]", "[https://a.test X nohtml ignore=a ignore=b ignore=c every=1d] a"},
		{"a link undoes them", "== A item=li select=p wait=p ignore=a ==\n" + `[https://a.test X mode=text select="" render=http ignore=""]`, "[https://a.test X mode=text] a"},
		{"links do not share repeats", "== ignore=a ignore=b ignore=c ==\n[https://a.test X ignore=x][https://b.test Y ignore=y]", "[https://a.test X ignore=a ignore=b ignore=c ignore=x]\n[https://b.test Y ignore=a ignore=b ignore=c ignore=y]"},
		{"a heading as typed", "  ==A== <!-- note -->\r\n=====\r\n[https://a.test X]\r\n", "[https://a.test X] a"},
		{"a link in a heading", "== [https://a.test Lab] news ==", "[https://a.test Lab] lab_news"},

		{"two schedules", "== Day every=10m during=8-18 ==\n[https://a.test X]\n== Night ==\n[https://a.test X]", "[https://a.test X every=10m during=8-18] [https://a.test X] day night"},
		{"options in another order", "[https://a.test X nohtml select=p] [https://a.test X select=\"p\" NOHTML]", "[https://a.test X nohtml select=p]"},
		{"other options are another watch", "[https://a.test X] [https://a.test X nohtml]", "[https://a.test X]\n[https://a.test X nohtml]"},
		{"a shared name that is meant", "[https://a.test A name=x] [https://b.test B name=x]", "[https://a.test A name=x]\n[https://b.test B name=x]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			list := parse(c.text)
			if got := summary(list); got != c.want || len(list.Problems) > 0 {
				t.Errorf("got  %s\nwant %s\nproblems: %v", got, c.want, list.Problems)
			}
			for _, w := range list.Watches {
				checkRoundTrip(t, w)
			}
		})
	}
}

func TestErrorsSkipOnlyTheirLink(t *testing.T) {
	for _, c := range []struct{ name, link, want string }{
		{"duration", "[https://a.test A every=soon]", `every=: "soon" is not a duration; write it like 90s`},
		{"zero interval", "[https://a.test A every=0s]", "cannot be zero"},
		{"hours", "[https://a.test A during=noon]", `write hours like "mon-fri`},
		{"selector", `[https://a.test A select="p["]`, "not a CSS selector"},
		{"xpath", `[https://a.test A xpath="//p["]`, "not an XPath expression"},
		{"jq", "[https://a.test A jq=nosuch(1)]", "not a jq query"},
		{"pattern", "[https://a.test A unless=(?=x)]", "not a regular expression"},
		{"charset", "[https://a.test A charset=klingon]", "not a known encoding"},
		{"choice", "[https://a.test A mode=fast]", "use auto, text, exact, items or price"},
		{"number with a comma", "[https://a.test A below=1,299]", "no comma"},
		{"not a number", "[https://a.test A above=NaN]", "not a plain number"},
		{"empty name", "[https://a.test A name=../]", "needs a letter"},
		{"no value", "[https://a.test A every= ]", "has no value"},
		{"open quote", `[https://a.test A select="p]`, "quote is not closed"},
		{"bracket without quotes", `[https://a.test A mask=[0-9]+]`, `put the value in "quotes"`},
		{"option twice", "[https://a.test A select=a select=b]", "given twice"},
		{"item without its mode", "[https://a.test A mode=text item=li]", "only with mode=items"},
		{"wait without a browser", "[https://a.test A wait=p render=http]", "only with render=browser"},
		{"open link", "[https://a.test A", "not closed"},
		{"password", "[https://me:hunter2@a.test A]", "use auth=NAME"},
		{"long value", "[https://a.test A when=" + strings.Repeat("x", 9000) + "]", "longer than 8192 bytes"},
	} {
		t.Run(c.name, func(t *testing.T) {
			list := parse("<!--\n-->\n" + c.link + "\n[https://b.test B]")
			if got := summary(list); got != "[https://b.test B]" || len(list.Problems) != 1 {
				t.Fatalf("got %s with problems %v", got, list.Problems)
			}
			p := list.Problems[0]
			if p.Line != 3 || p.Warning || p.URL != "https://a.test" || p.Feed != "a" || !strings.Contains(p.Message, c.want) {
				t.Errorf("got %+v, want an error for line 3 with %q", p, c.want)
			}
		})
	}
}

func TestProblems(t *testing.T) {
	for _, c := range []struct {
		name, text, want, message string
		warning                   bool
	}{
		{"no host", "[https:///x A]", "", "no valid host", false},
		{"port", "[https://a.test:99999 A]", "", "port", false},
		{"bad escape", "[https://a.test/100% A]", "", "not valid", false},
		{"bracket in the address", "[https://a.test/?a[]=1 A]", "", "%5B", false},
		{"an open quote spares the next link", `[https://a.test A when="x] [https://b.test B when="y"]`, "[https://b.test B when=y]", "not closed", false},
		{"a heading's bad option", "== G every=soon nohtml ==\n[https://a.test A]", "[https://a.test A nohtml] g", "counts without this option", false},
		{"unknown option", `[https://a.test A selct="a b"]`, "[https://a.test A]", "did you mean select=?", true},
		{"future option", "[https://a.test A colour=red]", "[https://a.test A]", "remove it", true},
		{"option in capitals", "[https://a.test Every=6h]", "[https://a.test Every&#61;6h]", "in lower case", true},
		{"spaces round =", "[https://a.test every = 6h]", "[https://a.test every &#61; 6h]", "without spaces", true},
		{"option outside", "[https://a.test A] every=6h", "[https://a.test A]", "move it inside", true},
		{"too often", "[https://a.test A every=1s]", "[https://a.test A every=5m]", "--min-every", true},
		{"# is no comment", "# [https://a.test A]", "[https://a.test A]", "does not switch a link off", true},
		{"one name", "[https://a.test C++] [https://b.test C#]", "[https://a.test C++]\n[https://b.test C#]", "add name=", true},
		{"Markdown", "[A](https://a.test)", "", "not a link", true},
		{"no scheme", "[www.a.test A]", "", "not a link", true},
		{"no scheme and no www", "[a.test/news A]", "", "not a link", true},
		{"no scheme and no brackets", "* www.a.test A", "", "not a link", true},
		{"mistyped scheme", "[htps://a.test A]", "", "not a link", true},
		{"mistyped scheme and no brackets", "htp://a.test A", "", "not a link", true},
		{"no scheme and no dot", "[intranet:8080/news A]", "", "not a link", true},
		{"a host alone", "[a.test A]", "", "not a link", true},
		{"numbered by hand", "1. https://a.test A", "", "not a link", true},
		{"name first and no brackets", "* News: https://a.test every=1h", "", "not a link", true},
		{"angle brackets", "<https://a.test>", "", "not a link", true},
		{"a table's cell", "| [https://b.test B] || https://a.test || News", "[https://b.test B]", "not a link", true},
		{"bold", "'''https://a.test'''", "", "not a link", true},
		{"a template", "{{Watch|https://a.test|A}}", "", "was not expanded", true},
		{"a template in an address", "[https://a.test/{{CURRENTYEAR}} A]", "[https://a.test/&#123;&#123;CURRENTYEAR}} A]", "was not expanded", true},
		{"description first", "[My page https://a.test]", "", "not a link", true},
		{"bar before the description", "[[https://a.test/news|A]]", "[https://a.test/news|A a.test]", "put a space", true},
		{"missing ]", "[https://a.test A [https://b.test B]", "[https://a.test A &#91;https://b.test B]", "second link", true},
		{"open heading", "== G == every=6h", "", "not a heading", true},
		{"open comment", "<!-- [https://a.test A]", "", "never closed", true},
	} {
		t.Run(c.name, func(t *testing.T) {
			list := parse(c.text)
			if got := summary(list); got != c.want || len(list.Problems) != 1 {
				t.Fatalf("got %s with problems %v", got, list.Problems)
			}
			if p := list.Problems[0]; p.Line != 1 || p.Warning != c.warning || !strings.Contains(p.Message, c.message) {
				t.Errorf("got %+v, want %q", p, c.message)
			}
		})
	}
}

func TestNumberedListIsFineOnAWiki(t *testing.T) {
	if list := watch.Parse("# [https://a.test A]", watch.ParseOptions{}); len(list.Watches) != 1 || len(list.Problems) > 0 {
		t.Errorf("got %+v", list)
	}
}

func TestName(t *testing.T) {
	for description, want := range map[string]string{
		"My  Page":              "my_page",
		" _a__b - c. ":          "a_b_-_c",
		"Cafe\u0301":            "café",
		"हिन्दी समाचार":         "हिन्दी_समाचार",
		"❤️ Jobs":               "jobs",
		`..\..\x <script>`:      "x_script",
		"LPT1":                  "lpt1_",
		"nul.txt":               "nul_.txt",
		"console":               "console",
		"?!":                    "",
		strings.Repeat("é", 50): strings.Repeat("é", 50),
	} {
		if got := watch.Name(description); got != want {
			t.Errorf("Name(%q) = %q, want %q", description, got, want)
		}
	}
	long := strings.Repeat("é", 60)
	if a, b := watch.Name(long+"a"), watch.Name(long+"b"); a == b || len(a) > 100 || !strings.HasPrefix(a, long[:90]+"-") {
		t.Errorf("long names are %q and %q", a, b)
	}
}

func TestExampleList(t *testing.T) {
	text, err := os.ReadFile("../watchlist.example.txt")
	if err != nil {
		t.Fatal(err)
	}
	if list := parse(string(text)); len(list.Watches) == 0 || len(list.Problems) > 0 {
		t.Errorf("%d watches, problems: %v", len(list.Watches), list.Problems)
	}
}

// BenchmarkParse shows that time grows in step with length, also for text made to
// send a parser back over what it has read.
func BenchmarkParse(b *testing.B) {
	for name, pattern := range map[string]string{
		"links":       "* [https://example.org/N Page N nohtml select=\"div.price\" every=6h]\n",
		"one watch":   "== Group N every=Nh ==\n[https://example.org Page]\n",
		"one line":    "[https://example.org/N PageN]",
		"open quotes": `[https://example.org/N when="x]`,
		"open links":  "[https://example.org/N ",
		"open tags":   "<nowiki><pre N",
		"comments":    "<!-- N -->",
	} {
		for _, count := range []int{10_000, 100_000} {
			var text strings.Builder
			for i := range count {
				text.WriteString(strings.ReplaceAll(pattern, "N", fmt.Sprint(i+1)))
			}
			b.Run(fmt.Sprintf("%s/%d", name, count), func(b *testing.B) {
				for b.Loop() {
					parse(text.String())
				}
			})
		}
	}
}

func TestAGroupKeepsTheNameThatItsMarkupGaveIt(t *testing.T) {
	// The former names are those that the first release gives.
	for heading, want := range map[string]watch.Group{
		"[[Team:Papers|Our papers]]":            {Name: "our_papers", Title: "Our papers", FormerName: "teampapersour_papers"},
		`<span style="color:red">News</span> x`: {Name: "news_x", Title: "News x", FormerName: "span_x"},
		"<b>[[News]]</b>":                       {Name: "news", Title: "News"},
	} {
		if got := parse("== " + heading + " ==\n[https://a.test A]").Watches[0].Groups[0]; got != want {
			t.Errorf("%s gives %+v, want %+v", heading, got, want)
		}
	}
}
