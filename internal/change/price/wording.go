package price

import (
	"cmp"
	"fmt"
	"html"
	"strings"

	"github.com/shopspring/decimal"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
)

func (s step) title() string {
	price := s.now.Amount
	change := s.priceChange()
	switch {
	case s.restocked() && price == nil:
		return "back in stock"
	case s.restocked() && change == "":
		return "back in stock at " + price.String()
	case s.restocked():
		return "back in stock at " + price.String() + ", was " + s.from.String() + s.remarks()
	case s.now.Stock == document.OutOfStock && change == "":
		return "out of stock"
	case s.now.Stock == document.OutOfStock:
		return change + ", out of stock"
	case price == nil:
		return "no price is shown"
	}
	return cmp.Or(change, "now "+price.String())
}

// priceChange returns "$44.90 → $38.50 (−14%), lowest so far", or "" if the price is as it was.
func (s step) priceChange() string {
	if move, known := s.move(); s.from == nil || s.now.Amount == nil || known && move.IsZero() {
		return ""
	}
	return s.from.String() + " → " + s.now.Amount.String() + s.remarks()
}

func (s step) remarks() (text string) {
	move, known := s.move()
	if !known {
		return ""
	}
	if s.from.Value.IsPositive() {
		share := move.Abs().Shift(2).Div(s.from.Value)
		if share.GreaterThanOrEqual(decimal.New(1, 0)) && !share.Round(0).Equal(decimal.New(100, 0)) {
			share = share.Round(0)
		}
		text = fmt.Sprintf(" (%s%s%%)", map[bool]string{true: "−", false: "+"}[move.IsNegative()], share.Round(2))
	}
	if s.lowest != nil && s.lowest.Comparable(*s.now.Amount) && s.now.Amount.Value.LessThan(s.lowest.Value) {
		text += ", lowest so far"
	}
	return text
}

func (s step) html(product *document.Product, f document.Followed) string {
	var body strings.Builder
	line := func(label, markup string) { fmt.Fprintf(&body, "<p>%s%s</p>\n", label, markup) }
	text := func(a *amount.Amount) string { return html.EscapeString(a.String()) }
	if name := product.Label(); name != "" {
		line("", html.EscapeString(name))
	}
	if s.priceChange() != "" {
		line("Price: ", "<del>"+text(s.from)+"</del> → <ins>"+text(s.now.Amount)+"</ins>")
	} else if s.now.Amount != nil {
		line("Price: ", text(s.now.Amount))
	}
	if s.now.Stock != document.StockUnknown {
		line("It is ", string(s.now.Stock)+".")
	}
	if f.Lowest != nil && f.Lowest != s.now.Amount {
		line("Lowest so far: ", text(f.Lowest))
	}
	return body.String()
}
