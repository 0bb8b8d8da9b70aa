// Package plain works on plain text from outside: it matches it, shortens it and
// makes it safe to show on one line.
package plain

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

// Line returns text as one line. It drops control characters, which a terminal
// or a mail header would obey, and the marks that reverse the text after them.
func Line(text string) string {
	if isPlainLine(text) {
		return text
	}
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsSpace(r) && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return -1
		}
		return r
	}, text)
	return strings.Join(strings.Fields(visible), " ")
}

// isPlainLine reports whether text is words in ASCII with one space between them, as most is.
func isPlainLine(text string) bool {
	last := byte(' ')
	for _, c := range []byte(text) {
		if c < ' ' || c > '~' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}

// Cut shortens text to at most limit characters, the last of them an ellipsis.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	count, end := 0, 0
	for offset := range text {
		if count == limit {
			return strings.TrimRight(text[:end], " ") + "…"
		}
		count, end = count+1, offset
	}
	return text
}

// Pattern compiles a regular expression at its first use. Compiling all of them
// at the start would cost a pass with no news a twentieth of its time.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
