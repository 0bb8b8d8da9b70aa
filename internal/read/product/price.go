package product

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
)

// What a shown price must score.
const (
	declaredBonus = 3   // for being in the structured data too
	enough        = 3.0 // to be taken where no price is declared
	forSale       = 2.0 // the same, if it is named as a price and something can be bought
	plainlyPrice  = 6.5 // to make the page a product's by itself
	overrules     = 4.5 // to be taken against a declared price, or where the product is sold out
)

// A shownPrice is a sum of money on the page, or a number that is marked as one.
type shownPrice struct {
	amount.Found
	run   int
	role  amount.Role
	marks marks
	score float64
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
		if f.Value.IsZero() || !f.IsMoney() && !s.isBarePrice(f, r) {
			continue
		}
		p.role = max(amount.RoleOf(text, all, i), s.roleByName(r.box))
		p.marks |= s.surroundings(at)
		if !s.selected && s.leadsToVariant(controlOf(r.box)) {
			p.marks |= choice
		}
		s.prices = append(s.prices, p)
	}
	s.rate()
}

// isBarePrice reports whether a number without a known currency is all that an element named as a price holds.
// One of three digits or more may have a short word beside it, which is taken for its currency.
func (s *shown) isBarePrice(f amount.Found, r run) bool {
	const longestSign = 6 // letters, with the space
	if len(r.text) > noticeBytes {
		return false
	}
	rest := r.text[:max(0, f.Start-r.start)] + r.text[min(len(r.text), f.End-r.start):]
	hasSign := f.End-f.Start >= 3 && r.box.marks&priced != 0 && utf8.RuneCountInString(rest) <= longestSign && !strings.ContainsAny(rest, "%0123456789")
	return hasSign || rest == "" && (s.selected || r.box.inherited(2, s.title)&priced != 0)
}

// roleByName returns what the names of an amount's own elements make it. Further out, a word such as "old" means nothing.
func (s *shown) roleByName(b *box) amount.Role {
	const ownRuns = 4
	switch own := b.inherited(ownRuns, s.title); {
	case own&untaxed != 0, own&(extra|current) == extra:
		return amount.Rate
	case own&(former|current) == former:
		return amount.Former
	}
	return amount.Asked
}

// usualMark returns the decimal mark that most sums of money have, or 0.
func usualMark(all []amount.Found) byte {
	counts := map[byte]int{}
	for _, f := range all {
		if f.IsMoney() && !f.Value.IsZero() {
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

// rate scores each price by how likely it is the product's own, without regard to the structured data.
func (s *shown) rate() {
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
		if len(s.buttons) > 0 && s.buttons[0].run-p.run < 30 && p.run-s.buttons[0].run < 3 {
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

// best returns the shown price with the highest score, or nil.
func (s *shown) best(offers []offer) (best *shownPrice) {
	declared := map[string]bool{}
	for _, o := range offers {
		if o.price != nil {
			declared[o.price.Value.String()], declared[o.price.Other.String()] = true, true
		}
	}
	for _, p := range s.prices {
		if declared[p.Value.String()] {
			p.score += declaredBonus
		}
		if best == nil || p.score > best.score {
			best = &p
		}
	}
	if best == nil {
		return nil
	}
	// A list price, or one before tax, gives way to the price beside it.
	for _, p := range s.beside(*best) {
		lower := p.Value.LessThan(best.Value) && amount.Ratio(p.Value, best.Value.InexactFloat64()) < 10
		// Of two prices with nothing between them, a style sheet strikes out the higher.
		between := s.text[min(p.End, best.End):max(p.Start, best.Start, min(p.End, best.End))]
		touches := len(bytes.Trim(between, " \t")) == 0 && p.run != best.run && amount.Ratio(p.Value, best.Value.InexactFloat64()) < 4
		if lower && (touches || best.role == amount.Former || best.marks&struck != 0 || p.marks&^best.marks&current != 0) || best.role == amount.Rate {
			p.score = best.score
			return &p
		}
	}
	return best
}

// beside returns the prices right next to one that could take its place.
func (s *shown) beside(price shownPrice) []shownPrice {
	from := func(run int) int {
		i, _ := slices.BinarySearchFunc(s.prices, run, func(p shownPrice, run int) int { return p.run - run })
		return i
	}
	const reach, most = 4, 12 // runs, and prices
	near := s.prices[from(price.run-reach):from(price.run+reach+1)]
	return keep(near[:min(len(near), most)], func(p shownPrice) bool {
		return p.role == amount.Asked && p.IsMoney() && p.marks&(struck|hidden|choice) == 0 && !s.inCard(p.run)
	})
}

// price returns what a shopper would pay, or nil.
func (s *shown) price(offers []offer, stock document.Stock) *amount.Amount {
	var declared *amount.Amount
	for _, o := range offers {
		declared = cmp.Or(declared, o.price)
	}
	best := s.best(offers)
	if best == nil {
		return declared
	}
	needed := enough
	if declared != nil || stock == document.OutOfStock {
		needed = overrules
	} else if len(s.buttons) > 0 && best.marks&priced != 0 {
		needed = forSale
	}
	if free := s.freeAfter(*best); free != nil {
		return free
	}
	if best.marks&struck == 0 && best.score >= needed {
		return &best.Amount
	}
	return s.reduced(declared)
}

// freeAfter returns a price of nothing if a struck price is followed by the word "Free". Elsewhere that word is about delivery.
func (s *shown) freeAfter(old shownPrice) *amount.Amount {
	next := s.runAt(old.End-1) + 1
	if old.marks&struck == 0 || old.role == amount.Extra || next == len(s.runs) || !s.isOwn(next) {
		return nil
	}
	line, _, _ := bytes.Cut(s.text[s.runs[next].start:], []byte("\n"))
	if price, found := amount.Price(string(line), amount.Hints{}); found && price.Value.IsZero() {
		return &amount.Amount{Value: price.Value, Sign: old.Sign, Currency: old.Currency}
	}
	return nil
}

// reduced returns the sale price that stands beside a declared price, if the page shows that one as past.
func (s *shown) reduced(declared *amount.Amount) *amount.Amount {
	for _, old := range s.prices {
		if declared == nil || !old.Value.Equal(declared.Value) || old.marks&struck == 0 && old.role != amount.Former || !s.isOwn(old.run) {
			continue
		}
		for _, p := range s.beside(old) {
			if p.Value.LessThan(old.Value) {
				return &p.Amount
			}
		}
	}
	return declared
}
