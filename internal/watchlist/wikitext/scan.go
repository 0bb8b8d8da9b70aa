// Package wikitext finds the headings and external links of MediaWiki markup,
// and changes them without touching the text between. It knows how tags and
// options are spelt, but not what they mean.
package wikitext

import (
	"iter"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
)

// Kind is what an Element is.
type Kind int

// A Slip is prose that was probably meant to be something else.
const (
	Link Kind = iota
	Heading
	Slip
)

// Element is a link, a heading or a slip.
type Element struct {
	Kind       Kind
	Line       int // from 1
	Start, End int // its bytes in the text; a heading's are its whole line
	Words      []Word
	Fault      string // what is wrong and how to correct it; a link with a fault is unusable

	Level    int    // of a heading, or of a slip in one, from 1 to 6
	Former   string // a heading's title in the first release, if it has markup
	URL      string // of a link, with entities decoded
	After    string // the word that follows a link
	Numbered bool   // the link's line starts with #
}

const (
	maxLevel = 6

	// invisible characters come along with pasted text.
	invisible = "\ufeff\u200b\u200e\u200f\u2060"
)

// nearLink matches an address after its description, one with no scheme or a mistyped one, and Markdown.
var nearLink = plain.Pattern(`(?i)^(?:\[[^\[\]]*\shttps?://|\[www\.|\[[a-z\d.-]+\.[a-z]{2,}/|\[https?(?::/?[^/]|//)|\[[htps]{2,6}[:;]//|\]\(https?://)`)

const notALink = "this is not a link, so it is not watched; write it like [https://example.org/page A description]"

// Scan yields the elements of text in order, in time linear in its length.
func Scan(text string) iter.Seq[Element] {
	return func(yield func(Element) bool) {
		v := visibleText(text)
		number, counted := 1, 0
		lineOf := func(offset int) int {
			number += strings.Count(text[counted:offset], "\n")
			counted = offset
			return number
		}
		start := 0
		for line := range strings.Lines(v.text) {
			trimmed := strings.TrimRightFunc(line, isBlank)
			for _, e := range warnOfUnwatched(trimmed, scanLine(trimmed)) {
				e.Start, e.End = v.source(start+e.Start), v.source(start+e.End-1)+1
				e.Line = lineOf(e.Start)
				if !yield(e) {
					return
				}
			}
			start += len(line)
		}
		if v.openComment < len(text) {
			e := slip(v.openComment, "this comment is never closed, so it hides the rest of the list; end it with -->")
			e.Line = lineOf(e.Start)
			yield(e)
		}
	}
}

func scanLine(line string) []Element {
	content := strings.TrimLeftFunc(line, isBlank)
	if strings.HasPrefix(content, "=") {
		return scanHeading(line, len(line)-len(content))
	}
	var elements []Element
	if item := strings.TrimLeftFunc(content, isMarker); hasScheme(item) {
		elements = bareLink(line, len(line)-len(item))
	} else {
		if strings.HasPrefix(item, "www.") {
			elements = []Element{slip(len(line)-len(item), notALink)}
		}
		elements = append(elements, bracketedLinks(line)...)
	}
	for i := range elements {
		elements[i].Numbered = content[0] == '#'
	}
	return elements
}

func scanHeading(line string, start int) []Element {
	opening := len(line) - start - len(strings.TrimLeft(line[start:], "="))
	closing := len(line) - len(strings.TrimRight(line, "="))
	links := bracketedLinks(line)
	switch {
	case start+opening == len(line): // a rule drawn with equals signs
		return nil
	case closing == 0 && opening == 1:
		return links
	case closing == 0:
		unclosed := slip(start, "this is not a heading until the line ends in ==; add that, and put options before it")
		unclosed.Level, unclosed.Words = min(opening, maxLevel), Words(line[start+opening:])
		return append([]Element{unclosed}, links...)
	}
	var title strings.Builder
	done := start + opening
	for _, link := range links {
		if link.Kind == Link && link.Fault == "" {
			title.WriteString(line[done:link.Start] + " " + Escape(Title(link.Words)) + " ")
			done = link.End
		}
	}
	title.WriteString(line[done : len(line)-closing])
	heading := Element{Kind: Heading, End: len(line), Level: min(opening, closing, maxLevel), Words: Words(title.String())}
	if strings.ContainsAny(title.String(), "<[") {
		heading.Former = titleWithMarkup(title.String())
	}
	return append([]Element{heading}, links...)
}

