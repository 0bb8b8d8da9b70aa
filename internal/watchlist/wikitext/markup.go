package wikitext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/plain"
)

const (
	maxMarkupBytes = 1000

	// markupSyntax is a link to a page of the wiki, or one of the HTML tags that a wiki allows in a line.
	markupSyntax = `\[\[([^\[\]|]+)(?:\|([^\[\]]*))?\]\]|</?(?:abbr|b|bdi|bdo|big|br|center|cite|code|del|dfn|div|em|font|i|ins|kbd|` +
		`mark|noinclude|onlyinclude|q|s|samp|small|span|strike|strong|sub|sup|time|tt|u|var|wbr)(?:\s[^<>\[\]]*)?/?>`
)

var (
	markup      = plain.Pattern(`(?i)` + markupSyntax)
	markupStart = plain.Pattern(`(?i)^(?:` + markupSyntax + `)`)
	emphasis    = plain.Pattern(`(?i)'{2,}|</?(?:b|i|u|s|em|strong|big|small|sub|sup|code|tt)>`)
	noText      = plain.Pattern(`(?i)^\s*(?:category|file|image)\s*:`)
)

// titleWordLength measures the word that text starts with. Spaces and brackets inside markup do not end it.
func titleWordLength(text string, inLink bool) int {
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		if unicode.IsSpace(r) || inLink && r == ']' {
			return at
		}
		if r == '<' || strings.HasPrefix(text[at:], "[[") && !hasScheme(text[at+2:]) {
			found := markupStart().FindString(text[at:min(len(text), at+maxMarkupBytes)])
			if found != "" && (!inLink || strings.Contains(text[at+len(found):], "]")) {
				size = len(found)
			}
		}
		at += size
	}
	return len(text)
}

// shownText returns the text that a wiki shows for a word.
func shownText(word string) string {
	if !strings.ContainsAny(word, "'<[") {
		return word
	}
	return emphasis().ReplaceAllString(markup().ReplaceAllStringFunc(word, func(found string) string {
		switch link := markup().FindStringSubmatch(found); {
		case strings.HasPrefix(strings.ToLower(found), "<br"):
			return " "
		case noText().MatchString(link[1]):
			return ""
		case link[2] != "":
			return shownText(link[2])
		default:
			return strings.TrimPrefix(link[1], ":")
		}
	}), "")
}

// titleWithMarkup returns the title that the first release read, which knew only emphasis.
func titleWithMarkup(text string) string {
	return Title(Words(markup().ReplaceAllStringFunc(text, func(found string) string {
		if emphasis().FindString(found) == found {
			return found
		}
		return found[:1] + barrier + found[1:]
	})))
}
