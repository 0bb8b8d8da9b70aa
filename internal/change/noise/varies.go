package noise

import (
	"slices"
	"strings"

	"pagefeed/internal/plain"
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
			if !known || e.doubt == ruleClock || e.Old < 0 && lines[c.spot(*e)] > max(l.Lines, 1) {
				continue
			}
			if departure := c.departure(*e, l); l.Count > 0 && departure != 0 {
				c.doubtDeparture(e, departure, l)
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

// departure identifies how a rewritten line differs from the baseline in the parts
// that have never varied. It is 0 if those are as they were.
func (c *comparison) departure(e edit, l lesson) digest {
	if e.Old < 0 || e.New < 0 {
		return 0
	}
	was, line := pieces(c.before.key(e.Old)), pieces(c.after.key(e.New))
	head, tail := sharedEnds(was, line)
	if head >= l.Head && tail >= l.Tail && (l.Wordy || !differInWords(was, line)) {
		return 0
	}
	marks := []string{c.before.key(e.Old)}
	if head < min(l.Head, len(line)) {
		marks = append(marks, line[head])
	}
	if tail < min(l.Tail, len(line)) {
		marks = append(marks, line[len(line)-1-tail])
	}
	return digestOf(marks...)
}

// doubtDeparture weighs a change to the part of a varying line that had seemed
// steady. Round a number or an id, that part is the page's own sentence. Round
// words, it may be no more than what a few adverts had in common.
func (c *comparison) doubtDeparture(e *edit, departure digest, l lesson) {
	switch {
	case l.Wordy:
		c.hold(e, ruleVaries, longWait)
	case l.Count < checksToLearn:
		c.hold(e, ruleVaries, shortWait)
	default:
		e.doubt, e.restless = "", false
	}
	e.identity = departure
}

// vary holds an edit of which each download has a version of its own, the nth in its spot.
func (w *witness) vary(e *edit, other *witness, nth int, memory *pageMemory, learnt table) {
	spot := w.spot(*e)
	l, known := memory.Spots[spot], memory.Spots[spot]
	l.Seen, l.Head, l.Tail, l.Wordy = memory.now, 0, 0, true
	if twin, ok := other.rewrites[e.Old]; ok && twin >= 0 && e.New >= 0 {
		mine, theirs := pieces(w.after.key(e.New)), pieces(other.after.key(twin))
		l.Head, l.Tail = sharedEnds(mine, theirs)
		l.Wordy = known.Wordy || differInWords(mine, theirs)
		reworded := l
		if known.Count > 0 {
			l.Head, l.Tail = min(l.Head, known.Head), min(l.Tail, known.Tail)
		}
		if departure := w.departure(*e, l); departure != 0 {
			if w.doubtDeparture(e, departure, l); e.doubt == "" {
				learnt[w.after.spot(e.New)] = reworded
			}
			return
		}
	}
	w.hold(e, ruleVaries, forever)
	e.restless = true
	l.Count, l.Lines = l.Count+1, max(l.Lines, nth)
	learnt[spot] = l
}

// differInWords reports whether two lines differ in more than numbers, ids and targets.
func differInWords(a, b []string) bool {
	words := func(line []string) []string {
		return slices.DeleteFunc(slices.Clone(line), func(piece string) bool {
			return strings.ContainsAny(piece, "\n0123456789") || looksGenerated(piece)
		})
	}
	return !slices.Equal(words(a), words(b))
}

// carryOver passes what was learnt about a line of the baseline to the one that takes its place.
func (c *comparison) carryOver(e edit, memory *pageMemory) {
	if l, ok := memory.Spots[c.spot(e)]; ok && e.New >= 0 {
		memory.Spots[c.after.spot(e.New)] = l
	}
}

// piece is a word, a number, a target, or a character of a script that is written without spaces.
var piece = plain.Pattern(`\n.*|[\p{Latin}\p{Cyrillic}\p{Greek}\d]+(?:[.,:]\d+)*|\S`)

func pieces(key string) []string { return piece().FindAllString(key, -1) }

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
