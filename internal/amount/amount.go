// Package amount reads numbers and sums of money from text, as exact decimals,
// in the ways that shops around the world write them.
package amount

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/shopspring/decimal"
)

// Amount is a number, with its currency if it is money.
type Amount struct {
	Value    decimal.Decimal
	Other    decimal.Decimal // what else the text could mean; zero if nothing
	Sign     string          // the currency as it was written, such as "$" or "kr"; empty for a bare number
	Currency string          // the ISO code, if it is known
}

// freeSign makes the word "Free" money, in no currency.
const freeSign = "free"

// IsMoney reports whether the amount was written with a currency.
func (a Amount) IsMoney() bool { return a.Sign != "" || a.Currency != "" }

// Comparable reports whether two amounts are in the same unit, as far as is known.
func (a Amount) Comparable(b Amount) bool {
	return a.IsMoney() == b.IsMoney() && (a.Currency == b.Currency || a.Currency == "" || b.Currency == "")
}

// stored is an Amount in JSON. A decimal's own form would drop the zero of 44.90.
type stored struct {
	Value    string `json:"value"`
	Sign     string `json:"sign,omitzero"`
	Currency string `json:"currency,omitzero"`
}

// MarshalJSON leaves the other reading out.
func (a Amount) MarshalJSON() ([]byte, error) {
	return json.Marshal(stored{a.Decimal(), a.Sign, a.Currency})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	var s stored
	if err = json.Unmarshal(data, &s); err == nil {
		*a = Amount{Sign: s.Sign, Currency: s.Currency}
		a.Value, err = decimal.NewFromString(s.Value)
	}
	return err
}

// Decimal returns the number as programs read it, such as "1299.00".
func (a Amount) Decimal() string { return a.Value.StringFixed(max(0, -a.Value.Exponent())) }

// String returns the amount as people read it, such as "$1,299.00" or "349 kr".
func (a Amount) String() string {
	if !a.IsMoney() {
		return a.Decimal()
	}
	if a.Sign == freeSign {
		return "Free"
	}
	places := max(0, -a.Value.Exponent())
	if places == 1 {
		places = 2
	}
	size := a.Value.Abs()
	text := humanize.BigComma(size.BigInt())
	if _, fraction, found := strings.Cut(size.StringFixed(places), "."); found {
		text += "." + fraction
	}
	if sign := a.shownSign(); standsBefore(sign) {
		text = sign + text
	} else {
		text += " " + sign
	}
	if a.Value.IsNegative() {
		return "−" + text
	}
	return text
}

// Hints settle what the text leaves open, such as whether 1.849 is near two or
// near two thousand. The zero value takes it for thousands.
type Hints struct {
	Language string    // the page's, such as "de-CH"
	Mark     byte      // the decimal mark, if it is known better than from the language
	Currency string    // the ISO code that "$" or "kr" would stand for
	Near     []float64 // sizes to expect: earlier readings and thresholds
}

// Bounds are a watch's below= and above=. With both, the numbers between them
// are met if there are any, and otherwise those outside.
type Bounds struct{ Below, Above *float64 }

// Sizes returns the bounds that are set, for Hints.Near.
func (b Bounds) Sizes() []float64 {
	var sizes []float64
	for _, bound := range []*float64{b.Above, b.Below} {
		if bound != nil {
			sizes = append(sizes, *bound)
		}
	}
	return sizes
}

// IsZero reports whether neither bound is set.
func (b Bounds) IsZero() bool { return b.Below == nil && b.Above == nil }

// Met reports whether the amount is to be reported. With no bounds, every amount is.
func (b Bounds) Met(a Amount) bool {
	below := b.Below != nil && a.Value.LessThan(decimal.NewFromFloat(*b.Below))
	above := b.Above != nil && a.Value.GreaterThan(decimal.NewFromFloat(*b.Above))
	if b.isRange() {
		return below && above
	}
	return below || above || b.IsZero()
}

func (b Bounds) isRange() bool { return b.Below != nil && b.Above != nil && *b.Above < *b.Below }

// String returns the condition in words, such as "above 10 and below 20".
func (b Bounds) String() string {
	word := func(name string, bound *float64) string {
		if bound == nil {
			return ""
		}
		return name + strconv.FormatFloat(*bound, 'f', -1, 64)
	}
	words := slices.DeleteFunc([]string{word("above ", b.Above), word("below ", b.Below)}, func(w string) bool { return w == "" })
	if b.isRange() {
		return strings.Join(words, " and ")
	}
	return strings.Join(words, " or ")
}

// Rule returns the names of the options that are set, for a note on what was held back.
func (b Bounds) Rule() string {
	switch {
	case b.Above == nil:
		return "below="
	case b.Below == nil:
		return "above="
	}
	return "above= below="
}
