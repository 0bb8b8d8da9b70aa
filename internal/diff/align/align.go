// Package align pairs the lines of two versions of a document. Its cost grows as n log n whatever they hold.
package align

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/clipperhouse/uax29/v2/words"

	"pagefeed/internal/document"
)

// Edit is a block that was added, removed or rewritten.
type Edit struct {
	Old int // the block's index before; -1 for an addition
	New int // its index after; -1 for a removal
}

// Blocks returns the edits that turn one document into another, in page order.
// A block that moved is a removal and an addition.
func Blocks(before, after []document.Block) []Edit {
	oldKeys, newKeys := Keys(before), Keys(after)
	var gaps []gap
	var next Pair
	for _, p := range append(Match(oldKeys, newKeys), Pair{len(before), len(after)}) {
		if p != next {
			gaps = append(gaps, gap{next, p})
		}
		next = Pair{p.Old + 1, p.New + 1}
	}
	a := aligner{before: before, after: after, moved: moved(gaps, oldKeys, newKeys)}
	for _, g := range gaps {
		a.fill(g)
	}
	return a.edits
}

// gap is a stretch in which the documents have no block in common.
type gap struct{ start, end Pair }

// Keys returns the Key of each block.
func Keys(blocks []document.Block) []string {
	all := make([]string, len(blocks))
	for i, block := range blocks {
		all[i] = Key(block)
	}
	return all
}

// Key is equal for two blocks whose text, link targets and image addresses are.
func Key(block document.Block) string {
	if len(block.Links)+len(block.Images) == 0 {
		return block.Text
	}
	parts := append(make([]string, 0, 16), block.Text)
	for _, link := range block.Links {
		parts = append(parts, "\x00", link.URL)
	}
	for _, image := range block.Images {
		parts = append(parts, "\x01", image.URL)
	}
	return strings.Join(parts, "")
}

// moved returns the keys that leave one gap and turn up in another.
func moved(gaps []gap, oldKeys, newKeys []string) map[string]bool {
	left := map[string]bool{}
	for _, g := range gaps {
		for _, k := range oldKeys[g.start.Old:g.end.Old] {
			left[k] = false
		}
	}
	for _, g := range gaps {
		for _, k := range newKeys[g.start.New:g.end.New] {
			if _, ok := left[k]; ok {
				left[k] = true
			}
		}
	}
	return left
}

type aligner struct {
	before, after []document.Block
	moved         map[string]bool
	edits         []Edit
}

// fill turns a gap into edits, pairing each block with the one that it resembles.
func (a *aligner) fill(g gap) {
	next := g.start
	for _, p := range a.rewrites(a.before[g.start.Old:g.end.Old], a.after[g.start.New:g.end.New]) {
		p = Pair{g.start.Old + p.Old, g.start.New + p.New}
		a.replace(gap{next, p})
		a.edits = append(a.edits, Edit(p))
		next = Pair{p.Old + 1, p.New + 1}
	}
	a.replace(gap{next, g.end})
}

// replace turns blocks with no resemblance into edits. They are still rewrites
// where each takes the place of one other, as "Closed" does of "Open".
func (a *aligner) replace(g gap) {
	samePlace := func(x, y document.Block) bool { return x.Place == y.Place }
	if slices.EqualFunc(a.before[g.start.Old:g.end.Old], a.after[g.start.New:g.end.New], samePlace) {
		for i := range g.end.Old - g.start.Old {
			a.edits = append(a.edits, Edit{g.start.Old + i, g.start.New + i})
		}
		return
	}
	for i := g.start.Old; i < g.end.Old; i++ {
		a.edits = append(a.edits, Edit{i, -1})
	}
	for j := g.start.New; j < g.end.New; j++ {
		a.edits = append(a.edits, Edit{-1, j})
	}
}

// rewrites pairs the blocks that share at least half of their words, or a little
// less in the same place.
func (a *aligner) rewrites(before, after []document.Block) []Pair {
	if len(before) == 0 || len(after) == 0 {
		return nil
	}
	const enough, placeBonus = 50, 15
	// Of very many blocks, fewer words each are compared.
	sample := min(max(500_000/max(len(before), len(after)), 12), 200)
	candidates := make([][]uint32, len(after))
	for j, block := range after {
		candidates[j] = a.sortedWords(block, sample)
	}
	// A partner may be as far off as one side is longer.
	width := reach(len(before)) + min(max(len(after)-len(before), len(before)-len(after)), 20_000/len(before))
	links := newChain(len(after))
	for i, block := range before {
		own := a.sortedWords(block, sample)
		from, to := band(int(int64(i)*int64(len(after))/int64(len(before))), width, len(after))
		for j := to - 1; j >= from; j-- {
			score := resemblance(own, candidates[j])
			if block.Place == after[j].Place {
				score += placeBonus
			}
			if score >= enough {
				links.offer(Pair{i, j}, score)
			}
		}
	}
	return links.heaviest()
}

// sortedWords returns hashes of the first words of a block, sorted. A block that moved has
// none, so that it is not taken for a rewrite of its new neighbour.
func (a *aligner) sortedWords(block document.Block, sample int) []uint32 {
	if a.moved[Key(block)] {
		return nil
	}
	hashes := make([]uint32, 0, min(sample, len(block.Text)/5))
	for each := words.FromString(block.Text); len(hashes) < sample && each.Next(); {
		if word := each.Value(); strings.ContainsFunc(word, isLetterOrNumber) {
			hashes = append(hashes, uint32(xxhash.Sum64String(strings.ToLower(word))))
		}
	}
	if len(hashes) == 0 && len(block.Images) > 0 {
		hashes = []uint32{0} // pictures resemble pictures
	}
	slices.Sort(hashes)
	return hashes
}

// resemblance is the percentage of words that two sorted lists share.
func resemblance(a, b []uint32) int {
	total, shared := len(a)+len(b), 0
	for len(a) > 0 && len(b) > 0 {
		order := cmp.Compare(a[0], b[0])
		if order == 0 {
			shared += 2
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return 100 * shared / max(total, 1)
}

func isLetterOrNumber(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r)
}
