// Package dom parses HTML into a tree, within limits on its size and depth.
package dom

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/metered"
)

// Parse parses HTML within the limits on its size, as a browser with or without scripts would.
func Parse(source []byte, scripting bool) (*html.Node, error) {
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
	case atom.Script, atom.Style, atom.Title, atom.Textarea, atom.Noscript, atom.Iframe,
		atom.A, atom.P, atom.Li, atom.Dd, atom.Dt, atom.Option, atom.Tbody, atom.Tr, atom.Td, atom.Th:
		return true
	}
	return IsVoid(tag)
}

// IsVoid reports whether the element has no content and no end tag.
func IsVoid(tag atom.Atom) bool {
	switch tag {
	case atom.Area, atom.Base, atom.Br, atom.Col, atom.Embed, atom.Hr, atom.Img, atom.Input, atom.Link,
		atom.Meta, atom.Source, atom.Track, atom.Wbr:
		return true
	}
	return false
}

// BreaksLine reports whether the element starts and ends a line.
func BreaksLine(tag atom.Atom) bool {
	switch tag {
	case atom.Address, atom.Article, atom.Aside, atom.Blockquote, atom.Body, atom.Br, atom.Caption, atom.Center,
		atom.Dd, atom.Details, atom.Dialog, atom.Div, atom.Dl, atom.Dt, atom.Fieldset, atom.Figcaption,
		atom.Figure, atom.Footer, atom.Form, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Header, atom.Hgroup, atom.Hr, atom.Legend, atom.Li, atom.Main, atom.Menu, atom.Nav, atom.Ol,
		atom.Option, atom.P, atom.Plaintext, atom.Pre, atom.Section, atom.Summary, atom.Table, atom.Td,
		atom.Textarea, atom.Th, atom.Tr, atom.Ul, atom.Xmp:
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
	const piece = 1024 // the heap is looked at only between pieces, so a larger one lets it overshoot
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
