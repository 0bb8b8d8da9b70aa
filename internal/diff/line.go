package diff

import (
	"iter"
	"strings"
	"unicode"

	"github.com/clipperhouse/uax29/v2/words"

	"pagefeed/internal/document"
)

// token is a word, a number, a mark, a Chinese or Japanese character, or the label
// of a picture or of a link's target.
type token struct {
	text    string
	offset  int    // in the block's text
	spaced  bool   // white space comes before it
	link    string // where it leads
	label   bool   // it is not in the block's text
	struck  bool   // the page strikes it out
	mark    bool   // it only says where struck text starts or ends
	changed bool
	shown   bool
}

func (t token) isWord() bool {
	return !t.label && strings.ContainsFunc(t.text, isLetterOrNumber)
}

// line is one version of a block.
type line []token

func split(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		spaced := false
		for segments := words.FromString(text); segments.Next(); {
			if strings.TrimFunc(segments.Value(), isBlank) == "" {
				spaced = true
				continue
			}
			if !yield(token{text: segments.Value(), offset: segments.Start(), spaced: spaced}) {
				return
			}
			spaced = false
		}
	}
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}

// lineOf returns the words of a block, with their links.
func lineOf(block document.Block) line {
	l := make(line, 0, min(strings.Count(block.Text, " ")*5/4+2, 1024)) // most tokens are words
	links := block.Links
	for t := range split(block.Text) {
		for len(links) > 0 && links[0].End <= t.offset {
			links = links[1:]
		}
		if len(links) > 0 && links[0].Start < t.offset+len(t.text) {
			t.link = links[0].URL
		}
		l = append(l, t)
	}
	l.markStruck(block.Text)
	return l
}

func (l line) texts() []string {
	texts := make([]string, len(l))
	for i, t := range l {
		texts[i] = t.text
	}
	return texts
}

func (l line) String() string {
	var text strings.Builder
	for i, t := range l {
		if i > 0 && t.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}

// runs yields the bounds of each longest stretch of tokens that have a quality.
func (l line) runs(has func(token) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from := 0; from < len(l); from++ {
			to := from
			for to < len(l) && has(l[to]) {
				to++
			}
			if to > from && !yield(from, to) {
				return
			}
			from = to
		}
	}
}

// groups yields the bounds of each longest run of tokens that are alike.
func (l line) groups(alike func(a, b token) bool) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		for from, to := 0, 1; from < len(l); from, to = to, to+1 {
			for to < len(l) && alike(l[from], l[to]) {
				to++
			}
			if !yield(from, to) {
				return
			}
		}
	}
}

func isChanged(t token) bool   { return t.changed }
func isUnchanged(t token) bool { return !t.changed }
func isShown(t token) bool     { return t.shown }
func isNewText(t token) bool   { return t.changed && !t.label }

func isLetterOrNumber(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }
