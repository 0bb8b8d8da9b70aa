package product

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/read/page"
)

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
