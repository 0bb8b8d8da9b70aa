package list

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// IsMain reports whether a page is mainly a list, unlike an article with a list of others below it.
func IsMain(parsed *page.Parsed) bool {
	roots := []*html.Node{parsed.Tree}
	f := newFinder(newSurvey(roots, parsed.Base), roots)
	heads := f.findList(roots)
	if heads == nil || isPost(parsed.Tree) {
		return false
	}
	heads, others := f.withOtherStyles(parsed.Tree, heads)
	items := f.spans(append(heads, others...))
	// Text below a list counts for less: shops put much of it there for search engines.
	inList, prose, share := setOf(slices.Concat(items...)), 0, 1
	for n := range parsed.Tree.Descendants() {
		if inList[n] && len(items) >= 10 {
			share = 4
		}
		if m := f.of[n]; n.DataAtom == atom.P && m.text >= itemLength/2 && f.layout.Region(n) == document.Main && !inList[n] && !selection.HasAncestorIn(n, inList) {
			prose += m.text / share
		}
	}
	cards, listed := 0, 0
	for i, c := range f.ownClaims(items) {
		if m := f.sum(items[i]); c.link != nil || m.dates+m.versions > 0 && m.text < 3*itemLength {
			cards, listed = cards+1, listed+m.text
		}
	}
	return cards*2 > len(items) && cards > 2 && listed > prose
}

// isPost reports whether a page's OpenGraph calls it an article with a date. Either alone is found on lists too.
func isPost(tree *html.Node) bool {
	var isArticle, hasDate bool
	for n := range tree.Descendants() {
		if n.DataAtom == atom.Meta {
			property := page.Attribute(n, "property")
			isArticle = isArticle || property == "og:type" && page.Attribute(n, "content") == "article"
			hasDate = hasDate || property == "article:published_time"
		}
	}
	return isArticle && hasDate
}
