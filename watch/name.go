package watch

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"pagefeed/internal/plain"
)

const maxNameBytes = 100

var windowsDevice = plain.Pattern(`^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)

// Name returns the name of a feed or group with this title: in lower case, with
// "_" for spaces, and safe as a file name on Linux, macOS and Windows. It is
// empty if the title has no letter or digit. The name of a name is itself.
func Name(description string) string {
	kept := strings.Map(nameRune, strings.ToLower(norm.NFC.String(description)))
	words := strings.FieldsFunc(kept, func(r rune) bool { return r == '_' })
	name := strings.Trim(norm.NFC.String(strings.Join(words, "_")), "_-.")
	if match := windowsDevice().FindStringSubmatch(name); match != nil {
		name = match[1] + "_" + name[len(match[1]):]
	}
	if len(name) > maxNameBytes {
		sum := sha256.Sum256([]byte(name))
		suffix := fmt.Sprintf("-%x", sum[:4])
		name = strings.ToValidUTF8(name[:maxNameBytes-len(suffix)], "") + suffix
	}
	return name
}

func nameRune(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return '_'
	case unicode.IsLetter(r), unicode.IsDigit(r), r == '-', r == '_', r == '.':
		return r
	case unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r): // those belong to a dropped emoji
		return r
	}
	return -1
}
