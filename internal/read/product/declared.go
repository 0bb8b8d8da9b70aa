package product

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

const maxJSON = 4 << 20 // bytes of JSON-LD that are read of a page

// A thing is an object of schema.org, from JSON-LD, microdata or RDFa.
type thing struct {
	text   string // of a plain value
	fields map[string][]*thing
}

func (t *thing) add(name string, value *thing) {
	if t.fields == nil {
		t.fields = map[string][]*thing{}
	}
	name = lastWord(name)
	t.fields[name] = append(t.fields[name], value)
}

// get returns the first text among the named fields.
func (t *thing) get(names ...string) string {
	for _, name := range names {
		for _, value := range t.fields[name] {
			if text := cmp.Or(value.text, value.get("@value", "@id", "amount")); text != "" {
				return text
			}
		}
	}
	return ""
}

// values returns the values of all fields, in the order of their names.
func (t *thing) values() (all []*thing) {
	for _, name := range slices.Sorted(maps.Keys(t.fields)) {
		all = append(all, t.fields[name]...)
	}
	return all
}

// lastWord returns a name without its vocabulary: "instock" for https://schema.org/InStock.
func lastWord(name string) string {
	name = strings.TrimRight(name, "/ ")
	return strings.ToLower(name[strings.LastIndexAny(name, "/:#")+1:])
}

// fromJSON fills t from a decoded value, whose shape is up to the page.
func (t *thing) fromJSON(value any) *thing {
	switch value := value.(type) {
	case string:
		t.text = plain.Line(html.UnescapeString(value))
	case json.Number:
		t.text = value.String()
	case bool:
		t.text = strconv.FormatBool(value)
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			members, isArray := value[name].([]any)
			if !isArray {
				members = []any{value[name]}
			}
			for _, member := range members {
				t.add(name, new(thing).fromJSON(member))
			}
		}
	case []any:
		t.fromJSON(map[string]any{"@graph": value})
	}
	return t
}

// declarations are a page's structured data.
type declarations struct {
	root thing // what stands at the top of JSON-LD and microdata, as "@graph"
	meta thing // OpenGraph, by whole names
	size int   // bytes of JSON-LD so far
}

func readDeclarations(tree *html.Node) *declarations {
	d := &declarations{meta: thing{fields: map[string][]*thing{}}}
	loose := &thing{} // properties that stand in no scope
	d.visit(tree, loose)
	d.root.add("@graph", loose)
	return d
}

func (d *declarations) visit(n *html.Node, scope *thing) {
	names := cmp.Or(page.Attribute(n, "itemprop"), page.Attribute(n, "property"))
	kind := cmp.Or(page.Attribute(n, "itemtype"), page.Attribute(n, "typeof"))
	if key := cmp.Or(names, page.Attribute(n, "name")); n.DataAtom == atom.Meta && (strings.HasPrefix(key, "og:") || strings.HasPrefix(key, "product:")) {
		key = strings.TrimPrefix(strings.TrimPrefix(key, "og:"), "product:")
		d.meta.fields[key] = append(d.meta.fields[key], &thing{text: plain.Line(page.Attribute(n, "content"))})
		return
	}
	switch {
	case n.DataAtom == atom.Script && strings.Contains(page.Attribute(n, "type"), "ld+json") && n.FirstChild != nil:
		d.addJSON(n.FirstChild.Data)
	case kind != "" || hasAttribute(n, "itemscope"):
		inner := &thing{}
		inner.add("@type", &thing{text: kind})
		if names == "" {
			d.root.add("@graph", inner)
		}
		for name := range strings.FieldsSeq(names) {
			scope.add(name, inner)
		}
		scope = inner
	case names != "":
		value := &thing{text: cmp.Or(plain.Line(cmp.Or(page.Attribute(n, "content"), page.Attribute(n, "href"))), shortText(n))}
		for name := range strings.FieldsSeq(names) {
			scope.add(name, value)
		}
	}
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode {
			d.visit(child, scope)
		}
	}
}

func (d *declarations) addJSON(script string) {
	if d.size += len(script); d.size > maxJSON {
		return
	}
	// Shops wrap the data in comments, and leave line breaks in its strings.
	script = strings.Map(func(r rune) rune { return max(r, ' ') }, script)
	start := max(0, strings.IndexAny(strings.Replace(script, "[CDATA[", "       ", 1), "{["))
	decoder := json.NewDecoder(strings.NewReader(script[start:]))
	decoder.UseNumber()
	for {
		var value any
		if decoder.Decode(&value) != nil {
			return
		}
		d.root.add("@graph", new(thing).fromJSON(value))
	}
}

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

func hasAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name })
}

// shortText returns the start of an element's text.
func shortText(n *html.Node) string {
	const maxNodes = 40
	var text strings.Builder
	seen := 0
	for inner := range n.Descendants() {
		if seen++; seen > maxNodes {
			break
		}
		if inner.Type == html.TextNode && !page.Unseen(inner.Parent) {
			text.WriteString(inner.Data[:min(len(inner.Data), 1000)] + " ")
		}
	}
	return plain.Cut(plain.Line(text.String()), 300)
}
