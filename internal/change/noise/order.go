package noise

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// dropRearranged leaves out a gap whose words and targets are the same on both
// sides, but spaced or broken into lines differently.
func (c *comparison) dropRearranged() {
	for edits := range c.gaps {
		var before, after flow
		for i := range edits {
			e := &edits[i]
			if e.Old >= 0 && e.New >= 0 && new(flow).add(c.before.key(e.Old)).equal(new(flow).add(c.after.key(e.New))) {
				c.dropPair(e, e, ruleLayout)
			}
			if e.Old >= 0 {
				before.add(c.before.key(e.Old))
			}
			if e.New >= 0 {
				after.add(c.after.key(e.New))
			}
		}
		if !before.equal(&after) {
			continue
		}
		for i := range edits {
			if edits[i].Old = -1; edits[i].New >= 0 {
				c.dropNew(&edits[i], ruleLayout)
			}
		}
	}
	c.sweep()
}

// typography evens out the marks that editors and themes choose for themselves.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "‑", "-", "…", "...", "¶", " ",
	"(opens in a new tab)", "", "(opens in new tab)", "", "(opens in a new window)", "", "(opens in new window)", "")

// flow is a run of blocks without its typography, and without its spaces and line
// breaks except between digits.
type flow struct {
	text    []rune
	targets []string
}

func (f *flow) add(key string) *flow {
	words, targets, _ := strings.Cut(key, "\n")
	spaced := true
	for _, r := range typography.Replace(strings.TrimPrefix(words, "• ")) {
		if r == ' ' {
			spaced = true
			continue
		}
		if spaced && unicode.IsDigit(r) && len(f.text) > 0 && unicode.IsDigit(f.text[len(f.text)-1]) {
			f.text = append(f.text, ' ')
		}
		f.text, spaced = append(f.text, r), false
	}
	if targets != "" {
		f.targets = append(f.targets, strings.Split(targets, "\n")...)
	}
	return f
}

func (f *flow) equal(other *flow) bool {
	return slices.Equal(f.text, other.text) && slices.Equal(slices.Compact(slices.Clone(f.targets)), slices.Compact(slices.Clone(other.targets)))
}

// dropMoved leaves out blocks that only changed their position.
func (c *comparison) dropMoved() {
	repeats := map[string]int{}
	for _, block := range c.before.blocks {
		repeats[block.Text]++
	}
	removed := map[string][]*edit{}
	for i := range c.edits {
		if e := &c.edits[i]; e.Old >= 0 {
			key := c.before.inContext(e.Old, repeats)
			removed[key] = append(removed[key], e)
		}
	}
	for i := range c.edits {
		if e := &c.edits[i]; e.New >= 0 {
			key := c.after.inContext(e.New, repeats)
			if twins := removed[key]; len(twins) > 0 {
				removed[key] = twins[1:]
				c.dropPair(twins[0], e, ruleOrder)
			}
		}
	}
	c.sweep()
}

// inContext returns a block's key with what gives the block its meaning. A line
// that moves from "Planned" to "Cancelled" is news, so it goes with its heading.
// A value such as "12" or "Down" also goes with the label before it, and a heading
// with the line after it. A line of a numbered list goes with its position.
func (v version) inContext(i int, repeats map[string]int) string {
	block := v.blocks[i]
	switch {
	case v.isHeading(i):
		return v.key(i) + "\x00" + v.words(i+1)
	case block.Ranked:
		return block.Heading + "\x00" + strconv.Itoa(v.rank(i)) + "\x00" + v.key(i)
	case !v.isValue(i, repeats[block.Text] > 1):
		return block.Heading + "\x00" + v.key(i)
	}
	label := ""
	if i > 0 {
		label = v.words(i - 1)
	}
	return block.Heading + "\x00" + label + "\x00" + v.key(i)
}

// rank returns how many lines of its numbered list come before a block, as far as anyone reads.
func (v version) rank(i int) int {
	const lowest = 200
	above := 0
	for above < min(i, lowest) && v.blocks[i-above-1].Ranked {
		above++
	}
	return above
}

// isValue reports whether a block says nothing without the one before it: it is
// short, or a definition, or a phrase that the page repeats, as it does "Out of stock until May".
func (v version) isValue(i int, repeated bool) bool {
	const fewWords, fewBytes, phrase = 3, 30, 80
	block := v.blocks[i]
	if len(block.Links) == 0 && (repeated && len(block.Text) <= phrase || block.Place == "dd" || strings.HasSuffix(block.Place, " dd")) {
		return true
	}
	if len(block.Links) > 0 || wordCount(block.Text) > fewWords || len(block.Text) > fewBytes || strings.Contains(block.Text, " | ") {
		return false
	}
	listed := block.Place == "li" || strings.HasSuffix(block.Place, " li") || strings.HasPrefix(block.Place, "li.")
	return !listed || !strings.ContainsFunc(block.Text, unicode.IsLetter)
}
