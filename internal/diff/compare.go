package diff

import (
	"slices"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// comparison is an edit word by word. The missing side of an addition or a
// removal is empty.
type comparison struct {
	Edit
	old, new line
	cells    []cell // if it is a table row that can be shown cell by cell
}

// compare marks what differs between two versions of a block, and which part of
// each is worth showing.
func compare(edit Edit, before, after []document.Block) comparison {
	var was, is document.Block
	if edit.Old >= 0 {
		was = before[edit.Old]
	}
	if edit.New >= 0 {
		is = after[edit.New]
	}
	c := comparison{Edit: edit, old: lineOf(was), new: lineOf(is)}
	common := c.markCells(was, is)
	if c.cells == nil || edit.Old < 0 || edit.New < 0 {
		common = mark(c.old, c.new, was.Text != is.Text)
	}
	c.focus(was.Text, is.Text, common)

	words := len(c.old) + len(c.new)
	oldLinks, newLinks := differing(was.Links, is.Links, linkURL)
	oldImages, newImages := differing(was.Images, is.Images, imageURL)
	c.old = c.old.withImages(oldImages, newImages).withTargets(oldLinks, newLinks)
	c.new = c.new.withImages(newImages, oldImages).withTargets(newLinks, oldLinks)

	if len(c.old)+len(c.new) > words || was.Header || is.Header {
		c.cells = nil // labels belong to no cell
	}

	// An empty line of markup or plain text can be all that changed.
	if !slices.ContainsFunc(c.old, isChanged) && !slices.ContainsFunc(c.new, isChanged) {
		if edit.Old >= 0 {
			c.old = append(c.old, label(spaceLabel, "", ""))
		}
		if edit.New >= 0 {
			c.new = append(c.new, label(spaceLabel, "", ""))
		}
	}
	return c
}

// mark sets which words changed, and returns those that did not.
func mark(was, is line, textDiffers bool) []align.Pair {
	common := align.Match(was.texts(), is.texts())
	if shorter := min(len(was), len(is)); shorter > labelTokens && len(common) < shorter/3 {
		common = nil // unrelated sentences share a few words by chance
	}
	if textDiffers && len(common) == len(was) && len(common) == len(is) {
		// Only the spacing differs, and an entry must show something.
		common = slices.DeleteFunc(common, func(p align.Pair) bool { return was[p.Old].spaced != is[p.New].spaced })
		if len(common) == len(was) {
			common = nil
		}
	}
	was.markChanged()
	is.markChanged()
	for _, p := range common {
		was[p.Old].changed, is[p.New].changed = false, false
	}
	return common
}

func (l line) markChanged() {
	for i := range l {
		l[i].changed = true
	}
}

// bridge marks very short unchanged parts between changes as changed too. A rewritten clause
// reads better whole than split at each "the" that stayed.
func (l line) bridge() {
	const short = 4 // bytes
	for from, to := range l.runs(isUnchanged) {
		between := from > 0 && to < len(l) && to-from <= 2
		if between && len(l[from:to].String()) <= short && !slices.ContainsFunc(l[from:to], isCellBorder) {
			l[from:to].markChanged()
		}
	}
}

func isCellBorder(t token) bool { return t.text == "|" && t.spaced }
