package product

import (
	"math"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/read/page"
)

// shown is what a visitor sees of a shop's page.
type shown struct {
	view
	title    int // the run where the product's name starts
	hasTitle bool
	selected bool // the user chose the part, so all of it is about the product
	prices   []shownPrice
	cards    map[*box]bool
}

// A shownPrice is a sum of money on the page, or a number that is marked as one.
type shownPrice struct {
	amount.Found
	run   int
	role  amount.Role
	marks marks
	score float64
}

const (
	priceRuns  = 12 // an element with more runs of text than this is not one price, whatever its name
	maxAmounts = 20_000
)

func newShown(roots []*html.Node, address *url.URL, names []string, selected bool) *shown {
	s := &shown{selected: selected, cards: map[*box]bool{}}
	s.names = map[string]marks{}
	top := &box{node: &html.Node{}}
	isElsewhere := func(href string) bool {
		target, err := address.Parse(strings.TrimSpace(href))
		return err == nil && strings.HasPrefix(target.Scheme, "http") && target.RequestURI() != address.RequestURI()
	}
	for _, root := range roots {
		s.gap = '\n'
		s.add(root, top, isElsewhere)
	}
	top.end = len(s.runs)
	s.findTitle(names)
	if !selected {
		s.findCards(page.Analyse(roots[0]))
		s.findOtherSections()
	}
	return s
}

// findTitle finds the heading that is most like one of the names that the page gives itself.
func (s *shown) findTitle(names []string) {
	best := 0.0
	for _, b := range s.boxes {
		weight := map[atom.Atom]float64{atom.H1: 1, atom.H2: 0.5, atom.H3: 0.4}[b.node.DataAtom]
		if page.Attribute(b.node, "itemprop") == "name" {
			weight = max(weight, 0.45)
		}
		if weight == 0 || b.size() == 0 || b.size() > priceRuns {
			continue
		}
		score := 0.0
		for _, name := range names {
			score = max(score, likeness(s.textOf(b), name))
		}
		if b.node.DataAtom == atom.H1 {
			score += 0.2
		}
		if score *= weight; b.inherited(math.MaxInt, -1)&hidden != 0 {
			score /= 2
		}
		if score > best && score >= 0.1 {
			best, s.title, s.hasTitle = score, b.first, true
		}
	}
}

// likeness returns the share of letter pairs that two names have in common.
func likeness(a, b string) float64 {
	pairs := func(text string) map[[2]rune]bool {
		set, runes := map[[2]rune]bool{}, []rune(strings.ToLower(text[:min(len(text), 400)]))
		for i := 1; i < len(runes); i++ {
			set[[2]rune(runes[i-1:i+1])] = true
		}
		return set
	}
	left, right, common := pairs(a), pairs(b), 0
	for pair := range left {
		if right[pair] {
			common++
		}
	}
	return 2 * float64(common) / float64(max(1, len(left)+len(right)))
}

// findPrices collects the amounts that could be prices.
func (s *shown) findPrices(h amount.Hints) {
	text := string(s.text)
	all := amount.Find(text, h)
	if mark := usualMark(all); mark != 0 && slices.ContainsFunc(all, func(f amount.Found) bool { return !f.Other.IsZero() }) {
		h.Mark = mark
		all = amount.Find(text, h)
	}
	for i, f := range all[:min(len(all), maxAmounts)] {
		at := s.runAt(f.Start + strings.IndexAny(text[f.Start:], "0123456789"))
		r := s.runs[at]
		p := shownPrice{Found: f, run: at, marks: r.box.inherited(priceRuns, s.title)}
		alone := f.Start <= r.start && f.End >= r.start+len(r.text)
		if !f.IsMoney() && (!alone || r.box.inherited(2, s.title)&priced == 0 && !s.selected) || f.Value.IsZero() {
			continue
		}
		p.role = amount.RoleOf(text, all, i)
		// Words such as "old" mean something only on the amount's own elements.
		switch own := r.box.inherited(4, s.title); {
		case own&extra != 0 && own&current == 0:
			p.role = max(p.role, amount.Rate)
		case own&former != 0 && own&current == 0:
			p.role = max(p.role, amount.Former)
		}
		p.marks |= s.surroundings(at)
		s.prices = append(s.prices, p)
	}
}

// usualMark returns the decimal mark that most sums of money have, or 0.
func usualMark(all []amount.Found) byte {
	counts := map[byte]int{}
	for _, f := range all {
		if f.IsMoney() {
			counts[f.Mark]++
		}
	}
	switch {
	case counts['.'] > 2*counts[',']:
		return '.'
	case counts[','] > 2*counts['.']:
		return ','
	}
	return 0
}

