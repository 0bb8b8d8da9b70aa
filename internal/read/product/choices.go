package product

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

var quantityName = plain.Pattern(`(?i)qty|quantit|menge|cantidad`)

// isChoice reports whether a box is an option or a radio button close below the title, other than for a quantity.
func (s *shown) isChoice(b *box) bool {
	control := b.node
	if b.node.DataAtom == atom.Option {
		control = b.parent.node
	} else if page.Attribute(b.node, "type") != "radio" && page.Attribute(b.node, "role") != "radio" {
		return false
	}
	return s.title <= b.first && b.first < len(s.runs) && s.distance(b.first) < nearby && !s.inCard(b.first) && s.surroundings(b.first)&aside == 0 &&
		!quantityName().MatchString(page.Attribute(control, "name")+page.Attribute(control, "id"))
}

// choices returns the variants that the page's menus and radio buttons offer. They cost the price shown, unless they say otherwise.
func (s *shop) choices(shown *amount.Amount) (offers []offer) {
	labels := map[string]*box{}
	for _, b := range s.boxes {
		if id := page.Attribute(b.node, "for"); id != "" {
			labels[id] = b
		}
	}
	const maxChoices = 1000
	controls := keep(s.boxes, s.isChoice)
	for _, b := range controls[:min(len(controls), maxChoices)] {
		label := b
		if b.node.DataAtom == atom.Input && b.parent.node.DataAtom == atom.Label {
			label = b.parent
		}
		offers = append(offers, s.choice(b, cmp.Or(labels[page.Attribute(b.node, "id")], label), shown))
	}
	// A page that marks what is sold out has the rest in stock.
	if slices.ContainsFunc(offers, func(o offer) bool { return o.stock == document.OutOfStock }) {
		for i := range offers {
			offers[i].stock = cmp.Or(offers[i].stock, document.InStock)
		}
	}
	return offers
}

func (s *shop) choice(control, label *box, shown *amount.Amount) offer {
	const longest = 200 // bytes of a label
	o, name := offer{price: shown}, page.Attribute(control.node, "value")
	if label.size() > 0 {
		// A label may hold hidden words for every state, so only its first run is its name.
		first, last := s.runs[label.first], s.runs[label.end-1]
		name = first.text
		o.price = s.labelledPrice(string(s.text[first.start:min(first.start+longest, last.start+len(last.text))]), shown)
	}
	name = plain.Cut(name, longest)
	if (control.marks|label.marks)&(disabled|soldOut) != 0 || soldOutWords().MatchString(name) {
		o.stock = document.OutOfStock
	}
	o.names = []string{s.withoutRemarks(name)}
	return o
}

// labelledPrice returns the price of a choice such as "Large – $30" or "Large (+$5)".
func (s *shop) labelledPrice(label string, shown *amount.Amount) *amount.Amount {
	if price, found := amount.Price(label, s.hints); found {
		return &price
	}
	if _, rest, found := strings.Cut(label, "+"); found && shown != nil {
		if more, found := amount.Price(rest, s.hints); found {
			return &amount.Amount{Value: shown.Value.Add(more.Value), Sign: shown.Sign, Currency: shown.Currency}
		}
	}
	return shown
}

// withoutRemarks returns the name of a choice without its price and stock.
func (s *shop) withoutRemarks(name string) string {
	name = amount.Normalize(name)
	all := amount.Find(name, s.hints)
	if i := slices.IndexFunc(all, amount.Found.IsMoney); i >= 0 && all[i].Start > 0 {
		name = name[:all[i].Start]
	}
	return strings.Trim(soldOutWords().ReplaceAllString(name, " "), " -–—:,(+")
}
