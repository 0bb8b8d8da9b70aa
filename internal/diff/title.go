package diff

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// rank orders changes by how much a reader is likely to care.
type rank int

const (
	rankAny     rank = iota // boilerplate, link targets and images
	rankText                // words were removed
	rankNewText             // words were added
)

func (d description) rank(c comparison) rank {
	switch {
	case d.block(c.Edit).Region != document.Main:
		return rankAny
	case slices.ContainsFunc(c.new, isNewText):
		return rankNewText
	case slices.ContainsFunc(c.old, isNewText):
		return rankText
	}
	return rankAny
}

// headline picks the change that the title names: the first of the highest rank
// in its hunk. A later hunk wins only if much more changed there, which passes
// over a page's "Last updated" line.
func (d description) headline() comparison {
	best, bestSize := d.changes[0], 0
	for _, hunk := range d.hunks(d.changes) {
		lead, size := hunk[0], 0
		for _, c := range hunk {
			if d.rank(c) > d.rank(lead) {
				lead = c
			}
			size += max(c.old.changedWords(), c.new.changedWords())
		}
		if d.rank(lead) > d.rank(best) || d.rank(lead) == d.rank(best) && size > 2*bestSize {
			best, bestSize = lead, size
		}
	}
	return best
}

func (l line) changedWords() int {
	n := 0
	for _, t := range l {
		if t.changed && t.isWord() {
			n++
		}
	}
	return n
}

func (d description) title(c comparison) string {
	title := c.title()
	if others := d.edits - 1; others > 0 {
		title += fmt.Sprintf(" (and %s)", english.Plural(others, "more change", ""))
	}
	return plain.Line(title)
}

func (c comparison) title() string {
	const longestRow = 120 // characters
	if c.isRewrittenRow() {
		return plain.Cut(c.summary(withoutMarks, cell.title), longestRow)
	}
	if !slices.ContainsFunc(c.old, isStruck) && !slices.ContainsFunc(c.new, isStruck) {
		return c.wordsTitle()
	}
	// A title cannot show a line through words, so it takes them as gone: "$45 → $39".
	was, is := c.old.unstruck(), c.new.unstruck()
	if was != is {
		return compare(Edit{}, []document.Block{{Text: was}}, []document.Block{{Text: is}}).wordsTitle()
	}
	c.old, c.new = c.old.visible(), c.new.visible()
	if slices.ContainsFunc(c.old, isNewText) || slices.ContainsFunc(c.new, isNewText) {
		return "Struck out: " + c.wordsTitle()
	}
	return c.wordsTitle()
}

func (c comparison) wordsTitle() string {
	const side, whole = 40, 80 // characters
	was, is := c.old.changedText(), c.new.changedText()
	short := func(l line) bool { return len(l) > 0 && len(l) <= labelTokens/2 && !l[len(l)-1].label }
	if (len(c.old) == 0 || short(c.old)) && short(c.new) && (!isFigure(was) || !isFigure(is)) {
		was, is = c.old.String(), c.new.String() // "Out of stock → In stock", not "Out of → In"
	}
	if strings.Contains(was, "://") && strings.Contains(is, "://") {
		was, is = distinguish(was, is)
	}
	var title string
	switch {
	case was == "":
		title = plus + plain.Cut(is, whole) + c.new.wordsAround(is)
	case is == "":
		title = minus + plain.Cut(was, whole) + c.old.wordsAround(was)
	default:
		title = plain.Cut(was, side) + " → " + plain.Cut(is, side)
		if isBare(was) && isBare(is) && !slices.ContainsFunc(c.new, isCurrency) {
			title = c.new.leadIn() + title // "Deaths: 40 → 43", not "40 → 43"
		}
	}
	return title
}

// isBare reports whether text is a number with nothing to say what it counts.
func isBare(text string) bool {
	return isFigure(text) && !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsSymbol(r) })
}

func isCurrency(t token) bool {
	return strings.ContainsFunc(t.text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

// wordsAround returns the words around a line's changed text, in brackets, if that is a
// single word such as "not".
func (l line) wordsAround(changedText string) string {
	const each, longest = 2, 60 // tokens on a side, and characters
	at := slices.IndexFunc(l, isNewText)
	if at < 0 || l[at].text != changedText || len(l) <= each {
		return ""
	}
	return " (" + plain.Cut(l[max(at-each, 0):min(at+each+1, len(l))].String(), longest) + ")"
}

// leadIn returns the few words before a line's first change, and a space, if they
// are set apart from it.
func (l line) leadIn() string {
	const few = 5 // tokens
	end := slices.IndexFunc(l, isNewText)
	for end > 0 && !l[end].spaced {
		end--
	}
	start := max(end-few, 0)
	for start < end && (!l[start].isWord() || start > 0 && !l[start].spaced) {
		start++
	}
	if start >= end {
		return ""
	}
	return plain.Cut(l[start:end].String(), 40) + " "
}

// distinguish drops the start that two addresses share, up to a slash.
func distinguish(a, b string) (string, string) {
	shared := 0
	for i := 0; i < min(len(a), len(b))-1 && a[i] == b[i]; i++ {
		if a[i] == '/' {
			shared = i + 1
		}
	}
	return a[shared:], b[shared:]
}

// changedText returns a line's words from its first change to the last one close by.
func (l line) changedText() string {
	first := slices.IndexFunc(l, isNewText)
	if word := slices.IndexFunc(l, func(t token) bool { return t.changed && t.isWord() }); word > first+nearTokens {
		first = word // a changed comma says little
	}
	if first < 0 {
		if first = slices.IndexFunc(l, isChanged); first < 0 {
			return ""
		}
		if target, ok := strings.CutPrefix(l[first].text, linkLabel); ok {
			return strings.TrimSuffix(target, "]")
		}
		return l[first].text
	}
	end := first + 1
	for i := end; i < len(l) && i < end+nearTokens/2 && i < first+rowTokens && !l[i].label; i++ {
		if l[i].changed {
			end = i + 1
		}
	}
	// The parts of "12:30", "$40" and "v2-rc1" belong together.
	joins := func(left, right token) bool { return !right.spaced && isNarrow(left.text) && isNarrow(right.text) }
	for limit := first - nearTokens; first > max(limit, 0) && joins(l[first-1], l[first]); {
		first--
	}
	for limit := end + nearTokens; end < min(limit, len(l)) && joins(l[end-1], l[end]); {
		end++
	}
	text := l[first:end].String()
	if len(text) <= 3 && isFigure(text) && len(l) > labelTokens && end < len(l) && l[end].isWord() {
		text = l[first : end+1].String() // "30 March → 31 March", not "30 → 31"
	}
	if trimmed := strings.Trim(text, ",.;:| "); trimmed != "" {
		return trimmed
	}
	return text
}

// isNarrow is false for the scripts that put no spaces between words.
func isNarrow(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
	})
}

func isFigure(text string) bool {
	return strings.ContainsFunc(text, unicode.IsDigit)
}
