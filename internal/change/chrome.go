package change

import (
	"regexp"
	"slices"
	"strings"

	"pagefeed/filter"
)

// The kinds of furniture that are not simply left out.
const (
	hiddenChrome     = "hidden"
	decorativeChrome = "decorative"
	carouselChrome   = "carousel"
	navigationChrome = "navigation"
	relatedChrome    = "related"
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

// dropChrome leaves out the page's furniture, except where it is likely to carry
// news: a hidden sentence that is reworded, as a folded answer may be, a slide
// that has something new to say, and a new section in a menu.
func (c *comparison) dropChrome() {
	known := make(map[string]bool, len(c.before.blocks))
	for _, block := range c.before.blocks {
		known[block.Text] = true
	}
	section := c.newMenuSection(known)
	for i := range c.edits {
		e := &c.edits[i]
		if e.New >= 0 {
			block := c.after.blocks[e.New]
			fresh := !known[block.Text]
			switch {
			case block.Chrome == "", section[e.New]:
			case fresh && e.Old >= 0 && isHiddenSentence(c.before.blocks[e.Old]) && isHiddenSentence(block):
				c.hold(e, ruleFurniture, shortWait)
				continue
			case fresh && block.Chrome == carouselChrome && e.Old >= 0 && c.before.blocks[e.Old].Chrome == carouselChrome && isRewording(c.before.text(e.Old), block.Text):
				continue
			case fresh && block.Chrome == carouselChrome && wordCount(block.Text) > 2:
				c.hold(e, ruleFurniture, shortWait)
			default:
				c.dropNew(e, chromeRule(block.Chrome))
			}
		}
		if e.Old >= 0 && c.before.blocks[e.Old].Chrome != "" {
			c.dropOld(e, chromeRule(c.before.blocks[e.Old].Chrome))
		}
	}
	c.sweep()
}

var suggestionHeading = regexp.MustCompile(`(?i)^(?:(?:related|popular|recommended|trending|similar|suggested) (?:articles|posts|stories|reads|topics|content|products)|` +
	`most (?:read|viewed|popular|shared)|trending(?: now)?|recommended for you|you (?:may|might|should) also (?:like|enjoy|read)|read next|(?:customers|people) also (?:bought|viewed|read)|` +
	`meistgelesen|ähnliche (?:artikel|beiträge)|les plus lus|articles (?:similaires|associés)|(?:à )?lire aussi|lo más leído|art[ií](?:cul|g)os relacionados|mais lidas|` +
	`читайте также|похожие статьи|相关文章|猜你喜欢|関連記事|人気記事):?$`)

// dropSuggestions leaves out the links under a heading such as "Most read", unless
// they are much of the page.
func (c *comparison) dropSuggestions() {
	before, after := c.before.suggestions(), c.after.suggestions()
	for i := range c.edits {
		e := &c.edits[i]
		if after[e.New] {
			c.dropNew(e, chromeRule(relatedChrome))
		}
		if before[e.Old] {
			c.dropOld(e, chromeRule(relatedChrome))
		}
	}
	c.sweep()
}

// suggestions returns the blocks that are all link, or only a date, from such a
// heading up to the first that is neither.
func (v version) suggestions() map[int]bool {
	const longestHeading = 40 // bytes
	found, suggested, total, open := map[int]bool{}, 0, 0, false
	for i, block := range v.blocks {
		if block.Chrome != "" {
			continue
		}
		total += len(block.Text)
		if open && (isAllLink(block) || isOnlyDate(v.words(i))) {
			found[i], suggested = true, suggested+len(block.Text)
			continue
		}
		open = len(block.Text) <= longestHeading && len(block.Links) == 0 && suggestionHeading.MatchString(block.Text)
	}
	if suggested > total/3 {
		return nil
	}
	return found
}

func isOnlyDate(words string) bool {
	const longest = 60 // bytes
	return len(words) <= longest && strings.Trim(timeOrDate.ReplaceAllString(words, ""), blank+" ,") == ""
}

// isRewording reports whether two texts start or end with the same words.
func isRewording(before, after string) bool {
	head, tail := sharedEnds(pieces(before), pieces(after))
	return head > 0 || tail > 1
}

func isHiddenSentence(block filter.Block) bool {
	const sentence = 60 // bytes
	return (block.Chrome == hiddenChrome || block.Chrome == decorativeChrome) && len(block.Text) >= sentence
}

// newMenuSection returns the blocks of a run of new entries by which a menu grew:
// the site has a new subject. An entry or two is upkeep, and many are a redesign
// or a menu that was loaded late.
func (c *comparison) newMenuSection(known map[string]bool) map[int]bool {
	const fewest, most = 3, 12
	places, growth := map[string]bool{}, 0
	for _, block := range c.before.blocks {
		if block.Chrome == navigationChrome {
			places[block.Place] = true
			growth--
		}
	}
	for _, block := range c.after.blocks {
		if block.Chrome == navigationChrome {
			growth++
		}
	}
	section, total := map[int]bool{}, 0
	for edits := range c.gaps {
		var run []int
		for _, e := range edits {
			if block := c.block(e); e.Old < 0 && block.Chrome == navigationChrome && places[block.Place] && len(block.Links) > 0 && !known[block.Text] {
				run = append(run, e.New)
			}
		}
		total += len(run)
		for i := 0; len(run) >= fewest && i < len(run); i++ {
			section[run[i]] = true
		}
	}
	if growth <= 0 || growth > most || total > most {
		return nil
	}
	return section
}
