package digest

import (
	"fmt"
	"strings"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
)

func TestTheSameArticleShowsOnce(t *testing.T) {
	const page, post = "https://example.org/news", "https://example.org/post"
	item := func(watchID int64, title, link string) hashstore.Entry {
		return hashstore.Entry{WatchID: watchID, Feed: fmt.Sprint("feed", watchID), Category: hashstore.Item, Title: title, Link: link}
	}
	change := func(watchID int64, title string) hashstore.Entry {
		return hashstore.Entry{WatchID: watchID, Category: hashstore.Changed, Title: title, Link: post}
	}
	for _, c := range []struct {
		name    string
		entries []hashstore.Entry
		want    []string
	}{
		{"retitled and tracked", []hashstore.Entry{item(1, "a", post), item(2, "b", "http://www.example.org/post/?utm_source=x")}, []string{"a"}},
		{"another query", []hashstore.Entry{item(1, "a", post+"?id=1"), item(2, "b", post+"?id=2")}, []string{"a", "b"}},
		{"another part of a page", []hashstore.Entry{item(1, "a", post+"#v1"), item(2, "b", post+"#v2")}, []string{"a", "b"}},
		{"no links", []hashstore.Entry{item(1, "a", ""), item(2, "a", "")}, []string{"a", "a"}},
		{"items that link to their list", []hashstore.Entry{item(1, "a", page), item(2, "b", page)}, []string{"a", "b"}},
		{"one link for all of a feed", []hashstore.Entry{item(1, "a", post), item(1, "b", post), item(1, "b", post)}, []string{"a", "b", "b"}},
		{"changes of one page", []hashstore.Entry{change(1, "a"), change(2, "b")}, []string{"a", "b"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			watches := []hashstore.Watch{{ID: 1, Listing: hashstore.Listing{URL: page}}, {ID: 2, Listing: hashstore.Listing{URL: page}}}
			equal(t, headlines(Compose(Material{Entries: c.entries, Watches: watches})), c.want...)
		})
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
