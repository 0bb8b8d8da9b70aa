package page

import (
	"iter"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/dom"
)

// Layout is the analysis of a page: the region, the record and the field of each element.
// Its methods take any node of the tree, and are not safe for concurrent use.
type Layout struct {
	elements []element // in page order; the first stands for the whole page
	blocks   []document.Block
	owners   []int32              // for each block, the element in which it starts
	headings []bool               // for each block, whether it is a heading
	index    map[*html.Node]int32 // made when it is first needed
}

// An element is what the analysis knows of an HTML element. It names others by their index.
type element struct {
	node         *html.Node
	parent, end  int32  // its descendants are the elements before end
	first, last  int32  // it holds blocks[first:last]
	text, linked int32  // bytes of its text, and of the part in links
	content      int32  // bytes of its text that are still taken for the main region
	field        uint64 // a hash of its own and its ancestors' tags and first classes
	record       int32  // the first element of the record that holds it, or 0
	region       document.Region
	kind         string // of boilerplate
	guessed      bool   // the kind comes from an id or a class
	hasMain      bool   // it is or holds the <main> element
	isRow        bool   // a table row that is read as one line
}

// newLayout returns an empty layout with room for what the roots hold, since growing it would cost more than counting.
func newLayout(roots []*html.Node) Layout {
	var count census
	for _, root := range roots {
		count.add(root)
	}
	elements, lines := 1+count.elements, len(roots)+count.lines
	lines += lines/8 + 8 // the count misses those that start after an element's end
	return Layout{
		elements: make([]element, 1, elements), blocks: make([]document.Block, 0, lines),
		owners: make([]int32, 0, lines), headings: make([]bool, 0, lines),
	}
}

// A census counts the elements and roughly the lines of a tree.
type census struct {
	elements, lines int
	inLine          bool
}

func (c *census) add(n *html.Node) {
	if n.Type == html.ElementNode {
		c.elements++
	}
	if dom.BreaksLine(n.DataAtom) {
		c.inLine = false
	} else if !c.inLine && (n.DataAtom == atom.Img || n.Type == html.TextNode && strings.TrimSpace(n.Data) != "") {
		c.lines, c.inLine = c.lines+1, true
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		c.add(child)
	}
}

// Analyse finds the regions and records of a whole page.
func Analyse(tree *html.Node) *Layout {
	return writeBlocks([]*html.Node{tree}, &url.URL{Scheme: "https", Host: "page.invalid"}, read.Options{Mode: read.ModeAuto})
}

// Lines returns the page's lines. Their links are not resolved against its address.
func (l *Layout) Lines() []document.Block { return l.blocks }

// Element returns the element that a line stands in, or nil for a line that is in none.
func (l *Layout) Element(line int) *html.Node {
	e := &l.elements[l.owners[line]]
	for e.node != nil && !e.isRow && (!dom.BreaksLine(e.node.DataAtom) || l.blocks[line].Cells != nil) && e.kind == l.elements[e.parent].kind {
		e = &l.elements[e.parent]
	}
	return e.node
}

// Region returns the region that n is in.
func (l *Layout) Region(n *html.Node) document.Region { return l.find(n).region }

// Boilerplate returns the kind of boilerplate that n is in, such as "navigation", or "".
func (l *Layout) Boilerplate(n *html.Node) string { return l.find(n).kind }

// Record returns the first element of the record that holds n, or nil.
func (l *Layout) Record(n *html.Node) *html.Node { return l.elements[l.find(n).record].node }

// Field returns a number that is the same for the same part of two records.
func (l *Layout) Field(n *html.Node) uint64 { return l.find(n).field }

// Size returns the bytes of text in an element, and how many of them are in links.
func (l *Layout) Size(n *html.Node) (text, linked int) {
	e := l.find(n)
	return int(e.text), int(e.linked)
}

// find returns the nearest element at or above n.
func (l *Layout) find(n *html.Node) *element {
	if l.index == nil {
		l.index = make(map[*html.Node]int32, len(l.elements))
		for i := range l.elements {
			l.index[l.elements[i].node] = int32(i)
		}
	}
	for ; n != nil; n = n.Parent {
		if i, ok := l.index[n]; ok {
			return &l.elements[i]
		}
	}
	return &l.elements[0]
}

// open adds an element inside parent, and returns its index.
func (l *Layout) open(n *html.Node, class string, parent int32) int32 {
	field := hashOn(hashOn(l.elements[parent].field, n.Data), class)
	l.elements = append(l.elements, element{node: n, parent: parent, field: field, hasMain: isMain(n)})
	return int32(len(l.elements) - 1)
}

// hashOn continues an FNV-1a hash, without the allocation of hash/fnv.
func hashOn(sum uint64, text string) uint64 {
	const prime = 1099511628211
	for i := range len(text) {
		sum = (sum ^ uint64(text[i])) * prime
	}
	return (sum ^ ' ') * prime
}

// measure gives each element the sums over its descendants.
func (l *Layout) measure() {
	for i, owner := range l.owners {
		l.elements[owner].cover(int32(i), int32(i+1))
	}
	for i := int32(len(l.elements) - 1); i > 0; i-- {
		e := &l.elements[i]
		parent := &l.elements[e.parent]
		e.end = max(e.end, i+1)
		parent.end = max(parent.end, e.end)
		parent.text += e.text
		parent.linked += e.linked
		parent.hasMain = parent.hasMain || e.hasMain
		parent.cover(e.first, e.last)
	}
}

func (e *element) cover(first, last int32) {
	switch {
	case last == 0:
	case e.last == 0:
		e.first, e.last = first, last
	default:
		e.first, e.last = min(e.first, first), max(e.last, last)
	}
}

// children yields the index of each child of an element that holds a block.
func (l *Layout) children(parent int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for i := parent + 1; i < l.elements[parent].end; i = l.elements[i].end {
			if l.elements[i].last > 0 && !yield(i) {
				return
			}
		}
	}
}
