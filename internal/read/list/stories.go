package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/list/item"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// A front page shows its stories in many styles, but their addresses are all built
// alike. So the list that was found teaches what a story's address looks like, and
// each headline with such an address is an item.

// withOtherStyles returns those of heads that are one item each, and the cards of all other stories like theirs.
func (f *finder) withOtherStyles(root *html.Node, heads []*html.Node) (single, others []*html.Node) {
	items := f.spans(heads)
	shapes, folders, listed := map[string]int{}, map[string]bool{}, map[string]bool{}
	for _, c := range f.ownClaims(items) {
		if c.link != nil && !listed[c.target] {
			listed[c.target], folders[c.folder] = true, true
			shapes[c.shape]++
		}
	}
	if f.layout == nil || isSeparator(heads[0]) || len(listed)*2 <= len(items) {
		return heads, nil
	}
	stories := f.stories(root, func(c claim) bool {
		return shapes[c.shape]*5 > len(listed) && (folders[c.folder] || len(folders) > 2)
	})
	all := owners(stories, nil)
	single = slices.DeleteFunc(slices.Clone(heads), func(n *html.Node) bool {
		owner, hasStory := all[n]
		return f.of[n].holdsCards() && hasStory && owner == ""
	})
	inList := setOf(slices.Concat(f.spans(single)...))
	stories = slices.DeleteFunc(stories, func(c claim) bool { return inList[c.link] || selection.HasAncestorIn(c.link, inList) })
	owner := owners(stories, single)
	cards, priced := map[*html.Node]bool{}, f.sum(slices.Concat(items...)).prices >= len(items)
	for _, c := range stories {
		if card := f.card(c, owner); !cards[card] && (!priced || f.of[card].prices > 0) && f.isShown(c, card, heads) {
			cards[card], others = true, append(others, card)
		}
	}
	if len(single) == 0 && len(others) == 0 {
		return heads, nil
	}
	return single, others
}

// stories returns the headlines that are wanted. Those in one place of their cards are of one sort, so most of them decide for all.
func (f *finder) stories(root *html.Node, wanted func(claim) bool) []claim {
	var headlines []claim
	pictured, votes := map[string]bool{}, map[uint64]int{}
	for a := range item.Links(span{root}) {
		if f.of[a].images > 0 {
			pictured[f.target(a)] = true
		}
	}
	for a := range item.Links(span{root}) {
		c := newClaim(f.target(a))
		c.link, c.strength = a, f.linkStrength(a)
		if c.target == "" || f.regionWeight(a) == 0 || c.strength < headlineLink && (c.strength == 0 || f.of[a].text == 0 || !pictured[c.target]) {
			continue
		}
		if votes[f.layout.Field(a)]--; wanted(c) {
			votes[f.layout.Field(a)] += 2
		}
		headlines = append(headlines, c)
	}
	return slices.DeleteFunc(headlines, func(c claim) bool { return votes[f.layout.Field(c.link)] <= 0 })
}

// isShown reports whether a story is in the main region, or stands above the list and not beside it, as a lead story does.
// A bare link with an address of plain words may as well be a section.
func (f *finder) isShown(c claim, card *html.Node, heads []*html.Node) bool {
	isCard := f.of[card].cards > 0
	for n := range c.link.Ancestors() {
		if isSidebar(n) && !slices.Contains(slices.Collect(heads[0].Ancestors()), n) {
			return false
		}
	}
	if f.layout.Region(c.link) == document.Main {
		return isCard || strings.Contains(c.shape, titleSegment) && (f.of[card].text > f.of[card].linked || c.strength >= headingLink)
	}
	kind := f.layout.Boilerplate(card)
	isLead := f.order[card] < f.order[heads[0]] && kind != "navigation"
	// A site that marks its main part knows better than our guess at the side.
	isInMain := kind == "" && slices.ContainsFunc(slices.Collect(card.Ancestors()), func(n *html.Node) bool { return n.DataAtom == atom.Main })
	return isCard && (isLead || isInMain)
}

// isSidebar goes by names too, which is safe here: a sidebar's list still wins if the page has no other.
func isSidebar(n *html.Node) bool {
	if n.DataAtom == atom.Body || n.DataAtom == atom.Main {
		return false
	}
	return n.DataAtom == atom.Aside || sidebarName().MatchString(page.Attribute(n, page.AttrClass)+" "+page.Attribute(n, page.AttrID))
}

var sidebarName = plain.Pattern(`(?i)(?:^| )(?:(?:left|right|main|site|page)[-_]?)?(?:sidebar|widget-area)(?:[-_]?(?:left|right|primary|\d))?(?: |$)`)

// owners gives each element that holds a story the story's address, or "" if it holds several or one of heads.
func owners(stories []claim, heads []*html.Node) map[*html.Node]string {
	owner := map[*html.Node]string{}
	take := func(n *html.Node, target string) {
		for ; n != nil; n = n.Parent {
			if other, taken := owner[n]; !taken {
				owner[n] = target
			} else if other == target || other == "" {
				return
			} else {
				owner[n] = ""
			}
		}
	}
	for _, head := range heads {
		take(head, "")
	}
	for _, c := range stories {
		take(c.link, c.target)
	}
	return owner
}

// card returns the largest element around a headline that is about its story alone.
func (f *finder) card(c claim, owner map[*html.Node]string) *html.Node {
	card := c.link
	for n := card.Parent; owner[n] == c.target && !isListed(card) && f.of[n].text <= f.of[c.link].text+3*itemLength; n = n.Parent {
		card = n
	}
	return card
}
