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
)

// Document is the part of a page that is compared.
type Document struct {
	Kind   Kind
	Title  string
	Blocks []Block
	Items  []Item

	Feeds          []string // addresses of the feeds that the page offers
	ItemSelector   string   // the CSS selector that found a list's items
	AssumedCharset string   // set when the page named no encoding and the choice mattered
	NeedsBrowser   bool     // the page has scripts, and next to no text without them
}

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
	Chrome  string // the page furniture that holds it, such as "navigation"; empty for content
	Ranked  bool   // it is in a numbered list, so its position means something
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
