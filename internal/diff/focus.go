package diff

import (
	"slices"

	"github.com/clipperhouse/uax29/v2/sentences"
)

const (
	shortTokens = 30 // a block of this length is shown whole
	rowTokens   = 90 // and so is a table row of this length
	farTokens   = 25 // how much of a long sentence is shown on each side of a change
	nearTokens  = 6  // the words that name a row, or lead up to a link
)

// focus chooses what to show of a block: all of a short one, and of a long one
// the sentences that changed, in both versions.
func (c comparison) focus(was, is string, common []pair) {
	c.old.showChanges(was)
	c.new.showChanges(is)
	for _, p := range common {
		shown := c.old[p.old].shown || c.new[p.new].shown
		c.old[p.old].shown, c.new[p.new].shown = shown, shown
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

// shorten hides what follows the first limit tokens that are shown, and returns
// how many changed words that hid.
func (l line) shorten(limit int) (hidden int) {
	for i, t := range l {
		switch {
		case !t.shown:
		case limit > 0:
			limit--
		default:
			l[i].shown = false
			if t.changed && (t.label || t.isWord()) {
				hidden++
			}
		}
	}
	return hidden
}
