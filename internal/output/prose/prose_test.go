package prose

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func TestText(t *testing.T) {
	for _, c := range []struct{ name, html, want string }{
		{"a change", "<p>− Price <del>44.90</del></p>\n<p>+ Price <ins>38.50</ins></p>", "− Price 44.90\n+ Price 38.50"},
		{"re-wrapped text", "<p> one\n\ttwo&nbsp;<b>th</b>ree </p><p> </p>", "one two three"},
		{"a link", `See <a href="https://example.org/a?b=1&amp;c=2">the <i>report</i> </a>now`, "See the report <https://example.org/a?b=1&c=2> now"},
		{"a link that spells itself", `<a href="https://example.org/">https://example.org/</a>`, "https://example.org/"},
		{"a script's link", `<a href="javascript:go()">go</a>`, "go"},
		{"lists", "<ol><li><p>one</p><ul><li>inner</ul><li>two</ol>after", "1. one\n• inner\n2. two\nafter"},
		{"a table", "<table><tr><th>Size<th>Price<tr><td>S<td>4</table>", "Size | Price\nS | 4"},
		{"preformatted lines", "<pre>a\nb</pre>c\nd<br>e", "a\nb\nc d\ne"},
		{"images", `<img src="https://example.org/a.png" alt="A map"><img src="https://example.org/dot.gif">`, "[image: A map] <https://example.org/a.png>"},
		{"control characters", "a\x1b[2Jb&#27;]0;c&#7;\u009bd\u202ee", "a[2Jb]0;cde"},
		{"styles and scripts", "<style>p{}</style>a<script>b</script>", "a"},
		{"deep nesting", strings.Repeat("<font>", 2000) + "deep", "deep"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Text(c.html); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestMarkdown(t *testing.T) {
	for _, c := range []struct{ name, html, want string }{
		{"a change", "<p>− Now <del>44 </del>euros</p><p>+ Now <ins>38</ins> euros</p>", "− Now ~~44~~ euros\n\n\\+ Now **38** euros"},
		{"a link with brackets", `<a href="https://example.org/a_(b)">[x]</a>`, `[\[x\]](https://example.org/a_%28b%29)`},
		{"text that looks like markup", "*a* `b` &lt;img&gt; [c](https://example.org) &amp;amp; @all", "\\*a\\* \\`b\\` \\<img\\> \\[c\\](https\\://example.org) \\&amp; \\@all"},
		{"text that looks like blocks", "<p># a<p>1. b<p>---<p>1.5 kg", "\\# a\n\n1\\. b\n\n\\---\n\n1.5 kg"},
		{"a link does not become an image", `Look!<a href="https://example.org/">a</a>`, `Look\![a](https://example.org/)`},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Join(Parse(c.html), Line.Markdown, "\n\n"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestCut(t *testing.T) {
	for _, c := range []struct {
		name, html string
		limit      int
		want       string
	}{
		{"short enough", "one two", 7, "one two"},
		{"at a word", "one two three four five", 21, "one two three four…"},
		{"without spaces", "日本語のテキスト", 4, "日本語…"},
		{"within a link", `a <a href="https://example.org/">bcdefgh</a>`, 5, "a bc <https://example.org/>…"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := Parse(c.html)[0].Cut(c.limit).Text(); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`<p>+ a <ins><a href="https://example.org/é?a b">b</a></ins></p>`)
	f.Add("<ol><li>\x1b[0m<pre>\xff\n\u009b</pre></ul></ul><td>")
	f.Fuzz(func(t *testing.T, html string) {
		for _, line := range Parse(html) {
			if words := line.Words(); words == "" || words != strings.TrimSpace(words) {
				t.Errorf("the line %q is empty or padded", words)
			}
			for _, text := range []string{line.Text(), line.Markdown(), line.Cut(5).Words()} {
				if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
					t.Errorf("%q is not safe to print", text)
				}
			}
		}
	})
}
