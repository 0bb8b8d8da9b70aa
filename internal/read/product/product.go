// Package product reads the price and stock of the product that a page sells,
// from its structured data and its visible text together.
//
// Structured data is often wrong: it may hold the list price, the price before
// tax or another product's. So it only adds weight to a price that the page
// shows, and stands alone where the page shows none.
package product

import (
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

var errNoProduct = errors.New("the page shows neither a price nor stock; if it is one product's page, try render=browser or point select= at the price")

// Read returns the page's product. The price is looked for in roots, which are the
// whole tree unless a part was selected. isShop reports whether the page is plainly one product's.
func Read(parsed *page.Parsed, roots []*html.Node, address string, o read.Options) (product *document.Product, isShop bool, err error) {
	location, err := url.Parse(address)
	if err != nil {
		return nil, false, err
	}
	s := newShop(parsed, location)
	product = &document.Product{Name: s.name, Price: s.price(s.offers, s.stock(s.declaredStock(nil)))}
	variant, err := s.variant(o.Variant, product.Price)
	if err != nil {
		return nil, false, err
	}
	if variant != nil {
		product.Price, product.Variant, product.Stock = s.reduced(variant.price), variant.name(), variant.stock
	}
	if o.Select != "" || o.XPath != "" {
		product.Price = s.selectedPrice(roots)
	}
	if product.Price != nil && !product.Price.IsMoney() {
		product.Price.Currency = s.hints.Currency
	}
	if product.Stock == document.StockUnknown {
		product.Stock = s.stock(s.declaredStock(product.Price))
	}
	if product.Price == nil && product.Stock == document.StockUnknown {
		return nil, false, errNoProduct
	}
	isShop = len(s.offers) > 0 || product.Price != nil && len(s.buttons) > 0 ||
		s.hasTitle && (product.Stock == document.OutOfStock || slices.ContainsFunc(s.prices, func(p shownPrice) bool { return p.score >= plainlyPrice }))
	return product, isShop, nil
}

// A shop is a product's page: what it shows, and what it declares.
type shop struct {
	*shown
	tree     *html.Node
	address  *url.URL
	hints    amount.Hints
	name     string
	declared []offer // of the product and all its variants
	offers   []offer // those that the page may be showing
}

func newShop(parsed *page.Parsed, address *url.URL) *shop {
	s := &shop{tree: parsed.Tree, address: address, hints: amount.Hints{Language: Language(parsed.Tree, address)}}
	declarations := readDeclarations(s.tree)
	listings := declarations.listings(s.hints)
	heading := parsed.Document().Title
	names := []string{heading, declarations.meta.get("title")}
	if len(listings) == 1 {
		names = append(names, listings[0].name)
	}
	if s.shown = newShown([]*html.Node{s.tree}, address, names, false); s.hasTitle {
		heading = s.runs[s.title].text
	}
	s.name, s.declared = mainOffers(listings, heading)
	s.name = cmp.Or(s.name, heading)

	if s.offers = byAddress(s.declared, address); len(s.offers) == 0 {
		s.offers = slices.Clone(s.declared)
	}
	if o := declarations.openGraph(s.hints); o.price != nil || o.stock != document.StockUnknown {
		s.offers = append(s.offers, o)
	}
	s.offers = s.bySelection(s.offers)
	const maxSizes = 10
	for _, o := range s.offers {
		if o.price == nil {
			continue
		}
		s.hints.Currency = cmp.Or(s.hints.Currency, o.price.Currency)
		// Shops declare 1.299 in either sense, so that settles nothing.
		if o.price.Other.IsZero() && len(s.hints.Near) < maxSizes {
			s.hints.Near = append(s.hints.Near, o.price.Value.InexactFloat64())
		}
	}
	s.findButtons()
	s.findNotice(hiddenNames(s.tree))
	s.findPrices(s.hints)
	return s
}

// selectedPrice returns the price in the parts that the user chose, or nil.
func (s *shop) selectedPrice(roots []*html.Node) *amount.Amount {
	// A selector such as .price matches other products too, and only them once the product's own price is gone.
	if len(roots) > 1 {
		others := s.otherProducts()
		roots = keep(roots, func(root *html.Node) bool { return !others[root] })
	}
	part := newShown(roots, s.address, nil, true)
	part.findPrices(s.hints)
	if best := part.best(s.offers); best != nil && best.marks&struck == 0 && best.role != amount.Extra {
		return &best.Amount
	}
	return nil
}

// otherProducts returns the elements in the cards of other products. It returns
// none where nothing shows that the page has a product of its own, as in a table of sellers.
func (s *shop) otherProducts() map[*html.Node]bool {
	others := map[*html.Node]bool{}
	if s.notice.stock != document.StockUnknown || len(s.buttons) > 0 {
		for _, b := range s.boxes {
			others[b.node] = s.cards[b] || others[b.node.Parent]
		}
	}
	return others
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
