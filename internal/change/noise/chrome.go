package noise

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// The kinds of furniture that are not simply left out.
const (
	hiddenChrome     = "hidden"
	decorativeChrome = "decorative"
	carouselChrome   = "carousel"
	navigationChrome = "navigation"
	footerChrome     = "footer"
	formChrome       = "form"
	dialogChrome     = "dialog"
	relatedChrome    = "related"
)

// withHiddenApart makes hidden blocks differ from the same text on show, so that
// revealing "Sold out" is an edit.
func withHiddenApart(blocks []document.Block) []document.Block {
	blocks = slices.Clone(blocks)
	for i := range blocks {
		if blocks[i].Chrome == hiddenChrome {
			blocks[i].Text += blank
		}
	}
	return blocks
}

// dropChrome leaves out the page's furniture, except where it is likely to carry
// news: a line that is reworded in a way that matters, a slide or a dialog that
// has something new to say, and a new section in a menu.
func (c *comparison) dropChrome() {
	known := make(map[string]bool, len(c.before.blocks))
	for _, block := range c.before.blocks {
		known[block.Text] = true
	}
	section := c.newMenuSection(known)
	pleads := sync.OnceValue(func() bool { return slices.ContainsFunc(c.after.blocks, isPlea) })
	for i := range c.edits {
		e := &c.edits[i]
		if e.New >= 0 {
			block := c.after.blocks[e.New]
			fresh := !known[block.Text]
			switch {
			case block.Chrome == "", section[e.New]:
			case fresh && e.Old >= 0 && c.rewordsFurniture(*e):
				c.hold(e, ruleFurniture, shortWait)
				continue
			case fresh && block.Chrome == carouselChrome && e.Old >= 0 && c.before.blocks[e.Old].Chrome == carouselChrome && isRewording(c.before.text(e.Old), block.Text):
				continue
			case fresh && block.Chrome == carouselChrome && wordCount(block.Text) > 2,
				fresh && block.Chrome == dialogChrome && isSentence(block.Text) && !pleads():
				c.hold(e, ruleFurniture, shortWait)
			default:
				c.dropNew(e, rule(block.Chrome))
			}
		}
		if e.Old >= 0 && c.before.blocks[e.Old].Chrome != "" {
			c.dropOld(e, rule(c.before.blocks[e.Old].Chrome))
		}
	}
	c.sweep()
}

var suggestionHeading = plain.Pattern(`(?i)^(?:(?:related|popular|recommended|trending|similar|suggested) (?:articles|posts|stories|reads|topics|content|products)|` +
	`most (?:read|viewed|popular|shared)|trending(?: now)?|recommended for you|you (?:may|might|should) also (?:like|enjoy|read)|read next|recently viewed(?: articles| items| products)?|(?:customers|people) also (?:bought|viewed|read)|` +
	`meistgelesen|ähnliche (?:artikel|beiträge)|les plus lus|articles (?:similaires|associés)|(?:à )?lire aussi|lo más leído|art[ií](?:cul|g)os relacionados|mais lidas|` +
	`читайте также|похожие статьи|相关文章|猜你喜欢|関連記事|人気記事):?$`)

// dropSuggestions leaves out the links under a heading such as "Most read", unless
// they are much of the page.
func (c *comparison) dropSuggestions() {
	before, after := c.before.suggestions(), c.after.suggestions()
	for i := range c.edits {
		e := &c.edits[i]
		if after[e.New] {
			c.dropNew(e, rule(relatedChrome))
		}
		if before[e.Old] {
			c.dropOld(e, rule(relatedChrome))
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
		open = len(block.Text) <= longestHeading && len(block.Links) == 0 && suggestionHeading().MatchString(block.Text)
	}
	if suggested > total/3 {
		return nil
	}
	return found
}

func isOnlyDate(words string) bool {
	const longest = 60 // bytes
	return len(words) <= longest && strings.Trim(timeOrDate().ReplaceAllString(words, ""), blank+" ,") == ""
}

// isRewording reports whether two texts start or end with the same words.
func isRewording(before, after string) bool {
	head, tail := sharedEnds(pieces(before), pieces(after))
	return head > 0 || tail > 1
}

// rewordsFurniture reports whether an edit within furniture may be news: a hidden
// sentence, as a folded answer is, the owner or the address in a footer, and a
// choice in a form that gains or loses a remark such as "sold out".
func (c *comparison) rewordsFurniture(e edit) bool {
	before, after := c.before.blocks[e.Old], c.after.blocks[e.New]
	switch {
	case before.Chrome == footerChrome && after.Chrome == footerChrome:
		return wordCount(after.Text) > 3 && len(after.Links) == 0 && len(before.Links) == 0 &&
			!slices.Equal(plainWords(c.before.words(e.Old)), plainWords(c.after.words(e.New)))
	case before.Chrome == formChrome && after.Chrome == formChrome:
		was, is := plainWords(before.Text), plainWords(after.Text)
		return len(was) != len(is) && (strings.HasPrefix(before.Text, after.Text+" ") || strings.HasPrefix(after.Text, before.Text+" "))
	}
	return isHiddenSentence(before) && isHiddenSentence(after)
}

// plainWords returns the words of a line that are no part of a date, a number or an id.
func plainWords(text string) []string {
	return slices.DeleteFunc(strings.Fields(timeOrDate().ReplaceAllString(text, "0")), func(word string) bool {
		return strings.ContainsFunc(word, unicode.IsDigit) || !strings.ContainsFunc(word, unicode.IsLetter)
	})
}

var plea = plain.Pattern(`(?i)cookie|consent|newsletter|subscribe|sign up|survey|feedback`)

// isPlea reports whether a block is part of a dialog that wants something from the visitor.
func isPlea(block document.Block) bool {
	return block.Chrome == dialogChrome && plea().MatchString(block.Text)
}

// isSentence tells a statement from a label, also in a script without spaces.
func isSentence(text string) bool {
	const words, bytes = 8, 60
	return wordCount(text) >= words || len(text) >= bytes
}

func isHiddenSentence(block document.Block) bool {
	return (block.Chrome == hiddenChrome || block.Chrome == decorativeChrome) && isSentence(block.Text)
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
