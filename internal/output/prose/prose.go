// Package prose turns an entry's HTML into lines of text, for the places that
// cannot show HTML. What it returns holds no control characters, and its only
// links are http and https.
package prose

import (
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	"pagefeed/internal/plain"
)

// Line is a paragraph, a heading, a list item or a row of a table.
type Line []Span

// Span is a piece of text with one link and one style.
type Span struct {
	Text     string
	Link     string
	Inserted bool
	Deleted  bool
}

// Text returns an entry's content as plain text, each link's address after its words.
func Text(entryHTML string) string {
	return Join(Parse(entryHTML), Line.Text, "\n")
}

// Join renders the lines and puts separator between them.
func Join(lines []Line, render func(Line) string, separator string) string {
	rendered := make([]string, len(lines))
	for i, line := range lines {
		rendered[i] = render(line)
	}
	return strings.Join(rendered, separator)
}

// Words returns the line's text without its links.
func (l Line) Words() string {
	var words strings.Builder
	for _, span := range l {
		words.WriteString(span.Text)
	}
	return words.String()
}

// Text returns the line's text, each link's address after its words.
func (l Line) Text() string {
	var text strings.Builder
	for i, span := range l {
		endsLink := span.Link != "" && (i == len(l)-1 || l[i+1].Link != span.Link)
		text.WriteString(span.Text)
		if endsLink && span.Text != span.Link {
			text.WriteString(" <" + span.Link + ">")
		}
	}
	return text.String()
}

// Slice returns the part of the line between two byte offsets of its Words.
func (l Line) Slice(from, to int) Line {
	var part Line
	for _, span := range l {
		size := len(span.Text)
		if start, end := max(from, 0), min(to, size); start < end {
			span.Text = span.Text[start:end]
			part = append(part, span)
		}
		from, to = from-size, to-size
	}
	return part
}

// Cut shortens the line to at most limit characters, the last of them an
// ellipsis. It keeps words whole where that costs little.
func (l Line) Cut(limit int) Line {
	words := l.Words()
	if utf8.RuneCountInString(words) <= limit {
		return l
	}
	kept := string([]rune(words)[:limit-1])
	if space := strings.LastIndexByte(words[:len(kept)+1], ' '); space > len(kept)*3/4 {
		kept = kept[:space]
	}
	return append(l.Slice(0, len(kept)), Span{Text: "…"})
}

// Link returns an http or https address in a form that can stand between
// brackets or quotes, in a header or in a terminal's escape. Any other gives "".
func Link(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || (parsed.Scheme != "http" && parsed.Scheme != "https") {
		return ""
	}
	var link strings.Builder
	for _, b := range []byte(address) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"<>\\`|", b) >= 0 {
			fmt.Fprintf(&link, "%%%02X", b)
		} else {
			link.WriteByte(b)
		}
	}
	return link.String()
}

// Linked returns text from outside as a span that leads to address.
func Linked(text, address string) Span {
	return Span{Text: plain.Line(text), Link: Link(address)}
}
