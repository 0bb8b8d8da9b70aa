package strip

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
)

// Most texts of a page are blanks: the line breaks and the indentation between its tags.
// The skimmer takes out those that are sure to be at the start or the end of a line.

// blanks is the state by which the skimmer decides whether a blank can go.
type blanks struct {
	afterBreak bool     // the last tag started a line
	pending    [][]byte // since the last text or start tag
	// open has the names of an element in which blanks may count, and of those inside it. Only the end tag
	// of the innermost closes one. So after markup that is not well nested, every blank stays.
	open [][]byte
}

// text takes in what stands between two tags.
func (s *skimmer) text(text []byte) {
	switch {
	case skipSpaces(text, 0) < len(text) || len(s.selectors) > 0 || len(s.blanks.open) > 0 || s.foreign.possible():
		s.blanks.pending = s.blanks.pending[:0]
	case s.blanks.afterBreak:
		s.replace(text, "")
	default:
		s.blanks.pending = append(s.blanks.pending, text)
	}
}

// dropBlanksBefore is called at each start tag, before anything is taken out of it.
func (s *skimmer) dropBlanksBefore(tag *skimmedTag) {
	if s.blanks.afterBreak = surelyBreaksLine(tag.atom); s.blanks.afterBreak {
		for _, blank := range s.blanks.pending {
			s.replace(blank, "")
		}
	}
	s.blanks.pending = s.blanks.pending[:0]
}

func (b *blanks) openElement(tag *skimmedTag, isForeign bool) {
	const deepest = 100
	switch {
	case dom.IsVoid(tag.atom), tag.selfClosing && isForeign:
	case len(b.open) == deepest:
		b.open[deepest-1] = nil // which no end tag closes
	case len(b.open) > 0 || blanksMayCount(tag.atom):
		b.open = append(b.open, tag.name)
	}
}

func (b *blanks) closeElement(name []byte) {
	if n := len(b.open); n > 0 && bytes.EqualFold(b.open[n-1], name) {
		b.open = b.open[:n-1]
	}
}

// surelyBreaksLine leaves out the tags that the parser ignores where they do not belong, and
// a table, whose stray text it moves in front of it.
func surelyBreaksLine(tag atom.Atom) bool {
	switch tag {
	case atom.Body, atom.Form, atom.Table, atom.Caption, atom.Tr, atom.Td, atom.Th:
		return false
	}
	return dom.BreaksLine(tag)
}

// blanksMayCount is true where line breaks show, where other tags are ignored or read as text,
// and for the elements that a blank makes the parser open again.
func blanksMayCount(tag atom.Atom) bool {
	return tag == atom.Pre || tag == atom.Select || isRawText(tag) || tag == atom.A || dom.OnlyStyles(tag)
}
