package noise

import (
	"slices"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/read/phrase"
)

// The rules in this file compare two downloads made moments apart. What differs between
// them is an advert, a random quote or a test variant.

// slots returns where a difference is: the line of the baseline that it replaces, if
// any, and its field in its gap, which outlasts that line.
func (c *comparison) slots(d *difference) (line, gap digest) {
	gap = digestOf("gap", c.before.Text(d.gap-1), d.field())
	if d.old == nil {
		return gap, gap
	}
	return digestOf("slot", c.before.Key(d.Old), d.old.Place), gap
}

// varyingRule holds a line in a slot where downloads have disagreed before.
func (c *comparison) varyingRule(d *difference) hold {
	slot, _ := c.slots(d)
	e := c.memory.Places[slot]
	switch {
	case d.new == nil && (e.Lines > 0 || c.memory.Places[boxOf(d)].Lines > 0):
		return forGood(ruleVaries)
	case e.Lines > 0:
		d.marks = append(d.marks, newEnds(d)...)
		return hold{rule: ruleVaries, wait: longWait, restless: true}
	case e.Count > 2: // only one download had it, again and again
		return hold{rule: ruleVaries, wait: longWait}
	}
	return hold{}
}

func boxOf(d *difference) digest { return digestOf("box", d.field()) }

// newEnds returns marks for the first and the last word in which a line was rewritten, so
// that a new price can last while the advert beside it varies.
func newEnds(d *difference) (marks []digest) {
	if !d.isRewrite() {
		return nil
	}
	was, is := strings.Fields(d.old.Text), strings.Fields(d.new.Text)
	for _, end := range []string{"first", "last"} {
		same := 0
		for same < min(len(was), len(is)) && was[same] == is[same] {
			same++
		}
		if same < len(is) {
			marks = append(marks, digestOf(d.old.Text, end, strings.Join(is[:same+1], " ")))
		}
		slices.Reverse(was)
		slices.Reverse(is)
	}
	return marks
}

// limitVarying releases the lines of a varying slot that has more of them than ever before.
// One may be news, and a second download has to tell which.
func (c *comparison) limitVarying() {
	lines := map[digest][]*difference{}
	for _, d := range c.differences {
		if slot, _ := c.slots(d); d.rule == ruleVaries && d.restless && d.old == nil {
			lines[slot] = append(lines[slot], d)
		}
	}
	for slot, all := range lines {
		for i := 0; len(all) > c.memory.Places[slot].Lines && i < len(all); i++ {
			all[i].hold = hold{}
		}
	}
}

// needsSecondDownload reports whether another download could change the decision, or teach something.
func (c *comparison) needsSecondDownload() bool {
	return slices.ContainsFunc(c.differences, func(d *difference) bool {
		_, counted := c.memory.Held[d.marks[0]]
		return c.isDue(d) || !counted && !d.restless && d.wait == shortWait && d.new != nil && d.rule != ruleCounter
	})
}

// unconfirmed returns the differences that the other download lacks.
func (c *comparison) unconfirmed(other *comparison) (own []*difference) {
	added, removed := map[string]int{}, map[int]bool{}
	for _, d := range other.differences {
		if removed[d.Old] = true; d.new != nil {
			added[other.key(d)]++
		}
	}
	for _, d := range c.differences {
		if added[c.key(d)]--; d.wait < whileItApplies && (d.new != nil && added[c.key(d)] < 0 || d.new == nil && !removed[d.Old]) {
			own = append(own, d)
		}
	}
	return own
}

// confirm holds the differences that only this download has, and learns where the page varies.
func (c *comparison) confirm(own, others []*difference) {
	twins, gaps := map[int]*difference{}, map[int]bool{}
	for _, d := range others {
		if d.new != nil {
			twins[d.Old], gaps[d.gap] = d, true
		}
	}
	lines, varying, room := map[digest]int{}, map[int]int{}, map[int]int{}
	for _, d := range own {
		slot, gap := c.slots(d)
		switch twin := twins[d.Old]; {
		case d.isRewrite() && twin != nil && c.learnValues(d, twin):
		case d.new != nil && gaps[d.gap]:
			lines[gap], varying[d.gap] = lines[gap]+1, varying[d.gap]+1
			c.learnVarying(slot, 1)
			c.learnVarying(gap, lines[gap])
			if c.isSmallBox(d.new) {
				c.learnVarying(boxOf(d), 1)
			}
			d.hold, d.marks = hold{rule: ruleVaries, wait: longWait, restless: true}, []digest{0}
			if d.old == nil {
				room[d.gap]++
			} else if twin != nil {
				d.marks = append(d.marks, slices.DeleteFunc(newEnds(d), func(mark digest) bool { return !slices.Contains(newEnds(twin), mark) })...)
			}
		default:
			// It may be news that has reached one server, so it counts only if it keeps coming and going.
			d.hold, d.place = hold{rule: ruleOneDownload, wait: whileItApplies, restless: d.new != nil}, slot
			c.memory.observe(slot, d.marks[0])
		}
	}
	for _, d := range c.differences {
		if d.new == nil {
			room[d.gap]--
		}
	}
	for _, d := range c.differences {
		slot, _ := c.slots(d)
		switch {
		case d.new == nil && varying[d.gap] > 0 && (room[d.gap] >= 0 || c.memory.Places[boxOf(d)].Lines > 0):
			d.hold = forGood(ruleVaries) // the advert that the baseline had
			c.learnVarying(slot, 1)
		case d.new != nil && d.wait == 0 && varying[d.gap] > 1 && !isSentence(d.new.Text):
			d.hold = hold{rule: ruleVaries, wait: longWait, restless: true} // two adverts may agree on "Learn more"
		}
	}
}

// isSmallBox reports whether a line is in a named element that holds little else.
func (c *comparison) isSmallBox(line *document.Block) bool {
	const fewLines = 5
	return strings.ContainsAny(line.Place, ".#") && c.after.UsageOf(line.Field).Lines <= fewLines
}

func (c *comparison) learnVarying(slot digest, lines int) {
	c.memory.Places[slot] = evidence{Seen: c.memory.now, Lines: max(lines, c.memory.Places[slot].Lines)}
}

// learnValues handles a line whose two downloads differ in values alone, as in "A card costs $10
// (quote 5512)". Those values vary, and the rest of the line is judged as any other.
func (c *comparison) learnValues(d, twin *difference) bool {
	pairs := pairValues(phrase.Parts(twin.new.Text), phrase.Parts(d.new.Text))
	if d.shape == "" || len(pairs) == 0 || pairs[len(pairs)-1].index >= 64 {
		return false
	}
	key := digestOf("values", d.shape)
	e := evidence{Seen: c.memory.now, Varying: c.memory.Places[key].Varying}
	for _, p := range pairs {
		e.Varying |= 1 << p.index
	}
	c.memory.Places[key] = e
	if h := c.valueRule(d); h.wait > d.wait {
		d.hold = h
	}
	return true
}
