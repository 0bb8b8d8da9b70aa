package change

import (
	"slices"

	"pagefeed/filter"
)

// The kinds of furniture that are not simply left out.
const (
	hiddenChrome     = "hidden"
	decorativeChrome = "decorative"
	navigationChrome = "navigation"
)

// withHiddenApart makes hidden blocks differ from the same text on show, so that
// revealing "Sold out" is an edit.
func withHiddenApart(blocks []filter.Block) []filter.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		if blocks[i].Chrome == hiddenChrome {
			blocks[i].Text += blank
		}
	}
	return blocks
}

// dropChrome leaves out the page's furniture, with two exceptions. A hidden
// sentence that is reworded is more likely a folded answer than a widget, and a
// menu that gains an entry tells of a new page.
func (c *comparison) dropChrome() {
	grown := c.menuGrew()
	for i := range c.edits {
		e := &c.edits[i]
		if e.Old >= 0 && e.New >= 0 && isHiddenSentence(c.before.blocks[e.Old]) && isHiddenSentence(c.after.blocks[e.New]) {
			c.hold(e, ruleFurniture, shortWait)
			continue
		}
		if grown[e.New] {
			c.hold(e, ruleFurniture, shortWait)
			continue
		}
		if e.New >= 0 && c.after.blocks[e.New].Chrome != "" {
			c.dropNew(e, chromeRule(c.after.blocks[e.New].Chrome))
		}
		if e.Old >= 0 && c.before.blocks[e.Old].Chrome != "" {
			c.dropOld(e, chromeRule(c.before.blocks[e.Old].Chrome))
		}
	}
	c.sweep()
}

func isHiddenSentence(block filter.Block) bool {
	const sentence = 60 // bytes
	return (block.Chrome == hiddenChrome || block.Chrome == decorativeChrome) && len(block.Text) >= sentence
}

// menuGrew returns the blocks that are new entries of a menu: their words and
// their target are nowhere in the baseline, and the navigation lost next to
// nothing. More than a few at once are a menu that was loaded late, or redesigned.
func (c *comparison) menuGrew() map[int]bool {
	const few = 8
	var added []int
	removed := 0
	for _, e := range c.edits {
		if e.Old >= 0 && c.before.blocks[e.Old].Chrome == navigationChrome {
			removed++
		}
		if e.New >= 0 && c.after.blocks[e.New].Chrome == navigationChrome {
			added = append(added, e.New)
		}
	}
	if len(added) <= removed || len(added) > 4*few {
		return nil
	}
	known := map[string]bool{}
	for _, block := range c.before.blocks {
		known[block.Text] = true
	}
	grown := map[int]bool{}
	for _, i := range added {
		if block := c.after.blocks[i]; len(block.Links) > 0 && block.Text != "" && !known[block.Text] {
			grown[i] = true
		}
	}
	if len(grown) > few {
		return nil
	}
	return grown
}
