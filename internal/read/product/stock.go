package product

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

// A button offers to buy the product.
type button struct {
	run      int
	disabled bool
	worded   bool // it says so; one that is only named so may say "Notify me"
}

// A notice is the words about stock that are nearest to the title.
type notice struct {
	stock    document.Stock
	run      int
	labelled bool // as in "Availability: none", which is never a badge
}

const (
	maxButtons  = 50
	nearby      = 6.5 // the distance from the title within which a button or a notice is about the product
	noticeBytes = 80  // longer text is a description
)

// isOwn reports whether a run is visible and about the product.
func (s *shown) isOwn(run int) bool {
	return s.surroundings(run) == 0 && !s.inCard(run) && s.distance(run) < nearby
}

// findButtons finds the product's buy buttons, by their words or, in any language, by their names.
func (s *shown) findButtons() {
	for i, r := range s.runs {
		isMenu := i < s.title && r.box.inLinkAway()
		if len(r.text) >= noticeBytes || isMenu || !s.isOwn(i) {
			continue
		}
		control := controlOf(r.box)
		isNamed := control != nil && control.marks&buys != 0 && control.first == i && !soldOutWords().MatchString(s.textOf(control))
		if worded := buyWords().MatchString(r.text); worded || isNamed {
			s.buttons = append(s.buttons, button{run: i, worded: worded, disabled: control != nil && control.marks&disabled != 0})
		}
	}
	slices.SortStableFunc(s.buttons, func(a, b button) int { return cmp.Compare(s.distance(a.run), s.distance(b.run)) })
	s.buttons = s.buttons[:min(len(s.buttons), maxButtons)]
}

// leadsToVariant reports whether a control is a button that neither buys nor stands for the variant shown.
func (s *shown) leadsToVariant(control *box) bool {
	return control != nil && control.node.DataAtom == atom.Button && control.marks&picked == 0 &&
		!slices.ContainsFunc(s.buttons, func(b button) bool { return control.holds(b.run) })
}

// controlOf returns the button or link that a box is, or is the label of.
func controlOf(b *box) *box {
	for ; b != nil && b.size() <= priceRuns; b = b.parent {
		if tag := b.node.DataAtom; tag == atom.Button || tag == atom.Input || tag == atom.A {
			return b
		}
	}
	return nil
}

func (s *shown) findNotice(hiddenNames map[string]bool) {
	for i, r := range s.runs {
		sentence, _, _ := strings.Cut(r.text, ". ")
		isFurther := s.notice.stock != document.StockUnknown && s.distance(i) >= s.distance(s.notice.run)
		if len(sentence) > noticeBytes || s.hasTitle && i == s.title || isFurther || !s.isOwn(i) {
			continue
		}
		said := stockOf(sentence, r.box)
		if sentence != r.text && len(r.text) <= noticeBytes {
			said = cmp.Or(said, stockOf(r.text, r.box))
		}
		if said != document.StockUnknown && !isHiddenByName(r.box, hiddenNames) {
			labelled := stockLabel().Match(s.text[s.runs[max(0, i-1)].start : r.start+len(sentence)])
			s.notice = notice{stock: said, run: i, labelled: labelled}
		}
	}
}

// stockOf returns what a sentence says of stock. In a language without words here, its element's name may tell.
func stockOf(sentence string, b *box) document.Stock {
	isVariant := len(sentence) <= len("Small") || strings.ContainsAny(sentence, "0123456789") || b.inherited(priceRuns, -1)&variants != 0
	said := document.StockUnknown
	switch {
	case soldOutWords().MatchString(sentence):
		said = document.OutOfStock
	case inStockWords().MatchString(sentence):
		said = document.InStock
	case b.inherited(1, -1)&soldOut != 0 && !isVariant:
		said = document.OutOfStock
	}
	if said != document.StockUnknown && conditionWords().MatchString(sentence) {
		return document.StockUnknown
	}
	return said
}

// stock weighs what the page shows against what it declares. Pages carry "Sold out"
// badges that a style sheet hides, so a button that works counts for more than they do.
// They also carry buttons whatever the stock, and disabled ones until a size is chosen.
func (s *shown) stock(declared document.Stock) document.Stock {
	said := s.notice.stock
	canBuy := slices.ContainsFunc(s.buttons, func(b button) bool {
		// A button far beyond the notice sells something else.
		return !b.disabled && (said != document.OutOfStock || b.worded && s.distance(b.run) < s.distance(s.notice.run)+2)
	})
	switch {
	case said == document.OutOfStock && (!canBuy || s.notice.labelled && declared != document.InStock):
		return document.OutOfStock
	case said == document.InStock && canBuy:
		return document.InStock
	case declared != document.StockUnknown:
		return declared
	case canBuy:
		return document.InStock
	case said == document.StockUnknown && len(s.buttons) > 0 && !s.offersChoice():
		return document.OutOfStock
	}
	return said
}

// offersChoice reports whether a size or colour can be chosen near the title.
func (s *shown) offersChoice() bool {
	return slices.ContainsFunc(s.boxes, func(b *box) bool {
		return s.isChoice(b) || b.marks&variants != 0 && b.size() > 1 && !b.holds(s.title) && s.isOwn(b.first)
	})
}

var hidingRule = plain.Pattern(`(?i)(?:^|\})([-\w\s.#,]+)\{[^{}]*(?:display\s*:\s*none|visibility\s*:\s*hidden)`)

// hiddenNames returns the selectors that the page's own style sheets hide.
func hiddenNames(tree *html.Node) map[string]bool {
	names := map[string]bool{}
	for n := range tree.Descendants() {
		if n.DataAtom != atom.Style || n.FirstChild == nil {
			continue
		}
		for rule := range strings.SplitSeq(n.FirstChild.Data, "}") {
			if !strings.Contains(rule, "none") && !strings.Contains(rule, "hidden") {
				continue
			}
			if match := hidingRule().FindStringSubmatch(rule); match != nil {
				for selector := range strings.SplitSeq(match[1], ",") {
					names[strings.TrimSpace(selector)] = true
				}
			}
		}
	}
	return names
}

func isHiddenByName(b *box, names map[string]bool) bool {
	for ; b != nil && b.size() <= priceRuns; b = b.parent {
		classes := strings.Fields(page.Attribute(b.node, "class"))
		if names["#"+page.Attribute(b.node, "id")] || slices.ContainsFunc(classes, func(class string) bool { return names["."+class] }) {
			return true
		}
	}
	return false
}

// declaredStock returns the stock of the offers at the given price, or else of all. One that is in stock is enough.
func (s *shop) declaredStock(price *amount.Amount) document.Stock {
	offers := keep(s.offers, func(o offer) bool { return o.stock != document.StockUnknown })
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
