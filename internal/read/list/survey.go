package list

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// Lengths of text, in letters and other marks.
const (
	labelLength = 20  // a menu's words are shorter, and a headline is not
	itemLength  = 200 // enough for an item; more makes it no likelier
)

// paragraphRank is the rank of a paragraph that serves as a heading.
const paragraphRank = 7

// A survey has the measures of every node, taken in one pass, so that weighing a
// possible list never reads its text again.
type survey struct {
	of   map[*html.Node]measure
	base *url.URL
}

func newSurvey(roots []*html.Node, base *url.URL) survey {
	s := survey{of: map[*html.Node]measure{}, base: base}
	for _, root := range roots {
		s.measure(root)
	}
	return s
}

func (s survey) measure(n *html.Node) (m measure) {
	switch {
	case n.Type == html.TextNode:
		m = measureText(n.Data)
	case n.Type == html.CommentNode || item.IsUnread(n):
	default:
		for child := range n.ChildNodes() {
			inner := s.measure(child)
			if m.add(inner); child.Type == html.TextNode {
				m.loose += inner.text
			}
		}
		s.addOwn(n, &m)
		s.countCards(n, &m)
		if m.headings > 1 {
			s.unrankCards(n)
		}
		for child := range n.ChildNodes() {
			s.rankParagraph(child)
		}
	}
	if m != (measure{}) {
		s.of[n] = m
	}
	return m
}

// addOwn adds what the element itself means to the measure of its children.
func (s survey) addOwn(n *html.Node, m *measure) {
	switch href := page.Attribute(n, page.AttrHref); {
	case n.DataAtom == atom.A && strings.HasPrefix(href, "#") && href != "#":
		m.linked, m.jumps = m.text, m.text
	case n.DataAtom == atom.A && m.text < labelLength && m.headings == 0 && item.IsAboutOthers(href):
		m.linked, m.links = m.text, 1
	case n.DataAtom == atom.A && href != "":
		m.linked, m.links, m.teasers = m.text, 1, min(m.headings, 1)
		href, _, _ = strings.Cut(href, "#")
		m.longest, m.href = cmp.Or(m.text, len(page.Attribute(n, page.AttrAriaLabel))), href // an empty link may be laid over a card
		if m.images > 0 {
			m.pictured = href
		}
	case page.IsHeading(n.DataAtom) && m.text > 0:
		m.rank, m.headings, m.titles = int(n.Data[1]-'0'), 1, count(n.DataAtom == atom.H1)
		if m.links > 0 && m.linked*2 > m.text {
			m.teasers = 1
		}
	case n.DataAtom == atom.Li, n.DataAtom == atom.Dt, n.DataAtom == atom.Tr:
		m.entries++
	case n.DataAtom == atom.Img:
		m.images = 1
	case n.DataAtom == atom.Time:
		m.dates = 1
	case n.DataAtom == atom.Div, n.DataAtom == atom.Header, n.DataAtom == atom.Hgroup:
		// Wikis wrap a heading together with a short link to edit it.
		for child := range n.ChildNodes() {
			if inner := s.of[child]; inner.rank > 0 && m.headings == 1 && m.images == 0 && m.text-inner.text <= len("[edit]") {
				m.rank = inner.rank
			}
		}
	}
}

// countCards finds out whether n is one card, or holds several.
func (s survey) countCards(n *html.Node, m *measure) {
	type sum struct{ cards, text int }
	alike, last := map[string]sum{}, ""
	for child := range n.ChildNodes() {
		if inner := s.of[child]; inner.cards > 0 && child.DataAtom != atom.P && child.DataAtom != atom.Td && inner.href != last {
			last = inner.href
			class, _, _ := strings.Cut(strings.TrimSpace(page.Attribute(child, page.AttrClass)), " ")
			if isListed(child) {
				class = ""
			}
			all := sum{alike[child.Data+class].cards + inner.cards, alike[child.Data+class].text + inner.inCards}
			if alike[child.Data+class] = all; all.cards > m.cards {
				m.cards, m.inCards = all.cards, all.text
			}
		}
	}
	hasHeadline := m.teasers > 0 && m.rank == 0 && (m.images > 0 || m.text > m.linked || n.DataAtom == atom.A)
	hasCaptionedPicture := m.images > 0 && (m.longest >= labelLength || m.longest > 0 && m.href == m.pictured)
	if m.cards <= 1 && (hasHeadline || hasCaptionedPicture) {
		m.cards, m.inCards = 1, m.text
	}
}

// unrankCards tells a short card from a box that only wraps a heading: its like siblings hold a heading and more.
func (s survey) unrankCards(parent *html.Node) {
	cards := map[string]bool{}
	name := func(n *html.Node) string { return n.Data + " " + page.Attribute(n, page.AttrClass) }
	for n := range parent.ChildNodes() {
		if m := s.of[n]; m.headings == 1 && m.rank == 0 {
			cards[name(n)] = true
		}
	}
	for n := range parent.ChildNodes() {
		if m := s.of[n]; m.rank > 1 && cards[name(n)] {
			m.rank = 0
			s.of[n] = m
		}
	}
}

// rankParagraph takes a paragraph that is all bold or a link for the heading of the
// plain paragraphs below it, unless they are so many, or have so many years, that they are items themselves.
func (s survey) rankParagraph(p *html.Node) {
	const mostBelow = 4
	if !s.isMarkedParagraph(p) {
		return
	}
	var below span
	for n := p.NextSibling; n != nil && len(below) <= mostBelow && !s.isMarkedParagraph(n) && (n.DataAtom == atom.P || s.of[n].text == 0); n = n.NextSibling {
		if s.of[n].text > 0 {
			below = append(below, n)
		}
	}
	if m := s.of[p]; len(below) > 0 && len(below) <= mostBelow && s.sum(below).years <= 1 {
		m.rank = paragraphRank
		s.of[p] = m
	}
}

func (s survey) isMarkedParagraph(p *html.Node) bool {
	if p.DataAtom != atom.P || s.of[p].text < labelLength {
		return false
	}
	mark := s.firstWithText(p)
	return isMark(mark) && s.of[mark].text == s.of[p].text
}

// isMark reports whether an element makes its words stand out.
func isMark(n *html.Node) bool {
	return n.DataAtom == atom.A || n.DataAtom == atom.B || n.DataAtom == atom.Strong || n.DataAtom == atom.Summary
}

// firstWithText returns the first child of n that has text, or nil.
func (s survey) firstWithText(n *html.Node) *html.Node {
	for child := range n.ChildNodes() {
		if s.of[child].text > 0 {
			return child
		}
	}
	return nil
}

// target returns the other page that n links to, without a fragment, or "".
func (s survey) target(n *html.Node) string {
	if n.DataAtom != atom.A {
		return ""
	}
	address, _, _ := strings.Cut(read.TargetURL(s.base, page.Attribute(n, page.AttrHref)), "#")
	if !item.IsWebLink(address) {
		return ""
	}
	return address
}

func (s survey) sum(nodes span) (m measure) {
	for _, n := range nodes {
		m.add(s.of[n])
	}
	return m
}
