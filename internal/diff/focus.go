package diff

import (
	"slices"

	"github.com/clipperhouse/uax29/v2/sentences"

	"pagefeed/internal/diff/align"
)

const (
	shortTokens = 30 // a block of this length is shown whole
	rowTokens   = 90 // and so is a table row of this length
	farTokens   = 25 // how much of a long sentence is shown on each side of a change
	nearTokens  = 6  // the few words that name a row or say where a change is
)

// focus chooses what to show of a block: all of a short one, and of a long one
// the sentences that changed, in both versions.
func (c comparison) focus(was, is string, common []align.Pair) {
	c.old.showChanges(was)
	c.new.showChanges(is)
	for _, p := range common {
		shown := c.old[p.Old].shown || c.new[p.New].shown
		c.old[p.Old].shown, c.new[p.New].shown = shown, shown
	}
	c.old.showSurroundings()
	c.new.showSurroundings()
}

// showSurroundings adds a few words around a whole sentence that came or went,
// which would otherwise have nothing to say where it stood.
func (l line) showSurroundings() {
	for from, to := range l.runs(isChanged) {
		if (from == 0 || !l[from-1].shown) && (to == len(l) || !l[to].shown) {
			l.show(from-nearTokens, to+nearTokens)
		}
	}
}

func (l line) showChanges(text string) {
	row := slices.ContainsFunc(l, isCellBorder)
	if len(l) <= shortTokens || row && len(l) <= rowTokens {
		l.show(0, len(l))
		return
	}
	if row {
		l.show(0, nearTokens)
	}
	for each := sentences.FromString(text); each.Next(); {
		end := 0
		for end < len(l) && l[end].offset < each.End() {
			end++
		}
		sentence := l[:end]
		for from, to := range sentence.runs(isChanged) {
			sentence.show(from-farTokens, to+farTokens)
		}
		l = l[end:]
	}
}

func (l line) show(from, to int) {
	for i := max(from, 0); i < min(to, len(l)); i++ {
		l[i].shown = true
	}
}

// shorten hides what would take a line past about limit bytes of HTML, and
// returns how many changed words that hid.
func (l line) shorten(limit int) (hidden int) {
	for i, t := range l {
		switch {
		case !t.shown:
		case limit > 0:
			limit -= min(len(t.text), longestToken) + 1
			if i == 0 || t.link != l[i-1].link || t.changed != l[i-1].changed {
				limit -= min(len(t.link), longestLink) + len("<ins></ins>")
			}
		default:
			l[i].shown = false
			if t.changed && (t.label || t.isWord()) {
				hidden++
			}
		}
	}
	return hidden
}
