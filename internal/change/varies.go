package change

import (
	"regexp"
	"strings"
)

// checksToLearn is how many checks must see a spot vary before it needs no second download.
const checksToLearn = 2

// spot identifies where an edit happened: the line of the baseline that it
// replaces or, for an addition, its slot after a line of the baseline.
func (c *comparison) spot(e edit) digest {
	if e.Old >= 0 {
		return c.before.spot(e.Old)
	}
	above := ""
	if e.gap.from > 0 {
		above = c.before.key(e.gap.from - 1)
	}
	return digestOf("after", above, c.after.blocks[e.New].Place)
}

// spot tells a line from those with the same words elsewhere.
func (v version) spot(i int) digest {
	return digestOf(v.key(i), v.blocks[i].Place)
}

func isNamedPlace(place string) bool { return strings.ContainsAny(place, "#.") }

// doubtVarying holds the edits in spots where downloads have disagreed before.
func (c *comparison) doubtVarying(memory *pageMemory) {
	for edits := range c.gaps {
		lines := map[digest]int{}
		for _, e := range edits {
			lines[c.spot(e)]++
		}
		for i := range edits {
			e := &edits[i]
			l, known := memory.Spots[c.spot(*e)]
			if !known || e.doubt == ruleClock || e.Old < 0 && lines[c.spot(*e)] > max(l.Lines, 1) || !c.variesAsLearnt(*e, l) {
				continue
			}
			probe := *e
			c.hold(&probe, ruleVaries, waitAfter(l.Count+l.Splits))
			if l.Count == 0 && l.Splits == 1 && l.Content == probe.identity {
				continue // news that one server had first
			}
			if *e = probe; l.Count >= checksToLearn {
				e.wait = longWait
			}
			e.restless = l.Count > 0
		}
	}
}

// variesAsLearnt reports whether a rewritten line still has the start and the end that never varied.
func (c *comparison) variesAsLearnt(e edit, l lesson) bool {
	if e.Old < 0 || e.New < 0 {
		return true
	}
	head, tail := sharedEnds(pieces(c.before.key(e.Old)), pieces(c.after.key(e.New)))
	return head >= l.Head && tail >= l.Tail
}

// vary holds an edit of which each download has a version of its own, the nth in its spot.
func (w *witness) vary(e *edit, other *witness, nth int, memory *pageMemory, learnt table) {
	spot := w.spot(*e)
	l := memory.Spots[spot]
	head, tail := 0, 0
	if twin, ok := other.rewrites[e.Old]; ok && twin >= 0 && e.New >= 0 {
		mine := pieces(w.after.key(e.New))
		head, tail = sharedEnds(mine, pieces(other.after.key(twin)))
		if l.Count > 0 {
			head, tail = min(head, l.Head), min(tail, l.Tail)
		}
		// The line varies, but both downloads agree on a part of it that is new.
		if oldHead, oldTail := sharedEnds(mine, pieces(w.before.key(e.Old))); oldHead < head || oldTail < tail {
			w.hold(e, ruleVaries, shortWait)
			e.identity = digestOf(strings.Join(mine[:head], " "), strings.Join(mine[len(mine)-tail:], " "))
			return
		}
	}
	w.hold(e, ruleVaries, forever)
	e.restless = true
	l.Seen, l.Count, l.Head, l.Tail, l.Lines = memory.now, l.Count+1, head, tail, max(l.Lines, nth)
	learnt[spot] = l
}

// carryOver passes what was learnt about a line of the baseline to the one that takes its place.
func (c *comparison) carryOver(e edit, memory *pageMemory) {
	if l, ok := memory.Spots[c.spot(e)]; ok && e.New >= 0 {
		memory.Spots[c.after.spot(e.New)] = l
	}
}

// piece is a word, or a character of a script that is written without spaces.
var piece = regexp.MustCompile(`[\p{Latin}\p{Cyrillic}\p{Greek}\d]+|\S`)

func pieces(key string) []string { return piece.FindAllString(key, -1) }

// sharedEnds returns how many pieces a and b share at their start and, of the rest, at their end.
func sharedEnds(a, b []string) (head, tail int) {
	shorter := min(len(a), len(b))
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
