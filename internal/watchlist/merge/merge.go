// Package merge combines two people's edits of the watchlist's text. It follows
// each link and heading through the edits, so a link stays under its heading.
// Where the edits disagree, the result has both versions between markers.
package merge

import (
	"cmp"
	"slices"
	"strings"
)

// The two sides of a merge, as indexes.
const (
	theirs = iota
	yours
)

// Texts returns base with both edits, and a Clash wherever they disagree. Each text is empty or ends in a newline.
func Texts(base, theirText, yourText string) string {
	if theirText == base || theirText == yourText {
		return yourText
	}
	m := merger{base: split(base), sides: [2]*version{split(theirText), split(yourText)}, written: map[int]bool{}}
	for i, l := range m.base.lines {
		m.base.setID(l, i+1)
	}
	m.sides[theirs].match(m.base)
	m.sides[yours].match(m.base)
	numberAdded(len(m.base.lines), m.sides)

	parts := m.section(top.id)
	if !m.complete() || !readsBack(parts, theirs) || !readsBack(parts, yours) {
		return oneClash(theirText, yourText)
	}
	var out strings.Builder
	for _, p := range parts {
		if p.clash {
			out.WriteString(markClash(join(p.lines[theirs]), join(p.lines[yours])))
		} else {
			out.WriteString(join(p.lines[yours]))
		}
	}
	return out.String() + changed(m.base.blanks, m.sides[theirs].blanks, m.sides[yours].blanks)
}

type merger struct {
	base    *version
	sides   [2]*version
	written map[int]bool // by id
}

// A part is some lines of the result, as each side would have them.
type part struct {
	lines [2][]*line
	clash bool
}

// changed returns whichever side differs from base, or else yours.
func changed(base, their, your string) string {
	if your == base {
		return their
	}
	return your
}

func same(a, b *line) bool {
	if a == nil || b == nil {
		return a == b
	}
	return a.text == b.text && a.heading.id == b.heading.id
}

// decide returns what becomes of a line if they have their way, and if you have
// yours. It is the same line twice unless there is a clash, and nil for a removal.
func (m merger) decide(id int) [2]*line {
	old, now := m.base.byID[id], [2]*line{m.sides[theirs].byID[id], m.sides[yours].byID[id]}
	if same(now[theirs], now[yours]) {
		both := now[yours]
		if both != nil && old != nil && both.blanks == old.blanks {
			both = now[theirs]
		}
		return [2]*line{both, both}
	}
	for side, l := range now {
		other := now[1-side]
		if l != nil && other != nil && l.level == 0 && m.base.byID[l.heading.id] != nil && m.sides[1-side].byID[l.heading.id] == nil && l.heading.id != old.heading.id {
			return now // it was moved under a heading that the other side removed
		}
	}
	for side, l := range now {
		if same(old, now[1-side]) {
			return [2]*line{l, l}
		}
	}
	// Both versions are shown in one place, unless a link was moved to two.
	for side, l := range now {
		if other := now[1-side]; l != nil && other != nil && old != nil && (other.heading.id == old.heading.id || l.level > 0 && side == yours) {
			moved := *other
			moved.heading, now[1-side] = l.heading, &moved
			break
		}
	}
	return now
}

// section returns the merged lines under a heading, subsections included.
func (m merger) section(heading int) []part {
	var parts []part
	for _, id := range m.order(heading) {
		var p part
		outcome := m.decide(id)
		for side, l := range outcome {
			if l != nil && l.heading.id == heading {
				p.lines[side], m.written[id] = []*line{l}, true
			}
		}
		p.clash = outcome[theirs] != outcome[yours]
		switch {
		case outcome[theirs] == nil || outcome[yours] == nil:
			parts = append(parts, m.removed(id, heading, p)...)
		case p.lines[theirs] != nil || p.lines[yours] != nil:
			parts = append(append(parts, p), m.section(id)...)
		}
	}
	return parts
}

// removed deals with a line that a side has removed. If it is a heading under which the other
// side has put or changed something, it comes back with that, as one clash.
func (m merger) removed(id, heading int, p part) []part {
	for side, v := range m.sides {
		if l := v.byID[id]; l != nil && l.heading.id == heading {
			lines := []*line{l}
			for _, inner := range m.section(id) {
				lines = append(lines, inner.lines[side]...)
				if inner.clash {
					lines = append(lines, inner.lines[1-side]...)
				}
			}
			if p.clash || len(lines) > 1 {
				p.lines[side], p.clash = lines, true
				return []part{p}
			}
		}
	}
	return nil
}

// order returns the ids of the lines that either side has under a heading. A
// line that only one side has there stays behind the one that it followed.
func (m merger) order(heading int) []int {
	first, second := m.sides[theirs].under[m.sides[theirs].byID[heading]], m.sides[yours].under[m.sides[yours].byID[heading]]
	if m.reordered(second) {
		first, second = second, first
	}
	inFirst, inSecond := map[int]bool{}, map[int]bool{}
	for _, l := range first {
		inFirst[l.id] = true
	}
	behind, previous := map[int][]*line{}, 0
	for _, l := range second {
		if inSecond[l.id] = true; inFirst[l.id] {
			previous = l.id
		} else {
			behind[previous] = append(behind[previous], l)
		}
	}
	var lines []*line
	previous = 0
	for _, l := range first {
		if inSecond[l.id] {
			lines, previous = append(lines, behind[previous]...), l.id
		}
		lines = append(lines, l)
	}
	lines = append(lines, behind[previous]...)
	// Whatever follows a heading is under it, so links come first, and then the deepest headings.
	const noHeading = 7
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Or(b.level, noHeading) - cmp.Or(a.level, noHeading) })
	ids := make([]int, len(lines))
	for i, l := range lines {
		ids[i] = l.id
	}
	return ids
}

// reordered reports whether the lines that were under this heading before have changed places.
func (m merger) reordered(lines []*line) bool {
	var before []int
	for _, l := range lines {
		if old := m.base.byID[l.id]; old != nil && old.heading.id == l.heading.id {
			before = append(before, old.index)
		}
	}
	return !slices.IsSorted(before)
}

// complete reports whether every line that should be in the result is.
func (m merger) complete() bool {
	return !slices.ContainsFunc(slices.Concat(m.sides[theirs].lines, m.sides[yours].lines), func(l *line) bool {
		return !m.written[l.id] && m.decide(l.id) != [2]*line{}
	})
}

// readsBack reports whether the result, with every clash settled for one side, has each line under
// the heading that was meant. A changed level of heading or an open comment can prevent that.
func readsBack(parts []part, side int) bool {
	var meant []*line
	for _, p := range parts {
		meant = append(meant, p.lines[side]...)
	}
	read := split(join(meant)).lines
	if len(read) != len(meant) {
		return false
	}
	for i, l := range read {
		if l.id = meant[i].id; !same(l, meant[i]) {
			return false
		}
	}
	return true
}

func join(lines []*line) string {
	var text strings.Builder
	for _, l := range lines {
		text.WriteString(l.blanks + l.text)
	}
	return text.String()
}

// oneClash is the last resort: all from the first difference to the last is a clash.
func oneClash(theirText, yourText string) string {
	a, b := slices.Collect(strings.Lines(theirText)), slices.Collect(strings.Lines(yourText))
	start, end := 0, 0
	for start < min(len(a), len(b)) && a[start] == b[start] {
		start++
	}
	for end < min(len(a), len(b))-start && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	clash := markClash(strings.Join(a[start:len(a)-end], ""), strings.Join(b[start:len(b)-end], ""))
	return strings.Join(a[:start], "") + clash + strings.Join(a[len(a)-end:], "")
}
