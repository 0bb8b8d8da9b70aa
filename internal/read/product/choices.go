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

// scriptedOffers returns the variants that the page keeps as JSON for its own scripts, in an element or an attribute.
func (s *shop) scriptedOffers(shown *amount.Amount) (offers []offer) {
	for _, v := range s.scriptedVariants() {
		o := offer{stock: map[string]document.Stock{"true": document.InStock, "false": document.OutOfStock}[v.get("available", "availableforsale", "is_in_stock", "instock")]}
		var options []string
		for _, attributes := range v.fields["attributes"] {
			for _, option := range attributes.values() {
				options = append(options, option.text)
			}
		}
		names := []string{v.get("title", "name"), strings.Join(options, " "), v.get("sku"), v.get("id", "variation_id")}
		o.names = keep(names, func(name string) bool { return name != "" })
		// The data names no currency or unit, so it needs a price on the page to go by.
		if price := declaredPrice(v.get("display_price", "price"), s.hints); price != nil && shown != nil {
			size := shown.Value.InexactFloat64()
			if inCents := price.Value.Shift(-2); amount.Ratio(inCents, size) < amount.Ratio(price.Value, size) {
				price.Value = inCents
			}
			o.price = &amount.Amount{Value: price.Value, Sign: shown.Sign, Currency: shown.Currency}
		}
		if o.price != nil || o.stock != document.StockUnknown {
			o.price = cmp.Or(o.price, shown)
			offers = append(offers, o)
		}
	}
	return offers
}

// scriptedVariants returns the outermost list of variants that does not belong to a product with another name.
func (s *shop) scriptedVariants() []*thing {
	const sameName = 0.8
	var data declarations
	for n := range s.tree.Descendants() {
		if n.DataAtom == atom.Script && page.Attribute(n, "type") == "application/json" && n.FirstChild != nil && strings.Contains(n.FirstChild.Data, `"varia`) {
			data.addJSON(n.FirstChild.Data)
		}
		for _, a := range n.Attr {
			if strings.Contains(a.Key, "varia") && strings.HasPrefix(a.Val, "[{") {
				data.addJSON(`{"variants":` + a.Val + `}`)
			}
		}
	}
	for queue := []*thing{&data.root}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if variants := slices.Concat(t.fields["variants"], t.fields["variations"]); len(variants) > 0 {
			if name := t.get("title", "name"); name == "" || likeness(name, s.name) > sameName {
				return variants
			}
		}
		queue = append(queue, t.values()...)
	}
	return nil
}
