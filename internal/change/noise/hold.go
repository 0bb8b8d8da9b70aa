package noise

import (
	"math"
	"slices"
	"strings"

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
	size, keptText := survival(c.before.blocks, c.after.blocks)
	if size < longPage || keptText > size/10 {
		return
	}
	vocabulary := map[string]bool{}
	for _, block := range c.after.blocks {
		for word := range contentWords(block) {
			vocabulary[word] = true
		}
	}
	words, kept := 0, 0
	for _, block := range c.before.blocks {
		for word := range contentWords(block) {
			if words++; vocabulary[word] {
				kept++
			}
		}
	}
	wait := shortWait
	if left, _ := survival(c.after.blocks, nil); left < size/3 {
		wait *= 2
	}
	for i := 0; kept < words/2 && i < len(c.edits); i++ {
		// What has to last is that the baseline is gone: a page may be all new each day.
		c.hold(&c.edits[i], ruleReplaced, wait)
		c.edits[i].identity = digestOf(string(ruleReplaced))
	}
}

// survival returns the bytes of text in the content before, and how many of them
// are in lines that are still there after.
func survival(before, after []document.Block) (size, kept int) {
	lines := make(map[string]bool, len(after))
	for _, block := range after {
		lines[block.Text] = true
	}
	for _, block := range before {
		if block.Chrome == "" {
			if size += len(block.Text); lines[block.Text] {
				kept += len(block.Text)
			}
		}
	}
	return size, kept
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
