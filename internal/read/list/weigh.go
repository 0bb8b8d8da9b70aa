package list

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// regionWeight says how much an item counts in its region of the page.
func (f *finder) regionWeight(n *html.Node) float64 {
	switch {
	case f.layout == nil || f.layout.Region(n) == document.Main:
		return 1
	case f.layout.Region(n) == document.Side, f.layout.Boilerplate(n) == "hidden":
		return sideWeight
	}
	return 0
}

// weigh says how much each span of a run looks like an item. Its length counts a little, and each
// sign of an item doubles that, if half of the run has the sign.
func (f *finder) weigh(r *run) []float64 {
	const kinds = 6
	weights, signs, having := make([]float64, len(r.spans)), make([][kinds]bool, len(r.spans)), [kinds]int{}
	isMenu, head := f.isMenu(r), r.spans[0][0]
	repeated := isListed(head) || r.class != "" && head.DataAtom != atom.P || len(r.spans) > 1 && (r.rank > 0 || f.layout == nil)
	for i, nodes := range r.spans {
		m, titled := f.sum(nodes), f.isTitled(nodes)
		weights[i] = math.Sqrt(float64(min(m.text, itemLength)))
		switch {
		case m.jumps*2 > m.text && m.headings == 0, isMenu && f.layout != nil && !f.followsHeading(head):
			weights[i] = 0 // a table of contents, or a menu
		case isMenu:
			weights[i] = leastScore / 2 // job titles are as short as a menu's words
		case f.isSection(nodes, m), !titled && !repeated:
			weights[i] /= 4
		default:
			signs[i] = [kinds]bool{titled, repeated, m.dates+m.years+m.versions+m.prices > 0, m.links > 0, m.cards > 0, m.teasers > 0}
		}
		for kind, sign := range signs[i] {
			having[kind] += count(sign)
		}
	}
	for i := range weights {
		for kind, sign := range signs[i] {
			if sign && having[kind]*2 >= len(r.spans) {
				weights[i] *= 2
			}
		}
	}
	return weights
}

// isMenu reports whether most of a run's members are short links and no more. A month
// with its year is such a link too: that is how a blog lists its archive.
func (f *finder) isMenu(r *run) bool {
	plain := 0
	for _, nodes := range r.spans {
		m := f.sum(nodes)
		signs := m.headings + m.dates + m.versions + m.prices + m.cards + m.years*count(m.text >= labelLength)
		plain += count(signs == 0 && m.linked*3 > m.text*2 && m.links > 0 && m.longest < labelLength)
	}
	return plain*2 > len(r.spans)
}

// followsHeading reports whether n's list comes right after a heading in the main region.
func (f *finder) followsHeading(n *html.Node) bool {
	before := n.Parent.PrevSibling
	for before != nil && f.of[before].text == 0 {
		before = before.PrevSibling
	}
	return n.DataAtom == atom.Li && before != nil && f.of[before].rank > 0 && f.layout.Region(n) == document.Main
}

// isSection reports whether a span holds several items, or is headed by a year, and so is no item itself.
func (f *finder) isSection(nodes span, m measure) bool {
	heading := f.heading(nodes)
	if m.holdsCards() || m.holdsOneCard() {
		return m.cards > 1
	}
	if heading == nil {
		return m.dates > 2
	}
	h := f.of[heading]
	hasStories := m.teasers > 3 || h.teasers == 0 && min(m.cards, m.teasers) > 1
	isYear := h.dates == 0 && h.years > 0 && h.text <= labelLength && dates.IsOnly(item.Text(heading))
	if hasStories || isYear {
		return true
	}
	if h.dates+h.versions > 0 {
		return false // a release may hold any number of bullets
	}
	hasLinkedEntries := m.entries > count(isListed(nodes[0])) && m.links >= m.entries && m.linked > h.text
	return m.teasers == 0 && (m.dates > 2 || m.headings > 2 || hasLinkedEntries)
}

// isRecord reports whether a span is one thing, such as a post or a release, so that its bullets are not items.
func (f *finder) isRecord(nodes span) bool {
	m := f.sum(nodes)
	if f.isSection(nodes, m) {
		return false
	}
	name := f.heading(nodes)
	if name == nil {
		name = f.opening(nodes)
	}
	h := f.of[name]
	isNamedEntry := isListed(nodes[0]) && nodes[0].DataAtom != atom.Tr && h.text >= labelLength
	return m.holdsOneCard() || isNamedEntry || h.versions > 0 || h.rank > 0 && h.dates+m.teasers > 0
}

// heading returns the first heading of a span, or nil.
func (f *finder) heading(nodes span) *html.Node {
	i := slices.IndexFunc(nodes, func(n *html.Node) bool { return f.of[n].headings > 0 })
	if i < 0 {
		return nil
	}
	n := nodes[i]
	for !page.IsHeading(n.DataAtom) {
		for n = n.FirstChild; f.of[n].headings == 0; {
			n = n.NextSibling
		}
	}
	return n
}

// isTitled reports whether a span has a heading, is a link for a good part, or begins as items do and
// prose does not: with a link, bold words, a date or authors.
func (f *finder) isTitled(nodes span) bool {
	m, first := f.sum(nodes), f.opening(nodes)
	return m.headings > 0 || m.linked >= labelLength && m.linked*4 > m.text || isMark(first) || f.of[first].dates > 0 ||
		first.Type == html.TextNode && item.CitationStart().MatchString(strings.TrimSpace(first.Data[:min(len(first.Data), itemLength)]))
}

// withoutProse drops the paragraphs that introduce or close a list of paragraphs.
func (f *finder) withoutProse(heads []*html.Node) []*html.Node {
	isItem := func(p *html.Node) bool { return f.isTitled(span{p}) }
	first, last := slices.IndexFunc(heads, isItem), len(heads)
	for first >= 0 && !isItem(heads[last-1]) {
		last--
	}
	return heads[max(first, 0):last]
}

// opening returns the first words of a span: a text node, or the link or bold element that holds them.
func (s survey) opening(nodes span) *html.Node {
	n := nodes[max(0, slices.IndexFunc(nodes, func(n *html.Node) bool { return s.of[n].text > 0 }))]
	for !isMark(n) && s.firstWithText(n) != nil {
		n = s.firstWithText(n)
	}
	return n
}
