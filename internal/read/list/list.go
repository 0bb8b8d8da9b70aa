// Package list finds the items of a list page.
package list

import (
	"errors"
	"fmt"
	"net/url"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// ErrNoList is the error for a page on which no list was found.
var ErrNoList = errors.New("no list of items was found on the page; name its items with item=CSS, or drop mode=items to watch the whole page")

// An itemSpan is the siblings that make one item, such as an <li>, or a heading
// with the paragraphs below it.
type itemSpan []*html.Node

// Read returns the items under roots, and the selector that finds them. A
// list that was found unaided is read through its selector too, so pasting that
// into item= gives the same items.
func Read(roots []*html.Node, base *url.URL, o read.Options) (items []document.Item, selector string, err error) {
	reader := itemReader{base: base, options: o, allowance: new(metered.Allowance)}
	if reader.masks, err = read.CompileEach(o.Mask, reader.allowance.Pattern); err != nil {
		return nil, "", err
	}
	survey := surveyList(roots)
	selector = o.Item
	if selector == "" {
		heads := findList(roots, survey, o.Select != "" || o.XPath != "")
		if len(heads) == 0 {
			return nil, "", ErrNoList
		}
		selector = survey.selector(roots, heads)
	}
	heads, err := matchItems(roots, selector)
	if err != nil {
		return nil, "", err
	}
	for _, span := range survey.spans(heads) {
		if item := reader.read(span); item.Title != "" {
			items = append(items, item)
		}
	}
	if err := reader.allowance.Err(); err != nil {
		return nil, "", err
	}
	// A year among the items is a heading, whatever its markup.
	isLabel := func(item document.Item) bool { return item.Link == "" && dates.IsOnly(item.Text) }
	if slices.ContainsFunc(items, func(item document.Item) bool { return !isLabel(item) }) {
		items = slices.DeleteFunc(items, isLabel)
	}
	if len(items) == 0 {
		return nil, "", fmt.Errorf("item=%q matches no item on the page; try it with `pagefeed preview`", selector)
	}
	return items, selector, nil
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

// spans makes items of the elements that a selector matched. A heading or a <dt>
// takes what follows it, and a <br> or an <hr> stands between items.
func (s listSurvey) spans(heads []*html.Node) []itemSpan {
	isHead := make(map[*html.Node]bool, len(heads))
	for _, head := range heads {
		isHead[head] = true
	}
	var spans []itemSpan
	taken, split := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, head := range heads {
		switch {
		case head.DataAtom == atom.Br || head.DataAtom == atom.Hr:
			if !split[head.Parent] {
				split[head.Parent] = true
				spans = append(spans, s.split(head.Parent, head.DataAtom)...)
			}
		case !taken[head] && !selection.HasAncestorIn(head, taken):
			span := s.extend(head, func(n *html.Node) bool { return isHead[n] })
			for _, n := range span[1:] {
				taken[n] = true
			}
			spans = append(spans, span)
		}
	}
	return spans
}

// extend returns head with the siblings that belong to it.
func (s listSurvey) extend(head *html.Node, isHead func(*html.Node) bool) itemSpan {
	span, rank := itemSpan{head}, s[head].rank
	if head.DataAtom == atom.P {
		return s.withFollowers(head)
	}
	if rank == 0 && head.DataAtom != atom.Dt {
		return span
	}
	for n := head.NextSibling; n != nil && !isHead(n); n = n.NextSibling {
		next := s[n]
		if next.rank > 0 && next.rank <= rank || n.DataAtom == atom.Dt || n.DataAtom == atom.Footer || n.DataAtom == atom.Nav {
			break
		}
		// A rule between a heading and its text is decoration; a later one ends the item.
		if n.DataAtom == atom.Hr && slices.ContainsFunc(span[1:], func(n *html.Node) bool { return s[n].text > 0 }) {
			break
		}
		if n.DataAtom != atom.Hr && (next.text > 0 || n.Type == html.ElementNode || len(span) > 1) {
			span = append(span, n)
		}
	}
	return span
}

// split cuts parent's children at each separator. Where blank lines are used,
// only they separate, and a single <br> is a line break within an item.
func (s listSurvey) split(parent *html.Node, separator atom.Atom) []itemSpan {
	var lines, paragraphs []itemSpan
	var line, paragraph itemSpan
	keep := func(spans []itemSpan, span itemSpan) []itemSpan {
		if s.sum(span).text == 0 {
			return spans
		}
		return append(spans, span)
	}
	blankLines, afterSeparator := 0, false
	for n := range parent.ChildNodes() {
		switch {
		case n.DataAtom == separator:
			lines, line = keep(lines, line), nil
			paragraph = append(paragraph, n)
			if afterSeparator {
				count := len(paragraphs)
				paragraphs, paragraph = keep(paragraphs, paragraph), nil
				blankLines += len(paragraphs) - count
			}
			afterSeparator = true
		case separator == atom.Br && page.BreaksLine(n.DataAtom), s[n].rank == 1:
			lines, line = keep(lines, line), nil
			paragraphs, paragraph = keep(paragraphs, paragraph), nil
		default:
			line, paragraph = append(line, n), append(paragraph, n)
			afterSeparator = afterSeparator && s[n].text == 0
		}
	}
	lines, paragraphs = keep(lines, line), keep(paragraphs, paragraph)
	if separator == atom.Hr && len(lines) > 2 {
		lines[0] = s.withoutIntroduction(lines[0], lines[1])
		lines = s.withoutEnds(lines)
	}
	if blankLines > 0 && len(paragraphs)*6 >= len(lines) {
		return paragraphs
	}
	return lines
}

// withoutIntroduction makes the span before the first rule begin as the next one does.
func (s listSurvey) withoutIntroduction(first, second itemSpan) itemSpan {
	opening := second[slices.IndexFunc(second, func(n *html.Node) bool { return s[n].text > 0 })]
	start := slices.IndexFunc(first, func(n *html.Node) bool { return s[n].text > 0 && n.DataAtom == opening.DataAtom })
	return first[max(start, 0):]
}

// withoutEnds drops the page's head and foot, which lie outside the first and the
// last rule. They show by having no heading where every item between has one.
func (s listSurvey) withoutEnds(spans []itemSpan) []itemSpan {
	const fewest = 2
	isPlain := func(span itemSpan) bool { return s.sum(span).headings == 0 }
	if between := spans[1 : len(spans)-1]; len(between) < fewest || slices.ContainsFunc(between, isPlain) {
		return spans
	}
	if isPlain(spans[len(spans)-1]) {
		spans = spans[:len(spans)-1]
	}
	// The top is where news arrives, so what has a date there is kept.
	if isPlain(spans[0]) && s.sum(spans[0]).dates == 0 {
		spans = spans[1:]
	}
	return spans
}
