package noise

import (
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/read/phrase"
)

// The rules in this file compare two downloads made moments apart. What differs between
// them is an advert, a random quote or a test variant.

// gapSlot identifies a difference by its field in its gap.
func (c *comparison) gapSlot(d *difference) digest {
	return digestOf("gap", c.before.Text(d.gap-1), d.field())
}

// slot identifies a difference by the line of the baseline that it replaces, if any.
func (c *comparison) slot(d *difference) digest {
	if d.old == nil {
		return c.gapSlot(d)
	}
	return digestOf("slot", d.old.Key(), d.old.Place)
}

func (d *difference) boxSlot() digest { return digestOf("box", d.field()) }

func (d *difference) valueSlot(v value) digest {
	return digestOf("value", d.shape, strconv.Itoa(v.index))
}

// varying is the hold of a line in a slot where downloads disagree.
var varying = hold{rule: ruleVaries, wait: longWait, restless: true}

// varyingRule holds a line in a slot where downloads have disagreed before.
func (c *comparison) varyingRule(d *difference) hold {
	e := c.memory.Places[c.slot(d)]
	switch {
	case d.new == nil && (e.Lines > 0 || c.memory.Places[d.boxSlot()].Lines > 0):
		return forGood(ruleVaries)
	case e.Lines > 0:
		d.marks = append(d.marks, newEnds(d)...)
		return varying
	case e.Count > 2: // only one download had it, again and again
		return holdFor(ruleVaries, longWait)
	}
	return hold{}
}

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
	added := map[digest][]*difference{}
	for _, d := range c.differences {
		if d.rule == ruleVaries && d.restless && d.old == nil {
			added[c.slot(d)] = append(added[c.slot(d)], d)
		}
	}
	for slot, all := range added {
		if len(all) > c.memory.Places[slot].Lines {
			setHolds(all, hold{})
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
		removed[d.edit().Old] = true
		if d.new != nil {
			added[d.new.Key()]++
		}
	}
	for _, d := range c.differences {
		added[d.line().Key()]--
		if d.wait < whileItApplies && (d.new != nil && added[d.new.Key()] < 0 || d.new == nil && !removed[d.old.Index]) {
			own = append(own, d)
		}
	}
	return own
}

// confirm holds the differences that only this download has, and learns where the page varies.
func (c *comparison) confirm(own, others []*difference) {
	const smallBox = 5 // lines of a named element
	twins, gaps := map[int]*difference{}, map[int]bool{}
	for _, d := range others {
		if d.new != nil {
			twins[d.edit().Old], gaps[d.gap] = d, true
		}
	}
	inSlot, inGap, room := map[digest]int{}, map[int]int{}, map[int]int{}
	for _, d := range own {
		switch twin := twins[d.edit().Old]; {
		case d.isRewrite() && twin != nil && c.learnValues(d, twin):
		case d.new != nil && gaps[d.gap]:
			inSlot[c.gapSlot(d)]++
			inGap[d.gap]++
			c.learnVarying(c.slot(d), 1)
			c.learnVarying(c.gapSlot(d), inSlot[c.gapSlot(d)])
			if strings.ContainsAny(d.new.Place, ".#") && len(d.new.Alike()) <= smallBox {
				c.learnVarying(d.boxSlot(), 1)
			}
			d.hold, d.marks = varying, []digest{0}
			if d.old == nil {
				room[d.gap]++
			} else if twin != nil {
				d.marks = append(d.marks, slices.DeleteFunc(newEnds(d), func(mark digest) bool { return !slices.Contains(newEnds(twin), mark) })...)
			}
		default:
			// It may be news that has reached one server, so it counts only if it keeps coming and going.
			d.hold, d.place = hold{rule: ruleOneDownload, wait: whileItApplies, restless: d.new != nil}, c.slot(d)
			c.memory.observe(d.place, d.marks[0])
		}
	}
	for _, d := range c.differences {
		if d.new == nil {
			room[d.gap]--
		}
	}
	for _, d := range c.differences {
		switch {
		case d.new == nil && inGap[d.gap] > 0 && (room[d.gap] >= 0 || c.memory.Places[d.boxSlot()].Lines > 0):
			d.hold = forGood(ruleVaries) // the advert that the baseline had
			c.learnVarying(c.slot(d), 1)
		case d.new != nil && d.wait == 0 && inGap[d.gap] > 1 && !isSentence(d.new.Text):
			d.hold = varying // two adverts may agree on "Learn more"
		}
	}
}

func (c *comparison) learnVarying(slot digest, lines int) {
	c.memory.Places[slot] = evidence{Seen: c.memory.now, Lines: max(lines, c.memory.Places[slot].Lines)}
}

// learnValues handles a line whose two downloads differ in values alone, as in "A card costs $10
// (quote 5512)". Those values vary, and the rest of the line is judged as any other.
func (c *comparison) learnValues(d, twin *difference) bool {
	values := pairValues(phrase.Parts(twin.new.Text), phrase.Parts(d.new.Text))
	if d.shape == "" || len(values) == 0 {
		return false
	}
	for _, v := range values {
		c.learnVarying(d.valueSlot(v), 1)
	}
	if h := c.valueRule(d); h.wait > d.wait {
		d.hold = h
	}
	return true
}
