package watch

import (
	"errors"
	"fmt"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/watchlist/wikitext"
)

// conflict reports an option that contradicts one given earlier on its line.
// Before and after are the settings without and with it.
func conflict(word wikitext.Word, given map[string]string, before, after settings) error {
	earlier, again := given[word.Key]
	switch word.Key {
	case "ignore", "mask":
		return nil
	case "mode", "item":
		if given["item"] != "" && after.options.Filter.Mode != filter.ModeItems ||
			given["mode"] != "" && word.Key == "item" && before.options.Filter.Mode != after.options.Filter.Mode {
			return errors.New("item= works only with mode=items; remove one of them")
		}
	case "render", "wait":
		if given["wait"] != "" && !after.options.Browser ||
			given["render"] != "" && word.Key == "wait" && before.options.Browser != after.options.Browser {
			return errors.New("wait= works only with render=browser; remove one of them")
		}
	}
	if again && earlier != word.Value {
		return errors.New("it is given twice; keep one (only ignore= and mask= can be repeated)")
	}
	return nil
}

// checkSize limits the options, since every link gets a copy of its heading's.
func (o Options) checkSize() error {
	f := o.Filter
	size := 0
	for _, values := range [][]string{f.Ignore, f.Mask, {f.Select, f.XPath, f.JQ, f.Item, f.Charset, o.When, o.Unless, o.Wait, o.Auth}} {
		for _, value := range values {
			size += len(value)
		}
	}
	if size > maxOptionBytes {
		return fmt.Errorf("the options are longer than %d bytes in all; shorten them", maxOptionBytes)
	}
	return nil
}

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
	for _, known := range optionKeys {
		if resembles(key, known) {
			return "did you mean " + known + "=?"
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
