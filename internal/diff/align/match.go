package align

import "slices"

// Pair joins a position in an old sequence to one in a new sequence.
type Pair struct{ Old, New int }

// Match returns the elements that two sequences have in common, in order.
//
// Its cost grows as n log n whatever the input, because an element that repeats
// is tried against its nearest equal elements only. The usual algorithms are
// quadratic on unrelated pages, and cutting them short by a clock would make a
// decision depend on the machine's load.
func Match(before, after []string) []Pair {
	const rounds = 3
	return matchBetween(nil, before, after, Pair{}, Pair{len(before), len(after)}, rounds)
}

// matchBetween appends the matches from start up to end. Where equal elements were
// out of reach, later rounds look again between the matches found.
func matchBetween(found []Pair, before, after []string, start, end Pair, rounds int) []Pair {
	for start.Old < end.Old && start.New < end.New && before[start.Old] == after[start.New] {
		found = append(found, start)
		start = Pair{start.Old + 1, start.New + 1}
	}
	tail := 0
	for start.Old < end.Old && start.New < end.New && before[end.Old-1] == after[end.New-1] {
		end = Pair{end.Old - 1, end.New - 1}
		tail++
	}
	if rounds > 0 && start.Old < end.Old && start.New < end.New {
		next := start
		middle := chainEqual(before[start.Old:end.Old], after[start.New:end.New])
		for _, p := range middle {
			p = Pair{start.Old + p.Old, start.New + p.New}
			found = append(matchBetween(found, before, after, next, p, rounds-1), p)
			next = Pair{p.Old + 1, p.New + 1}
		}
		if len(middle) > 0 {
			found = matchBetween(found, before, after, next, end, rounds-1)
		}
	}
	for i := range tail {
		found = append(found, Pair{end.Old + i, end.New + i})
	}
	return found
}

// chainEqual chains equal elements. Of chains equally long it prefers unbroken
// runs, and elements that stayed where they were.
func chainEqual(before, after []string) []Pair {
	positions := make(map[string][]int, len(after))
	for j, element := range after {
		positions[element] = append(positions[element], j)
	}
	links := newChain(len(after))
	width := reach(len(before))
	shift := 0 // how far the last element that occurs only once has moved
	for i, element := range before {
		candidates := positions[element]
		if len(candidates) == 1 {
			shift = candidates[0] - i
		}
		nearest, _ := slices.BinarySearch(candidates, i+shift)
		from, to := band(nearest, width, len(candidates))
		for _, j := range slices.Backward(candidates[from:to]) {
			weight := 8
			if i > 0 && j > 0 && before[i-1] == after[j-1] {
				weight += 2
			}
			if i+1 < len(before) && j+1 < len(after) && before[i+1] == after[j+1] {
				weight += 2
			}
			if i == j {
				weight++
			}
			links.offer(Pair{i, j}, weight)
		}
	}
	return links.heaviest()
}

// reach is how far to each side each of n elements looks for its partner.
func reach(n int) int {
	return min(max(100_000/n, 2), 40)
}

// band returns the range of indexes that are within reach of centre.
func band(centre, reach, length int) (from, to int) {
	return max(centre-reach, 0), min(centre+reach+1, length)
}

// chain finds, among weighted pairs, the heaviest series that rises on both sides.
type chain struct {
	best []*link // a Fenwick tree over new positions
}

type link struct {
	Pair
	total    int
	previous *link
}

func newChain(size int) chain {
	return chain{best: make([]*link, size+1)}
}

// offer adds a candidate. Old positions must rise from call to call, and the new
// positions of one old position must fall.
func (c chain) offer(p Pair, weight int) {
	previous := c.endingBefore(p.New)
	if previous != nil {
		weight += previous.total
	}
	var added *link
	for i := p.New + 1; i < len(c.best) && (c.best[i] == nil || c.best[i].total < weight); i += i & -i {
		if added == nil {
			added = &link{p, weight, previous}
		}
		c.best[i] = added
	}
}

func (c chain) endingBefore(position int) *link {
	var best *link
	for i := position; i > 0; i -= i & -i {
		if l := c.best[i]; l != nil && (best == nil || l.total >= best.total) {
			best = l
		}
	}
	return best
}

func (c chain) heaviest() []Pair {
	var pairs []Pair
	for l := c.endingBefore(len(c.best) - 1); l != nil; l = l.previous {
		pairs = append(pairs, l.Pair)
	}
	slices.Reverse(pairs)
	return pairs
}
