package list

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
)

// A candidate is a text in a card that may be its title.
type candidate struct {
	text   string
	signs  int
	isLink bool // it is all the words of the card's own link
}

// candidates returns the texts of a card, each with the number of signs that it is the title.
func (s survey) candidates(nodes span, target string) (found []candidate) {
	const mostNodes = 300
	echoes, visited := s.echoes(nodes, target), 0
	var visit func(n *html.Node, linked, headed, named bool)
	visit = func(n *html.Node, linked, headed, named bool) {
		if visited++; s.of[n].text == 0 || visited > mostNodes {
			return
		}
		ownLink, ownName := s.target(n) == target, item.IsNamedTitle(n)
		linked, headed, named = linked || ownLink, headed || isHeading(n), named || ownName
		if n.Type == html.ElementNode && s.of[n].text <= 2*itemLength && (linked || headed || named || page.BreaksLine(n.DataAtom)) {
			blocks := item.Lines(n)
			text := item.Join(blocks, " ")
			whole := ownLink || ownName || page.BreaksLine(n.DataAtom) // and not a few stressed words
			if echoed := echoes[item.LettersAndDigits(text)]; (whole || echoed) && item.SaysSomething(text) && !item.ButtonLabel().MatchString(text) {
				m, inAddress := s.of[n], matchesAddress(text, target)
				signs := count(linked, headed, linked && headed, named, m.text >= labelLength/2, isHeading(n) && m.text >= labelLength) +
					2*count(echoed, inAddress)
				faults := count(len(blocks) > 1, len(blocks) > 1 && !isHeading(n), m.text > itemLength*3/4, m.prices > 0 && !headed,
					!linked && !headed && m.links > 0)
				found = append(found, candidate{text, signs - faults, ownLink && len(blocks) == 1})
			}
		}
		for child := range n.ChildNodes() {
			visit(child, linked, headed, named)
		}
	}
	for _, n := range nodes {
		visit(n, n.Parent != nil && s.target(n.Parent) == target, false, false)
	}
	return found
}

// echoes returns what the labels of a card's link and pictures say. They often repeat the title.
func (s survey) echoes(nodes span, target string) map[string]bool {
	echoes := map[string]bool{}
	for a := range item.Links(nodes) {
		if s.target(a) != target {
			continue
		}
		echoes[item.LettersAndDigits(page.Attribute(a, page.AttrAriaLabel))], echoes[item.LettersAndDigits(page.Attribute(a, "title"))] = true, true
		for n := range a.Descendants() {
			if n.DataAtom == atom.Img {
				echoes[item.LettersAndDigits(page.Attribute(n, page.AttrAlt))] = true
			}
		}
	}
	delete(echoes, "")
	return echoes
}

// matchesAddress reports whether most words of a text, and at least two, are in an address.
func matchesAddress(text, address string) bool {
	address, _ = url.PathUnescape(address)
	address = strings.ToLower(address)
	words, shared := item.Words(strings.ToLower(text)), 0
	for _, word := range words {
		shared += count(strings.Contains(address, word))
	}
	return shared > 1 && shared*3 > len(words)*2
}

func count(signs ...bool) (n int) {
	for _, sign := range signs {
		if sign {
			n++
		}
	}
	return n
}

// headlines returns the title of each card, or "". A text that many cards have is a label, such as a section's or a brand's.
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
	titles := make([]string, len(items))
	for i, candidates := range all {
		most := -1
		for _, c := range candidates {
			if signs := c.signs - count(len(cards[c.text]) > 1 && !c.isLink, len(cards[c.text]) > 2); signs > most {
				titles[i], most = c.text, signs
			}
		}
	}
	return titles
}
