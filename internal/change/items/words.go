package items

import (
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/phrase"
)

const counterNumber = `\d[\d.,]*[km+]?`

var (
	counterUnits = append(strings.Fields("comment kommentar coment view aufruf vue visit point vote like star fork download citation cite "+
		"read repl answer response share applicant review hits left remaining просмотр коммент"), "in stock")
	counterUnit = `(?:` + strings.Join(counterUnits, "|") + `)\pL*`

	leadingOrdinal = plain.Pattern(`^(?:\[\pL?\d+\]|\d{1,3}[.)] )`)
	counterText    = plain.Pattern(`(?:\b` + counterNumber + `|\bno) ` + counterUnit + `|\b` + counterUnit + `(?:: ?| \(| by:? )` + counterNumber)
	bracketedCount = plain.Pattern(`\(\d{1,3}\)`)
	priceText      = plain.Pattern(`\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}`)
	ageCues        = []string{"ago", "just now", "today", "yesterday", "posted", "updated", "vor ", "il y a", "hace ", "há ", "atrás", "назад", "前"}
)

// withoutPassingText drops what changes about an item while it stays the same
// one: its number in the list, its counters, its price and its age.
func withoutPassingText(text string) string {
	// The patterns are slow, so each is tried only on text that has a cue for it.
	has := func(cue string) bool { return strings.Contains(text, cue) }
	text = bracketedCount().ReplaceAllString(leadingOrdinal().ReplaceAllString(text, ""), " ")
	if slices.ContainsFunc(counterUnits, has) {
		text = counterText().ReplaceAllString(text, " ")
	}
	if strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		text = priceText().ReplaceAllString(text, " ")
	}
	if slices.ContainsFunc(ageCues, has) {
		text = phrase.Without(text, phrase.Part.IsAge)
	}
	return text
}

// steadyWords returns the words of an item's start, in lower case and without
// what passes. A number such as 2.4.1-rc1 or 2025-01-31 is one word.
func steadyWords(text string) []string {
	const longest = 2000
	runes := []rune(withoutPassingText(strings.ToLower(text[:min(len(text), longest)])))
	var words []string
	for i := 0; i < len(runes); {
		start := i
		for i < len(runes) && continuesWord(runes, start, i) {
			i++
		}
		if i > start {
			words = append(words, string(runes[start:i]))
		} else {
			i++
		}
	}
	if len(words) == 0 { // signs or a price are all that tells this item from another
		return strings.Fields(text)
	}
	return words
}

func continuesWord(runes []rune, start, i int) bool {
	isWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
	standsAlone := func(r rune) bool {
		return r >= 0x2E80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
	}
	switch r := runes[i]; {
	case i == start:
		return isWord(r)
	case standsAlone(r) || standsAlone(runes[start]):
		return false
	case r == '+' || r == '#': // C, C++ and C# differ
		return !unicode.IsDigit(runes[start])
	case strings.ContainsRune(".-/:", r):
		return unicode.IsDigit(runes[i-1]) && i+1 < len(runes) && isWord(runes[i+1])
	default:
		return isWord(r)
	}
}

// A wordChange is how two bags of words differ.
type wordChange struct {
	shared         []string // a word with a mended typo too
	removed, added []string
}

func compareWords(before, after []string) (change wordChange) {
	left := make(map[string]int, len(before))
	for _, word := range before {
		left[word]++
	}
	for _, word := range after {
		if left[word] > 0 {
			left[word]--
			change.shared = append(change.shared, word)
		} else {
			change.added = append(change.added, word)
		}
	}
	for _, word := range before {
		if left[word] > 0 {
			left[word]--
			change.removed = append(change.removed, word)
		}
	}
	return change
}

// forgivingTypos counts as shared the few words that were only misspelt, split or joined.
func (c wordChange) forgivingTypos() wordChange {
	const mostTypos = 4
	if len(c.removed) > mostTypos {
		return c
	}
	if !c.replaces(isNumbering) && strings.Join(c.removed, "") == strings.Join(c.added, "") {
		return wordChange{shared: append(c.shared, c.added...)}
	}
	c.removed = slices.DeleteFunc(c.removed, func(word string) bool {
		i := slices.IndexFunc(c.added, func(other string) bool { return isTypoOf(word, other) })
		if i >= 0 {
			c.shared = append(c.shared, c.added[i])
			c.added = slices.Delete(c.added, i, i+1)
		}
		return i >= 0
	})
	return c
}

// replaces reports whether a word of some kind went and another came.
func (c wordChange) replaces(kind func(string) bool) bool {
	return slices.ContainsFunc(c.removed, kind) && slices.ContainsFunc(c.added, kind)
}

// overlap is the share of the shorter side that the other has too.
func (c wordChange) overlap() float64 {
	shorter := len(c.shared) + min(len(c.removed), len(c.added))
	if shorter == 0 {
		return 1
	}
	return float64(len(c.shared)) / float64(shorter)
}

// isTypoOf reports whether two words differ in one letter, or in two neighbouring ones if they are long.
func isTypoOf(one, other string) bool {
	if isNumbering(one) && isNumbering(other) || strings.ContainsAny(one+other, "0123456789") {
		return false
	}
	a, b := []rune(one), []rune(other)
	length := max(len(a), len(b))
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	swapped := len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
	differing := max(len(a), len(b))
	return length >= 3 && swapped || length >= 4 && differing == 1 || length >= 9 && differing <= 3 && len(a) != len(b)
}

var (
	seasons     = strings.Fields("spring summer autumn fall winter")
	dateWord    = plain.Pattern(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})$`)
	versionWord = plain.Pattern(`^v\d|\d\.\d+\.\d`)
)

func isPrereleaseWord(word string) bool {
	return slices.Contains([]string{"alpha", "beta", "rc", "candidate", "preview", "prerelease"}, strings.TrimRight(word, "0123456789"))
}

// isNumbering reports whether a word may be all that tells two items of a series apart.
func isNumbering(word string) bool {
	return strings.ContainsFunc(word, unicode.IsDigit) || strings.Trim(word, "ivx") == "" || dates.Month(word) != 0 || slices.Contains(seasons, word)
}

func isVersionWord(word string) bool {
	return versionWord().MatchString(word) && !dateWord().MatchString(word)
}
