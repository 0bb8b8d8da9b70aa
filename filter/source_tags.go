package filter

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
)

// xmlTag is a start or end tag at text[start:end].
type xmlTag struct {
	name           []byte // with its prefix
	start, end     int
	closing, empty bool // </a>, <a/>
}

// localName returns the name in lower case, without its prefix.
func (t xmlTag) localName() string {
	return strings.ToLower(string(t.name[bytes.IndexByte(t.name, ':')+1:]))
}

// xmlTags finds the tags of text that need not be well formed, or whole.
// It passes over comments and CDATA sections.
func xmlTags(text []byte) iter.Seq[xmlTag] {
	return func(yield func(xmlTag) bool) {
		for at := 0; ; {
			skip := bytes.IndexByte(text[at:], '<')
			if skip < 0 {
				return
			}
			at += skip
			tag, size := scanXMLTag(text[at:])
			tag.start, tag.end = at, at+size
			if len(tag.name) > 0 && !yield(tag) {
				return
			}
			at += size
		}
	}
}

// scanXMLTag reads what starts at a "<". The tag has no name if that is no tag.
func scanXMLTag(text []byte) (tag xmlTag, size int) {
	for _, section := range [][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}} {
		if bytes.HasPrefix(text, []byte(section[0])) {
			_, rest, _ := bytes.Cut(text, []byte(section[1]))
			return xmlTag{}, len(text) - len(rest)
		}
	}
	end := 1 + bytes.IndexAny(text[1:], "<>")
	if end == 0 || text[end] == '<' {
		return xmlTag{}, 1
	}
	inside, closing := bytes.CutPrefix(text[1:end], []byte("/"))
	name := inside
	if space := bytes.IndexAny(inside, " \t\r\n/"); space >= 0 {
		name = inside[:space]
	}
	if len(name) == 0 || name[0] != '_' && name[0] < 0x80 && !unicode.IsLetter(rune(name[0])) {
		return xmlTag{}, 1
	}
	return xmlTag{name: name, closing: closing, empty: text[end-1] == '/'}, end + 1
}

// hasStrayEndTag reports whether text closes an element that it never opened.
// A lenient parser takes that for the end of everything.
func hasStrayEndTag(text []byte) bool {
	open := map[string]int{}
	for tag := range xmlTags(text) {
		switch {
		case tag.closing && open[string(tag.name)] == 0:
			return true
		case tag.closing:
			open[string(tag.name)]--
		case !tag.empty:
			open[string(tag.name)]++
		}
	}
	return false
}

// rootName returns the local name of the first element.
func rootName(text []byte) string {
	for tag := range xmlTags(text) {
		return tag.localName()
	}
	return ""
}

func isFeedRoot(name string) bool { return name == "rss" || name == "feed" || name == "rdf" }

// isHTMLName reports whether a page without an <html> tag might start with this element.
func isHTMLName(name string) bool {
	switch atom.Lookup([]byte(name)) {
	case atom.Head, atom.Body, atom.Meta, atom.Title, atom.Script, atom.Div, atom.P, atom.H1, atom.H2, atom.Ul, atom.Table, atom.Br:
		return true
	}
	return false
}

var characterReference = plain.Pattern(`&#(?:x[0-9a-fA-F]+|[0-9]+);`)

// repairXML drops the characters that XML forbids, raw or as references. A parser
// refuses a whole document for one of them.
func repairXML(text []byte) []byte {
	forbidden := func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
	}
	if bytes.ContainsFunc(text, forbidden) {
		text = bytes.Join(bytes.FieldsFunc(text, forbidden), nil)
	}
	if !bytes.Contains(text, []byte("&#")) {
		return text
	}
	return characterReference().ReplaceAllFunc(text, func(reference []byte) []byte {
		digits, base := reference[2:len(reference)-1], 10
		if digits[0] == 'x' {
			digits, base = digits[1:], 16
		}
		if code, err := strconv.ParseInt(string(digits), base, 32); err == nil && forbidden(rune(code)) {
			return nil
		}
		return reference
	})
}
