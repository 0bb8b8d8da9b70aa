package noise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/classes"
)

// findDifferences starts with a removal or an addition for each line that the other version lacks.
// It drops what is provably the same, and pairs the rest into rewrites, the surest way first.
func (c *comparison) findDifferences() {
	resembles := c.align(c.baseline.Blocks, c.doc.Blocks)
	if c.isPage {
		c.drop(ruleFiller, c.isFiller)
		c.pair(func(d *difference) string { return strconv.Itoa(d.gap) + " " + d.line().Key() })
		c.drop(ruleOrder, func(d *difference) bool { return d.isRewrite() && isSameLine(*d.old.Block, *d.new.Block) })
		c.drop(ruleTracking, func(d *difference) bool { return d.isRewrite() && d.old.Text == d.new.Text })
		c.drop(ruleLayout, func(d *difference) bool { return d.sameWithout(lines.PlainText) })
		c.drop(ruleDateFormat, (*difference).isRewrite)
		c.dropReflowed()
	}
	if c.isPage && !c.picked {
		c.gainedStories = slices.ContainsFunc(c.differences, (*difference).inNewStory)
		c.pair(byContext)
		c.pair(byKeyOutsideMain)
		c.drop(ruleOrder, (*difference).isRewrite)
		c.drop(ruleOrder, c.isToldElsewhere)
	}
	c.markReplacements()
	c.pair(byRecordAndWords)
	c.pair(func(d *difference) string { return resembles[d.line()] })
	c.pair(byRecordAndField)
	// Within a gap, the removals go first.
	slices.SortStableFunc(c.differences, func(a, b *difference) int {
		return cmp.Or(cmp.Compare(a.gap, b.gap), cmp.Compare(a.edit().New, b.edit().New))
	})
}

// align lists the removals and additions. It returns a key that is the same for two lines that resemble each other.
func (c *comparison) align(before, after []document.Block) (resembles map[*lines.Line]string) {
	resembles = map[*lines.Line]string{}
	var next diff.Edit // the lines after the last one that was dealt with
	gap := 0
	end := diff.Edit{Old: len(before), New: len(after)}
	for _, e := range append(diff.Align(forAlignment(before, c.memory.Unreported), forAlignment(after, nil)), end) {
		for ; next.Old < e.Old || next.New < e.New; next.Old, next.New = next.Old+1, next.New+1 {
			gap = next.Old + 1
			if was, is := &c.before.Lines[next.Old], &c.after.Lines[next.New]; !c.picked && is.IsField() && inOtherRecords(was, is) {
				c.add(next, next.Old) // two equal values were matched by chance
			}
		}
		if e == end {
			break
		}
		if was, is := c.add(e, gap); was != nil && is != nil && mayBeRewrite(was, is) {
			resembles[was], resembles[is] = strconv.Itoa(e.Old), strconv.Itoa(e.Old)
		}
		next = diff.Edit{Old: max(next.Old, e.Old+1), New: max(next.New, e.New+1)}
	}
	return resembles
}

func (c *comparison) add(e diff.Edit, gap int) (was, is *lines.Line) {
	if e.Old >= 0 && !isAmong(c.before.Lines[e.Old].Block, c.memory.Unreported) {
		was = &c.before.Lines[e.Old]
		c.differences = append(c.differences, &difference{old: was, gap: gap})
	}
	if e.New >= 0 {
		is = &c.after.Lines[e.New]
		c.differences = append(c.differences, &difference{new: is, gap: gap})
	}
	return was, is
}

// forAlignment makes a hidden line differ from the same text on show, and an unreported one from any.
func forAlignment(blocks []document.Block, unreported map[digest]bool) []document.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		if isAmong(&blocks[i], unreported) {
			blocks[i] = document.Block{Text: "\x00"}
		} else if blocks[i].Chrome == classes.Hidden {
			blocks[i].Text += "\x00"
		}
	}
	return blocks
}

// inOtherRecords reports whether two lines are in different records, one of which both versions have.
func inOtherRecords(was, is *lines.Line) bool {
	a, b := was.Record, is.Record
	if a == nil || b == nil || a.Link == b.Link && a.Name == b.Name {
		return false
	}
	return was.RecordID() != is.RecordID() && (was.RecordStays() || is.RecordStays())
}

// mayBeRewrite is false for the lines of two different records, however alike they are.
func mayBeRewrite(was, is *lines.Line) bool {
	otherStory := was.InStory() && is.InStory() && was.RecordID() != is.RecordID() && withoutIDs(was.Record.Name) != withoutIDs(is.Record.Name)
	return !otherStory && !inOtherRecords(was, is) && was.IsHidden() == is.IsHidden()
}

