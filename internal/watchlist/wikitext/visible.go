package wikitext

import (
	"sort"
	"strings"

	"pagefeed/internal/plain"
)

// barrier marks where a tag was removed. It shows as nothing, but no link, heading or
// address is recognised across it.
const barrier = "\x7f"

var (
	openingTag = plain.Pattern(`(?i)^<(nowiki|pre|syntaxhighlight|source|includeonly)(?:\s[^<>]*)?/?>`)
	closingTag = plain.Pattern(`(?i)^</([a-z]+)\s*>`)

	literal = strings.NewReplacer("[", "&#91;", "]", "&#93;", "'", "&#39;", "<", "&lt;", "{", "&#123;", "/", "&#47;", "\n", " ")
)

// visible is wikitext without its comments and the elements that hold no links, such as <pre>.
type visible struct {
	text        string
	anchors     []anchor
	openComment int // where a comment starts that never ends, else the source's length
}

// An anchor pairs an offset in the visible text with one in the source.
type anchor struct{ visible, source int }

// source returns where the visible byte at offset came from.
func (v visible) source(offset int) int {
	after := sort.Search(len(v.anchors), func(i int) bool { return v.anchors[i].visible > offset })
	a := v.anchors[after-1]
	return a.source + offset - a.visible
}

func visibleText(source string) visible {
	v := visible{openComment: len(source)}
	var text strings.Builder
	write := func(from int, part string) {
		v.anchors = append(v.anchors, anchor{text.Len(), from})
		text.WriteString(part)
	}
	neverClosed := map[string]bool{} // spares a search to the end for every such tag
	done := 0
	for at := nextTag(source, 0); at < len(source); at = nextTag(source, max(at+1, done)) {
		if strings.HasPrefix(source[at:], "<!--") {
			write(done, source[done:at])
			_, rest, closed := strings.Cut(source[at+len("<!--"):], "-->")
			if !closed {
				v.openComment = at
			}
			done = len(source) - len(rest)
		} else if content, length := linklessElement(source[at:], neverClosed); length > 0 {
			write(done, source[done:at])
			done = at + length
			write(at, barrier+content)
			write(done-1, barrier)
		}
	}
	write(done, source[done:])
	v.text = text.String()
	return v
}

// Lines splits text after each line end that is not inside a comment or an element such as <pre>.
func Lines(text string) []string {
	v := visibleText(text)
	var lines []string
	start, end := 0, 0
	for line := range strings.Lines(v.text) {
		if end += len(line); strings.HasSuffix(line, "\n") {
			next := v.source(end-1) + 1
			lines, start = append(lines, text[start:next]), next
		}
	}
	if start < len(text) {
		lines = append(lines, text[start:])
	}
	return lines
}

func nextTag(text string, from int) int {
	if i := strings.IndexByte(text[from:], '<'); i >= 0 {
		return from + i
	}
	return len(text)
}

// linklessElement returns the length of the element that text starts with, if it is
// one that holds no links, and what is left of it to read.
func linklessElement(text string, neverClosed map[string]bool) (content string, length int) {
	opening := openingTag().FindStringSubmatch(text[:nextTag(text, 1)])
	if opening == nil {
		return "", 0
	}
	start, name := len(opening[0]), strings.ToLower(opening[1])
	if strings.HasSuffix(opening[0], "/>") {
		return "", start
	}
	for at := nextTag(text, start); at < len(text) && !neverClosed[name]; {
		next := nextTag(text, at+1)
		if closing := closingTag().FindStringSubmatch(text[at:next]); closing != nil && strings.EqualFold(closing[1], name) {
			if name == "nowiki" {
				content = literal.Replace(text[start:at])
			}
			return content, at + len(closing[0])
		}
		at = next
	}
	neverClosed[name] = true
	return "", 0
}
