package diff

import (
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// A browser scrolls to the first match of a text directive
// (https://wicg.github.io/scroll-to-text-fragment/), so a link needs one that matches only the change.
// Each term of a directive is whole words from one line or table cell.

const (
	targetTokens = 8 // the most that are highlighted
	nearLines    = 8 // how far to look for text that tells a change from its copies
)

// directive is what a link points at. With an end, it is the range from start to end.
type directive struct{ prefix, start, end, suffix string }

func (d directive) String() string {
	terms := []string{encode(d.start)}
	if d.prefix != "" {
		terms = slices.Insert(terms, 0, encode(d.prefix)+"-")
	}
	if d.end != "" {
		terms = append(terms, encode(d.end))
	}
	if d.suffix != "" {
		terms = append(terms, "-"+encode(d.suffix))
	}
	return "#:~:text=" + strings.Join(terms, ",")
}

// encode escapes a term. A hyphen is part of the directive's syntax.
func encode(term string) string {
	return strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(term))
}

// fragment returns the directive for a change's new words, or for the text beside a change that has none.
func (d description) fragment(c comparison) string {
	index, l := c.New, c.new.visible()
	if index < 0 || !slices.ContainsFunc(l, token.isWord) {
		if index, l = d.textBeside(c.Edit); l == nil {
			return ""
		}
	}
	from, to := l.target()
	words := l[from:to].term()
	if words == "" {
		return ""
	}
	page := searchable(d.after)
	// One or two words may also stand in a part of the page that the watch leaves out.
	if to-from > 2 && page.hasOnce(words) {
		return directive{start: words}.String()
	}
	before, after := l[:from].parts(), l[to:].parts()
	lead, trail := before[len(before)-1], after[0] // in the same cell or line as the words
	// The empty parts at the far ends stand for the edges of the page.
	before = slices.Concat([]line{nil}, d.partsNear(index, -1), before[:len(before)-1])
	after = slices.Concat(after[1:], d.partsNear(index, 1), []line{nil})

	var candidates []directive
	if len(lead) > 0 {
		candidates = append(candidates, directive{prefix: lead.last(nearTokens / 2).term(), start: words})
	}
	for _, n := range []int{nearTokens / 2, farTokens} {
		candidates = append(candidates, directive{prefix: lead.last(n).term(), start: words, suffix: trail.first(n).term()})
	}
	// A prefix or suffix must touch the start, so one from another cell or line needs a start that reaches it.
	candidates = append(candidates,
		directive{prefix: before[len(before)-1].last(nearTokens).term(), start: slices.Concat(lead, l[from:to]).term()},
		directive{start: slices.Concat(l[from:to], trail).term(), suffix: after[0].first(nearTokens).term()})
	for _, candidate := range candidates {
		bareCell := to-from <= 2 && d.after[index].Cells != nil && candidate.prefix+candidate.suffix == ""
		if candidate.start != "" && !bareCell && page.hasOnce(candidate.prefix+candidate.start+candidate.suffix) {
			return candidate.String()
		}
	}
	return page.fromUniqueText(before, after, lead.String(), words).String()
}

// fromUniqueText points at words whose surroundings stand twice. It starts at the
// nearest earlier text that is unique, such as a row's name or a heading, and else takes a later one.
func (p pageText) fromUniqueText(before, after []line, between, words string) directive {
	for _, part := range slices.Backward(before) {
		if start := part.last(targetTokens).term(); slices.ContainsFunc(part, token.isWord) && p.hasOnce(start) {
			if len(between) > longestToken || strings.Contains(fold(between), fold(words)) {
				return directive{start: start} // a range would end too early, or be too long to take in
			}
			return directive{start: start, end: words}
		}
		between = part.String() + between
	}
	for _, part := range after {
		if start := part.first(targetTokens).term(); slices.ContainsFunc(part, token.isWord) && p.hasOnce(start) {
			return directive{start: start}
		}
	}
	return directive{start: words}
}

// pageText is the text of a page, folded for searching.
type pageText string

func searchable(blocks []document.Block) pageText {
	size := 0
	for i := range blocks {
		size += len(blocks[i].Text)
	}
	text := make([]byte, 0, size)
	for i := range blocks {
		text = appendFolded(text, blocks[i].Text)
	}
	return pageText(text)
}