// pair makes one rewrite of each removal and addition that have the same key. An empty key matches nothing.
func (c *comparison) pair(key func(*difference) string) {
	removals := map[string][]*difference{}
	for _, d := range c.differences {
		if d.new == nil {
			k := key(d)
			removals[k] = append(removals[k], d)
		}
	}
	delete(removals, "")
	for _, d := range c.differences {
		if d.new == nil || d.old != nil || len(removals) == 0 {
			continue
		}
		if k := key(d); len(removals[k]) > 0 {
			d.old, removals[k][0].old = removals[k][0].old, nil
			removals[k] = removals[k][1:]
		}
	}
	c.differences = slices.DeleteFunc(c.differences, func(d *difference) bool { return d.line() == nil })
}

// byContext lets a line move within its section. A move from "Planned" to "Cancelled" is news.
func byContext(d *difference) string {
	return d.line().Section + "\x00" + d.line().Key() + "\x00" + d.line().Context()
}

func byKeyOutsideMain(d *difference) string {
	if d.inMain() {
		return ""
	}
	return d.line().Key()
}

func byRecordAndField(d *difference) string {
	if !d.line().RecordStays() {
		return ""
	}
	return d.line().RecordID() + "\x00" + d.field() + strconv.FormatBool(d.line().IsHidden())
}

func byRecordAndWords(d *difference) string {
	if !d.line().RecordStays() {
		return ""
	}
	return byRecordAndField(d) + withoutIDs(d.line().Text)
}

// drop sets aside the differences that pass a test.
func (c *comparison) drop(r *rule, test func(*difference) bool) {
	c.differences = slices.DeleteFunc(c.differences, func(d *difference) bool {
		if test(d) {
			d.hold, c.dropped = forGood(r), append(c.dropped, d)
		}
		return d.rule != nil
	})
}

var fillerLine = plain.Pattern(`(?i)^(?:advertisement|sponsored|anzeige|werbung|publicité|publicidade?|реклама|广告|広告|loading(?:\.\.\.|…)|skip to (?:main )?content|back to top|copy(?: code| to clipboard)?|\d+ min(?:ute)? read)$`)

// isFiller knows logos and spacers, and the labels of what a script puts in.
func (c *comparison) isFiller(d *difference) bool {
	const longest = 30
	line := d.line()
	return !c.exact && len(line.Text) <= longest && (line.Key() == "" || fillerLine().MatchString(line.Text))
}

// isToldElsewhere knows a line of a story that the page shows in more or fewer places than
// before. A story may pass to another section only if a newer one has pushed it along.
func (c *comparison) isToldElsewhere(d *difference) bool {
	const enough = 100 // lines of one story
	line, others := d.line(), d.line().Counterparts()
	return d.inMain() && line.InStory() && slices.ContainsFunc(others[:min(len(others), enough)], func(other *lines.Line) bool {
		return other.Key() == line.Key() && (c.gainedStories || other.Section == line.Section)
	})
}

// dropReflowed drops a gap that shows the same words and targets on both sides, in other lines.
func (c *comparison) dropReflowed() {
	removed, added := map[int][]*lines.Line{}, map[int][]*lines.Line{}
	for _, d := range c.differences {
		switch {
		case d.line().IsHidden():
		case d.new == nil:
			removed[d.gap] = append(removed[d.gap], d.old)
		default:
			added[d.gap] = append(added[d.gap], d.new)
		}
	}
	same := map[int]bool{}
	for gap := range removed {
		same[gap] = added[gap] != nil && flow(removed[gap]) == flow(added[gap])
	}
	c.drop(ruleLayout, func(d *difference) bool { return same[d.gap] && !d.line().IsHidden() })
}

// flow returns the key that some lines would have as one.
func flow(all []*lines.Line) string {
	var words, targets []string
	for _, line := range all {
		words, targets = append(words, line.Text), append(targets, strings.Fields(line.Targets())...)
	}
	return lines.PlainText(strings.Join(words, " ")) + "\n" + strings.Join(slices.Compact(targets), "\n")
}

// markReplacements finds the gaps that both lose and gain text.
func (c *comparison) markReplacements() {
	loses, gains := map[int]bool{}, map[int]bool{}
	for _, d := range c.differences {
		loses[d.gap] = loses[d.gap] || d.old != nil && d.old.Text != ""
		gains[d.gap] = gains[d.gap] || d.new != nil && d.new.Text != ""
	}
	for _, d := range c.differences {
		d.replaces = loses[d.gap] && gains[d.gap]
	}
}
