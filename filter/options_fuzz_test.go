package filter

import (
	"testing"
)

// FuzzQueries checks that what a list may ask of a page gives an error, or the same document each time.
func FuzzQueries(f *testing.F) {
	pages := []string{
		`<ul id=a><li class=b><a href=/1>One 1</a><li><b>Two</b></ul>`,
		`<?xml version="1.0"?><shop><item id="1">One</item><item/></shop>`,
		`<rss version="2.0"><channel><item><guid>1</guid><description>&lt;b>One&lt;/b> 1</description></item></channel></rss>`,
		`{"items": [{"id": 1, "name": "One"}, null]}`,
	}
	for _, seed := range []string{"li:not(.b) > b", `:contains("")`, "count(//*[@id=1])", "//item/@id", `.items[0] | .id += 1 | "\(.name)" | sub("O"; "o")`, `\d+|\b`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, o := range []Options{{Select: query}, {Item: query}, {Ignore: []string{query}}, {XPath: query}, {JQ: query}, {Mask: []string{query}}} {
			for _, body := range pages {
				page := Page{URL: "https://example.org/", Body: []byte(body)}
				doc, err := Extract(page, o)
				if err != nil {
					continue
				}
				if again, err := Extract(page, o); err != nil || again.Hash() != doc.Hash() {
					t.Errorf("%+v reads %s differently the second time (%v)", o, body, err)
				}
			}
		}
	})
}
