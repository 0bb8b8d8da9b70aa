package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// A candidate is a text in a card that may be its title.
type candidate struct {
	text   string
	field  string
	signs  int  // that it is the title, less those that it is not
	isLink bool // it is all the words of the card's own link
}

// headlines returns the title of each card, or "". A text that many cards have is a name, such as a section's or a brand's.
func (s survey) headlines(items []span, own []claim) []string {
	all, cards := make([][]candidate, len(items)), map[string]map[string]bool{}
	for i, nodes := range items {
		if own[i].link != nil {
			all[i] = s.candidates(nodes, own[i].target)
		}
		for _, c := range all[i] {
			if cards[c.text] == nil {
				cards[c.text] = map[string]bool{}
			}
			cards[c.text][own[i].target] = true
		}
	}
	signs := func(c candidate) float64 {
		return float64(c.signs - count(len(cards[c.text]) > 1 && !c.isLink, len(cards[c.text]) > 2))
	}
	ofField := average(all, signs, func(c candidate) string { return c.field })
	titles := make([]string, len(items))
	for i, candidates := range all {
		most := -1.0
		for _, c := range candidates {
			if sum := signs(c) + ofField[c.field]; sum > most && signs(c) >= 0 {
				titles[i], most = c.text, sum
			}
		}
	}
	return titles
}

// enclosing says what an element is, or stands in: the card's own link, a heading, or one named as a title.
type enclosing struct{ linked, headed, named bool }

// candidates returns the texts of the card that stands for target.
func (s survey) candidates(nodes span, target string) (found []candidate) {
	const mostNodes = 300
	labels, visited := s.labels(nodes, target), 0
	var visit func(n *html.Node, in enclosing)
	visit = func(n *html.Node, in enclosing) {
		m := s.of[n]
		if visited++; m.text == 0 || n.Type != html.ElementNode || visited > mostNodes {
			return
		}
		if !in.linked && m.linked == m.text && !s.leadsTo(n, target) {
			return // the name of a section, an author or a place
		}
		in = enclosing{in.linked || s.target(n) == target, in.headed || page.IsHeading(n.DataAtom), in.named || item.IsNamedTitle(n)}
		if c, ok := s.candidate(n, in, target, labels); ok {
			found = append(found, c)
		}
		for child := range n.ChildNodes() {
			visit(child, in)
		}
	}
	for _, n := range nodes {
		visit(n, enclosing{linked: n.Parent != nil && s.target(n.Parent) == target})
	}
	// A card may have its name only in the label of its picture.
	for _, label := range labels {
		if len(label) >= labelLength/2 && item.MatchesAddress(label, target) {
			found = append(found, candidate{text: label, signs: 1})
		}
	}
	return found
}

// candidate weighs the text of one element, if that can be a title.
func (s survey) candidate(n *html.Node, in enclosing, target string, labels []string) (c candidate, ok bool) {
	m, isLink, isNamed := s.of[n], in.linked && s.target(n) == target, in.named && item.IsNamedTitle(n)
	isWhole := isLink || isNamed || dom.BreaksLine(n.DataAtom) || s.isRowOfParts(n.Parent) // and not a few stressed words
	if m.text > 2*itemLength || !isWhole && in == (enclosing{}) {
		return c, false
	}
	lines := item.Lines(n)
	hasParts := len(lines) > 1
	if s.isRowOfParts(n) {
		lines, hasParts = nil, hasParts || !isNamed && !page.IsHeading(n.DataAtom)
		for part := range n.ChildNodes() {
			lines = append(lines, item.Lines(part)...)
		}
	}
	text := uncut(item.Join(lines, " "), labels)
	isLabelled := slices.ContainsFunc(labels, func(label string) bool { return item.SameWords(label, text) })
	if !isWhole && !isLabelled || !item.SaysSomething(text) || item.ButtonLabel().MatchString(text) {
		return c, false
	}
	signs := count(in.linked, in.headed, in.linked && in.headed, in.named, m.text >= labelLength/2, page.IsHeading(n.DataAtom) && m.text >= labelLength) +
		2*count(isLabelled, item.MatchesAddress(text, target))
	faults := count(hasParts, hasParts && !page.IsHeading(n.DataAtom), m.text > itemLength*3/4, m.prices > 0 && !in.headed, !in.linked && !in.headed && m.links > 0)
	return candidate{text, field(n), signs - faults, isLink && !hasParts && m.images == 0}, true
}

// leadsTo reports whether n is or holds a link to target.
func (s survey) leadsTo(n *html.Node, target string) bool {
	for a := range item.Links(span{n}) {
		if s.target(a) == target {
			return true
		}
	}
	return false
}

// isRowOfParts reports whether n's words are in several classed spans with no space between.
// Only a style sheet keeps those apart, so each is a line of its own.
func (s survey) isRowOfParts(n *html.Node) bool {
	const mostChildren = 12
	parts, children := 0, 0
	for child := range n.ChildNodes() {
		if children++; child.Type == html.TextNode || children > mostChildren {
			return false
		}
		parts += count(child.DataAtom == atom.Span && s.of[child].text > 1 && page.Attribute(child, page.AttrClass) != "")
	}
	return parts > 1
}

// labels returns the title=, aria-label= and alt= of a card's link and pictures. They often repeat the title.
func (s survey) labels(nodes span, target string) (labels []string) {
	const mostLabels = 8
	add := func(n *html.Node, attribute string) {
		if label := page.CleanText(page.Attribute(n, attribute)); label != "" && len(labels) < mostLabels && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	for a := range item.Links(nodes) {
		if s.target(a) != target {
			continue
		}
		add(a, "title")
		add(a, page.AttrAriaLabel)
		for n := range a.Descendants() {
			add(n, page.AttrAlt)
		}
	}
	return labels
}

// uncut returns the whole of a text that the page has cut short with "…", if a label has it.
func uncut(text string, labels []string) string {
	start := strings.TrimRight(text, ".… ")
	if start == "" || len(text)-len(start) < len("..") {
		return text
	}
	for _, label := range labels {
		if len(label) > len(start) && strings.HasPrefix(label, start) {
			return label
		}
	}
	return text
}
