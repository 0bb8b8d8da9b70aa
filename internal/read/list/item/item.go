// Package item reads one item of a list: its title, link, date and body.
package item

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/body"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
)

// Reader turns the spans of a list into items.
type Reader struct {
	base                    *url.URL
	titleAt, linkAt, dateAt *metered.Selector // nil unless the options name them
	options                 read.Options
	masks                   []*metered.Pattern
	allowance               *metered.Allowance // of the masks and selectors
}

// NewReader returns a reader for the items of a page.
func NewReader(base *url.URL, o read.Options) (r Reader, err error) {
	r = Reader{base: base, options: o, allowance: new(metered.Allowance)}
	compile := func(source string) (selector *metered.Selector) {
		if source != "" && err == nil {
			selector, err = r.allowance.Selector(source)
		}
		return selector
	}
	r.masks, err = read.CompileEach(o.Mask, r.allowance.Pattern)
	r.titleAt, r.linkAt, r.dateAt = compile(o.ItemTitle), compile(o.ItemLink), compile(o.ItemDate)
	return r, err
}

// Err reports a mask or a selector that took too long.
func (r Reader) Err() error { return r.allowance.Err() }

// CheckParts returns an error if title=, link= or date= matches nothing in the elements of a whole list.
func (r Reader) CheckParts(nodes []*html.Node) error {
	for _, part := range []struct {
		option, source string
		selector       *metered.Selector
	}{{"title", r.options.ItemTitle, r.titleAt}, {"link", r.options.ItemLink, r.linkAt}, {"date", r.options.ItemDate, r.dateAt}} {
		if part.selector != nil && firstMatch(nodes, part.selector) == nil {
			return cmp.Or(r.Err(), fmt.Errorf("%s=%q matches nothing in any item; try it with `pagefeed preview`", part.option, part.source))
		}
	}
	return nil
}

// Read returns the item that some siblings make. It has no title if they have nothing to show.
// For a card, link and headline are its own. Without them, both are looked for in the text.
func (r Reader) Read(nodes []*html.Node, link *html.Node, headline string) document.Item {
	const longestTitle = 200
	tree := r.copyItem(nodes)
	blocks := page.TextBlocks([]*html.Node{tree}, r.base, read.Options{Mode: read.ModeItems})
	for i := range blocks {
		blocks[i] = r.masked(blocks[i])
	}
	var titleNode *html.Node
	title := headline
	if chosen := firstMatch(nodes, r.titleAt); chosen != nil {
		title = cmp.Or(Text(chosen), page.Attribute(chosen, page.AttrAlt))
	}
	if title == "" {
		title, titleNode = itemTitle(tree, blocks)
	}
	title = r.masked(document.Block{Text: title}).Text
	item := document.Item{Text: Join(blocks, "\n")}
	item.Title = plain.Cut(plain.Line(cmp.Or(strings.Trim(title, " ,;:|"), item.Text, firstAlt(blocks))), longestTitle)
	if chosen := firstMatch(nodes, r.dateAt); chosen != nil {
		item.Published = dates.Parse(cmp.Or(page.Attribute(chosen, page.AttrDateTime), page.Attribute(chosen, "content"), Text(chosen)))
	} else {
		item.Published = itemPublished(tree, item.Text)
	}
	if !r.options.NoLinks && !r.options.NoHTML {
		item.Link = cmp.Or(r.address(firstMatch(nodes, r.linkAt)), r.address(link), r.webLink(page.Attribute(nodes[0], "data-href")))
		if item.Link == "" {
			item.Link = r.link(nodes, tree, titleNode, item.Title, blocks)
		}
	}
	if r.options.NoHTML {
		item.HTML = "<p>" + strings.ReplaceAll(html.EscapeString(item.Text), "\n", "</p><p>") + "</p>"
	} else {
		item.HTML = r.itemHTML(tree)
	}
	return item
}

// firstMatch returns the first element of an item that a selector matches, or nil.
func firstMatch(item []*html.Node, selector *metered.Selector) *html.Node {
	for i := 0; selector != nil && i < len(item); i++ {
		if matches := selector.MatchAll(item[i]); len(matches) > 0 {
			return matches[0]
		}
	}
	return nil
}

// address returns where the link that is n, or is around or inside n, leads on the web, or "".
func (r Reader) address(n *html.Node) string {
	if n == nil {
		return ""
	}
	for _, a := range slices.Concat(slices.Collect(Links([]*html.Node{n})), slices.Collect(n.Ancestors())) {
		if address := r.webLink(page.Attribute(a, page.AttrHref)); address != "" {
			return address
		}
	}
	return ""
}

// webLink returns href as an absolute address on the web, or "".
func (r Reader) webLink(href string) string {
	if address := body.URL(r.base, href); href != "" && IsWebLink(address) {
		return address
	}
	return ""
}

func (r Reader) masked(block document.Block) document.Block {
	for _, mask := range r.masks {
		block = read.CutSpans(block, mask.FindAll(block.Text))
	}
	return block
}

func firstAlt(blocks []document.Block) string {
	for _, block := range blocks {
		for _, image := range block.Images {
			if image.Alt != "" {
				return image.Alt
			}
		}
	}
	return ""
}

