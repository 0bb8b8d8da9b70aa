package watch

import (
	"strings"

	"pagefeed/internal/watchlist/wikitext"
)

// warnOfNearOption catches "Every=6h" and "every = 6h" at the element's word i.
func (p *parser) warnOfNearOption(e wikitext.Element, i int) {
	key, _, equals := strings.Cut(e.Words[i].Raw, "=")
	if !equals {
		return
	}
	if key == "" && i > 0 {
		key = e.Words[i-1].Raw
	}
	if lower := strings.ToLower(key); isOption(lower) {
		p.warn(e.Line, "%q is read as part of the description; for the option write %s=VALUE, in lower case and without spaces", key, lower)
	}
}

// warnOfStrayOption catches "[https://example.org Page] nohtml".
func (p *parser) warnOfStrayOption(e wikitext.Element) {
	for _, word := range wikitext.Words(e.After) {
		if word.Tag || isOption(word.Key) {
			p.warn(e.Line, "%.40q comes after the link's ] and is ignored; move it inside, and write a ] of the description as &#93;", word.Raw)
		}
	}
}

// warnOfBar catches "[[https://example.org/news|News]]", as other wikis write it. In a query a bar is common.
func (p *parser) warnOfBar(e wikitext.Element) {
	if path, _, _ := strings.Cut(e.URL, "?"); strings.Contains(path, "|") {
		p.warn(e.Line, "the | is read as part of the address; put a space before the description, or write a | of the address as %%7C")
	}
}

// suggest says what to do about an unknown key.
func suggest(key string) string {
	for _, known := range allOptions {
		if resembles(key, known.key) {
			return "did you mean " + known.key + "=?"
		}
	}
	return "remove it, or write its = as &#61; to make it part of the description"
}

// resembles reports whether two keys differ in at most two neighbouring letters,
// and agree in more than that.
func resembles(a, b string) bool {
	same := 0
	for a != "" && b != "" && a[0] == b[0] {
		a, b, same = a[1:], b[1:], same+1
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b, same = a[:len(a)-1], b[:len(b)-1], same+1
	}
	return len(a) <= 2 && len(b) <= 2 && same > 2
}
