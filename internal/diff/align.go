// Package diff finds what differs between two versions of a document, and words
// it for a reader.
//
// It reads no clock, and its cost grows in step with the documents.
package diff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pagefeed/internal/document"
)

// Edit is a block that was added, removed or rewritten.
type Edit struct {
	Old int // the block's index before; -1 for an addition
	New int // its index after; -1 for a removal
}

// Align returns the edits that turn one document into another, in page order.
// Blocks are equal when their text, link targets and image addresses are. A block
// that moved is a removal and an addition.
func Align(before, after []document.Block) []Edit {
	oldKeys, newKeys := keys(before), keys(after)
	var gaps []gap
	var next pair
	for _, p := range append(match(oldKeys, newKeys), pair{len(before), len(after)}) {
		if p != next {
			gaps = append(gaps, gap{next, p})
		}
		next = pair{p.old + 1, p.new + 1}
	}
	a := aligner{before: before, after: after, moved: moved(gaps, oldKeys, newKeys)}
	for _, g := range gaps {
		a.fill(g)
	}
	return a.edits
}

// gap is a stretch in which the documents have no block in common.
type gap struct{ start, end pair }

func keys(blocks []document.Block) []string {
	all := make([]string, len(blocks))
	for i, block := range blocks {
		all[i] = key(block)
	}
	return all
}

func key(block document.Block) string {
	if len(block.Links)+len(block.Images) == 0 {
		return block.Text
	}
	parts := []string{block.Text}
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
		for _, k := range oldKeys[g.start.old:g.end.old] {
			left[k] = false
		}
	}
	for _, g := range gaps {
		for _, k := range newKeys[g.start.new:g.end.new] {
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
	for _, p := range a.rewrites(a.before[g.start.old:g.end.old], a.after[g.start.new:g.end.new]) {
		p = pair{g.start.old + p.old, g.start.new + p.new}
		a.replace(gap{next, p})
		a.edits = append(a.edits, Edit{p.old, p.new})
		next = pair{p.old + 1, p.new + 1}
	}
	a.replace(gap{next, g.end})
}

// replace turns blocks with no resemblance into edits. They are still rewrites
// where each takes the place of one other, as "Closed" does of "Open".
func (a *aligner) replace(g gap) {
	samePlace := func(x, y document.Block) bool { return x.Place == y.Place }
	if slices.EqualFunc(a.before[g.start.old:g.end.old], a.after[g.start.new:g.end.new], samePlace) {
		for i := range g.end.old - g.start.old {
			a.edits = append(a.edits, Edit{g.start.old + i, g.start.new + i})
		}
		return
	}
	for i := g.start.old; i < g.end.old; i++ {
		a.edits = append(a.edits, Edit{i, -1})
	}
	for j := g.start.new; j < g.end.new; j++ {
		a.edits = append(a.edits, Edit{-1, j})
	}
}

// rewrites pairs the blocks that share at least half of their words, or a little
// less in the same place.
func (a *aligner) rewrites(before, after []document.Block) []pair {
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
		words := a.sortedWords(block, sample)
		from, to := band(int(int64(i)*int64(len(after))/int64(len(before))), width, len(after))
		for j := to - 1; j >= from; j-- {
			score := resemblance(words, candidates[j])
			if block.Place == after[j].Place {
				score += placeBonus
			}
			if score >= enough {
				links.offer(pair{i, j}, score)
			}
		}
	}
	return links.heaviest()
}

// sortedWords returns hashes of the first words of a block, sorted. A block that moved has
// none, so that it is not taken for a rewrite of its new neighbour.
func (a *aligner) sortedWords(block document.Block, sample int) []uint32 {
	if a.moved[key(block)] {
		return nil
	}
	words := make([]uint32, 0, min(sample, len(block.Text)/5))
	for w := range split(block.Text) {
		if len(words) == sample {
			break
		}
		if w.isWord() {
			words = append(words, uint32(xxhash.Sum64String(strings.ToLower(w.text))))
		}
	}
	if len(words) == 0 && len(block.Images) > 0 {
		words = []uint32{0} // pictures resemble pictures
	}
	slices.Sort(words)
	return words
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
