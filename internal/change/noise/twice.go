package noise

import (
	"slices"
	"sort"
	"strings"

	"pagefeed/internal/plain"
)

// askTwice weighs two downloads against each other and learns from where they
// disagree. It returns the comparison to go on with: the one with fewer changes
// that the other lacks, since those would be reported along with any news.
func askTwice(first, second *comparison, memory *pageMemory) *comparison {
	a, b := newWitness(first), newWitness(second)
	a.hear(b)
	b.hear(a)
	ripe := func(e edit) bool { return e.lasted(memory) }
	learntA, learntB := a.judge(b, memory), b.judge(a, memory)
	chosen, learnt := first, learntA
	if b.splits < a.splits && slices.ContainsFunc(second.edits, ripe) {
		chosen, learnt = second, learntB
	}
	for spot, l := range learnt {
		memory.Spots[spot] = l
	}
	return chosen
}

// witness is one of two downloads.
type witness struct {
	*comparison
	added, removed map[string]int // keys, with how often
	rewrites       map[int]int    // from a block of the baseline to what took its place
	ownNew, ownOld []bool         // for each edit: the other download lacks this side
	ownGaps        []gap          // those with a new line that the other lacks, in order
	splits         int
}

func newWitness(c *comparison) *witness {
	w := &witness{comparison: c, added: map[string]int{}, removed: map[string]int{}, rewrites: map[int]int{}}
	for _, e := range c.edits {
		if e.New >= 0 {
			w.added[c.after.key(e.New)]++
		}
		if e.Old >= 0 {
			w.removed[c.before.key(e.Old)]++
			w.rewrites[e.Old] = e.New
		}
	}
	return w
}

// hear finds the sides of w's edits that the other download does not confirm.
func (w *witness) hear(other *witness) {
	lacks := func(counts map[string]int, key string) bool {
		counts[key]--
		return counts[key] < 0
	}
	for _, e := range w.edits {
		ownNew := e.New >= 0 && lacks(other.added, w.after.key(e.New))
		w.ownNew = append(w.ownNew, ownNew)
		w.ownOld = append(w.ownOld, e.Old >= 0 && lacks(other.removed, w.before.key(e.Old)))
		if ownNew {
			w.ownGaps = append(w.ownGaps, e.gap)
		}
	}
}

// hasOwnLineAt reports whether w has a line in g that the other download lacks.
func (w *witness) hasOwnLineAt(g gap) bool {
	i := sort.Search(len(w.ownGaps), func(i int) bool { return w.ownGaps[i].to >= g.from })
	return i < len(w.ownGaps) && w.ownGaps[i].touches(g)
}

// judge holds the edits that the downloads disagree on, and returns what that teaches.
func (w *witness) judge(other *witness, memory *pageMemory) table {
	learnt := table{}
	next := 0
	for edits := range w.gaps {
		var varying []*edit
		for i := range edits {
			e, ownNew, ownOld := &edits[i], w.ownNew[next], w.ownOld[next]
			next++
			switch {
			case e.doubt == ruleClock:
			case ownNew && !ownOld && other.hasOwnLineAt(e.gap):
				varying = append(varying, e)
			case ownNew || ownOld && e.New < 0:
				w.split(e, memory, learnt)
			}
		}
		slots := map[digest]int{}
		for _, e := range slices.Concat(varying, w.displaced(edits, varying)) {
			slots[w.spot(*e)]++
			w.vary(e, other, slots[w.spot(*e)], memory, learnt)
		}
		w.doubtSharedLabels(edits, len(varying))
	}
	return learnt
}

// split holds an edit that only one download has. It may be news that has reached
// one server, so it teaches nothing, unless it keeps going away and coming back.
func (w *witness) split(e *edit, memory *pageMemory, learnt table) {
	restless := e.restless
	w.hold(e, ruleOneServer, forever)
	w.splits++
	spot := w.spot(*e)
	l := memory.Spots[spot]
	if _, ongoing := memory.Held[e.identity]; !ongoing {
		l.Splits++
	}
	l.Seen, l.Content = memory.now, e.identity
	e.restless = restless && l.Count > 0
	learnt[spot] = l
}

// displaced returns the removals in a gap that the varying lines account for: as
// many as those add, or any from a place that holds nothing else.
func (w *witness) displaced(edits []edit, varying []*edit) []*edit {
	room, places := 0, map[string]bool{}
	for _, e := range varying {
		places[w.block(*e).Place] = true
		if e.Old < 0 {
			room++
		}
	}
	var removals []*edit
	for i := range edits {
		if e := &edits[i]; e.New < 0 && e.doubt != ruleOneServer {
			removals = append(removals, e)
		}
	}
	if len(removals) <= room {
		return removals
	}
	for _, neighbour := range []int{edits[0].gap.from - 1, edits[0].gap.to} {
		if neighbour >= 0 && neighbour < len(w.before.blocks) {
			delete(places, w.before.blocks[neighbour].Place)
		}
	}
	return slices.DeleteFunc(removals, func(e *edit) bool {
		place := w.block(*e).Place
		return !places[place] || !isNamedPlace(place)
	})
}

// doubtSharedLabels holds a short line amid several varying ones. Two adverts may
// well agree on "Learn more".
func (w *witness) doubtSharedLabels(edits []edit, varying int) {
	const several, fewWords = 2, 3
	for i := 0; varying >= several && i < len(edits); i++ {
		if e := &edits[i]; e.doubt == "" && wordCount(w.block(*e).Text) <= fewWords {
			w.hold(e, ruleVaries, shortWait)
		}
	}
}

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
