// Package list finds the items of a list page.
//
// survey.go measures the page, find.go chooses the list by the signs in weigh.go, stories.go adds
// its items in other styles, and selector.go describes them all in CSS. The items are then read
// through that selector: card.go and headline.go find the link and title of those that stand for
// another page, fillers.go drops what is no item, and package item does the rest.
package list

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/body"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
)

// ErrNoList is matched by the errors for a page without items.
var ErrNoList = errors.New("no list of items was found on the page")

// Read returns the items under roots, and the selector that finds them. A
// list that was found unaided is read through its selector too, so pasting that
// into item= gives the same items.
func Read(roots []*html.Node, base *url.URL, o read.Options) (items []document.Item, selector string, err error) {
	s := newSurvey(roots, base)
	if selector = o.Item; selector == "" {
		f := newFinder(s, roots)
		heads := f.findList(roots)
		if heads == nil {
			return nil, "", fmt.Errorf("%w; name its items with item=CSS, or drop mode=items to watch the whole page", ErrNoList)
		}
		heads, others := f.withOtherStyles(roots[0], heads)
		selector = s.selector(roots, heads, others)
	}
	heads, err := matchItems(roots, selector)
	if err != nil {
		return nil, "", err
	}
	if items, err = readItems(s, s.spans(heads), o); err == nil && len(items) == 0 {
		err = fmt.Errorf("%w: item=%q matches no item; try it with `pagefeed preview`", ErrNoList, selector)
	}
	return items, selector, err
}

// readItems returns an item for each span, but for fillers and for a story that is shown again.
func readItems(s survey, spans []span, o read.Options) (items []document.Item, err error) {
	r, err := item.NewReader(s.base, o)
	if err != nil {
		return nil, err
	}
	const fewItems = 3 // so few may all lack a part by chance
	if len(spans) > fewItems {
		if err := r.CheckParts(slices.Concat(spans...)); err != nil {
			return nil, err
		}
	}
	own := s.ownClaims(spans)
	fillers, seen := s.fillers(spans, own), map[string]bool{}
	for i, headline := range s.headlines(spans, own) {
		if fillers[i] {
			continue
		}
		it := r.Read(spans[i], own[i].link, headline)
		key := it.Link + " " + it.Text
		if strings.Contains(own[i].shape, titleSegment) && o.ItemLink == "" {
			key = body.URL(s.base, page.Attribute(own[i].link, page.AttrHref))
		}
		if it.Title != "" && !seen[key] {
			items, seen[key] = append(items, it), true
		}
	}
	// A year among the items is a heading, whatever its markup.
	isLabel := func(it document.Item) bool { return it.Link == "" && dates.IsOnly(it.Text) }
	if slices.ContainsFunc(items, func(it document.Item) bool { return !isLabel(it) }) {
		items = slices.DeleteFunc(items, isLabel)
	}
	// A picture that stands beside its story is no item of its own.
	worded := map[string]bool{}
	for _, it := range items {
		worded[it.Link] = worded[it.Link] || it.Text != ""
	}
	return slices.DeleteFunc(items, func(it document.Item) bool { return it.Text == "" && it.Link != "" && worded[it.Link] }), r.Err()
}

// matchItems returns the outermost elements that the selector matches, in page order.
func matchItems(roots []*html.Node, selector string) ([]*html.Node, error) {
	var allowance metered.Allowance
	matcher, err := allowance.Selector(selector)
	if err != nil {
		return nil, err
	}
	var heads []*html.Node
	var visit func(*html.Node)
	visit = func(n *html.Node) {
		if n.Type == html.ElementNode && matcher.Match(n) {
			heads = append(heads, n)
			return
		}
		for child := range n.ChildNodes() {
			visit(child)
		}
	}
	for _, root := range roots {
		found := len(heads)
		for child := range root.ChildNodes() {
			visit(child)
		}
		if len(heads) == found && root.Type == html.ElementNode && matcher.Match(root) {
			heads = append(heads, root)
		}
	}
	return heads, allowance.Err()
}