// itemPublished prefers a date that the markup points out to one in the text.
func itemPublished(tree *html.Node, text string) time.Time {
	for n := range tree.Descendants() {
		if date := dates.Parse(page.Attribute(n, "datetime")); !date.IsZero() {
			return date
		}
		if n.Type == html.ElementNode && slices.Contains(wordsOfName(page.Attribute(n, page.AttrClass)), "date") && n.FirstChild != nil {
			if date, ok := dates.Find(n.FirstChild.Data); ok && strings.Contains(text, strings.TrimSpace(n.FirstChild.Data)) {
				return date.Time
			}
		}
	}
	// Deep inside a long text, a date is more likely one that the text speaks of.
	const near = 300
	date, ok := dates.Find(text[:min(len(text), near)])
	if lastLine := text[strings.LastIndex(text, "\n")+1:]; !ok && len(lastLine) < near {
		date, _ = dates.Find(lastLine)
	}
	return date.Time
}

// IsUnread reports whether n is no part of what an item says.
func IsUnread(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Select, atom.Textarea, atom.Input, atom.Svg:
		return true
	case atom.A: // the mark beside a heading that links to it
		if sign := n.FirstChild; sign != nil && sign == n.LastChild && sign.Type == html.TextNode {
			return strings.Contains(page.Attribute(n, page.AttrHref), "#") && strings.Trim(sign.Data, "¶#§🔗\uf0c1 \n") == ""
		}
	}
	return page.Unseen(n)
}

// copyItem returns a span as a tree of its own, without what the options leave
// out, and with absolute links.
func (r Reader) copyItem(nodes []*html.Node) *html.Node {
	item := &html.Node{Type: html.DocumentNode}
	into := item
	// A link round the item, or round the heading that begins it, is the item's own.
	if outer := nodes[0].Parent; outer != nil && outer.DataAtom == atom.A {
		into = r.copyElement(outer)
		item.AppendChild(into)
	}
	for _, n := range nodes {
		r.copyInto(into, n)
	}
	return item
}

func (r Reader) copyInto(parent, n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: n.Data})
	case n.Type != html.ElementNode, IsUnread(n), n.DataAtom == atom.Img && (r.options.NoImages || r.options.NoHTML):
	default:
		copied := r.copyElement(n)
		parent.AppendChild(copied)
		for child := range n.ChildNodes() {
			r.copyInto(copied, child)
		}
	}
}

func (r Reader) copyElement(n *html.Node) *html.Node {
	copied := &html.Node{Type: html.ElementNode, DataAtom: n.DataAtom, Data: n.Data}
	keep := func(key, value string) {
		if value != "" {
			copied.Attr = append(copied.Attr, html.Attribute{Key: key, Val: value})
		}
	}
	switch n.DataAtom {
	case atom.A:
		if href := strings.TrimSpace(page.Attribute(n, page.AttrHref)); href != "" && href != "#" {
			keep(page.AttrHref, read.TargetURL(r.base, href))
		}
	case atom.Img:
		keep(page.AttrSrc, read.TargetURL(r.base, body.ImageSource(n)))
		keep(page.AttrAlt, page.Attribute(n, page.AttrAlt))
	case atom.Time:
		keep("datetime", page.Attribute(n, "datetime"))
	}
	class := page.Attribute(n, page.AttrClass) + " " + page.Attribute(n, "itemprop")
	if isMarkedTitle(n) {
		class += " title" // the attributes that say so are not copied
	}
	keep(page.AttrClass, strings.TrimSpace(class))
	return copied
}

// itemHTML writes a copied item so that it can stand alone. It changes the copy.
func (r Reader) itemHTML(item *html.Node) string {
	for n := range item.Descendants() {
		switch {
		case n.Type == html.TextNode:
			for _, mask := range r.masks {
				n.Data = mask.Remove(n.Data)
			}
		case n.DataAtom == atom.A && r.options.NoLinks:
			n.DataAtom, n.Data, n.Attr = atom.Span, "span", nil
		case n.DataAtom == atom.Td || n.DataAtom == atom.Th:
			if n.Parent.Parent == item {
				n.DataAtom, n.Data = atom.Div, "div"
			}
		case n.Parent == item && needsOwnParent().MatchString(n.Data):
			n.DataAtom, n.Data = atom.Div, "div"
		}
		if last := len(n.Attr) - 1; last >= 0 && n.Attr[last].Key == page.AttrClass {
			n.Attr = n.Attr[:last]
		}
	}
	var out strings.Builder
	if err := html.Render(&out, item); err != nil {
		return html.EscapeString(Text(item)) // a tree that HTML cannot express, as foreign elements can make
	}
	return strings.TrimSpace(out.String())
}

var needsOwnParent = plain.Pattern(`^(?:li|dt|dd|tr)$`)

// Text returns n's text as one line.
func Text(n *html.Node) string { return Join(Lines(n), " ") }

// Lines returns the lines of n.
func Lines(n *html.Node) []document.Block {
	return page.TextBlocks([]*html.Node{n}, &url.URL{}, read.Options{Mode: read.ModeItems, NoHTML: true})
}

// Join returns the text of blocks.
func Join(blocks []document.Block, separator string) string {
	var lines []string
	for _, block := range blocks {
		if block.Text != "" {
			lines = append(lines, block.Text)
		}
	}
	return strings.Join(lines, separator)
}
