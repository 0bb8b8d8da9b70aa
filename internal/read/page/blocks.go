package page

import (
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dom"
)

// TextBlocks returns the visible text of roots, a block for each line.
func TextBlocks(roots []*html.Node, base *url.URL, o read.Options) []document.Block {
	blocks := writeBlocks(roots, base, o).blocks
	if o.NoLinks || o.NoHTML {
		// The analysis has used them all the same.
		for i := range blocks {
			blocks[i].Links = nil
		}
	}
	return blocks
}

// writeBlocks reads the lines of roots and analyses them. What the user has picked is all main region.
func writeBlocks(roots []*html.Node, base *url.URL, o read.Options) *Layout {
	w := blockWriter{
		Layout:     newLayout(roots),
		classLists: map[classListKey]*classList{},
		base:       base,
		images:     !o.NoImages && !o.NoHTML,
		regions:    o.Mode == read.ModeAuto && o.Select == "" && o.XPath == "",
		labels:     o.Mode != read.ModeItems,
		frames:     o.Mode != read.ModeItems && !o.NoLinks && !o.NoHTML,
	}
	for _, root := range roots {
		if Unseen(root) && root.FirstChild != nil {
			// Whoever selects a script or a title wants its text.
			w.children(root, setting{pre: true})
		} else {
			w.node(root, setting{})
		}
		w.endLine(setting{})
	}
	if o.Mode != read.ModeItems {
		w.analyse()
	}
	return &w.Layout
}

// blockWriter turns a tree into blocks, in one walk.
type blockWriter struct {
	Layout
	classLists      map[classListKey]*classList
	base            *url.URL
	images, regions bool
	labels, frames  bool // icons and frames get words, which an item has no use for

	line    openLine
	heading string
}

func (w *blockWriter) analyse() {
	w.measure()
	if w.regions {
		w.findBoilerplate()
	}
	for i, owner := range w.owners {
		w.blocks[i].Field = w.elements[owner].field
	}
	w.findRecords()
	if w.regions {
		w.findSide(w.base)
	}
	for i, owner := range w.owners {
		w.blocks[i].Region, w.blocks[i].Chrome = w.elements[owner].region, w.elements[owner].kind
	}
}

// setting is what a node inherits from the elements around it.
type setting struct {
	href    string
	place   string
	element int32
	classes *classList // of that element
	table   *table
	pre     bool // line breaks in the text count
	row     bool // in a table row, which stays one line
	heading bool
	link    bool
	item    bool // in an article or a list item
	main    bool
	ranked  bool // in a numbered list
	struck  bool
}

func (w *blockWriter) children(n *html.Node, s setting) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		w.node(child, s)
	}
}

func (w *blockWriter) node(n *html.Node, s setting) {
	switch {
	case n.Type == html.TextNode:
		w.text(n.Data, s)
	case n.Type == html.DocumentNode:
		w.children(n, s)
	case n.Type != html.ElementNode || Unseen(n) && n.DataAtom != atom.Iframe:
	default:
		s.classes = w.classListOf(n)
		s.element = w.open(n, s.classes.class, s.element)
		e := &w.elements[s.element]
		if w.regions {
			e.kind, e.guessed = boilerplateKind(n, s, w.heading != "")
		}
		if e.kind != "" {
			w.apart(n, s)
		} else {
			w.element(n, s)
		}
	}
}

// apart writes boilerplate as blocks of its own, without splitting a sentence or
// a row that it stands in.
func (w *blockWriter) apart(n *html.Node, s setting) {
	if dom.BreaksLine(n.DataAtom) {
		w.breakLine(s)
	}
	line, heading := w.line, w.heading
	w.line = openLine{}
	s.row, s.heading = false, false
	w.element(n, s)
	w.endLine(s)
	w.line, w.heading = line, heading
}

