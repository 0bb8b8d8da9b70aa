package wikitext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"pagefeed/internal/plain"
)

// Word is a tag, an option, or a word of a title.
type Word struct {
	Key   string // an option's key, or a tag in lower case; empty for a title's word
	Value string // an option's value, or the title's word
	Tag   bool
	Fault string // why an option's value cannot be read, and the fix
	Raw   string // as it was typed
}

// Word processors and phones curl quotes, and not always the right way round.
const (
	doubleQuotes = `"“”„«»`
	singleQuotes = "'‘’‚"
)

var keyPattern = plain.Pattern(`^[a-z]{2}[a-z0-9_-]*=`)

// Spelling returns the word for a link in brackets: as it was typed, where that is safe.
func (w Word) Spelling() string {
	switch {
	case w.Tag:
		return w.Key
	case w.Fault != "" || !strings.ContainsAny(w.Raw, "[]<"+barrier):
		return w.Raw
	case w.Key == "":
		return Escape(w.Value)
	}
	return Option(w.Key, w.Value)
}

// Words splits a description.
func Words(description string) []Word {
	words, _ := readWords(description, false)
	return words
}

// Title joins the words that are neither tags nor options.
func Title(words []Word) string {
	var parts []string
	for _, word := range words {
		if word.Key == "" {
			parts = append(parts, word.Value)
		}
	}
	return norm.NFC.String(plain.Line(strings.Join(parts, " ")))
}

// readWords reads to the end of text or, in a link, to the closing bracket.
func readWords(text string, inLink bool) (words []Word, length int) {
	quoting := true // off after a quote that is never closed, which would be searched for again and again
	for {
		rest := strings.TrimLeftFunc(text[length:], isPadding)
		length = len(text) - len(rest)
		if rest == "" || inLink && rest[0] == ']' {
			return words, length
		}
		word := Word{Raw: rest}
		if end := strings.IndexFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || inLink && r == ']' }); end >= 0 {
			word.Raw = rest[:end]
		}
		if key := keyPattern().FindString(word.Raw); key == "" {
			word.Raw = rest[:titleWordLength(rest, inLink)]
			word.readBare()
		} else {
			quoting = word.readOption(key, rest, quoting) && quoting
		}
		words = append(words, word)
		length += len(word.Raw)
	}
}

func (w *Word) readBare() {
	text := shownText(strings.TrimFunc(w.Raw, isPadding))
	if isTag(text) {
		w.Key, w.Tag = strings.ToLower(text), true
	} else {
		w.Value = Decode(text)
	}
}

// readOption reads the option that text starts with, and reports whether its
// quotes, if any, were closed.
func (w *Word) readOption(key, text string, quoting bool) bool {
	w.Key = strings.TrimSuffix(key, "=")
	value := strings.TrimLeft(text[len(key):], barrier)
	opening, size := utf8.DecodeRuneInString(value)
	for _, quotes := range []string{doubleQuotes, singleQuotes} {
		if !quoting || !strings.ContainsRune(quotes, opening) {
			continue
		}
		inside, rest, closed := cutQuoted(value[size:], quotes)
		if !closed {
			w.Fault = `its quote is not closed; end the value with " and a space`
			return false
		}
		w.Value, w.Raw = Decode(inside), text[:len(text)-len(rest)]
		return true
	}
	w.Value = Decode(strings.TrimFunc(w.Raw[len(key):], isPadding))
	switch {
	case w.Value == "":
		w.Fault = "it has no value; put one straight after the ="
	case strings.HasPrefix(text[len(w.Raw):], "]") && strings.Count(w.Raw, "[") > strings.Count(w.Raw, `\[`):
		w.Fault = `the ] in its value ends the link; put the value in "quotes"`
	}
	return true
}

// cutQuoted finds the quote that ends a value. Quotes in mid-word pair up, so
// that select="a[rel="next"]" is read as it was meant.
func cutQuoted(text, quotes string) (inside, rest string, closed bool) {
	inner := false
	for at, r := range text {
		if r == '[' && hasScheme(text[at+1:]) {
			break
		}
		if !strings.ContainsRune(quotes, r) {
			continue
		}
		rest = text[at+utf8.RuneLen(r):]
		next, _ := utf8.DecodeRuneInString(rest)
		if last := rest == "" || next == ']' || isPadding(next); last && !inner {
			return text[:at], rest, true
		}
		// An apostrophe has no partner.
		inner = !inner && quotes == doubleQuotes
	}
	return "", "", false
}

func isTag(word string) bool {
	word = strings.ToLower(word)
	return word == "nolinks" || word == "noimgs" || word == "nohtml"
}

func isPadding(r rune) bool {
	return isBlank(r) || r == rune(barrier[0])
}
