package document

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"pagefeed/internal/amount"
)

// Product is what a shop's page says of the one thing that it sells.
type Product struct {
	Name    string
	Variant string         // the offer that was taken, if there are several
	Price   *amount.Amount // nil if the page names none
	Stock   Stock
}

// Label returns the product's name, with its variant.
func (p *Product) Label() string {
	if strings.Contains(p.Variant, p.Name) || p.Variant == "" {
		return cmp.Or(p.Variant, p.Name)
	}
	return p.Name + ", " + p.Variant
}

// Stock is whether a product can be ordered.
type Stock string

// The states of stock.
const (
	StockUnknown Stock = ""
	InStock      Stock = "in stock"
	OutOfStock   Stock = "out of stock"
)

// Reading is a price or a watched number, as a check found it. It holds until the next one.
type Reading struct {
	Time   time.Time      `json:"time"`
	Amount *amount.Amount `json:"amount,omitzero"` // nil if the page named none
	Stock  Stock          `json:"stock,omitzero"`
}

// Equal reports whether two readings say the same, whatever their times.
func (r Reading) Equal(other Reading) bool {
	if r.Amount == nil || other.Amount == nil {
		return r.Amount == other.Amount && r.Stock == other.Stock
	}
	return r.Amount.Value.Equal(other.Amount.Value) && r.Amount.Comparable(*other.Amount) && r.Stock == other.Stock
}

// String returns the reading in words, such as "$44.90, out of stock".
func (r Reading) String() string {
	switch {
	case r.Amount == nil:
		return cmp.Or(string(r.Stock), "no price")
	case r.Stock == OutOfStock:
		return r.Amount.String() + ", " + string(r.Stock)
	}
	return r.Amount.String()
}

// Verdict says whether the reading meets the bounds, such as "$44.90 is not below 40".
func (r Reading) Verdict(bounds amount.Bounds) string {
	switch {
	case r.Amount == nil:
		return "No price is shown, so it is not " + bounds.String()
	case bounds.Met(*r.Amount):
		return r.Amount.String() + " is " + bounds.String()
	}
	return r.Amount.String() + " is not " + bounds.String()
}

// Followed is what is remembered of a watch's price or number. It is stored as Status.Followed.
type Followed struct {
	Last      Reading        `json:"last"`
	Lowest    *amount.Amount `json:"lowest,omitzero"`
	Reference *amount.Amount `json:"reference,omitzero"` // the price that by= measures from
	Bounds    amount.Bounds  `json:"bounds,omitzero"`
	Met       bool           `json:"met,omitzero"` // there were bounds, and Last met them
}

// Unmet says that the bounds are not met and by which amount, or returns "". f may be nil.
func (f *Followed) Unmet() string {
	if f == nil || f.Met || f.Bounds.IsZero() {
		return ""
	}
	return f.Last.Verdict(f.Bounds)
}

// DecodeFollowed returns nil for a watch that follows no amount.
func DecodeFollowed(data []byte) *Followed {
	var f *Followed
	if len(data) == 0 || json.Unmarshal(data, &f) != nil {
		return nil
	}
	return f
}