func (w *blockWriter) element(n *html.Node, s setting) {
	if !dom.BreaksLine(n.DataAtom) {
		w.inline(n, s)
		return
	}
	cell := s.row && (n.DataAtom == atom.Td || n.DataAtom == atom.Th)
	if cell && len(w.line.cells) > 0 {
		w.line.strike = false
		w.line.begin(s)
		w.line.write(" | ", "")
	}
	w.breakLine(s)
	inner := s
	if !s.row {
		inner.place = placeOf(n, s.classes, s.place)
	}
	switch n.DataAtom {
	case atom.Pre, atom.Textarea, atom.Xmp, atom.Plaintext:
		inner.pre = true
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		inner.heading = true
	case atom.Tr:
		if !s.row { // in a drawing, a <tr> may stand inside a cell
			inner.row = isDataRow(n)
			w.elements[s.element].isRow = inner.row
		}
	case atom.Table:
		inner.table = &table{}
	case atom.Article, atom.Li, atom.Blockquote:
		inner.item = true
	case atom.Ol, atom.Ul:
		inner.ranked = n.DataAtom == atom.Ol
	case atom.Main:
		inner.main = true
	}
	start, images := len(w.line.text), len(w.line.images)
	w.children(n, inner)
	if cell && w.labels && start == len(w.line.text) && images == len(w.line.images) {
		w.text(iconText(n), inner)
	}
	if cell {
		w.line.endCell(start)
	}
	blocks := len(w.blocks)
	if s.row {
		w.line.space = true
	} else if w.endLine(inner); inner.row && s.table != nil && len(w.blocks) > blocks {
		s.table.addRow(n, &w.blocks[blocks])
	}
}

func (w *blockWriter) inline(n *html.Node, s setting) {
	if mark := centsMark(w.line.text, n); mark != "" && (!w.line.space || n.DataAtom == atom.Sup) {
		w.line.text, w.line.space = append(w.line.text, mark...), false
	}
	switch {
	case n.DataAtom == atom.A:
		s.link, s.href = true, read.TargetURL(w.base, unprotectedLink(Attribute(n, AttrHref)))
	case n.DataAtom == atom.Img && w.images:
		source := read.TargetURL(w.base, imageSource(n))
		if source != "" {
			w.line.begin(s)
			w.line.images = append(w.line.images, document.Image{URL: source, Alt: plain.Line(Attribute(n, AttrAlt))})
			w.line.link(s.href, len(w.line.text))
		}
	case n.DataAtom == atom.Iframe:
		if source := embedSource(n); source != "" && w.frames {
			s.link, s.href = true, read.TargetURL(w.base, source)
			w.text(" "+embedLabel+" ", s)
		}
		return
	case n.DataAtom == atom.Del, n.DataAtom == atom.S, n.DataAtom == atom.Strike:
		s.struck = true
	case n.DataAtom == atom.Time && w.line.time.Value == "":
		start, blocks := len(w.line.text), len(w.blocks)
		if w.children(n, s); len(w.blocks) == blocks && start < len(w.line.text) {
			w.line.time = document.Time{Value: Attribute(n, AttrDateTime), Text: strings.TrimSpace(string(w.line.text[start:]))}
		}
		return
	case n.DataAtom == atom.Button:
		w.line.space = true
		defer func() { w.line.space = true }()
	}
	w.children(n, s)
}

func (w *blockWriter) text(text string, s setting) {
	e, length := &w.elements[s.element], int32(len(strings.TrimSpace(text)))
	if e.text += length; s.link {
		e.linked += length
	}
	if length == 0 && !s.pre { // the indentation of the markup, which is most of its texts
		w.line.strike, w.line.space = s.struck, w.line.space || text != ""
		return
	}
	for s.pre {
		line, rest, found := strings.Cut(text, "\n")
		if !found {
			break
		}
		w.line.begin(s)
		w.line.strike = s.struck
		w.line.write(line, s.href)
		w.breakLine(s)
		text = rest
	}
	w.line.begin(s)
	w.line.strike = s.struck
	w.line.write(unprotectedText(text, s.href), s.href)
}

func (w *blockWriter) breakLine(s setting) {
	if s.row {
		w.line.space = true
	} else {
		w.endLine(s)
	}
}

func (w *blockWriter) endLine(s setting) {
	if w.line.empty() && w.line.cells == nil && w.line.time == (document.Time{}) {
		w.line.space = false
		return
	}
	w.line.endStrike()
	line := w.line
	w.line = openLine{text: line.text[:0]}
	text := string(line.text)
	if len(line.images) == 0 && (text == "" || s.row && strings.Trim(text, "| ") == "") {
		return
	}
	w.blocks = append(w.blocks, document.Block{
		Text: text, Links: line.links, Images: line.images, Heading: w.heading, Place: line.place, Ranked: s.ranked,
		Cells: line.cells, Time: line.time,
	})
	w.owners, w.headings = append(w.owners, line.owner), append(w.headings, s.heading && text != "")
	if s.heading && text != "" {
		w.heading = plain.Cut(text, maxTitle)
	}
}
