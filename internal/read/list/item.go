package list

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
)

// itemReader turns the spans of a list into items.
type itemReader struct {
	base      *url.URL
	options   read.Options
	masks     []*metered.Pattern
	allowance *metered.Allowance // of the masks
}

// read returns an item without a title if the span has nothing to show.
func (r itemReader) read(span itemSpan) document.Item {
	const longestTitle = 200
	tree := r.copyItem(span)
	blocks := page.TextBlocks([]*html.Node{tree}, r.base, read.Options{Mode: read.ModeItems})
	for i := range blocks {
		blocks[i] = r.masked(blocks[i])
	}
	title, titleNode := itemTitle(tree, blocks)
	title = r.masked(document.Block{Text: title}).Text
	item := document.Item{Text: joinBlocks(blocks, "\n")}
	item.Title = plain.Cut(plain.Line(cmp.Or(strings.Trim(title, " ,;:|"), item.Text, firstAlt(blocks))), longestTitle)
	item.Published = itemPublished(tree, item.Text)
	if !r.options.NoLinks && !r.options.NoHTML {
		item.Link = r.link(span, tree, titleNode, item.Title, blocks)
	}
	if r.options.NoHTML {
		item.HTML = "<p>" + strings.ReplaceAll(html.EscapeString(item.Text), "\n", "</p><p>") + "</p>"
	} else {
		item.HTML = r.itemHTML(tree)
	}
	return item
}

func (r itemReader) masked(block document.Block) document.Block {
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
		if n.Type == html.ElementNode && slices.Contains(listNameWords(page.Attribute(n, page.AttrClass)), "date") && n.FirstChild != nil {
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

// isUnreadInItem reports whether n is no part of what an item says.
func isUnreadInItem(n *html.Node) bool {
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
func (r itemReader) copyItem(span itemSpan) *html.Node {
	item := &html.Node{Type: html.DocumentNode}
	into := item
	// A link round the item, or round the heading that begins it, is the item's own.
	if outer := span[0].Parent; outer != nil && outer.DataAtom == atom.A {
		into = r.copyElement(outer)
		item.AppendChild(into)
	}
	for _, n := range span {
		r.copyInto(into, n)
	}
	return item
}

func (r itemReader) copyInto(parent, n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: n.Data})
	case n.Type != html.ElementNode, isUnreadInItem(n), n.DataAtom == atom.Img && (r.options.NoImages || r.options.NoHTML):
	default:
		copied := r.copyElement(n)
		parent.AppendChild(copied)
		for child := range n.ChildNodes() {
			r.copyInto(copied, child)
		}
	}
}

func (r itemReader) copyElement(n *html.Node) *html.Node {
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
		keep(page.AttrSrc, read.TargetURL(r.base, cmp.Or(page.Attribute(n, page.AttrLazySrc), page.Attribute(n, page.AttrSrc))))
		keep(page.AttrAlt, page.Attribute(n, page.AttrAlt))
	case atom.Time:
		keep("datetime", page.Attribute(n, "datetime"))
	}
	keep(page.AttrClass, strings.TrimSpace(page.Attribute(n, page.AttrClass)+" "+page.Attribute(n, "itemprop")))
	return copied
}

// itemHTML writes a copied item so that it can stand alone. It changes the copy.
func (r itemReader) itemHTML(item *html.Node) string {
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
		return html.EscapeString(itemLine(item)) // a tree that HTML cannot express, as foreign elements can make
	}
	return strings.TrimSpace(out.String())
}

var needsOwnParent = plain.Pattern(`^(?:li|dt|dd|tr)$`)

// itemLine returns n's text as one line.
func itemLine(n *html.Node) string {
	return joinBlocks(page.TextBlocks([]*html.Node{n}, &url.URL{}, read.Options{Mode: read.ModeItems, NoHTML: true}), " ")
}

func joinBlocks(blocks []document.Block, separator string) string {
	var lines []string
	for _, block := range blocks {
		if block.Text != "" {
			lines = append(lines, block.Text)
		}
	}
	return strings.Join(lines, separator)
}
