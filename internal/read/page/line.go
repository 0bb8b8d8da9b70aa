package page

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"pagefeed/internal/document"
)

// openLine is a block being written. Its text has single spaces, none at either
// end, and no invisible characters, so that only what a reader sees can differ.
type openLine struct {
	text   []byte
	space  bool // a space is due before the next character
	links  []document.Link
	images []document.Image
	cells  []document.Cell
	place  string
	owner  int32 // the element in which it starts
	time   document.Time
	linked bool // the last link is still open
	strike bool // what is written now is struck out
	struck bool // and the last character was
}

func (l *openLine) empty() bool { return len(l.text) == 0 && len(l.images) == 0 }

// begin notes where the line starts. It is called before each piece of text or image.
func (l *openLine) begin(s setting) {
	if l.empty() {
		l.place, l.owner = s.place, s.element
	}
}

// endCell makes a cell of the text from start on.
func (l *openLine) endCell(start int) {
	l.endStrike()
	if start < len(l.text) && l.text[start] == ' ' {
		start++
	}
	l.cells = append(l.cells, document.Cell{Start: start, End: len(l.text)})
}

// write adds text, as words of the link to href if that is not empty.
func (l *openLine) write(text, href string) {
	// Links that touch are set apart by a style sheet, and would read as one word.
	if href != "" && l.linked && l.links[len(l.links)-1].URL != href {
		l.space = true
	}
	start := -1
	for text = normalised(text); text != ""; {
		length := visibleLength(text)
		if length == 0 {
			r, size := utf8.DecodeRuneInString(text)
			l.space, text = l.space || unicode.IsSpace(r), text[size:]
			continue
		}
		if !l.strike {
			l.endStrike()
		}
		if l.space && len(l.text) > 0 {
			l.text = append(l.text, ' ')
		}
		if l.strike && !l.struck {
			l.text, l.struck = append(l.text, document.Struck...), true
		}
		if start < 0 {
			start = len(l.text)
		}
		l.text, l.space, text = append(l.text, text[:length]...), false, text[length:]
	}
	if start >= 0 {
		l.link(href, start)
	}
}

// normalised returns text as valid UTF-8, with each accent composed with its letter.
func normalised(text string) string {
	if !utf8.ValidString(text) {
		text = string([]rune(text))
	}
	return norm.NFC.String(text)
}

// visibleLength returns the length of the words that text starts with, up to the first
// character that is invisible, or any other gap than one plain space.
func visibleLength(text string) (length int) {
	for at := 0; at < len(text); {
		switch c := text[at]; {
		case c > ' ' && c < '\x7f':
			at++
			length = at
		case c == ' ' && at == length && at > 0:
			at++
		case c < utf8.RuneSelf:
			return length
		default:
			r, size := utf8.DecodeRuneInString(text[at:])
			if unicode.IsSpace(r) || invisibleRune(r) {
				return length
			}
			at += size
			length = at
		}
	}
	return length
}

func (l *openLine) endStrike() {
	if l.struck {
		l.text, l.struck = append(l.text, document.Struck...), false
	}
}

// link makes the text from start on a part of the link to href.
func (l *openLine) link(href string, start int) {
	switch {
	case href == "":
	case l.linked && l.links[len(l.links)-1].URL == href:
		l.links[len(l.links)-1].End = len(l.text)
	default:
		l.links = append(l.links, document.Link{URL: href, Start: start, End: len(l.text)})
	}
	l.linked = href != ""
}

// invisibleRune reports whether r leaves no mark. Joiners are not such: they
// change how Persian, Indic scripts and emoji are written.
func invisibleRune(r rune) bool {
	switch r {
	case '\u00AD', '\u200B', '\u2060', '\uFEFF', '\uFFFE', '\uFFFF':
		return true
	}
	return unicode.IsControl(r) || r >= '\u061C' && unicode.Is(unicode.Bidi_Control, r)
}

// CleanText returns text as a reader sees it: on one line, with single spaces and no invisible characters.
func CleanText(text string) string {
	line := openLine{text: make([]byte, 0, len(text))}
	line.write(text, "")
	return string(line.text)
}
