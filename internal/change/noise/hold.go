package noise

import (
	"math"
	"slices"
	"strings"

	"pagefeed/internal/change/standin"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
)

// How many more checks must see a doubtful edit before it is news.
const (
	shortWait = 2
	longWait  = 8
	forever   = math.MaxInt // for as long as its rule applies
)

// waitAfter returns the wait in a place that has misled so many times.
func waitAfter(times int) int { return min(shortWait*times, longWait) }

func (c *comparison) hold(e *edit, r rule, wait int) {
	side := "+"
	if e.New < 0 {
		side = "-"
	}
	e.doubt, e.wait, e.identity, e.restless = r, wait, digestOf(side, c.key(*e)), false
}

// doubtTargets holds a change of links or images alone, unless it is a plain one.
// One that only takes them away waits longest: it gives a reader nothing to follow.
func (c *comparison) doubtTargets() {
	for i := range c.edits {
		e := &c.edits[i]
		switch {
		case e.Old >= 0 && e.New >= 0:
			before, after := c.before.key(e.Old), c.after.key(e.New)
			if c.before.words(e.Old) == c.after.words(e.New) && before != after && !plainlyRetargeted(before, after) {
				c.hold(e, ruleTarget, shortWait)
				if strings.Count(after, "\n") < strings.Count(before, "\n") {
					e.wait = longWait
				}
			}
		case c.block(*e).Text == "" && e.New < 0:
			c.hold(e, ruleTarget, longWait)
		case c.block(*e).Text == "":
			c.hold(e, ruleTarget, shortWait)
		}
	}
}

// doubtComingsAndGoings holds text that goes with nothing in its place, and text
// that comes back after it went without proof. Text that replaces other text is
// never held for having been seen before: open, closed, open is news each time.
func (c *comparison) doubtComingsAndGoings(memory *pageMemory) {
	for edits := range c.gaps {
		replaces := slices.ContainsFunc(edits, func(e edit) bool { return e.Old >= 0 && e.doubt == "" })
		for i := range edits {
			e := &edits[i]
			if e.Old >= 0 && e.New >= 0 {
				continue
			}
			flicker, known := memory.Flickers[digestOf(c.key(*e))]
			switch {
			case known && (e.New < 0 || !replaces):
				c.hold(e, ruleFlicker, waitAfter(1+2*flicker.Count))
			case e.New < 0 && e.doubt == "":
				c.hold(e, ruleRemoval, shortWait)
			}
		}
	}
}

// doubtReplaced holds everything when hardly a line of a long page is left, as
// when a site serves its home page, another language or an error in unknown words.
func (c *comparison) doubtReplaced() {
	const longPage = 1500 // bytes
	size, keptText := standin.Survival(c.before.blocks, c.after.blocks)
	if size < longPage || keptText > size/10 {
		return
	}
	vocabulary := map[string]bool{}
	for _, word := range contentWords(c.after.blocks) {
		vocabulary[word] = true
	}
	before := contentWords(c.before.blocks)
	words, kept := len(before), len(slices.DeleteFunc(before, func(word string) bool { return !vocabulary[word] }))
	wait := shortWait
	if left, _ := standin.Survival(c.after.blocks, nil); left < size/3 {
		wait *= 2
	}
	for i := 0; kept < words/2 && i < len(c.edits); i++ {
		// What has to last is that the baseline is gone: a page may be all new each day.
		c.hold(&c.edits[i], ruleReplaced, wait)
		c.edits[i].identity = digestOf(string(ruleReplaced))
	}
}

// lasted reports whether this check makes news of the edit.
func (e edit) lasted(memory *pageMemory) bool {
	return e.doubt == "" || memory.Held[e.identity].Checks >= e.wait
}

// needsSecondLook reports whether another download could change the decision.
func (c *comparison) needsSecondLook(memory *pageMemory) bool {
	return slices.ContainsFunc(c.edits, func(e edit) bool {
		if e.doubt == ruleVaries {
			return !e.restless || e.wait < longWait || memory.Held[e.identity].Checks > 0 || memory.Spots[c.spot(e)].Count < checksToLearn
		}
		return e.lasted(memory) || e.doubt == ruleTarget || e.doubt == ruleReplaced
	})
}

