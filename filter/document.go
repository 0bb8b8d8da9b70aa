// Package filter turns the bytes of a page into a document: the blocks of text,
// or the items, that two checks of the page are compared by.
//
// It does no I/O. The same page and options always give the same document,
// unless they pass a limit on time or memory, which is an error.
package filter

import (
	"pagefeed/internal/document"
	"pagefeed/internal/read"
)

type (
	// Page is a download.
	Page = document.Page
	// Kind is what a page was read as.
	Kind = document.Kind
	// Document is the part of a page that is compared.
	Document = document.Document
	// Block is one line of a document: a paragraph, a heading, a list item or a
	// table row with " | " between its cells.
	Block = document.Block
	// Region is the part of a page that a block is in.
	Region = document.Region
	// Record is one of several like things on a page: a story, a product or a table row.
	Record = document.Record
	// Cell is the part Text[Start:End] of a table row.
	Cell = document.Cell
	// Link is the absolute target of the words Text[Start:End] of its block.
	Link = document.Link
	// Image is a picture in a block.
	Image = document.Image
	// Item is one member of a list page or a feed.
	Item = document.Item
	// Product is the price and stock of what a page sells.
	Product = document.Product
	// Enclosure is a file attached to an item, such as a podcast episode.
	Enclosure = document.Enclosure
)

// A list and a feed have items. The other kinds have blocks.
const (
	KindPage = document.KindPage
	KindList = document.KindList
	KindFeed = document.KindFeed
	KindJSON = document.KindJSON
	KindXML  = document.KindXML
	KindText = document.KindText
	KindFile = document.KindFile

	KindProduct = document.KindProduct
)

// Struck stands on both sides of text that is struck out, such as a former price.
const Struck = document.Struck

// Options say which part of a page counts. The zero value takes all of it.
type Options = read.Options

// Mode is how a page is compared.
type Mode = read.Mode

// The modes of the watchlist's mode= option.
const (
	ModeAuto  = read.ModeAuto  // text, link targets and images, with noise held back
	ModeText  = read.ModeText  // the same, with nothing held back
	ModeExact = read.ModeExact // the markup itself
	ModeItems = read.ModeItems // the items of a list page
	ModePrice = read.ModePrice // the price and stock of one product
)
