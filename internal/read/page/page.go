// Package page turns an HTML page into blocks of text, each with its region, record and field.
package page

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/metered"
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
	tree, err := ParseTree(source, true)
	if err != nil {
		return nil, pageHead{}, err
	}
	head := readHead(tree)
	if head.text < littleText && head.noscript {
		if plainTree, err := ParseTree(source, false); err == nil {
			if plainHead := readHead(plainTree); plainHead.text >= enoughText {
				return plainTree, plainHead, nil
			}
		}
	}
	return tree, head, nil
}

// ParseTree parses HTML within the limits on its size, as a browser with or without scripts would.
func ParseTree(source []byte, scripting bool) (*html.Node, error) {
	if hasTooManyTags(source) {
		return nil, errPageCost
	}
	option := html.ParseOptionEnableScripting(scripting)
	tree, err := html.ParseWithOptions(&heapWatcher{rest: source}, option)
	if err != nil && !errors.Is(err, errPageCost) {
		// The parser refuses more than 512 open elements, which unclosed tags soon reach.
		tree, err = html.ParseWithOptions(bytes.NewReader(flattened(source)), option)
	}
	if err != nil {
		return nil, fmt.Errorf("the page cannot be read as HTML: %w", err)
	}
	return tree, nil
}

// flatDepth leaves room for the elements that flattened does not count, of which
// a table has three for each one counted.
const flatDepth = 100

// flattened returns source with the same text, lines and links, but without the
// tags that only style text or that nest deeper than flatDepth.
func flattened(source []byte) []byte {
	var (
		out     = make([]byte, 0, len(source))
		open    []string
		dropped = map[string]int{}
	)
	tokens := html.NewTokenizer(bytes.NewReader(source))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		start := len(out)
		out = append(out, tokens.Raw()...)
		nameBytes, _ := tokens.TagName()
		name, tag := string(nameBytes), atom.Lookup(nameBytes)
		switch {
		case name == "" || cannotNest(tag):
			continue
		case OnlyStyles(tag):
		case kind == html.EndTagToken && dropped[name] > 0:
			dropped[name]--
		case kind == html.EndTagToken:
			for i, opened := range slices.Backward(open) {
				if opened == name {
					open = open[:i]
					break
				}
			}
			continue
		case len(open) < flatDepth:
			open = append(open, name)
			continue
		default:
			dropped[name]++
		}
		out = out[:start]
		if BreaksLine(tag) {
			out = append(out, "<br>"...)
		}
	}
	return out
}

// cannotNest reports whether the element is empty, holds raw text, or is closed
// by the next of its kind.
func cannotNest(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Source, atom.Track, atom.Wbr,
		atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Noscript, atom.Iframe,
		atom.A, atom.P, atom.Li, atom.Dd, atom.Dt, atom.Option, atom.Tbody, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return false
}

// OnlyStyles reports whether the element is one that the parser opens again in
// every block after one that left it unclosed.
func OnlyStyles(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small,
		atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// The size limit alone does not bound a page's tree. A tag of three bytes makes a node of a
// hundred, and the parser copies every unclosed styling element into each later paragraph, so
// that 100 kB can make ten million nodes. Only the heap's growth shows the latter.
const (
	maxStartTags                        = 1_000_000
	parseHeapGrowth, parseGrowthPerByte = 384 << 20, 8
)

var errPageCost = fmt.Errorf("the page has more than %d elements, or takes too much memory to parse", maxStartTags)

func hasTooManyTags(source []byte) bool {
	if bytes.Count(source, []byte("<")) <= maxStartTags {
		return false
	}
	starts := 0
	for i := range len(source) - 1 {
		if letter := source[i+1] | 0x20; source[i] == '<' && (letter >= 'a' && letter <= 'z' || source[i+1] == '!' || source[i+1] == '?') {
			starts++
		}
	}
	return starts > maxStartTags
}

// A heapWatcher hands a page to the parser in small pieces, and fails once the heap has grown too much.
type heapWatcher struct {
	rest    []byte
	read    int
	maxHeap uint64
}

func (w *heapWatcher) Read(buffer []byte) (int, error) {
	const piece = 1024
	switch {
	case len(w.rest) == 0:
		return 0, io.EOF
	case w.read == 0: // most items of a feed end within it
	case w.maxHeap == 0:
		w.maxHeap = metered.LiveHeap() + parseHeapGrowth
	case metered.LiveHeap() > w.maxHeap+uint64(parseGrowthPerByte*w.read):
		return 0, errPageCost
	}
	n := copy(buffer, w.rest[:min(len(w.rest), piece)])
	w.rest, w.read = w.rest[n:], w.read+n
	return n, nil
}