// age counts this check towards each doubt. ripe says that there is news, and
// holding that a doubt waits for the next check.
func (c *comparison) age(memory *pageMemory) (ripe, holding bool) {
	held := map[digest]heldEdit{}
	// Doubts that are already counted go first, so that newer ones cannot crowd them out.
	for _, counted := range []bool{true, false} {
		for _, e := range c.edits {
			earlier, ok := memory.Held[e.identity]
			if e.doubt == "" || ok != counted || len(held) >= maxRemembered {
				continue
			}
			now := heldEdit{Checks: earlier.Checks + 1}
			if e.doubt == ruleRemoval || e.doubt == ruleFlicker && e.New < 0 {
				now.Line = digestOf(c.key(e))
			}
			held[e.identity] = now
		}
	}
	missing := map[digest]bool{}
	for i := range c.edits {
		e := &c.edits[i]
		if e.Old >= 0 {
			missing[digestOf(c.before.key(e.Old))] = true
		}
		if e.lasted(memory) {
			e.doubt, e.restless, ripe = "", false, true
		}
		// Two servers may disagree for good, which is no reason to hurry for good.
		checks := held[e.identity].Checks
		holding = holding || checks <= longWait && (!e.restless || e.doubt == ruleVaries && checks > 1)
	}
	for _, earlier := range memory.Held {
		if earlier.Line != 0 && !missing[earlier.Line] {
			memory.Flickers[earlier.Line] = lesson{Seen: memory.now, Count: memory.Flickers[earlier.Line].Count + 1}
		}
	}
	memory.Held = held
	return ripe, holding
}

// publish returns the edits for an entry, and readies the memory for the new
// baseline. Doubtful edits go out with the news, since that baseline will hide
// them; only clocks and restless ones stay behind.
func (c *comparison) publish(memory *pageMemory) []diff.Edit {
	var news []diff.Edit
	var left []edit
	for _, e := range c.edits {
		if e.doubt == ruleClock && c.isPlainClock(e) || e.doubt != ruleClock && e.restless {
			left = append(left, e)
			c.carryOver(e, memory)
			continue
		}
		news = append(news, e.Edit)
		if e.doubt == "" {
			delete(memory.Flickers, digestOf(c.key(e)))
		}
	}
	c.suspectEarlyRemovals(memory)
	c.rememberFormer(memory)
	c.edits, memory.Held = left, nil
	return news
}

// suspectEarlyRemovals remembers lines that went out with other news before their
// absence had lasted, where nothing took their place.
func (c *comparison) suspectEarlyRemovals(memory *pageMemory) {
	for edits := range c.gaps {
		if slices.ContainsFunc(edits, func(e edit) bool { return e.New >= 0 }) {
			continue
		}
		for _, e := range edits {
			if e.doubt == ruleRemoval {
				memory.Flickers[digestOf(c.key(e))] = lesson{Seen: memory.now}
			}
		}
	}
}

// doubtOlderCopy holds a change that only brings back lines which the page had
// before, if it looks like a copy from a slow cache: a date goes back, or many
// passages do at once, or a teaser has come round again. A status or a price
// that returns has none of these marks.
func (c *comparison) doubtOlderCopy(memory *pageMemory) {
	const manyGaps = 5
	gaps, teasers, restored, dateWentBack := 0, 0, 0, false
	for edits := range c.gaps {
		gaps++
		for _, e := range edits {
			if e.New < 0 || e.doubt != "" {
				continue
			}
			if _, ok := memory.Former[digestOf(c.after.key(e.New))]; !ok {
				return
			}
			restored++
			if c.after.isTeaser(e.New) {
				teasers++
			}
			dateWentBack = dateWentBack || e.Old >= 0 && differInDate(c.before.words(e.Old), c.after.words(e.New))
		}
	}
	if restored == 0 || !dateWentBack && gaps < manyGaps && teasers < restored {
		return
	}
	for i := range c.edits {
		if e := &c.edits[i]; e.doubt == "" {
			c.hold(e, ruleOlderCopy, shortWait)
		}
	}
}

// isTeaser reports whether a block is several words, nearly all of them in links.
func (v version) isTeaser(i int) bool {
	const severalWords = 5
	return wordCount(v.text(i)) >= severalWords && isAllLink(v.blocks[i])
}

func isAllLink(block document.Block) bool {
	linked := 0
	for _, link := range block.Links {
		linked += link.End - link.Start + 1
	}
	return linked >= len(block.Text)
}

// rememberFormer notes the lines that an entry reports as gone.
func (c *comparison) rememberFormer(memory *pageMemory) {
	for _, e := range c.edits {
		if e.Old >= 0 && !e.restless {
			memory.Former[digestOf(c.before.key(e.Old))] = lesson{Seen: memory.now}
		}
	}
}

func contentWords(blocks []document.Block) (words []string) {
	for _, block := range blocks {
		if block.Chrome == "" {
			words = append(words, strings.Fields(block.Text)...)
		}
	}
	return words
}
