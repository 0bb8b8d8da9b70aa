package product

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/page"
)

// A button offers to buy the product.
type button struct {
	run      int
	disabled bool
}

const (
	nearby      = 6.5 // the distance from the title within which a button or a notice is about the product
	noticeBytes = 80  // longer text is a description
)

// isOwn reports whether a run is visible and about the product.
func (s *shown) isOwn(run int) bool {
	return s.surroundings(run) == 0 && !s.inCard(run) && s.distance(run) < nearby
}

// buttons returns the product's buy buttons, the nearest to the title first.
func (s *shown) buttons() (found []button) {
	for i, r := range s.runs {
		isMenu := i < s.title && r.box.inLinkAway()
		if len(r.text) < noticeBytes && !isMenu && s.isOwn(i) && buyWords().MatchString(r.text) {
			control := controlOf(r.box)
			found = append(found, button{run: i, disabled: control != nil && isDisabled(control.node)})
		}
	}
	slices.SortStableFunc(found, func(a, b button) int { return cmp.Compare(s.distance(a.run), s.distance(b.run)) })
	return found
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

func isDisabled(n *html.Node) bool {
	return hasAttribute(n, "disabled") || page.Attribute(n, "aria-disabled") == "true" || slices.Contains(strings.Fields(page.Attribute(n, "class")), "disabled")
}

// notice returns what the nearest words about stock say, and their run.
func (s *shown) notice(hiddenNames map[string]bool) (stock document.Stock, run int) {
	for i, r := range s.runs {
		if len(r.text) > noticeBytes || s.hasTitle && i == s.title || !s.isOwn(i) || stock != document.StockUnknown && s.distance(i) >= s.distance(run) {
			continue
		}
		said := document.StockUnknown
		if soldOutWords().MatchString(r.text) {
			said = document.OutOfStock
		} else if inStockWords().MatchString(r.text) {
			said = document.InStock
		}
		if said != document.StockUnknown && !conditionWords().MatchString(r.text) && !isHiddenByName(r.box, hiddenNames) {
			stock, run = said, i
		}
	}
	return stock, run
}

// stock weighs what the page shows against what it declares. Pages carry "Sold out"
// badges that a style sheet hides, so a button that works counts for more than they do.
// They also carry buttons whatever the stock, and disabled ones until a size is chosen.
func (s *shown) stock(declared document.Stock, buttons []button, tree *html.Node) document.Stock {
	notice, at := s.notice(hiddenNames(tree))
	canBuy := slices.ContainsFunc(buttons, func(b button) bool {
		// A button far beyond the notice sells something else.
		return !b.disabled && (notice != document.OutOfStock || s.distance(b.run) < s.distance(at)+2)
	})
	switch {
	case notice == document.OutOfStock && !canBuy:
		return document.OutOfStock
	case notice == document.InStock && canBuy:
		return document.InStock
	case declared != document.StockUnknown:
		return declared
	case canBuy:
		return document.InStock
	case notice == document.StockUnknown && len(buttons) > 0 && !s.offersChoice():
		return document.OutOfStock
	}
	return notice
}

// offersChoice reports whether a size or colour can be chosen near the title.
func (s *shown) offersChoice() bool {
	return slices.ContainsFunc(s.boxes, func(b *box) bool {
		return (b.node.DataAtom == atom.Select || page.Attribute(b.node, "type") == "radio") && b.first < len(s.runs) && s.distance(b.first) < nearby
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
