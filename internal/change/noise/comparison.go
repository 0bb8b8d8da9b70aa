package noise

import (
	"slices"
	"strings"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
)

// comparison is the differences between the baseline and one download, as the
// rules drop some and cast doubt on others.
type comparison struct {
	doc           *document.Document
	before, after version
	edits         []edit
	dropped       notes
}

// edit is a difference that no rule has dropped.
type edit struct {
	diff.Edit
	gap gap
	// doubt is empty for news. Otherwise the edit is news once its identity has
	// been seen in wait more checks.
	doubt    rule
	wait     int
	identity digest
	// restless marks an edit in a place that changes by itself. It stays out of
	// the entry for other news, and alone is no reason to check again soon.
	restless bool
}

// gap is the stretch of the baseline, perhaps empty, that neighbouring edits replace.
type gap struct{ from, to int }

func (g gap) touches(other gap) bool { return g.from <= other.to && other.from <= g.to }

// compare applies every rule that needs only one download.
func compare(in Input, doc *document.Document, memory *pageMemory) *comparison {
	c := &comparison{doc: doc, before: newVersion(in.Baseline, in.Picked), after: newVersion(doc, in.Picked)}
	c.before.prose = c.before.prose || c.after.prose
	c.after.prose = c.before.prose
	c.align()
	c.dropChrome()
	c.dropMasked()
	if doc.Kind == document.KindPage {
		c.dropRearranged()
		if !in.Picked {
			c.dropSuggestions()
			c.dropMoved()
		}
		c.doubtTargets()
		c.doubtComingsAndGoings(memory)
		c.doubtReplaced()
	}
	if c.after.prose || !in.Picked {
		c.doubtClocks(memory, in.Date)
	}
	c.doubtVarying(memory)
	if doc.Kind == document.KindPage {
		c.doubtOlderCopy(memory)
	}
	return c
}

func (c *comparison) align() {
	edits := diff.Align(withHiddenApart(c.before.blocks), withHiddenApart(c.after.blocks))
	var next diff.Edit // the blocks after the last edit
	start := 0         // the first edit of the open gap
	closeGap := func() {
		for ; start < len(c.edits); start++ {
			c.edits[start].gap.to = next.Old
		}
	}
	from := 0
	for _, e := range edits {
		if same := max(e.Old-next.Old, e.New-next.New); same > 0 {
			closeGap()
			next = diff.Edit{Old: next.Old + same, New: next.New + same}
			from = next.Old
		}
		c.edits = append(c.edits, edit{Edit: e, gap: gap{from: from}})
		next = diff.Edit{Old: max(next.Old, e.Old+1), New: max(next.New, e.New+1)}
	}
	closeGap()
}

// dropMasked leaves out blocks that have the same key on both sides of a gap.
func (c *comparison) dropMasked() {
	for edits := range c.gaps {
		removed := map[string][]*edit{}
		for i := range edits {
			e := &edits[i]
			if e.New >= 0 && c.after.saysNothing(e.New) {
				c.dropNew(e, ruleFiller)
			}
			switch {
			case e.Old < 0:
			case c.before.saysNothing(e.Old):
				c.dropOld(e, ruleFiller)
			case e.New >= 0 && c.before.key(e.Old) == c.after.key(e.New) && c.sameVisibility(e.Old, e.New):
				c.dropPair(e, e, c.maskingRule(e.Old, e.New))
			case e.New >= 0 && c.before.tellsAge(e.Old) && agedIntoDate(c.before.key(e.Old), c.after.key(e.New)):
				c.dropPair(e, e, ruleRelativeTime)
			default:
				removed[c.before.key(e.Old)] = append(removed[c.before.key(e.Old)], e)
			}
		}
		for i := range edits {
			if e := &edits[i]; e.New >= 0 {
				key := c.after.key(e.New)
				if twins := removed[key]; len(twins) > 0 && c.sameVisibility(twins[0].Old, e.New) {
					removed[key] = twins[1:]
					c.dropPair(twins[0], e, c.maskingRule(twins[0].Old, e.New))
				}
			}
		}
	}
	c.sweep()
}

func (c *comparison) sameVisibility(before, after int) bool {
	return c.before.blocks[before].Chrome == c.after.blocks[after].Chrome
}

// maskingRule names the rule by which two blocks have the same key.
func (c *comparison) maskingRule(before, after int) rule {
	if c.before.text(before) == c.after.text(after) {
		return ruleTracking
	}
	if _, by := c.after.maskedText(after); len(by) > 0 {
		return by[0]
	}
	return ruleDateFormat
}

// gaps yields the edits of each gap.
func (c *comparison) gaps(yield func([]edit) bool) {
	for start, end := 0, 0; start < len(c.edits); start = end {
		for end < len(c.edits) && c.edits[end].gap == c.edits[start].gap {
			end++
		}
		if !yield(c.edits[start:end]) {
			return
		}
	}
}

func (c *comparison) dropOld(e *edit, r rule) {
	c.dropped.add(r, c.before.blocks[e.Old])
	e.Old = -1
}

func (c *comparison) dropNew(e *edit, r rule) {
	c.dropped.add(r, c.after.blocks[e.New])
	e.New = -1
}

// dropPair drops the old side of one edit and the new side of another, or of the same.
func (c *comparison) dropPair(removal, addition *edit, r rule) {
	c.dropNew(addition, r)
	removal.Old = -1
}

// sweep forgets the edits of which both sides were dropped.
func (c *comparison) sweep() {
	c.edits = slices.DeleteFunc(c.edits, func(e edit) bool { return e.Old < 0 && e.New < 0 })
}

// block returns the latest version of an edit's block.
func (c *comparison) block(e edit) document.Block {
	if e.New >= 0 {
		return c.after.blocks[e.New]
	}
	return c.before.blocks[e.Old]
}

// key returns the key of the latest version of an edit's block.
func (c *comparison) key(e edit) string {
	if e.New >= 0 {
		return c.after.key(e.New)
	}
	return c.before.key(e.Old)
}

// withheld returns notes on what was dropped and on what is still in doubt.
func (c *comparison) withheld() []document.Withheld {
	var held notes
	for _, e := range c.edits {
		held.add(e.doubt, c.block(e))
	}
	return append(held, c.dropped...)
}

func wordCount(text string) int { return strings.Count(text, " ") + 1 }
