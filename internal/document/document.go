// Package document holds the types that the stages of a check pass on: a
// downloaded page, and the blocks or items that are read from it.
package document

import "time"

// Page is a download.
type Page struct {
	URL         string // after redirects; relative links start here
	ContentType string // the header's value, if there was one
	Body        []byte
	Cut         bool // the body went on past the size limit
}

// Kind is what a page was read as.
type Kind string

// A list and a feed have items. The other kinds have blocks.
const (
	KindPage Kind = "page"
	KindList Kind = "list"
	KindFeed Kind = "feed"
	KindJSON Kind = "json"
	KindXML  Kind = "xml"
	KindText Kind = "text"
	KindFile Kind = "file"

	KindProduct Kind = "product" // its blocks are the price and the stock
)

// Document is the part of a page that is compared.
type Document struct {
	Kind   Kind
	Title  string
	Blocks []Block
	Items  []Item

	Product  *Product // with ModePrice, or where Options.Product found one
	Language string   // as the page states it. It is only a hint, and no part of the hash

	Feeds          []string // addresses of the feeds that the page offers
	ItemSelector   string   // the CSS selector that found a list's items
	AssumedCharset string   // set when the page named no encoding and the choice mattered
	NeedsBrowser   bool     // the page has scripts, and next to no text without them
	Gate           Gate     // set if the page has a form that could stand between a visitor and its content
}

// Gate is a kind of form that may keep a visitor from a page.
type Gate string

// The gates.
const (
	GatePassword Gate = "password"
	GateCaptcha  Gate = "captcha"
)

// HasItems reports whether the document is a list or a feed.
func (d *Document) HasItems() bool { return d.Kind == KindList || d.Kind == KindFeed }

// Struck stands on both sides of text that is struck out, such as a former price.
const Struck = "~~"

// Block is one line of a document: a paragraph, a heading, a list item or a
// table row with " | " between its cells.
type Block struct {
	Text    string
	Links   []Link
	Images  []Image
	Heading string // the text of the nearest heading above
	Place   string // where in the page; blocks that replace one another share it
	Chrome  string // the kind of boilerplate that holds it, such as "navigation"; empty for content
	Ranked  bool   // it is in a numbered list, so its position means something

	Region Region
	Record *Record // nil outside any
	Field  uint64  // the same for the same line of two records, and for lines that replace one another
	Cells  []Cell  // of a table row
	Header bool    // the row names the columns of its table
	Time   Time    // its first <time> element
}

// Region is one of the three parts of a page.
type Region uint8

// The regions.
const (
	Main        Region = iota // what the page is about
	Side                      // its header, asides and teasers for other pages
	Boilerplate               // navigation, dialogs, its footer and hidden text
)

// Record is one of several like things on a page: a story, a product or a table row.
type Record struct {
	Number int    // tells it from the other records of its document
	Name   string // its heading or longest link, or else its first cell or line
	Link   string // where it leads, if anywhere
}

// Time is a <time> element.
type Time struct {
	Value string // its datetime attribute
	Text  string
}

// Cell is the part Text[Start:End] of a table row.
type Cell struct {
	Column     string // the name of its column, if the table has a header
	Start, End int
}

// Link is the absolute target of the words Text[Start:End] of its block.
type Link struct {
	URL        string
	Start, End int
}

// Image is a picture in a block.
type Image struct {
	URL string // absolute
	Alt string
}

// Item is one member of a list page or a feed.
type Item struct {
	ID         string // the id that a feed gives it, if any
	Title      string
	Link       string // absolute, or empty
	Author     string
	Published  time.Time
	Updated    time.Time
	Text       string
	HTML       string // foreign markup with absolute links: sanitise it before showing it
	Enclosures []Enclosure
}

// Enclosure is a file attached to an item, such as a podcast episode.
type Enclosure struct {
	URL    string
	Type   string
	Length int64
}
