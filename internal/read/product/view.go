package product

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/amount"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/page"
)

// A view is the text of a page, with the element that each run of it stands in.
// A price is often spread over several elements, so amounts are read from the whole text.
type view struct {
	text  []byte
	runs  []run
	boxes []*box           // in the order of the page
	names map[string]marks // the classes and ids that were read
	gap   byte             // what the markup has put since the last run: 0, a space or a line break
}

// A run is the text of one node.
type run struct {
	text  string
	start int // in the view's text
	box   *box
}

// A box is an element.
type box struct {
	node       *html.Node
	parent     *box
	first, end int // its runs
	marks      marks
	hasPicture bool // or a heading
	linksAway  bool // it holds a link to another page
	presents   bool // and that link has a picture or a heading
}

func (b *box) size() int          { return b.end - b.first }
func (b *box) holds(run int) bool { return b.first <= run && run < b.end }

// inherited returns the marks of b and of the boxes around it, up to the first
// that has more than limit runs or that holds the run stop.
func (b *box) inherited(limit, stop int) (all marks) {
	for at := b; at != nil && (at == b || at.size() <= limit && !at.holds(stop)); at = at.parent {
		all |= at.marks
	}
	return all
}

func (v *view) runAt(offset int) int {
	return sort.Search(len(v.runs), func(i int) bool { return v.runs[i].start > offset }) - 1
}

func (v *view) textOf(b *box) string {
	if b.size() == 0 {
		return ""
	}
	last := v.runs[b.end-1]
	return plain.Line(string(v.text[v.runs[b.first].start : last.start+len(last.text)]))
}

// add appends a node. isElsewhere tells a link to another page.
func (v *view) add(n *html.Node, parent *box, isElsewhere func(href string) bool) {
	if n.Type == html.TextNode {
		v.write(n.Data, parent)
		return
	}
	if n.Type == html.CommentNode || page.Unseen(n) || n.DataAtom == atom.Svg || n.DataAtom == atom.Textarea {
		return
	}
	b := &box{node: n, parent: parent, first: len(v.runs), marks: v.marksOf(n), hasPicture: n.DataAtom == atom.Img || page.IsHeading(n.DataAtom)}
	b.linksAway = n.DataAtom == atom.A && isElsewhere(page.Attribute(n, "href"))
	v.boxes = append(v.boxes, b)
	breaks := dom.BreaksLine(n.DataAtom) || n.DataAtom == atom.Button
	if breaks {
		v.gap = '\n'
	}
	if kind := page.Attribute(n, "type"); n.DataAtom == atom.Input && (kind == "submit" || kind == "button" || kind == "image") {
		v.write(page.Attribute(n, "value")+" "+page.Attribute(n, "alt"), b)
	}
	for child := range n.ChildNodes() {
		v.add(child, b, isElsewhere)
	}
	if breaks {
		v.gap = '\n'
	}
	b.end = len(v.runs)
	b.presents = b.presents || b.linksAway && b.hasPicture && (n.DataAtom == atom.A || page.IsHeading(n.DataAtom))
	parent.presents = parent.presents || b.presents
	parent.hasPicture, parent.linksAway = parent.hasPicture || b.hasPicture, parent.linksAway || b.linksAway
}

func (v *view) write(text string, in *box) {
	text = amount.Normalize(text)
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsSpace(first) {
		v.space()
	}
	words := strings.Join(strings.Fields(text), " ")
	if words == "" {
		return
	}
	if len(v.runs) > 0 {
		v.text = append(v.text, v.joint(words, in)...)
	}
	v.runs = append(v.runs, run{text: words, start: len(v.text), box: in})
	v.text, v.gap = append(v.text, words...), 0
	if last, _ := utf8.DecodeLastRuneInString(text); unicode.IsSpace(last) {
		v.space()
	}
}

func (v *view) space() {
	if v.gap == 0 {
		v.gap = ' '
	}
}

var (
	endsInWhole = plain.Pattern(`(?:^|[^\d.,])\d+(?:[.,]\d{3})*$`)
	endsInSign  = plain.Pattern(`(?:^|[^\d.,])\d+\p{Sc}$`)
	endsInMark  = plain.Pattern(`\d[.,]$`)
	centsAlone  = plain.Pattern(`^\d\d(?: ?\p{Sc}| ?\pL{1,3}\.?)?\*?$`)
	markedCents = plain.Pattern(`^[.,](?:\d|[-–]|$)`)
)

