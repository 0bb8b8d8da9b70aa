package items

import (
	"slices"
	"strings"
)

// An editedItem is an item of a list that may be an edit of another, or have been edited into one.
type editedItem struct {
	*listedItem
	body           []string  // the text's words, without the title's
	prose          []string  // those of them that are not numbers
	ownsLink       bool      // no other item of its list has that link
	inSeries       bool      // another item's title differs in numbers at most
	previous, next *itemMark // the nearest items that are in both lists
}

// recogniseEdits pairs the items that seem new with those that seem gone.
func recogniseEdits(before, listed []*listedItem) {
	stayed := knownMarks(listed)
	if len(stayed) == len(listed) {
		return
	}
	inBaseline := knownMarks(before)
	gone := editedItems(before, func(item *listedItem) bool { return !stayed[item.known] }, stayed)
	come := editedItems(listed, func(item *listedItem) bool { return item.known == nil }, inBaseline)

	// Most edits leave the link or the title as it was. Only the rest need a
	// search, which is left out when it would be long.
	const mostComparisons, mostAlike = 10_000, 8
	alike := map[itemMark][]*editedItem{}
	keys := func(item *editedItem) []itemMark {
		return []itemMark{{Link: item.mark.Link, Title: item.mark.Title}, {Link: item.mark.Link}, {Title: item.mark.Title}}
	}
	for _, old := range gone {
		for _, key := range keys(old) {
			if key != (itemMark{}) && len(alike[key]) < mostAlike {
				alike[key] = append(alike[key], old)
			}
		}
	}
	pair := func(item *editedItem, candidates []*editedItem) {
		for _, old := range candidates {
			if item.known == nil && !stayed[old.known] && isEditOf(old, item) {
				item.known, stayed[old.known] = old.known, true
			}
		}
	}
	for _, item := range come {
		for _, key := range keys(item) {
			pair(item, alike[key])
		}
	}
	gone = slices.DeleteFunc(gone, func(old *editedItem) bool { return stayed[old.known] })
	come = slices.DeleteFunc(come, func(item *editedItem) bool { return item.known != nil })
	if len(gone)*len(come) <= mostComparisons {
		for _, item := range come {
			pair(item, gone)
		}
	}
}

// editedItems describes the unpaired items of a list. inOther has the marks of the other list.
func editedItems(list []*listedItem, unpaired func(*listedItem) bool, inOther map[*itemMark]bool) []*editedItem {
	links, series := map[uint64]int{}, map[string]int{}
	seriesOf := func(item *listedItem) string {
		return strings.Join(slices.DeleteFunc(slices.Clone(item.titleWords), isNumbering), " ")
	}
	for _, item := range list {
		links[item.mark.Link]++
		series[seriesOf(item)]++
	}
	var items []*editedItem
	var previous *itemMark
	waiting := 0 // items[waiting:] have no next yet
	for _, item := range list {
		switch {
		case unpaired(item):
			body := compareWords(item.titleWords, item.textWords).added
			items = append(items, &editedItem{
				listedItem: item, body: body, prose: slices.DeleteFunc(slices.Clone(body), isNumbering), previous: previous,
				ownsLink: item.mark.Link != 0 && links[item.mark.Link] == 1, inSeries: series[seriesOf(item)] > 1,
			})
		case inOther[item.known]:
			for ; waiting < len(items); waiting++ {
				items[waiting].next = item.known
			}
			previous = item.known
		}
	}
	return items
}

// editEvidence bears on whether two items are one.
type editEvidence struct {
	title, body, prose wordChange

	sameLink  bool // and it is theirs alone
	otherLink bool
	inPlace   bool // between the same neighbours, which a list that drops its oldest item for a new one does not give
	inSeries  bool
	redated   bool
}

// isEditOf errs towards "no": a second entry for an item is better than none for a new one.
func isEditOf(old, item *editedItem) bool {
	e := editEvidence{
		title:     compareWords(old.titleWords, item.titleWords).forgivingTypos(),
		sameLink:  old.ownsLink && item.ownsLink && old.mark.Link == item.mark.Link,
		otherLink: old.mark.Link != 0 && item.mark.Link != 0 && old.mark.Link != item.mark.Link,
		inPlace:   old.previous == item.previous && old.next == item.next && (old.previous != nil || old.next != nil),
		inSeries:  old.inSeries || item.inSeries,
		redated:   old.mark.Published != 0 && item.mark.Published != 0 && old.mark.Published != item.mark.Published,
	}
	if !e.sameLink && !e.inPlace && e.title.overlap() < 0.5 {
		return false
	}
	e.body = compareWords(old.body, item.body)
	e.prose = compareWords(old.prose, item.prose).forgivingTypos()
	return !e.isNextInSeries() && e.keepsWords()
}

// isNextInSeries reports whether a version, a date or a number says that this is another item.
func (e editEvidence) isNextInSeries() bool {
	const longTitle = 8
	keepsVersion := slices.ContainsFunc(e.title.shared, isVersionWord)
	switch {
	case e.title.replaces(isVersionWord):
		return true
	case slices.ContainsFunc(e.title.shared, isNumbering) && slices.ContainsFunc(slices.Concat(e.title.removed, e.title.added), isPrereleaseWord):
		return true
	case keepsVersion: // the version names it, so its date may be mended
		return e.title.replaces(func(word string) bool { return isNumbering(word) && !dateWord().MatchString(word) })
	case e.body.replaces(isVersionWord):
		return true
	case e.title.replaces(isNumbering): // a citation may gain its pages and its year
		return e.inSeries || e.redated || len(e.title.shared) < longTitle || !e.sameLink && !e.inPlace
	case e.redated:
		return !e.sameLink || e.prose.overlap() < 0.5
	}
	return e.inSeries && !e.sameLink && !e.inPlace && e.body.replaces(isNumbering) && !slices.ContainsFunc(e.title.shared, isNumbering)
}

// keepsWords reports whether enough has stayed, given what the links and the places say.
func (e editEvidence) keepsWords() bool {
	const many = 8
	removed := len(slices.DeleteFunc(slices.Clone(e.title.removed), isBadge))
	added := len(slices.DeleteFunc(slices.Clone(e.title.added), isBadge))
	shared := len(e.title.shared)
	sameTitle := removed+added == 0 && shared > 0
	sameBody := len(e.prose.shared) >= many && e.prose.overlap() >= 0.9
	switch {
	case e.sameLink:
		return e.title.overlap() >= 0.5 || sameBody
	case e.otherLink:
		return false
	case sameTitle && e.inSeries && !slices.ContainsFunc(e.title.shared, isNumbering):
		return e.prose.overlap() == 1 || e.inPlace && e.prose.overlap() >= 0.8
	case sameTitle:
		return e.prose.overlap() >= 0.5 || shared >= 5 && e.inPlace
	case min(removed, added) == 0 && shared >= many:
		return e.prose.overlap() >= 0.5
	}
	return e.inPlace && (shared >= many && e.title.overlap() >= 0.8 && e.prose.overlap() >= 0.5 || sameBody && min(removed, added) == 0)
}

// isBadge reports whether a title is the same with the word as without it.
func isBadge(word string) bool {
	return dateWord().MatchString(word) || slices.Contains([]string{"new", "updated", "latest", "neu", "today", "yesterday", "a", "an", "the"}, word)
}
