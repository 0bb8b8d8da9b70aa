// Package read holds what all readers of a download share: the options, decoding, masks and addresses.
// Each package below it reads one kind of source. None does any I/O.
package read

import (
	"fmt"

	"github.com/antchfx/xpath"
	"github.com/itchyny/gojq"
	"golang.org/x/net/html/charset"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/metered"
)

// Mode is how a page is compared.
type Mode string

// The modes of the watchlist's mode= option.
const (
	ModeAuto  Mode = ""      // text, link targets and images, with noise held back
	ModeText  Mode = "text"  // the same, with nothing held back
	ModeExact Mode = "exact" // the markup itself
	ModeItems Mode = "items" // the items of a list page
	ModePrice Mode = "price" // the price and stock of one product
)

// Options say which part of a page counts. The zero value takes all of it.
type Options struct {
	Mode     Mode
	NoLinks  bool     // leave out link targets
	NoImages bool     // leave out images
	NoHTML   bool     // leave out everything but text
	Select   string   // CSS: take only these elements
	XPath    string   // take only what this expression gives
	JQ       string   // take only what this query gives of a JSON page
	Item     string   // CSS: the items of a list page; implies ModeItems
	Ignore   []string // CSS: leave out these elements
	Mask     []string // regular expressions: leave out this text
	Charset  string   // the page's encoding, whatever it says itself

	Variant string // with ModePrice: text in the name or article number of the offer to follow
	Product bool   // in other modes, read the product too if the page is plainly one's

	ItemTitle, ItemLink, ItemDate string // CSS: where these are inside an item
}

// XPath 2.0 added regular expressions, which its library could not interrupt.
var (
	xpathPattern = plain.Pattern(`(?:matches|replace)[\s\pZ\x0b\x85]*\(`)
	xpathString  = plain.Pattern(`"[^"]*"|'[^']*'`)
)

// Validate reports the first selector, query, pattern or encoding that cannot be used.
func (o Options) Validate() error {
	for _, selector := range append([]string{o.Select, o.Item, o.ItemTitle, o.ItemLink, o.ItemDate}, o.Ignore...) {
		if selector == "" {
			continue
		}
		if _, err := new(metered.Allowance).Selector(selector); err != nil {
			return err
		}
	}
	for _, pattern := range o.Mask {
		if err := metered.CheckPattern(pattern); err != nil {
			return err
		}
	}
	if o.XPath != "" {
		if _, err := xpath.Compile(o.XPath); err != nil {
			return fmt.Errorf("%.80q is not an XPath expression: %w", o.XPath, err)
		}
		if xpathPattern().MatchString(xpathString().ReplaceAllString(o.XPath, "")) {
			return fmt.Errorf("matches() and replace() are not supported, in %.80q: use contains(), or mask=", o.XPath)
		}
	}
	if o.JQ != "" {
		query, err := gojq.Parse(o.JQ)
		if err == nil {
			_, err = gojq.Compile(query)
		}
		if err != nil {
			return fmt.Errorf("%.80q is not a jq query: %w", o.JQ, err)
		}
	}
	if o.Charset != "" {
		if encoding, _ := charset.Lookup(o.Charset); encoding == nil {
			return fmt.Errorf("%q is not a known encoding", o.Charset)
		}
	}
	return nil
}
