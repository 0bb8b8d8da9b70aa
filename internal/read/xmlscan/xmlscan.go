// Package xmlscan finds the tags of XML that may be broken or cut short.
package xmlscan

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
)

// Tag is a start or end tag at text[Start:End].
type Tag struct {
	Name           []byte // with its prefix
	Start, End     int
	Closing, Empty bool // </a>, <a/>
}

// LocalName returns the name in lower case, without its prefix.
func (t Tag) LocalName() string {
	return strings.ToLower(string(t.Name[bytes.IndexByte(t.Name, ':')+1:]))
}

// Tags finds the tags of text that need not be well formed, or whole.
// It passes over comments and CDATA sections.
func Tags(text []byte) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for at := 0; ; {
			skip := bytes.IndexByte(text[at:], '<')
			if skip < 0 {
				return
			}
			at += skip
			tag, size := scanXMLTag(text[at:])
			tag.Start, tag.End = at, at+size
			if len(tag.Name) > 0 && !yield(tag) {
				return
			}
			at += size
		}
	}
}

// scanXMLTag reads what starts at a "<". The tag has no name if that is no tag.
func scanXMLTag(text []byte) (tag Tag, size int) {
	for _, section := range [][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}} {
		if bytes.HasPrefix(text, []byte(section[0])) {
			_, rest, _ := bytes.Cut(text, []byte(section[1]))
			return Tag{}, len(text) - len(rest)
		}
	}
	end := 1 + bytes.IndexAny(text[1:], "<>")
	if end == 0 || text[end] == '<' {
		return Tag{}, 1
	}
	inside, closing := bytes.CutPrefix(text[1:end], []byte("/"))
	name := inside
	if space := bytes.IndexAny(inside, " \t\r\n/"); space >= 0 {
		name = inside[:space]
	}
	if len(name) == 0 || name[0] != '_' && name[0] < 0x80 && !unicode.IsLetter(rune(name[0])) {
		return Tag{}, 1
	}
	return Tag{Name: name, Closing: closing, Empty: text[end-1] == '/'}, end + 1
}

// HasStrayEndTag reports whether text closes an element that it never opened.
// A lenient parser takes that for the end of everything.
func HasStrayEndTag(text []byte) bool {
	open := map[string]int{}
	for tag := range Tags(text) {
		switch {
		case tag.Closing && open[string(tag.Name)] == 0:
			return true
		case tag.Closing:
			open[string(tag.Name)]--
		case !tag.Empty:
			open[string(tag.Name)]++
		}
	}
	return false
}

// RootName returns the local name of the first element.
func RootName(text []byte) string {
	for tag := range Tags(text) {
		return tag.LocalName()
	}
	return ""
}

// IsFeedRoot reports whether a feed may have this root element.
func IsFeedRoot(name string) bool { return name == "rss" || name == "feed" || name == "rdf" }

var characterReference = plain.Pattern(`&#(?:x[0-9a-fA-F]+|[0-9]+);`)

// Repair drops the characters that XML forbids, raw or as references. A parser
// refuses a whole document for one of them.
func Repair(text []byte) []byte {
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
