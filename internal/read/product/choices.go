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

// isChoice reports whether a box is an option or a radio button near the title, other than for a quantity.
func (s *shown) isChoice(b *box) bool {
	control := b.node
	if b.node.DataAtom == atom.Option {
		control = b.parent.node
	} else if page.Attribute(b.node, "type") != "radio" && page.Attribute(b.node, "role") != "radio" {
		return false
	}
	return b.first < len(s.runs) && s.distance(b.first) < nearby && !s.inCard(b.first) &&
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
	marksSoldOut := false
	for _, b := range keep(s.boxes, s.isChoice) {
		label := b
		if b.node.DataAtom == atom.Input && b.parent.node.DataAtom == atom.Label {
			label = b.parent
		}
		label = cmp.Or(labels[page.Attribute(b.node, "id")], label)
		// A label may hold hidden words for every state, so only its first are read.
		name := page.Attribute(b.node, "value")
		if label.size() > 0 {
			name = s.runs[label.first].text
		}
		o := offer{price: shown}
		if (b.marks|label.marks)&(disabled|soldOut) != 0 || soldOutWords().MatchString(name) {
			o.stock, marksSoldOut = document.OutOfStock, true
		}
		if label.size() <= priceRuns {
			o.price = s.labelledPrice(s.textOf(label), shown)
		}
		o.names = []string{s.withoutRemarks(name)}
		offers = append(offers, o)
	}
	for i := range offers {
		if marksSoldOut {
			offers[i].stock = cmp.Or(offers[i].stock, document.InStock)
		}
	}
	return offers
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