// surroundings returns whether a run is hidden or set aside. The boxes that hold the title are neither.
func (s *shown) surroundings(run int) marks {
	found := s.runs[run].box.inherited(math.MaxInt, s.title) & (hidden | aside | choice)
	if s.selected {
		found &^= aside
	}
	return found
}

// findCards marks the boxes that present other products, by a picture or a name that leads to
// another page. They are records of the page, pairs of like boxes, or links themselves.
func (s *shown) findCards(layout *page.Layout) {
	const nameAndPrice = 3 // runs
	var previous *box
	for _, b := range s.boxes {
		if !b.linksAway || b.size() == 0 || s.hasTitle && b.holds(s.title) {
			continue
		}
		isLine := b.size() <= nameAndPrice && s.runs[b.first].box.inLinkAway()
		if (b.presents || isLine) && layout.Record(b.node) == b.node || b.presents && b.node.DataAtom == atom.A {
			s.cards[b] = true
		}
		if b.presents && b.size() <= priceRuns && (previous == nil || b.first >= previous.end) {
			if previous != nil && previous.parent == b.parent && layout.Field(previous.node) == layout.Field(b.node) {
				s.cards[previous], s.cards[b] = true, true
			}
			previous = b
		}
	}
}

// findOtherSections marks what stands under a heading such as "You may also like", up to the next heading of its rank.
func (s *shown) findOtherSections() {
	var heading, within *box
	for _, b := range s.boxes {
		if heading != nil && (b.first >= within.end || isHeading(b.node) && b.node.Data <= heading.node.Data) {
			heading = nil
		}
		switch {
		case s.hasTitle && b.holds(s.title):
		case heading != nil:
			s.cards[b] = true
		case isHeading(b.node) && b.size() <= priceRuns && otherWords().MatchString(s.textOf(b)):
			for heading, within = b, b; within.parent != nil && within.end == b.end; {
				within = within.parent
			}
		}
	}
}

func (b *box) inLinkAway() bool {
	control := controlOf(b)
	return control != nil && control.linksAway
}

func (s *shown) inCard(run int) bool {
	for b := s.runs[run].box; b != nil; b = b.parent {
		if s.cards[b] {
			return true
		}
	}
	return false
}

// distance says how far a run is from the title, from 0 beside it to about 10 at the far end of a long page.
func (s *shown) distance(run int) float64 {
	if !s.hasTitle {
		return math.Log2(2+float64(run)) / 2
	}
	steps := float64(run - s.title)
	if steps < 0 {
		steps *= -2 // a price seldom stands above the name
	}
	common := s.runs[run].box
	for !common.holds(s.title) {
		common = common.parent
	}
	return (2*math.Log2(1+steps/4) + math.Log2(1+float64(common.size())/8)) / 3
}

// rate scores each price by how likely it is the product's own, without regard to the structured data.
func (s *shown) rate(buttons []button) {
	for i := range s.prices {
		p := &s.prices[i]
		p.score = 6 - s.distance(p.run) - map[amount.Role]float64{amount.Former: 1.5, amount.Rate: 3, amount.Extra: 6}[p.role]
		for mark, weight := range map[marks]float64{priced: 2, struck: -6, hidden: -3, aside: -4, choice: -3} {
			if p.marks&mark != 0 {
				p.score += weight
			}
		}
		if p.marks&(priced|current) == priced|current {
			p.score += 0.5
		}
		if s.inCard(p.run) {
			p.score -= 6
		}
		if s.runs[p.run].box.inLinkAway() {
			p.score-- // another seller's, or another edition's
		}
		if !p.IsMoney() {
			p.score -= 2
		}
		if len(s.runs[p.run].text) > p.End-p.Start+30 {
			p.score -= 2 // in a sentence
		}
		if len(buttons) > 0 && buttons[0].run-p.run < 30 && p.run-buttons[0].run < 3 {
			p.score++
		}
	}
	// A page repeats its own price, in the buy box and in a bar that follows the reader.
	repeats := map[string]float64{}
	for _, p := range s.prices {
		if p.score > 0 && p.role == amount.Asked {
			repeats[p.Value.String()]++
		}
	}
	for i, p := range s.prices {
		s.prices[i].score += 0.3 * max(0, min(3, repeats[p.Value.String()]-1))
	}
}
