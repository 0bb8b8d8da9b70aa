// Package price decides what to report of a product's price and stock, and which
// number of a page below= and above= are about. It does no I/O and reads no clock.
package price

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// Input is what a decision depends on.
type Input struct {
	Baseline, Latest *document.Document // Baseline is nil at the first check
	Followed         *document.Followed // from the last decision, or nil
	Edited           bool               // the line has changed since, and may now name another amount
	Options          watch.Options
	Now              time.Time
}

// Result is what to report and to remember.
type Result struct {
	Followed    document.Followed
	Title, HTML string // empty if there is nothing to report
	Withheld    []document.Withheld
}

// BoundsOf returns a watch's below= and above=.
func BoundsOf(o watch.Options) amount.Bounds { return amount.Bounds{Below: o.Below, Above: o.Above} }

// expected returns the sizes that settle an amount with two readings: the last reading, then the bounds.
func (in Input) expected() []float64 {
	sizes := BoundsOf(in.Options).Sizes()
	if in.Followed != nil && in.Followed.Last.Amount != nil && !in.Edited {
		return append([]float64{in.Followed.Last.Amount.Value.InexactFloat64()}, sizes...)
	}
	return sizes
}

func (in Input) readingOf(product *document.Product) document.Reading {
	reading := document.Reading{Time: in.Now, Stock: product.Stock}
	if product.Price != nil {
		reading.Amount = new(product.Price.Near(in.expected()...))
	}
	return reading
}

// remembered returns what was followed up to the reading before. It starts anew if an edit has made that another amount.
func (in Input) remembered(before document.Reading) document.Followed {
	if in.Followed != nil && in.Followed.Last.Equal(before) {
		return *in.Followed
	}
	fresh := document.Followed{Last: before, Lowest: before.Amount, Reference: before.Amount}
	if in.Followed != nil {
		fresh.Bounds, fresh.Met = in.Followed.Bounds, in.Followed.Met
	}
	return fresh
}

// advance returns f after a new reading.
func advance(f document.Followed, now document.Reading, bounds amount.Bounds) document.Followed {
	if !f.Last.Equal(now) {
		f.Last = now
	}
	if a := now.Amount; a != nil && (f.Lowest == nil || !a.Comparable(*f.Lowest) || a.Value.LessThan(f.Lowest.Value)) {
		f.Lowest = a
	}
	f.Bounds, f.Met = bounds, !bounds.IsZero() && now.Amount != nil && bounds.Met(*now.Amount)
	return f
}

// Product decides a check in mode=price.
func Product(in Input) Result {
	o, bounds := in.Options, BoundsOf(in.Options)
	now := in.readingOf(in.Latest.Product)
	before := now
	if in.Baseline != nil && in.Baseline.Product != nil {
		before = in.readingOf(in.Baseline.Product)
	}
	was := in.remembered(before)
	result := Result{Followed: advance(was, now, bounds)}
	s := step{before: before, now: now, from: was.Reference, lowest: was.Lowest}
	far := s.isFar(o.By)

	why := s.heldBy(o, far, result.Followed.Met)
	switch {
	case s.differs() && why.Rule == "":
		result.Title = s.title()
	case result.Followed.Met && !was.Met && was.Bounds.String() != bounds.String() && !o.OnlyRestock:
		result.Title = now.String() + ", " + bounds.String() // the watch or its bounds are new
	case s.differs():
		why.Text = s.title()
		result.Withheld = append(result.Withheld, why)
	}
	if far || result.Title != "" {
		result.Followed.Reference = cmp.Or(now.Amount, was.Reference)
	}
	if result.Title != "" {
		result.HTML = s.html(in.Latest.Product, result.Followed)
	}
	return result
}

// A step leads from one reading to the next.
type step struct {
	before, now document.Reading
	from        *amount.Amount // the price to measure from, which is older than before if steps were small
	lowest      *amount.Amount // before this step
}

func (s step) soldOut() bool {
	return s.before.Stock != document.OutOfStock && s.now.Stock == document.OutOfStock
}

func (s step) restocked() bool {
	return s.before.Stock == document.OutOfStock && s.now.Stock != document.OutOfStock
}

func (s step) repriced() bool {
	return !document.Reading{Amount: s.before.Amount}.Equal(document.Reading{Amount: s.now.Amount})
}

// differs is false where a product that stays sold out only hides its price, or shows it again.
func (s step) differs() bool {
	return s.soldOut() || s.restocked() || s.repriced() && (s.now.Stock != document.OutOfStock || s.priceChange() != "")
}

// move returns how far the price has moved, if there are two prices in one currency.
func (s step) move() (by decimal.Decimal, known bool) {
	if s.from == nil || s.now.Amount == nil || !s.from.Comparable(*s.now.Amount) {
		return decimal.Zero, false
	}
	return s.now.Amount.Value.Sub(s.from.Value), true
}

// isFar reports whether the price has moved as far as by= asks.
func (s step) isFar(by string) bool {
	move, known := s.move()
	number, isShare := strings.CutSuffix(by, "%")
	least, err := decimal.NewFromString(number)
	if !known || err != nil {
		return true
	}
	if isShare {
		least = least.Mul(s.from.Value).Shift(-2)
	}
	return move.Abs().GreaterThanOrEqual(least)
}

// heldBy returns the option that keeps the step out of the feed, if one does.
func (s step) heldBy(o watch.Options, far, met bool) document.Withheld {
	move, _ := s.move()
	wanted := o.OnlyDrops && move.IsNegative() || o.OnlyRestock && s.restocked()
	aboutStock := !o.OnlyDrops && s.soldOut() || (o.OnlyRestock || !o.OnlyDrops) && s.restocked()
	switch bounds := BoundsOf(o); {
	case !bounds.IsZero() && !met:
		return unmet(bounds, s.now, "")
	case o.OnlyDrops && !wanted:
		return document.Withheld{Rule: "only=drops", Advice: "The price did not fall. Remove only=drops to hear of such changes."}
	case o.OnlyRestock && !wanted:
		return document.Withheld{Rule: "only=restock", Advice: "The product did not come back into stock. Remove only=restock to hear of such changes."}
	case !far && !aboutStock:
		return document.Withheld{Rule: "by=", Advice: fmt.Sprintf("The price is less than %s from %s. Small steps add up, and are reported then.", o.By, s.from)}
	}
	return document.Withheld{}
}

func unmet(bounds amount.Bounds, now document.Reading, text string) document.Withheld {
	return document.Withheld{Rule: bounds.Rule(), Text: text, Advice: now.Verdict(bounds) + ". Move or remove the bound to hear of such changes."}
}