// fold drops what a browser's search ignores or never sees: case, spaces, and our own marks.
func fold(text string) string { return string(appendFolded(nil, text)) }

func appendFolded(folded []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r >= 'a' && r <= 'z':
			folded = append(folded, byte(r))
		case r == ' ':
		case r != '|' && r != '~' && !isBlank(r):
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return folded
}

func (p pageText) hasOnce(text string) bool {
	text = fold(text)
	first := strings.Index(string(p), text)
	return text != "" && first >= 0 && !strings.Contains(string(p[first+1:]), text)
}

// textBeside returns the nearest line with words, with the ones that face the edit marked as changed.
func (d description) textBeside(e Edit) (index int, l line) {
	at := e.New // the line before the edit is at-1
	if at < 0 {
		at = 0
		for _, p := range align.Match(align.Keys(d.before), align.Keys(d.after)) {
			if p.Old < e.Old {
				at = p.New + 1
			}
		}
	}
	region := d.block(e).Chrome
	for _, sameRegion := range []bool{true, false} {
		for distance := range 4 * nearLines {
			for _, index := range []int{at - 1 - distance, at + distance} {
				if index < 0 || index >= len(d.after) || sameRegion && d.after[index].Chrome != region || !strings.ContainsFunc(d.after[index].Text, isLetterOrNumber) {
					continue
				}
				l = lineOf(d.after[index]).visible()
				if index < at && d.after[index].Cells == nil {
					l.last(targetTokens).markChanged()
				}
				return index, l
			}
		}
	}
	return 0, nil
}

// partsNear returns the cells and lines on one side of a block, in page order.
func (d description) partsNear(index, step int) (parts []line) {
	from, to := max(index-nearLines, 0), index
	if step > 0 {
		from, to = index+1, min(index+1+nearLines, len(d.after))
	}
	for _, block := range d.after[from:to] {
		// Text that changes at every download would not be there when the link is followed.
		if !d.unchanged[block.Text] || block.Chrome != d.after[index].Chrome {
			block.Text = ""
		}
		parts = append(parts, lineOf(block).visible().parts()...)
	}
	return parts
}

// endsTerm is true at the border of a cell, and at the sign of a heading's own link, which styles often hide.
func endsTerm(t token) bool {
	return isCellBorder(t) || slices.Contains([]string{"¶", "#", "§", "🔗"}, t.text)
}

// parts splits a line wherever a term must end, and drops its labels. It returns at least one part.
func (l line) parts() []line {
	parts := []line{nil}
	for _, t := range l {
		if endsTerm(t) {
			parts = append(parts, nil)
		} else if !t.label {
			parts[len(parts)-1] = append(parts[len(parts)-1], t)
		}
	}
	return parts
}

// splitsWord reports whether a browser may take tokens i-1 and i for one word.
func (l line) splitsWord(i int) bool {
	return i > 0 && i < len(l) && !l[i].spaced && l[i].isWord() && l[i-1].isWord()
}

// first returns about n tokens from the start of the line, with no word cut.
func (l line) first(n int) line {
	for n = min(n, len(l)); l.splitsWord(n); {
		n++
	}
	return l[:n]
}

// last is first for the end of the line.
func (l line) last(n int) line {
	from := max(len(l)-n, 0)
	for l.splitsWord(from) {
		from--
	}
	return l[from:]
}

// term returns the line's text, or nothing if that is too long for a link.
func (l line) term() string {
	if text := l.String(); len(text) <= longestToken {
		return text
	}
	return ""
}

// target returns the bounds of the words to point at. The line has a word.
func (l line) target() (from, to int) {
	from = slices.IndexFunc(l, func(t token) bool { return t.changed && t.isWord() })
	changed := from >= 0
	if !changed {
		from = slices.IndexFunc(l, func(t token) bool { return t.shown && t.isWord() })
	}
	if from < 0 {
		from = slices.IndexFunc(l, token.isWord)
	}
	to = from + 1
	for to < min(len(l), from+targetTokens) && !l[to].label && !endsTerm(l[to]) && (l[to].changed || !changed) {
		to++
	}
	for !l[to-1].isWord() {
		to--
	}
	for l.splitsWord(from) {
		from--
	}
	for l.splitsWord(to) {
		to++
	}
	return from, to
}