// joint returns what stands between the text so far and the next run. It makes
// one amount of "$", "29" and "99", however the markup sets them apart.
func (v *view) joint(next string, in *box) string {
	last := v.runs[len(v.runs)-1]
	tail := string(v.text[max(0, len(v.text)-24):])
	afterDigit := isDigit(tail[len(tail)-1])
	afterSign := amount.IsSign(last.text)
	if len(next) == 2 && isDigit(next[0]) && isRaised(in) && endsInSign().MatchString(tail) {
		return "" // 29€99
	}
	if !afterDigit && !afterSign && !isDigit(next[0]) {
		return string(v.gapOr(' '))
	}
	together := last.box.open().isSmall(len(v.runs))
	switch {
	case !together:
	case afterDigit && markedCents().MatchString(next), endsInMark().MatchString(tail) && isDigit(next[0]):
		return ""
	case afterDigit && centsAlone().MatchString(next) && endsInWhole().MatchString(tail) && (v.gap == 0 || isRaised(in)):
		return map[bool]string{true: ",", false: "."}[strings.Contains(last.text, ".")]
	case afterSign && len(next) == 2 && len(v.runs) > 1 && endsInWhole().MatchString(v.runs[len(v.runs)-2].text) && v.gap == 0:
		return "" // 29€99
	case afterDigit && amount.EndsAmount(next):
		return strings.Repeat(" ", min(1, int(v.gap)))
	case afterSign && isDigit(next[0]):
		return " "
	}
	if afterDigit && v.gap != '\n' && (isDigit(next[0]) || !amount.IsSign(strings.Fields(next)[0])) {
		return "\t" // two numbers, and not one with grouped digits
	}
	return string(v.gapOr(' '))
}

func (v *view) gapOr(gap byte) rune {
	if v.gap != 0 {
		return rune(v.gap)
	}
	return rune(gap)
}

// open returns the innermost box around b that is still open.
func (b *box) open() *box {
	for b.end != 0 && b.parent != nil {
		b = b.parent
	}
	return b
}

// isSmall reports whether an open box has had only a few runs so far.
func (b *box) isSmall(now int) bool { return now-b.first <= 6 }

func isRaised(b *box) bool {
	return b.node.DataAtom == atom.Sup || page.NamesCents(page.Attribute(b.node, "class"))
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func labelsCheckbox(label *html.Node) bool {
	isCheckbox := func(n *html.Node) bool {
		return n != nil && page.Attribute(n, "type") == "checkbox"
	}
	before := label.PrevSibling
	if before != nil && before.Type == html.TextNode {
		before = before.PrevSibling
	}
	return isCheckbox(before) || slices.ContainsFunc(slices.Collect(label.ChildNodes()), isCheckbox)
}

func (v *view) marksOf(n *html.Node) (found marks) {
	switch n.DataAtom {
	case atom.Del, atom.S, atom.Strike:
		found = struck
	case atom.Ins:
		found = current
	case atom.Nav, atom.Footer:
		found = aside
	case atom.Option:
		found = choice
	case atom.Label:
		if labelsCheckbox(n) {
			found = choice // something to add, such as a warranty
		}
	case atom.Dialog:
		found = hidden
	}
	for _, a := range n.Attr {
		switch a.Key {
		case "class", "id", "itemprop", "data-testid", "data-test", "data-price-type":
			for name := range strings.FieldsSeq(a.Val) {
				if _, known := v.names[name]; !known {
					v.names[name] = marksOfName(name)
				}
				found |= v.names[name]
			}
			if found&hidden != 0 && shownWhenWide().MatchString(a.Val) {
				found &^= hidden
			}
		case "disabled":
			found |= disabled
		case "aria-disabled":
			if a.Val == "true" {
				found |= disabled
			}
		case "aria-checked", "aria-pressed", "aria-selected":
			if a.Val == "true" {
				found |= picked
			}
		case "hidden":
			found |= hidden
		case "style":
			if page.HiddenByStyle(a.Val) {
				found |= hidden
			} else if strings.Contains(a.Val, "line-through") {
				found |= struck
			}
		}
	}
	return found
}
