package filter

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"mime"
	"slices"
	"strconv"
	"strings"

	"github.com/antchfx/xpath"
	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"pagefeed/internal/plain"
)

const maxXMLNodes = 2_000_000

var xmlDeclaration = plain.Pattern(`^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

// statedCharset returns the encoding that a JSON or XML page states, in the order
// of RFC 7303: a byte order mark, the header, the XML declaration.
func statedCharset(page Page) string {
	_, parameters, _ := mime.ParseMediaType(page.ContentType)
	if encoding, _ := charset.Lookup(parameters["charset"]); encoding != nil || isUTF16(page.Body) || bytes.HasPrefix(page.Body, []byte("\uFEFF")) {
		_, name, _ := charset.DetermineEncoding(page.Body, page.ContentType)
		return name
	}
	if declared := xmlDeclaration().FindSubmatch(opening(page.Body)); declared != nil {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		if _, name := charset.Lookup(string(declared[1])); !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	return ""
}

// readXML adds a line for each element that has attributes or text, behind its path:
//
//	catalog/book id="7"
//	catalog/book/price: 44.90
//
// Of a selected element that holds only text, the line is that text.
func (l *sourceLines) readXML(page Page, o Options) error {
	o.Charset = cmp.Or(o.Charset, statedCharset(page), "utf-8")
	text, _, err := decode(page, o)
	if err != nil {
		return err
	}
	tree, err := parseXML(repairXML(text))
	if err != nil {
		return fmt.Errorf("the page cannot be read as XML (mode=exact compares it as text): %w", err)
	}
	roots, err := chooseRoots(tree, o)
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
		if text := l.clean(n.Data); text != "" && path != "" {
			l.add(Block{Text: path + ": " + text, Place: path})
		} else {
			l.add(Block{Text: text})
		}
		return
	case html.ElementNode:
		path = strings.TrimPrefix(path+"/"+n.Namespace, "/")
		var attributes []string
		for _, a := range n.Attr {
			if a.Key != "xmlns" && !strings.HasPrefix(a.Key, "xmlns:") {
				attributes = append(attributes, " "+a.Namespace+"="+strconv.Quote(l.clean(a.Val)))
			}
		}
		slices.Sort(attributes)
		if len(attributes) > 0 || n.FirstChild == nil {
			l.add(Block{Text: path + strings.Join(attributes, ""), Place: path})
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

// writtenName returns the name of the current node as an XML page spells it.
// On an HTML page that is the name that the parser gave it.
func (m *meteredNavigator) writtenName() string {
	name, element := m.NodeNavigator.LocalName(), m.Current()
	written := element.Namespace
	if m.NodeType() == xpath.AttributeNode {
		written = element.Attr[slices.IndexFunc(element.Attr, func(a html.Attribute) bool { return a.Key == name })].Namespace
	}
	if strings.EqualFold(written, name) {
		return written
	}
	return name
}

func (m *meteredNavigator) LocalName() string {
	name := m.writtenName()
	return name[strings.IndexByte(name, ':')+1:]
}

func (m *meteredNavigator) Prefix() string {
	name := m.writtenName()
	return name[:max(strings.IndexByte(name, ':'), 0)]
}
