package list

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// A card is an item that stands for another page: a story, a product or a job. Of
// its links, such as to its section or its author, one is its own.

// A claim is the evidence that a card stands for one address.
type claim struct {
	target, shape  string
	folder         string     // the first of its path, if there is more
	link           *html.Node // the strongest link to it
	strength       int        // of that link
	weight         int        // of all
	field, wording string     // of the link
}

// The strengths of links.
const (
	plainLink = 1 + iota
	pictureLink
	headlineLink
	headingLink
)

// linkStrength says how much a link looks like the one that a card is for. It is 0 for one in a sentence.
func (s survey) linkStrength(a *html.Node) int {
	m, outer := s.of[a], a
	for outer.Parent.Parent != nil && !dom.BreaksLine(outer.Parent.DataAtom) && s.of[outer.Parent].text == m.text {
		outer = outer.Parent
	}
	block := outer.Parent
	for block.Parent != nil && !dom.BreaksLine(block.DataAtom) {
		block = block.Parent
	}
	around, line, forLength := s.of[outer.Parent], s.of[block], min(m.text/labelLength, 2)
	switch {
	case item.IsOwnLink(a):
		return 2 * headingLink
	case m.headings > 0 || page.IsHeading(block.DataAtom) && m.text*2 > line.text:
		return headingLink + forLength
	case m.images > 0 && m.text < labelLength:
		return pictureLink
	case around.loose > 2 && m.text*2 < line.text:
		return 0
	case m.text > 0 && (item.IsNamedTitle(a) || item.IsNamedTitle(a.Parent) || m.text == line.text && item.IsNamedTitle(block)):
		return headingLink + forLength
	case m.longest >= labelLength && (around.loose == 0 || around.links < 3):
		return headlineLink + forLength
	}
	return plainLink
}

// claims returns a claim for each address that nodes link to, outside sentences, in page order.
func (s survey) claims(nodes span) (claims []claim) {
	index := map[string]int{}
	for a := range item.Links(nodes) {
		target, strength := s.target(a), s.linkStrength(a)
		if target == "" || strength == 0 {
			continue
		}
		if _, known := index[target]; !known {
			index[target], claims = len(claims), append(claims, newClaim(target))
		}
		c := &claims[index[target]]
		if c.weight += strength; c.link == nil || s.isBetterLink(a, strength, *c) {
			c.link, c.strength = a, strength
		}
	}
	for i, c := range claims {
		claims[i].field, claims[i].wording = field(c.link), s.wording(c)
	}
	return claims
}

// isBetterLink compares a link with the best so far to the same page. Words are better than none,
// and the page itself is better than a place in it, such as its comments.
func (s survey) isBetterLink(a *html.Node, strength int, c claim) bool {
	rank := func(a *html.Node, strength int) []int {
		return []int{count(s.of[a].longest > 0), count(!strings.Contains(page.Attribute(a, page.AttrHref), "#")), strength}
	}
	return s.of[a].longest > 0 && slices.Compare(rank(a, strength), rank(c.link, c.strength)) > 0
}

// ownClaims returns for each item the claim of its own address, or the zero claim if it is no card.
// An address counts less if other items link to it too, and more if theirs are built or placed like it.
func (s survey) ownClaims(items []span) []claim {
	all, sharers := make([][]claim, len(items)), map[string]int{}
	for i, nodes := range items {
		all[i] = s.claims(nodes)
		for _, c := range all[i] {
			sharers[c.target]++
			sharers[c.wording]++
		}
	}
	weight := func(c claim) float64 {
		if strings.Contains(c.shape, titleSegment) {
			c.weight += headlineLink
		}
		if item.IsAboutOthers(c.target) {
			c.weight /= 2
		}
		return float64(c.weight) / float64(max(1, sharers[c.target]-1, sharers[c.wording]-1))
	}
	ofShape := average(all, weight, func(c claim) string { return c.shape })
	ofField := average(all, weight, func(c claim) string { return c.field })
	own := make([]claim, len(items))
	for i, claims := range all {
		most := 0.0
		for _, c := range claims {
			if w := weight(c) + ofShape[c.shape] + ofField[c.field]; w > most && s.makesCard(items[i], c) {
				own[i], most = c, w
			}
		}
	}
	return own
}

// wording stands for a claim's path and words. Tracking can give each link to a publisher another query, but these stay.
func (s survey) wording(c claim) string {
	n := c.link
	for s.firstWithText(n) != nil {
		n = s.firstWithText(n)
	}
	address, _, _ := strings.Cut(c.target, "?")
	if n.Type != html.TextNode {
		address = c.target
	}
	return fmt.Sprint(address, " ", n.Data, s.of[c.link].text)
}

// makesCard rules out a link that is only a button of a citation, or that a release mentions in its notes.
func (s survey) makesCard(nodes span, c claim) bool {
	m := s.sum(nodes)
	switch {
	case m.headings > 0 && m.teasers == 0:
		return s.of[c.link].text == 0 && c.weight > plainLink || m.images > 0 && c.weight >= headlineLink
	case c.weight == plainLink:
		return s.of[c.link].text > 2 && (s.opening(nodes) == c.link && m.years <= m.dates || m.dates > 0 && nodes[0].DataAtom == atom.Tr)
	}
	return c.weight > pictureLink || s.of[c.link].text > 0
}
