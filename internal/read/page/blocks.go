package page

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
)

// TextBlocks returns the visible text of roots, a block for each line.
func TextBlocks(roots []*html.Node, base *url.URL, o read.Options) []document.Block {
	w := blockWriter{
		base:       base,
		links:      !o.NoLinks && !o.NoHTML,
		images:     !o.NoImages && !o.NoHTML,
		markChrome: o.Mode == read.ModeAuto && o.Select == "" && o.XPath == "",
		labels:     o.Mode != read.ModeItems,
		regions:    regions{{}},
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
	w.regions.mark(w.blocks, w.regionOf)
	return w.blocks
}

// blockWriter turns a tree into blocks, in one walk.
type blockWriter struct {
	base                      *url.URL
	links, images, markChrome bool
	labels                    bool // icons and frames get words, which an item has no use for

	line     openLine
	heading  string
	blocks   []document.Block
	regions  regions
	regionOf []int32 // for each block
}

// setting is what a node inherits from the elements around it.
type setting struct {
	href    string
	place   string
	region  int32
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
	case !w.markChrome:
		w.element(n, s)
	default:
		if kind, guessed := chromeKind(n, s.item, s.main && w.heading != ""); kind != "" {
			w.chrome(n, w.regions.open(kind, guessed, s.region), s)
		} else {
			w.element(n, s)
		}
	}
}

// chrome writes an element as blocks of its own, without splitting a sentence or
// a row that it stands in.
func (w *blockWriter) chrome(n *html.Node, region int32, s setting) {
	if BreaksLine(n.DataAtom) {
		w.breakLine(s)
	}
	line, heading := w.line, w.heading
	w.line = openLine{}
	s.region, s.row, s.heading = region, false, false
	w.element(n, s)
	w.endLine(s)
	w.line, w.heading = line, heading
}

func (w *blockWriter) element(n *html.Node, s setting) {
	if !BreaksLine(n.DataAtom) {
		w.inline(n, s)
		return
	}
	cell := s.row && (n.DataAtom == atom.Td || n.DataAtom == atom.Th)
	if cell && n != firstCell(n.Parent) {
		w.line.strike = false
		w.line.write(" | ", "")
	}
	w.breakLine(s)
	inner := s
	if !s.row {
		inner.place = placeOf(n, s.place)
	}
	switch n.DataAtom {
	case atom.Pre, atom.Textarea, atom.Xmp, atom.Plaintext:
		inner.pre = true
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		inner.heading = true
	case atom.Tr:
		inner.row = isDataRow(n)
	case atom.Article, atom.Li, atom.Blockquote:
		inner.item = true
	case atom.Ol, atom.Ul:
		inner.ranked = n.DataAtom == atom.Ol
	case atom.Main:
		w.regions[s.region].main, inner.main = true, true
	}
	written := len(w.line.text) + len(w.line.images)
	w.children(n, inner)
	if cell && w.labels && written == len(w.line.text)+len(w.line.images) {
		w.text(iconText(n), inner)
	}
	if s.row {
		w.line.space = true
	} else {
		w.endLine(inner)
	}
}

func (w *blockWriter) inline(n *html.Node, s setting) {
	switch {
	case n.DataAtom == atom.A:
		s.link, s.href = true, read.TargetURL(w.base, unprotectedLink(Attribute(n, AttrHref)))
	case n.DataAtom == atom.Img && w.images:
		source := read.TargetURL(w.base, cmp.Or(Attribute(n, AttrLazySrc), Attribute(n, AttrSrc)))
		if source != "" {
			w.line.place = cmp.Or(w.line.place, s.place)
			w.line.images = append(w.line.images, document.Image{URL: source, Alt: plain.Line(Attribute(n, AttrAlt))})
			w.line.link(w.target(s), len(w.line.text))
		}
	case n.DataAtom == atom.Iframe:
		if source := embedSource(n); source != "" && w.labels && w.links {
			s.link, s.href = true, read.TargetURL(w.base, source)
			w.text(" "+embedLabel+" ", s)
		}
		return
	case n.DataAtom == atom.Del, n.DataAtom == atom.S, n.DataAtom == atom.Strike:
		s.struck = true
	case n.DataAtom == atom.Button:
		w.line.space = true
		defer func() { w.line.space = true }()
	}
	w.children(n, s)
}

func (w *blockWriter) text(text string, s setting) {
	if region, length := &w.regions[s.region], len(strings.TrimSpace(text)); s.link {
		region.linked += length
	} else {
		region.prose += length
	}
	for s.pre {
		line, rest, found := strings.Cut(text, "\n")
		if !found {
			break
		}
		w.line.place, w.line.strike = s.place, s.struck
		w.line.write(line, w.target(s))
		w.breakLine(s)
		text = rest
	}
	if w.line.empty() {
		w.line.place = s.place
	}
	w.line.strike = s.struck
	w.line.write(unprotectedText(text, s.href), w.target(s))
}

// target returns the address that text in this setting links to, if links count.
func (w *blockWriter) target(s setting) string {
	if !w.links {
		return ""
	}
	return s.href
}

func (w *blockWriter) breakLine(s setting) {
	if s.row {
		w.line.space = true
	} else {
		w.endLine(s)
	}
}

func (w *blockWriter) endLine(s setting) {
	w.line.endStrike()
	line := w.line
	w.line = openLine{text: line.text[:0]}
	text := string(line.text)
	if len(line.images) == 0 && (text == "" || s.row && strings.Trim(text, "| ") == "") {
		return
	}
	w.blocks = append(w.blocks, document.Block{Text: text, Links: line.links, Images: line.images, Heading: w.heading, Place: line.place, Ranked: s.ranked})
	w.regionOf = append(w.regionOf, s.region)
	if s.heading && text != "" {
		w.heading = plain.Cut(text, maxTitle)
	}
}
