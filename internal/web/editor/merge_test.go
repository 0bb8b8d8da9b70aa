package editor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	lines := func(words string) string { return joinLines(strings.Fields(words)) }
	for _, c := range []struct{ name, base, theirs, mine, want string }{
		{"different lines", "a b c", "A b c", "a b C", "A b C"},
		{"both append", "a", "a t", "a m", "a t m"},
		{"the same line", "a b c", "a t c", "a m c", "a t m c"},
		{"the same edit", "a b", "a B", "a B", "a B"},
		{"they remove what I keep", "a b c", "a c", "a b c m", "a c m"},
		{"they remove what I edit", "a b c", "a c", "a B c", "a B c"},
		{"an empty list", "", "t", "m", "t m"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, _ := merge(lines(c.base), lines(c.theirs), lines(c.mine)); got != lines(c.want) {
				t.Errorf("got %q, want %q", got, lines(c.want))
			}
		})
	}
}

func TestMergeLosesNoEdit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	// The longest list has more lines than there are characters below the surrogates.
	for _, size := range []int{1, 2, 5, 30, 300, 60_000} {
		var base, theirs, mine, want []string
		for i := range size {
			line := fmt.Sprint("line ", i)
			base = append(base, line)
			kept := true
			for who, text := range []*[]string{&theirs, &mine} {
				if random.IntN(size/10+3) == 0 {
					added := fmt.Sprint("added ", who, i)
					*text, want = append(*text, added), append(want, added)
				}
				if random.IntN(size/10+3) == 0 {
					kept = false
				} else {
					*text = append(*text, line)
				}
			}
			if kept {
				want = append(want, line)
			}
		}
		merged, _ := merge(joinLines(base), joinLines(theirs), joinLines(mine))
		if got := splitLines(merged); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%d lines merged into %d, want %d", size, len(got), len(want))
		}
	}
}
