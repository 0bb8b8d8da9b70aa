package product

import (
	"math"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// shown is what a visitor sees of a shop's page.
type shown struct {
	view
	title    int // the run where the product's name starts
	hasTitle bool
	selected bool // the user chose the part, so all of it is about the product
	prices   []shownPrice
	buttons  []button // the nearest to the title first
	notice   notice
	cards    map[*box]bool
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
		if s.runs[b.first].box.inLinkAway() {
			score /= 3 // the name of another product, or of the shop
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
		if heading != nil && (b.first >= within.end || page.IsHeading(b.node.DataAtom) && b.node.Data <= heading.node.Data) {
			heading = nil
		}
		switch {
		case s.hasTitle && b.holds(s.title):
		case heading != nil:
			s.cards[b] = true
		case page.IsHeading(b.node.DataAtom) && b.size() <= priceRuns && otherWords().MatchString(s.textOf(b)):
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
