package pager_test

import (
	"strings"
	"testing"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/pager"
)

func TestNext(t *testing.T) {
	const address = "https://example.org/news/?page=2"
	for name, c := range map[string]struct{ markup, want string }{
		"rel":                 {`<link rel=next href="?page=3"><a href="/tour">Next</a>`, "/news/?page=3"},
		"a word":              {`<a href="?page=1">« Previous</a> <a href="?page=3#list">Next page »</a>`, "/news/?page=3"},
		"another language":    {`<a href="/news/3">Nächste Seite</a>`, "/news/3"},
		"an icon":             {`<a href="?page=3" aria-label="Go to next page"><svg></svg></a>`, "/news/?page=3"},
		"numbers":             {`<a href="?page=1">1</a> <b>2</b> <a href="?page=3">3</a> <a href="?page=4">4</a>`, "/news/?page=3"},
		"numbers, all linked": {`<a href="?page=1">1</a> <a href="?page=2">2</a> <a href="?page=3">3</a>`, "/news/?page=3"},
		"more":                {`<a href="/about">More</a> <a href="?after=77">Load more</a>`, "/news/?after=77"},
		"ranges":              {`<b>1-50</b> <a href="?skip=50">51-100</a> <a href="?show=100">more</a>`, "/news/?skip=50"},
		"only the address":    {`<a href="?page=1"><svg></svg></a> <a href="?page=3"><svg></svg></a>`, "/news/?page=3"},
		"next means newer":    {`<a href="?page=1">Next entries</a> <a href="?page=3">Previous entries</a>`, "/news/?page=3"},
		"another list's page": {`<a href="?q=bikes&page=3">Bikes</a> <a href="/sport/?page=3">Sport</a>`, ""},
		"the last page":       {`<a href="?page=1">1</a> <b>2</b> <a href="#">Next</a>`, ""},
		"pages of a thread":   {`<a href="/t/7">1</a> <a href="/t/7/2">2</a>`, ""},
		"a calendar":          {`<table id=calendar><tr><td>1<td><a href="/2026/03/02">2</a></table>`, ""},
		"a headline":          {`<a href="/bridge">Next year's bridge</a>`, ""},
		"another site":        {`<a rel=next href="https://example.net/?page=3">Next</a>`, ""},
		"another port":        {`<a rel=next href="https://example.org:8443/?page=3">Next</a>`, ""},
	} {
		parsed, err := page.Parse(document.Page{URL: address, ContentType: "text/html; charset=utf-8", Body: []byte(c.markup)}, read.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimPrefix(pager.Next(parsed, address), "https://example.org"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
