package diff

import "slices"

// pair joins a position in an old sequence to one in a new sequence.
type pair struct{ old, new int }

// match returns the elements that two sequences have in common, in order.
//
// Its cost grows as n log n whatever the input, because an element that repeats
// is tried against its nearest equal elements only. The usual algorithms are
// quadratic on unrelated pages, and cutting them short by a clock would make a
// decision depend on the machine's load.
func match(before, after []string) []pair {
	const rounds = 3
	return matchBetween(nil, before, after, pair{}, pair{len(before), len(after)}, rounds)
}

// matchBetween appends the matches from start up to end. Where equal elements were
// out of reach, later rounds look again between the matches found.
func matchBetween(found []pair, before, after []string, start, end pair, rounds int) []pair {
	for start.old < end.old && start.new < end.new && before[start.old] == after[start.new] {
		found = append(found, start)
		start = pair{start.old + 1, start.new + 1}
	}
	tail := 0
	for start.old < end.old && start.new < end.new && before[end.old-1] == after[end.new-1] {
		end = pair{end.old - 1, end.new - 1}
		tail++
	}
	if rounds > 0 && start.old < end.old && start.new < end.new {
		next := start
		middle := chainEqual(before[start.old:end.old], after[start.new:end.new])
		for _, p := range middle {
			p = pair{start.old + p.old, start.new + p.new}
			found = append(matchBetween(found, before, after, next, p, rounds-1), p)
			next = pair{p.old + 1, p.new + 1}
		}
		if len(middle) > 0 {
			found = matchBetween(found, before, after, next, end, rounds-1)
		}
	}
	for i := range tail {
		found = append(found, pair{end.old + i, end.new + i})
	}
	return found
}

// chainEqual chains equal elements. Of chains equally long it prefers unbroken
// runs, and elements that stayed where they were.
func chainEqual(before, after []string) []pair {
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
			links.offer(pair{i, j}, weight)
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
	pair
	total    int
	previous *link
}

func newChain(size int) chain {
	return chain{best: make([]*link, size+1)}
}

// offer adds a candidate. Old positions must rise from call to call, and the new
// positions of one old position must fall.
func (c chain) offer(p pair, weight int) {
	previous := c.endingBefore(p.new)
	if previous != nil {
		weight += previous.total
	}
	var added *link
	for i := p.new + 1; i < len(c.best) && (c.best[i] == nil || c.best[i].total < weight); i += i & -i {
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

func (c chain) heaviest() []pair {
	var pairs []pair
	for l := c.endingBefore(len(c.best) - 1); l != nil; l = l.previous {
		pairs = append(pairs, l.pair)
	}
	slices.Reverse(pairs)
	return pairs
}
