package product

import (
	"cmp"
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A listing is one product of the structured data.
type listing struct {
	name   string
	offers []offer
}

// An offer is a listing's price, or that of one of its variants.
type offer struct {
	names []string // its names and article numbers, the most readable first
	url   string
	price *amount.Amount
	stock document.Stock
}

// listings returns the products that the page is about, and not those that it merely lists or recommends.
func (d *declarations) listings(h amount.Hints) []listing {
	var found []listing
	byID := map[string]*thing{}
	var tops []*thing
	for queue := []*thing{&d.root}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		tops, byID[t.get("@id")] = append(tops, t), t
		queue = append(queue, slices.Concat(t.fields["@graph"], t.fields["mainentity"], t.fields["object"], t.fields["itemreviewed"])...)
	}
	delete(byID, "")
	for _, t := range tops {
		l := listing{name: t.get("name"), offers: offersOf(t, offer{}, byID, h)}
		for _, variant := range slices.Concat(t.fields["hasvariant"], t.fields["model"]) {
			variant = resolve(variant, byID)
			l.offers = append(l.offers, offersOf(variant, offer{}, byID, h)...)
		}
		if len(l.offers) > 0 {
			found = append(found, l)
		}
	}
	return found
}

// resolve returns the thing that a bare reference stands for. It gives each only once, which bounds the work.
func resolve(t *thing, byID map[string]*thing) *thing {
	if whole := byID[t.get("@id")]; whole != nil && len(t.fields) < len(whole.fields) {
		delete(byID, t.get("@id"))
		return whole
	}
	return t
}

// offersOf returns the offers of t, or t itself if it has a price or stock. Each inherits what it lacks from outer.
func offersOf(t *thing, outer offer, byID map[string]*thing, h amount.Hints) (offers []offer) {
	own := offer{url: cmp.Or(t.get("url"), outer.url), stock: cmp.Or(availability[lastWord(t.get("availability"))], outer.stock)}
	for _, about := range append([]*thing{t}, t.fields["itemoffered"]...) {
		for _, name := range []string{"name", "size", "color", "sku", "mpn", "gtin", "gtin13", "gtin12", "productid"} {
			if text := about.get(name); text != "" {
				own.names = append(own.names, text)
			}
		}
	}
	own.names = append(own.names, outer.names...)
	h.Currency = cmp.Or(strings.ToUpper(t.get("pricecurrency")), h.Currency)
	for _, inner := range t.fields["offers"] {
		// References are followed once, so that a ring of them ends.
		offers = append(offers, offersOf(resolve(inner, byID), own, nil, h)...)
	}
	if slices.ContainsFunc(offers, func(o offer) bool { return o.price != nil }) {
		return offers
	}
	if lastWord(t.get("availability")) == "discontinued" {
		return []offer{own} // nobody can pay the price that is left in its data
	}
	own.price = declaredPrice(t.get("price", "lowprice"), h)
	for _, specified := range t.fields["pricespecification"] {
		if kind := lastWord(specified.get("pricetype")); own.price == nil && (kind == "" || kind == "saleprice") && specified.fields["validformembertier"] == nil {
			h.Currency = cmp.Or(strings.ToUpper(specified.get("pricecurrency")), h.Currency)
			own.price = declaredPrice(specified.get("price"), h)
		}
	}
	if own.price != nil || len(offers) == 0 && own.stock != document.StockUnknown {
		return []offer{own}
	}
	return offers
}

// openGraph returns the offer that the page's meta elements make.
func (d *declarations) openGraph(h amount.Hints) offer {
	h.Currency = cmp.Or(strings.ToUpper(d.meta.get("price:currency", "sale_price:currency")), h.Currency)
	return offer{
		price: cmp.Or(declaredPrice(d.meta.get("sale_price:amount"), h), declaredPrice(d.meta.get("price:amount"), h)),
		stock: availability[strings.NewReplacer(" ", "", "_", "").Replace(lastWord(d.meta.get("availability")))],
	}
}

// declaredPrice returns nil for zero, which shops declare when they have no price.
func declaredPrice(text string, h amount.Hints) *amount.Amount {
	if _, err := decimal.NewFromString(text); err == nil {
		h.Mark = '.' // as schema.org asks
	}
	price, found := amount.Own(text, h)
	if !found || !price.Value.IsPositive() {
		return nil
	}
	price.Currency = cmp.Or(h.Code(h.Currency), price.Currency, isoCode().FindString(h.Currency))
	return &price
}

var isoCode = plain.Pattern(`^[A-Z]{3}$`)

// availability has the values of schema.org and OpenGraph. What can be ordered counts as in stock.
var availability = map[string]document.Stock{
	"instock": document.InStock, "limitedavailability": document.InStock, "onlineonly": document.InStock, "instoreonly": document.InStock,
	"preorder": document.InStock, "presale": document.InStock, "backorder": document.InStock, "madetoorder": document.InStock, "availablefororder": document.InStock,
	"outofstock": document.OutOfStock, "soldout": document.OutOfStock, "discontinued": document.OutOfStock, "oos": document.OutOfStock,
}
