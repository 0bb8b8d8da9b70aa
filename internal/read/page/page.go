// Package page turns an HTML page into blocks of text.
package page

import (
	"net/url"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
)

// Parsed is an HTML page as a tree, before any part of it is selected.
type Parsed struct {
	Source []byte // in UTF-8
	Tree   *html.Node
	Base   *url.URL // where relative links start

	head           pageHead
	assumedCharset string
}

// Parse decodes and parses a download.
func Parse(download document.Page, o read.Options) (*Parsed, error) {
	source, assumed, err := read.Decode(download, o)
	if err != nil {
		return nil, err
	}
	tree, head, err := parsePage(source)
	if err != nil {
		return nil, err
	}
	return &Parsed{Source: source, Tree: tree, Base: head.baseURL(download.URL), head: head, assumedCharset: assumed}, nil
}

// Document returns what the page says about itself, with no blocks or items yet.
func (p *Parsed) Document() *document.Document {
	return &document.Document{
		Kind:           document.KindPage,
		Title:          p.head.title,
		Feeds:          p.head.feedURLs(p.Base),
		AssumedCharset: p.assumedCharset,
		NeedsBrowser:   p.head.needsBrowser(),
	}
}
