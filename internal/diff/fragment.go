package diff

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"pagefeed/internal/document"
)

// fragment returns a text directive (https://wicg.github.io/scroll-to-text-fragment/)
// for a change's new words, or for what stands where words were removed.
func (d description) fragment(c comparison) string {
	index, l := c.New, c.new
	if index < 0 {
		text := cmp.Or(d.neighbour(c.Edit, -1), d.neighbour(c.Edit, 1))
		index = slices.IndexFunc(d.after, func(b document.Block) bool { return b.Text == text })
		if text == "" {
			return ""
		}
		l = lineOf(d.after[index])
	}
	from, to := l.target()
	if from == to {
		return ""
	}
	words := l[from:to].String()
	directive := encode(words)

	// A browser goes to the first match, so words that also stand earlier need
	// those before them.
	earlier := append(slices.Clone(d.after[:index]), document.Block{Text: l[:from].String()})
	lower := strings.ToLower(words)
	if slices.ContainsFunc(earlier, func(b document.Block) bool { return strings.Contains(strings.ToLower(b.Text), lower) }) {
		lead := l[:from]
		if from == 0 && d.unchanged[d.after[index-1].Text] && d.after[index-1].Chrome == d.after[index].Chrome {
			lead = lineOf(d.after[index-1])
		}
		if prefix := lead.lastWords(); prefix != "" {
			directive = encode(prefix) + "-," + directive
		}
	}
	return "#:~:text=" + directive
}

// A directive's terms are whole words, as the browser sees them, from one table cell.
func breaksTerm(t token) bool { return t.label || isCellBorder(t) }

// glued reports whether a browser may take tokens i-1 and i for one word.
func (l line) glued(i int) bool {
	return i > 0 && i < len(l) && !l[i].spaced && l[i].isWord() && l[i-1].isWord()
}

// target returns the bounds of the words to point at.
func (l line) target() (from, to int) {
	const most = 8
	from = slices.IndexFunc(l, func(t token) bool { return t.changed && t.isWord() })
	changed := from >= 0
	if !changed {
		from = slices.IndexFunc(l, func(t token) bool { return t.shown && t.isWord() })
	}
	if from < 0 {
		from = slices.IndexFunc(l, token.isWord)
	}
	if from < 0 {
		return 0, 0
	}
	to = from + 1
	for to < min(len(l), from+most) && !breaksTerm(l[to]) && (l[to].changed || !changed) {
		to++
	}
	for !l[to-1].isWord() {
		to--
	}
	for l.glued(from) {
		from--
	}
	for l.glued(to) {
		to++
	}
	if len(l[from:to].String()) > longestToken {
		return 0, 0
	}
	return from, to
}

func (l line) lastWords() string {
	if len(l) > 0 && isCellBorder(l[len(l)-1]) {
		l = l[:len(l)-1]
	}
	from := len(l)
	for from > 0 && !breaksTerm(l[from-1]) && (len(l)-from < nearTokens || l.glued(from)) {
		from--
	}
	if text := l[from:].String(); len(text) <= longestToken {
		return text
	}
	return ""
}

// encode escapes a term. A hyphen is part of the directive's syntax.
func encode(term string) string {
	return strings.NewReplacer("+", "%20", "-", "%2D").Replace(url.QueryEscape(term))
}
