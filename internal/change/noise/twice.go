package noise

import (
	"slices"
	"sort"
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
