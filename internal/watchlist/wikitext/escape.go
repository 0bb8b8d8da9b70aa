package wikitext

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/plain"
)

var (
	entityPattern = plain.Pattern(`&(?:#[0-9]+|#[xX][0-9a-fA-F]+|[a-zA-Z][a-zA-Z0-9]*);`)
	// On a wiki these start emphasis, a template and a signature, even in an address.
	doubledMarkup = strings.NewReplacer("''", "&#39;&#39;", "{{", "&#123;&#123;", "~~~", "&#126;&#126;&#126;")
	likeOption    = plain.Pattern(`^(?:[a-zA-Z]{2}[\w-]*)?=`)
)

// Decode replaces entities. Unlike HTML, wikitext needs their semicolon, which
// keeps ?a=1&copy=2 whole.
func Decode(text string) string {
	text = strings.ReplaceAll(text, barrier, "")
	text = strings.ReplaceAll(text, "\x00", "\ufffd") // as &#0; is read
	if !strings.Contains(text, "&") {
		return text
	}
	return entityPattern().ReplaceAllStringFunc(text, func(entity string) string {
		decoded := html.UnescapeString(entity)
		if decoded != ";" && strings.HasSuffix(decoded, ";") {
			return entity // only its start was a name, as in &copyright;
		}
		return decoded
	})
}

// Literal escapes what a wiki would take for markup in text. Tags and options
// keep their meaning.
func Literal(text string) string {
	return escape(text, "")
}

// Escape writes a title so that none of it is taken for markup, a tag or an option.
func Escape(title string) string {
	words := strings.Fields(title)
	for i, word := range words {
		switch {
		case isTag(word):
			first, size := utf8.DecodeRuneInString(word)
			words[i] = entity(first) + word[size:]
		case strings.Contains(word, "=") && likeOption().MatchString(word):
			words[i] = escape(word, "=")
		default:
			words[i] = escape(word, "")
		}
	}
	return strings.Join(words, " ")
}

// Option writes key=value, with quotes if the value needs them.
func Option(key, value string) string {
	if value == "" || strings.ContainsFunc(value, needsQuotes) {
		return key + `="` + escape(value, doubleQuotes) + `"`
	}
	return key + "=" + value
}

func needsQuotes(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-#", r)
}

// Address writes a URL for a link. It must hold no space, quote or angle
// bracket, and no square bracket outside an IPv6 host.
func Address(url string) string {
	if !strings.ContainsAny(url, ";'{~") {
		return url
	}
	return doubledMarkup.Replace(entityPattern().ReplaceAllStringFunc(url, func(entity string) string { return "&amp;" + entity[1:] }))
}

// escape replaces markup, and the characters in also, with entities.
func escape(text, also string) string {
	var out strings.Builder
	lastSemicolon := strings.LastIndexByte(text, ';')
	for at, r := range text {
		if isMarkup(r, text[at:]) || r == '&' && at < lastSemicolon || strings.ContainsRune(also, r) {
			out.WriteString(entity(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// isMarkup reports whether r, the first character of text, would not stand for itself.
func isMarkup(r rune, text string) bool {
	switch r {
	case ']', '<':
		return true
	case '[':
		return strings.HasPrefix(text, "[[") || strings.HasPrefix(text, "[//") || hasScheme(text[1:]) ||
			nearLink().MatchString(text[:min(len(text), 32)])
	case '\'', '{', '~':
		return len(text) > 1 && text[1] == text[0]
	}
	return r < ' ' || r == rune(barrier[0]) || r > unicode.MaxASCII && strings.ContainsRune(invisible, r)
}

func entity(r rune) string {
	return fmt.Sprintf("&#%d;", r)
}
