// Package page turns an HTML page into blocks of text, each with its region, record and field.
package page

import (
	"net/url"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dom"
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
	return ParseDecoded(source, download.URL, assumed)
}

// ParseDecoded is Parse for a page that read.Decode has turned into UTF-8.
func ParseDecoded(source []byte, address, assumedCharset string) (*Parsed, error) {
	tree, head, err := parsePage(source)
	if err != nil {
		return nil, err
	}
	return &Parsed{Source: source, Tree: tree, Base: head.baseURL(address), head: head, assumedCharset: assumedCharset}, nil
}

// Document returns what the page says about itself, with no blocks or items yet.
func (p *Parsed) Document() *document.Document {
	return &document.Document{
		Kind:           document.KindPage,
		Title:          p.head.title,
		Feeds:          p.head.feedURLs(p.Base),
		AssumedCharset: p.assumedCharset,
		Gate:           p.head.gate,
		NeedsBrowser:   p.head.needsBrowser(),
	}
}

// parsePage parses source as a browser that runs scripts would. If that leaves
// next to no text and the page has its content in <noscript>, as some forums
// do, it is parsed as a browser without scripts would.
func parsePage(source []byte) (*html.Node, pageHead, error) {
	tree, err := dom.Parse(source, true)
	if err != nil {
		return nil, pageHead{}, err
	}
	head := readHead(tree)
	if head.text < littleText && head.noscript {
		if plainTree, err := dom.Parse(source, false); err == nil {
			if plainHead := readHead(plainTree); plainHead.text >= enoughText {
				return plainTree, plainHead, nil
			}
		}
	}
	return tree, head, nil
}
