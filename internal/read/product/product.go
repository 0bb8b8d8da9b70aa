// Package product reads the price and stock of the product that a page sells,
// from its structured data and its visible text together.
//
// Structured data is often wrong: it may hold the list price, the price before
// tax or another product's. So it only adds weight to a price that the page
// shows, and stands alone where the page shows none.
package product

import (
	"bytes"
	"cmp"
	"errors"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// What a shown price must score.
const (
	declaredBonus = 3   // for being in the structured data too
	enough        = 3.0 // to be taken where no price is declared
	plainlyPrice  = 6.5 // to make the page a product's by itself
	overrules     = 4.5 // to be taken against a declared price
)

var errNoProduct = errors.New("the page shows neither a price nor stock; if it is one product's page, try render=browser or point select= at the price")

// Read returns the page's product. The price is looked for in roots, which are the
// whole tree unless a part was selected. isShop reports whether the page is plainly one product's.
func Read(parsed *page.Parsed, roots []*html.Node, address string, o read.Options) (product *document.Product, isShop bool, err error) {
	location, err := url.Parse(address)
	if err != nil {
		return nil, false, err
	}
	declarations := readDeclarations(parsed.Tree)
	hints := amount.Hints{Language: Language(parsed.Tree, location)}
	listings := declarations.listings(hints)
	pageTitle := parsed.Document().Title
	names := []string{pageTitle, declarations.meta.get("title")}
	if len(listings) == 1 {
		names = append(names, listings[0].name)
	}
	whole := newShown([]*html.Node{parsed.Tree}, location, names, false)
	heading := pageTitle
	if whole.hasTitle {
		heading = whole.runs[whole.title].text
	}
	name, offers := mainOffers(listings, heading)
	offers, chosen, err := chooseOffers(offers, declarations.openGraph(hints), location, o.Variant)
	if err != nil {
		return nil, false, err
	}
	offers = whole.bySelection(offers)
	for _, offer := range offers {
		if offer.price != nil {
			hints.Currency = cmp.Or(hints.Currency, offer.price.Currency)
			hints.Near = append(hints.Near, offer.price.Value.InexactFloat64())
		}
	}
	hints.Near = hints.Near[:min(len(hints.Near), 10)]

	whole.findPrices(hints)
	buttons := whole.buttons()
	whole.rate(buttons)
	product = &document.Product{Name: cmp.Or(name, heading)}
	switch {
	case o.Select != "" || o.XPath != "":
		part := newShown(roots, location, nil, true)
		part.findPrices(hints)
		part.rate(nil)
		if best := part.best(offers); best != nil && best.marks&struck == 0 && best.role != amount.Extra {
			product.Price = &best.Amount
		}
	case chosen:
		product.Price, product.Variant = whole.reduced(offers[0].price), offers[0].name()
	default:
		product.Price = whole.price(offers)
	}
	if product.Price != nil && !product.Price.IsMoney() {
		product.Price.Currency = hints.Currency
	}
	if product.Stock = declaredStock(offers, product.Price); !chosen || product.Stock == document.StockUnknown {
		product.Stock = whole.stock(product.Stock, buttons, parsed.Tree)
	}
	if product.Price == nil && product.Stock == document.StockUnknown {
		return nil, false, errNoProduct
	}
	isShop = len(offers) > 0 || product.Price != nil && len(buttons) > 0 ||
		whole.hasTitle && (product.Stock == document.OutOfStock || slices.ContainsFunc(whole.prices, func(p shownPrice) bool { return p.score >= plainlyPrice }))
	return product, isShop, nil
}

// chooseOffers narrows the offers to the variant that the user or the address names, and says whether it did.
func chooseOffers(offers []offer, openGraph offer, address *url.URL, variant string) (left []offer, chosen bool, err error) {
	if variant != "" {
		offers, err = byVariant(offers, variant)
		return offers, true, err
	}
	if named := byAddress(offers, address); len(named) == 1 && named[0].price != nil && address.RawQuery != "" {
		return named, true, nil
	} else if len(named) > 0 {
		offers = named
	}
	if openGraph.price != nil || openGraph.stock != document.StockUnknown {
		offers = append(offers, openGraph)
	}
	return offers, false, nil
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
func (s *shown) price(offers []offer) *amount.Amount {
	var declared *amount.Amount
	for _, o := range offers {
		declared = cmp.Or(declared, o.price)
	}
	best := s.best(offers)
	needed := enough
	if declared != nil {
		needed = overrules
	}
	if best != nil && best.marks&struck == 0 && best.score >= needed {
		return &best.Amount
	}
	return s.reduced(declared)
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

// declaredStock returns the stock of the offers at the given price, or else of all. One that is in stock is enough.
func declaredStock(offers []offer, price *amount.Amount) document.Stock {
	offers = keep(offers, func(o offer) bool { return o.stock != document.StockUnknown })
	if same := keep(offers, func(o offer) bool { return price != nil && o.price != nil && o.price.Value.Equal(price.Value) }); len(same) > 0 {
		offers = same
	}
	switch {
	case len(offers) == 0:
		return document.StockUnknown
	case slices.ContainsFunc(offers, func(o offer) bool { return o.stock == document.InStock }):
		return document.InStock
	}
	return document.OutOfStock
}

// Language returns the page's language. Where that names no country, the host's may say which "$" is meant.
func Language(tree *html.Node, address *url.URL) string {
	language := ""
	for n := range tree.ChildNodes() {
		if n.DataAtom == atom.Html {
			language = strings.TrimSpace(page.Attribute(n, "lang"))
		}
	}
	host := address.Hostname()
	if country := host[strings.LastIndexByte(host, '.')+1:]; len(language) == 2 && len(country) == 2 && !isDigit(country[0]) {
		return language + "-" + country
	}
	return language
}
