package entry

import (
	"strings"
	"testing"

	"pagefeed/internal/document"
)

func TestItemNewsIsSafe(t *testing.T) {
	for _, c := range []struct{ name, html, want string }{
		{"script", `<p onclick="x()" id="a" style="b">Hi<script>x()</script></p>`, "<p>Hi</p>"},
		{"links", `<a href="javascript:x()">a</a> <a href="/b">b</a> <a href="mailto:a@example.org">c</a> <a href="https://example.org/">d</a>`,
			`a b c <a href="https://example.org/">d</a>`},
		{"unbalanced", "</div></article><b>Hi", "<b>Hi</b>"},
		{"nothing left", "<iframe src=x></iframe>", "<p>a &lt; b</p>"},
		{"too deep", strings.Repeat("<div>", 600) + "Hi", "<p>a &lt; b</p>"},
		{"too long", "<p>" + strings.Repeat("é", longestItemHTML), "<p>" + strings.Repeat("é", longestItemHTML/2-2) + "</p><p>…</p>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			news := OfItem(&document.Item{
				HTML: c.html, Text: "a < b", Title: "One\n\x1bline", Link: "javascript:x()",
				Enclosures: []document.Enclosure{{URL: "file:///a.mp3"}, {URL: "https://example.org/a.mp3"}},
			}, "https://example.org/", false)
			if news.HTML != c.want || news.Title != "One line" || news.Link != "https://example.org/" || len(news.Item.Enclosures) != 1 {
				t.Errorf("got %.200q, %q, %q, %v", news.HTML, news.Title, news.Link, news.Item.Enclosures)
			}
		})
	}
}
