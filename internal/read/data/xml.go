package data

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
	"pagefeed/internal/read/xmlscan"
)

const maxXMLNodes = 2_000_000

// readXML adds a line for each element that has attributes or text, behind its path:
//
//	catalog/book id="7"
//	catalog/book/price: 44.90
//
// Of a selected element that holds only text, the line is that text.
func (l *sourceLines) readXML(download document.Page, o read.Options) error {
	o.Charset = cmp.Or(o.Charset, read.StatedCharset(download), "utf-8")
	text, _, err := read.Decode(download, o)
	if err != nil {
		return err
	}
	tree, err := parseXML(xmlscan.Repair(text))
	if err != nil {
		return fmt.Errorf("the page cannot be read as XML (mode=exact compares it as text): %w", err)
	}
	roots, err := selection.Roots(tree, o)
	if err != nil {
		return err
	}
	for _, root := range roots {
		if only := root.FirstChild; root != tree && only != nil && only == root.LastChild && only.Type == html.TextNode {
			root = only
		}
		l.addXML(root, "")
	}
	return nil
}

func (l *sourceLines) addXML(n *html.Node, path string) {
	if l.err != nil {
		return
	}
	switch n.Type {
	case html.TextNode:
		if text := page.CleanText(n.Data); text != "" && path != "" {
			l.add(document.Block{Text: path + ": " + text, Place: path})
		} else {
			l.add(document.Block{Text: text})
		}
		return
	case html.ElementNode:
		path = strings.TrimPrefix(path+"/"+n.Namespace, "/")
		var attributes []string
		for _, a := range n.Attr {
			if a.Key != "xmlns" && !strings.HasPrefix(a.Key, "xmlns:") {
				attributes = append(attributes, " "+a.Namespace+"="+strconv.Quote(page.CleanText(a.Val)))
			}
		}
		slices.Sort(attributes)
		if len(attributes) > 0 || n.FirstChild == nil {
			l.add(document.Block{Text: path + strings.Join(attributes, ""), Place: path})
		}
	}
	for child := range n.ChildNodes() {
		l.addXML(child, path)
	}
}

// parseXML builds the kind of tree that selectors work on. CSS matches names in
// lower case and XPath as written, so a name is kept both ways: as written in Namespace.
// No entity that the document defines is expanded.
func parseXML(text []byte) (*html.Node, error) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	tree := &html.Node{Type: html.DocumentNode}
	open, depth := tree, 0
	for range maxXMLNodes {
		token, err := decoder.RawToken()
		switch {
		case errors.Is(err, io.EOF) && open == tree:
			return tree, nil
		case errors.Is(err, io.EOF):
			return nil, fmt.Errorf("it ends inside <%s>", open.Namespace)
		case err != nil:
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if depth++; depth > maxNesting {
				return nil, fmt.Errorf("it is nested more than %d deep", maxNesting)
			}
			open.AppendChild(xmlElement(token))
			open = open.LastChild
		case xml.EndElement:
			if name := qualifiedName(token.Name); name != open.Namespace {
				return nil, fmt.Errorf("</%s> closes no element", name)
			}
			open, depth = open.Parent, depth-1
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				open.AppendChild(&html.Node{Type: html.TextNode, Data: string(token)})
			}
		}
	}
	return nil, fmt.Errorf("it has more than %d tags and texts", maxXMLNodes)
}

func xmlElement(tag xml.StartElement) *html.Node {
	name := qualifiedName(tag.Name)
	element := &html.Node{Type: html.ElementNode, Data: strings.ToLower(name), Namespace: name}
	for _, a := range tag.Attr {
		name := qualifiedName(a.Name)
		element.Attr = append(element.Attr, html.Attribute{Key: strings.ToLower(name), Namespace: name, Val: a.Value})
	}
	return element
}

func qualifiedName(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}
