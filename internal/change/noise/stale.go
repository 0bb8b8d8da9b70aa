package noise

import "pagefeed/internal/document"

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
