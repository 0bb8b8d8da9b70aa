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
			case e.New >= 0 && c.before.key(e.Old) == c.after.key(e.New) && c.before.blocks[e.Old].Chrome == c.after.blocks[e.New].Chrome:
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
				if twins := removed[key]; len(twins) > 0 && c.before.blocks[twins[0].Old].Chrome == c.after.blocks[e.New].Chrome {
					removed[key] = twins[1:]
					c.dropPair(twins[0], e, c.maskingRule(twins[0].Old, e.New))
				}
			}
		}
	}
	c.sweep()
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

// version is a document as the rules read it. Keys are costly and made only for
// the blocks that differ.
type version struct {
	blocks []document.Block
	prose  bool // the rules about text apply
	keys   map[int]string
}

func newVersion(doc *document.Document, picked bool) version {
	// Whoever picks a line or two means those very words, even if they are a counter.
	const fewLines = 3
	prose := doc.Kind == document.KindPage && (!picked || len(doc.Blocks) > fewLines)
	return version{blocks: doc.Blocks, prose: prose, keys: map[int]string{}}
}

// key is what is left of a block without the parts that change by themselves:
// its words, then a line for each link and image.
func (v version) key(i int) string {
	key, ok := v.keys[i]
	if !ok {
		text, _ := v.maskedText(i)
		key = strings.Join(append([]string{text}, targets(v.blocks[i])...), "\n")
		v.keys[i] = key
	}
	return key
}

// words returns the text part of a block's key.
func (v version) words(i int) string {
	words, _, _ := strings.Cut(v.key(i), "\n")
	return words
}

// text returns the text of a block, or "" beyond either end of the document.
func (v version) text(i int) string {
	if i < 0 || i >= len(v.blocks) {
		return ""
	}
	return v.blocks[i].Text
}

func (v version) maskedText(i int) (string, []rule) {
	if !v.prose {
		return v.text(i), nil
	}
	if isBareCounter(v.text(i-1), v.text(i), v.text(i+1)) {
		return blank, []rule{ruleCounter}
	}
	return mask(v.text(i))
}

// tellsAge reports whether a block says how long ago something was. A bare "Today" may be yet to come.
func (v version) tellsAge(i int) bool {
	if !strings.Contains(v.key(i), blank) {
		return false
	}
	_, by := v.maskedText(i)
	return slices.Contains(by, ruleRelativeTime) && strings.ContainsAny(v.text(i), "0123456789")
}

// saysNothing reports whether a block is only a decoration, or the label of
// something that a script puts in.
func (v version) saysNothing(i int) bool {
	return v.prose && (v.key(i) == "" || fillerLine().MatchString(v.text(i)))
}

// isHeading reports whether a block is the heading of the one after it.
func (v version) isHeading(i int) bool {
	return i+1 < len(v.blocks) && v.blocks[i+1].Heading == v.blocks[i].Text
}