func bareLink(line string, start int) []Element {
	address := line[start:]
	if end := strings.IndexFunc(address, endsAddress); end >= 0 {
		address = address[:end]
	}
	description := line[start+len(address):]
	// As on a wiki, the punctuation of the sentence is not part of the address.
	punctuation := ",;.:!?"
	if !strings.Contains(address, "(") {
		punctuation += ")"
	}
	address = strings.TrimRight(Decode(address), punctuation)
	link := Element{Start: start, End: len(line), URL: address, Words: Words(description)}
	return warnOfNestedLink(link, description)
}

func bracketedLinks(line string) []Element {
	var elements []Element
	for at := 0; at < len(line); at++ {
		if line[at] != '[' && line[at] != ']' {
			continue
		}
		if rest := line[at+1:]; line[at] == '[' && (hasScheme(rest) || strings.HasPrefix(rest, "//")) {
			found := bracketedLink(line, at)
			elements = append(elements, found...)
			at = found[0].End - 1
		} else if nearLink().MatchString(line[at:min(len(line), at+80)]) {
			elements = append(elements, slip(at, notALink))
		}
	}
	return elements
}

func bracketedLink(line string, start int) []Element {
	end := start + 1 + addressLength(line[start+1:])
	link := Element{Start: start, URL: Decode(line[start+1 : end])}
	if strings.HasPrefix(link.URL, "//") {
		link.URL = "https:" + link.URL
	}
	words, length := readWords(line[end:], true)
	link.Words, link.End = words, min(end+length+1, len(line))
	link.After = strings.TrimLeftFunc(line[link.End:], isBlank)
	if stop := strings.IndexFunc(link.After, func(r rune) bool { return r == '[' || r == ']' || isBlank(r) }); stop >= 0 {
		link.After = link.After[:stop]
	}
	switch {
	case end+length == len(line):
		link.Fault = "the link is not closed; end it with ] on the same line"
	case line[end] == '[':
		link.Fault = "a bracket cuts the address short; write [ as %5B and ] as %5D"
	}
	return warnOfNestedLink(link, line[end:end+length])
}

// warnOfNestedLink adds a warning if the link's description holds another link.
func warnOfNestedLink(link Element, description string) []Element {
	if link.Fault != "" || !strings.Contains(description, "[http://") && !strings.Contains(description, "[https://") {
		return []Element{link}
	}
	return []Element{link, slip(link.Start, "a second link is inside this link's description, so it is not watched; give each its own [ and ]")}
}

// addressLength measures the address at the start of text. Only an IPv6 host
// may have brackets.
func addressLength(text string) int {
	host := strings.Index(text, "//") + len("//")
	if inside, ok := strings.CutPrefix(text[host:], "["); ok {
		if rest := strings.TrimLeft(inside, "0123456789abcdefABCDEF:."); strings.HasPrefix(rest, "]") {
			host = len(text) - len(rest) + 1
		}
	}
	end := strings.IndexFunc(text[host:], func(r rune) bool { return r == '[' || r == ']' || endsAddress(r) })
	if end < 0 {
		return len(text)
	}
	return host + end
}

func slip(at int, fault string) Element {
	return Element{Kind: Slip, Start: at, End: at + 1, Fault: fault}
}

func hasScheme(text string) bool {
	start := strings.ToLower(text[:min(len(text), len("https://"))])
	return start == "https://" || strings.HasPrefix(start, "http://")
}

func endsAddress(r rune) bool {
	return isBlank(r) || unicode.IsControl(r) || r == '<' || r == '>' || r == '"'
}

func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r > unicode.MaxASCII && strings.ContainsRune(invisible, r)
}

// isMarker reports whether r may come before an item of a list.
func isMarker(r rune) bool {
	return isBlank(r) || strings.ContainsRune("*#:;-•", r)
}
