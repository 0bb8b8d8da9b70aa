package strip_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/read/strip"
	"pagefeed/internal/testenv"
)

func TestBlanksAtTheEndsOfLinesAreTakenOut(t *testing.T) {
	for markup, want := range map[string]string{
		"<ul>\n <li>\n <span>a</span> <span>b</span>\n </li>\n <li>c</ul>": "<ul><li><span>a</span> <span>b</span></li><li>c</ul>",
		"<pre>\n\n<div>\n</div></pre>\n<p>":                                "<pre>\n\n<div>\n</div></pre><p>",
		"<p><b>open</p>\n<p>\n":                                            "<p><b>open</p>\n<p>\n",
		"<i>a</i> </div><i>b</i> <td>c":                                    "<i>a</i> </div><i>b</i> <td>c",
	} {
		if got, _ := strip.Markup([]byte(markup), filter.Options{}); string(got) != want {
			t.Errorf("%q becomes %q, want %q", markup, got, want)
		}
	}
}

// indented writes markup with many blanks, which is nested well except where sloppy says so.
func (s tagSoup) indented(out *strings.Builder, depth int, sloppy func() bool) {
	for range 1 + s.IntN(3) {
		out.WriteString(s.pick("| |\n  |\n"))
		if depth == 0 || s.IntN(4) == 0 {
			out.WriteString(s.pick("word|two words|29|$29|€|<sup>99</sup>|<br>|<hr>|<img src=a>|<!---->|<input>|<table><tr><td>a<td>|&#32;"))
			continue
		}
		name := s.pick("div|div|div|p|li|ul|h1|span|span|span|a|b|font|pre|listing|table|tr|td|caption|select|option|button|form|nav|" +
			"video|template|noscript|textarea|svg|object|time|dialog|del|body")
		if !sloppy() {
			out.WriteString("<" + name + s.pick(`||||| hidden| class="check"| href="/a"| aria-expanded="true"|/`) + ">")
		}
		s.indented(out, depth-1, sloppy)
		if out.WriteString(s.pick("| |\n")); !sloppy() {
			out.WriteString("</" + name + ">")
		}
	}
}

func TestTakingOutBlanksChangesNoDocument(t *testing.T) {
	soup := tagSoup{Rand: rand.New(rand.NewPCG(5, 6))}
	for i := range testenv.Rounds(3_000, 20_000) {
		var page strings.Builder
		soup.indented(&page, 2+i%3, func() bool { return i%2 == 0 && soup.IntN(8) == 0 })
		checkPromise(t, page.String(), "", "", filter.Options{})
	}
}
