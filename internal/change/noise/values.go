package noise

import (
	"slices"
	"strings"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

// A value is the old and the new reading of a number or a moment in a line.
type value struct {
	old, new phrase.Part
	index    int // among the new line's parts
}

// readValues finds the lines that differ in their values alone.
func (c *comparison) readValues() {
	read := 0
	for _, d := range c.differences {
		newField := d.old == nil && d.inList() && d.new.RecordStays()
		if !newField && !d.isReworded() || len(d.new.Text) > lines.LongestWithValues || len(d.oldText()) > 2*lines.LongestWithValues {
			continue
		}
		if read++; read > lines.MostWithValues {
			return
		}
		was, is := phrase.Parts(d.oldText()), phrase.Parts(d.new.Text)
		d.shape = d.field()
		for _, p := range is {
			d.shape += " " + p.Shape()
			if p.IsWord() {
				d.words++
			}
		}
		if newField && d.words <= 2 { // "Votes: 1", where nothing was shown for none
			was = slices.DeleteFunc(slices.Clone(is), func(p phrase.Part) bool { return p.IsNumber })
		}
		d.values = pairValues(was, is)
	}
}

var clockInText = plain.Pattern(`\d:\d\d`)

// oldText returns the old text, with the new words of its <time> element if that still names the same instant.
func (d *difference) oldText() string {
	if d.old == nil {
		return ""
	}
	if d.old.Time.Value == "" || d.old.Time.Value != d.new.Time.Value {
		return d.old.Text
	}
	// A datetime may give the day alone, while the words give the hour.
	if was, is := clockInText().FindString(d.old.Time.Text), clockInText().FindString(d.new.Time.Text); was != "" && is != "" && was != is {
		return d.old.Text
	}
	return strings.Replace(d.old.Text, d.old.Time.Text, d.new.Time.Text, 1)
}

// pairValues returns the values in which two lines differ, or nil if their words differ too.
// One number may be new, or stand where a word stood, as "1 comment" does for "discuss".
func pairValues(was, is []phrase.Part) (values []value) {
	for i, p := range is {
		var old phrase.Part
		isNew := p.IsNumber && len(was) == len(is)-i-1 && (len(was) == 0 || was[0].Shape() != p.Shape())
		if !isNew && len(was) > 0 {
			old, was = was[0], was[1:]
		}
		switch {
		case old.Text == p.Text && old.Unit == p.Unit:
		case p.IsNumber && old.Text != p.Text, p.Moment != nil && old.Moment != nil:
			values = append(values, value{old, p, i})
		default:
			return nil
		}
	}
	if len(was) > 0 {
		return nil
	}
	return values
}

// valueRule holds a line if it holds each value that changed, and for the shortest of their waits.
func (c *comparison) valueRule(d *difference) (shortest hold) {
	doubtful := []string{d.shape}
	for i, v := range d.values {
		var h hold
		switch {
		case c.memory.Places[d.valueSlot(v)].Lines > 0:
			h = forGood(ruleVaries)
		case v.new.Moment != nil:
			h = c.judgeMoment(d, v.old.Moment, v.new.Moment)
		case !c.isPage || c.exact:
		case d.inList() && !c.picked && d.isRank(v):
			h = forGood(ruleOrder)
		default:
			h = c.judgeCount(d, v)
		}
		if h.wait < whileItApplies {
			doubtful = append(doubtful, v.new.Text)
		}
		if i == 0 || h.wait < shortest.wait {
			shortest = h
		}
	}
	if len(doubtful) > 1 && len(doubtful) <= len(d.values) {
		d.marks[0] = digestOf(doubtful...) // so that a clock beside it does not start the wait again
	}
	return shortest
}

var rankInText = plain.Pattern(`^#?\d{1,3}(?:[.)](?: |$)| \|)`)

// isRank reports whether a value is a story's number in its list.
func (d *difference) isRank(v value) bool {
	rank := rankInText().FindString(d.new.Text)
	return v.old.IsNumber && v.new.Start <= 1 && rank != "" && (rank == d.new.Text || d.new.Cells != nil || strings.Contains(d.new.Text, d.new.Record.Name))
}
