package wikitext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/plain"
)

const notExpanded = "a {{template}} here was not expanded; write it out, or on a wiki check that its page exists, and put 1= before an address that has a ="

// looseAddress matches an address, even with a mistyped scheme, and the start of a link with none.
var looseAddress = plain.Pattern(`(?i)\b(?:ht+p*s?|tt?ps?)(?:[:;]//?|//)\S+|` +
	`(?:^|[^\[])\[(?:[\w-]+(?:\.[\w-]+)*(?::\d+)?/[^\s\]]*|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}) [^\[\]]+\]`)

// warnOfUnwatched adds a warning if a line has a template or an address that gives no watch.
func warnOfUnwatched(line string, elements []Element) []Element {
	if slices.ContainsFunc(elements, func(e Element) bool { return e.Kind == Slip || e.Fault != "" }) {
		return elements
	}
	if strings.Contains(line, "{{") && strings.Count(line, "{{") > bracesInOptions(elements) {
		return append([]Element{slip(0, notExpanded)}, elements...)
	}
	done := 0
	for _, e := range append(slices.Clip(elements), Element{Start: len(line)}) {
		if e.Start > done && hasLooseAddress(line[done:e.Start]) {
			return append([]Element{slip(0, notALink)}, elements...)
		}
		done = max(done, e.End)
	}
	return elements
}

func bracesInOptions(elements []Element) (count int) {
	for _, e := range elements {
		for _, word := range e.Words {
			if word.Key != "" {
				count += strings.Count(word.Raw, "{{")
			}
		}
	}
	return count
}

func hasLooseAddress(text string) bool {
	if !strings.ContainsAny(text, "/[") {
		return false
	}
	return slices.ContainsFunc(looseAddress().FindAllStringIndex(text, -1), func(at []int) bool {
		return text[at[1]-1] == ']' || !inSentence(text[:at[0]], text[at[0]:at[1]], text[at[1]:])
	})
}

// inSentence reports whether an address follows a word, and is followed by a word or by punctuation.
func inSentence(before, address, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " \t,:("))
	next, _, _ := strings.Cut(strings.TrimLeft(after, " \t"), " ")
	first, _ := utf8.DecodeRuneInString(next)
	goesOn := unicode.IsLetter(first) && !isTag(next) && !keyPattern().MatchString(next)
	return unicode.IsLetter(previous) && (goesOn || strings.ContainsAny(address[len(address)-1:], ".,;:!?)"))
}
