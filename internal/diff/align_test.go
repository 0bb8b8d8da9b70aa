package diff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// blocks makes a block of each text. A text may end in "@place".
func blocks(texts ...string) []document.Block {
	all := make([]document.Block, len(texts))
	for i, text := range texts {
		all[i].Text, all[i].Place, _ = strings.Cut(text, "@")
	}
	return all
}

// checkEdits fails unless the edits are in page order and leave equal documents.
func checkEdits(t *testing.T, before, after []document.Block, edits []Edit) {
	t.Helper()
	without := func(all []document.Block, side func(Edit) int) (rest []string) {
		next := 0
		for _, edit := range edits {
			if i := side(edit); i >= next {
				rest, next = append(rest, align.Keys(all[next:i])...), i+1
			} else if i >= 0 {
				t.Fatalf("edit %v is out of order", edit)
			}
		}
		return append(rest, align.Keys(all[next:])...)
	}
	if !slices.Equal(without(before, func(e Edit) int { return e.Old }), without(after, func(e Edit) int { return e.New })) {
		t.Fatal("the documents differ outside the edits")
	}
}

func TestAlignAccountsForEveryDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	blocks := func(kinds int) []document.Block {
		all := make([]document.Block, random.IntN(40))
		for i := range all {
			all[i] = document.Block{Text: fmt.Sprint("line ", random.IntN(kinds)), Place: fmt.Sprint(random.IntN(2))}
		}
		return all
	}
	for i := range 1000 {
		before, after := blocks(1+i%30), blocks(1+i%30)
		checkEdits(t, before, after, Align(before, after))
	}
}

// hardPairs would each take minutes with an algorithm that is quadratic.
func hardPairs(n int) map[string][2][]document.Block {
	random := rand.New(rand.NewPCG(3, 4))
	lines := func(text func() string) (both [2][]document.Block) {
		for i := range 2 * n {
			both[i%2] = append(both[i%2], document.Block{Text: text()})
		}
		return both
	}
	paragraph := func(word func() string) (both [2][]document.Block) {
		for i, side := range lines(word) {
			both[i] = blocks(strings.Join(align.Keys(side), " "))
		}
		return both
	}
	unique := func() string { return fmt.Sprint("item ", random.Int()) }
	binary := func() string { return fmt.Sprint(random.IntN(2)) }
	return map[string][2][]document.Block{
		"unrelated lines":        lines(unique),
		"two lines repeated":     lines(binary),
		"one long paragraph":     paragraph(unique),
		"two words repeated":     paragraph(binary),
		"full stops and figures": paragraph(func() string { return binary() + "." }),
	}
}

func TestHugePagesGiveBoundedEntries(t *testing.T) {
	for name, pair := range hardPairs(20_000) {
		t.Run(name, func(t *testing.T) {
			edits := Align(pair[0], pair[1])
			checkEdits(t, pair[0], pair[1], edits)
			page := Describe(pair[0], pair[1], edits).HTML
			if len(page) > 2*entryBytes || !strings.Contains(page, " more ") {
				t.Errorf("got %d bytes, ending in %q", len(page), tail(page, 100))
			}
		})
	}
}

func BenchmarkHugePages(b *testing.B) {
	for name, pair := range hardPairs(200_000) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Describe(pair[0], pair[1], Align(pair[0], pair[1]))
			}
		})
	}
}

func TestOnlyWhatAnEntryCanShowIsWorded(t *testing.T) {
	allocations := func(paragraphs int) float64 {
		before, after := make([]document.Block, paragraphs), make([]document.Block, paragraphs)
		for i := range paragraphs {
			before[i].Text = fmt.Sprint("Paragraph ", i, " says a little.")
			after[i].Text = before[i].Text + " More."
		}
		edits := Align(before, after)
		return testing.AllocsPerRun(1, func() { Describe(before, after, edits) })
	}
	if few, many := allocations(mostChanges), allocations(5*mostChanges); many > 1.5*few {
		t.Errorf("five times the changes took %.0f allocations, against %.0f", many, few)
	}
}

func TestAlignStaysSmallWhereLinesRepeat(t *testing.T) {
	var before, after []document.Block
	for i := range 5000 {
		row := blocks(fmt.Sprint("File ", i), "Download", "Checksum")
		before = append(before, row...)
		if i != 0 && i != 4999 && (i < 1000 || i >= 3000) {
			after = append(after, row...)
		}
	}
	edits := Align(before, after)
	checkEdits(t, before, after, edits)
	if want := len(before) - len(after); len(edits) != want {
		t.Errorf("got %d edits, want the %d removals", len(edits), want)
	}
}
