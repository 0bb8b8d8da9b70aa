package items

import (
	"slices"

	"pagefeed/internal/document"
)

// An itemKey is the parts of a mark by which one rule compares items. The zero
// key matches nothing.
type itemKey func(itemMark) itemMark

// recognise finds the items among the marks, by rules from the surest down.
func (m *itemMemory) recognise(listed []*listedItem, kind document.Kind, id string) {
	if kind == document.KindFeed && id != "" {
		m.matchAll(listed, chosenIdentity(id))
		return
	}
	m.match(listed, func(k itemMark) itemMark { k.Changed, k.Listed = 0, 1; return k }) // never the zero key
	m.match(listed, func(k itemMark) itemMark { return itemMark{ID: k.ID, Link: k.Link, Title: k.Title, Text: k.Text} })
	if kind == document.KindFeed {
		m.recogniseInFeed(listed)
	} else {
		m.recogniseInList(listed)
	}
}

func chosenIdentity(id string) itemKey {
	return func(k itemMark) itemMark {
		switch {
		case id == "title" && k.Title != 0:
			return itemMark{Title: k.Title}
		case id == "link" && k.Link != 0:
			return itemMark{Link: k.Link}
		}
		return feedIdentity(k)
	}
}

// feedIdentity is the id, else the link, else title and text.
func feedIdentity(k itemMark) itemMark {
	switch {
	case k.ID != 0:
		return itemMark{ID: k.ID}
	case k.Link != 0:
		return itemMark{Link: k.Link}
	}
	return itemMark{Title: k.Title, Text: k.Text, Listed: 1} // not zero, so that even an empty item is known again
}

func byLink(k itemMark) itemMark { return itemMark{Link: k.Link} }

func byTitleAndText(k itemMark) itemMark { return itemMark{Title: k.Title, Text: k.Text} }

func byLinkAndTitle(k itemMark) itemMark {
	if k.Link == 0 {
		return itemMark{}
	}
	return itemMark{Link: k.Link, Title: k.Title}
}

func byLinkTitleAndDate(k itemMark) itemMark {
	if k.Link == 0 {
		return itemMark{}
	}
	return itemMark{Link: k.Link, Title: k.Title, Published: k.Published}
}

func (m *itemMemory) recogniseInFeed(listed []*listedItem) {
	// Where several items share an id or a link, their titles tell them apart.
	withTitle := func(k itemMark) itemMark {
		key := feedIdentity(k)
		key.Title = k.Title
		return key
	}
	m.match(listed, func(k itemMark) itemMark {
		key := withTitle(k)
		key.Text = k.Text
		return key
	})
	m.match(listed, m.ifUnique(listed, feedIdentity))
	m.match(listed, m.ifUnique(listed, withTitle))
	m.matchAll(listed, func(k itemMark) itemMark {
		if k.ID == 0 || k.Title == 0 {
			return itemMark{}
		}
		return itemMark{ID: k.ID, Title: k.Title, Published: k.Published}
	})
	idsLast := len(knownMarks(listed)) > 0

	// An id is not all: some feeds make new ones, and new links, for each download.
	m.match(listed, func(k itemMark) itemMark { k.ID, k.Changed, k.Listed = 0, 0, 0; return k })
	m.match(listed, func(k itemMark) itemMark {
		if k.Published == 0 && (k.Text == 0 || idsLast) {
			return itemMark{}
		}
		return itemMark{Title: k.Title, Text: k.Text, Published: k.Published}
	})
	if idsLast {
		return
	}
	// No id has lasted. If several items have, then ids say nothing here, nor perhaps do dates.
	keys := []itemKey{m.ifUnique(listed, byLinkAndTitle), m.ifUnique(listed, byTitleAndText)}
	if len(knownMarks(listed)) > 0 || slices.ContainsFunc(keys, func(key itemKey) bool { return len(m.pairs(listed, key)) > 1 }) {
		for _, key := range keys {
			m.match(listed, key)
		}
		m.match(listed, m.ifUnique(listed, byLink))
	}
}

func (m *itemMemory) recogniseInList(listed []*listedItem) {
	m.match(listed, func(k itemMark) itemMark { return itemMark{Link: k.Link, Title: k.Title, Text: k.Text} })

	// An address that names one story stays that story's, however its headline is rewritten.
	for item, mark := range m.pairs(listed, m.ifUnique(listed, byLink)) {
		if isPermalink(item.Link) && !slices.ContainsFunc(item.titleWords, isVersionWord) {
			item.known = mark
		}
	}
	// Another link makes another item, unless the difference is shown to be tracking:
	// it is in a query that the path makes needless, or most links have changed at once.
	for item, mark := range m.pairs(listed, func(k itemMark) itemMark { return itemMark{ID: k.ID, Title: k.Title} }) {
		if mark.ID != 0 && mark.Link != item.mark.Link {
			item.known = mark
		}
	}
	moved := m.pairs(listed, byTitleAndText)
	for item, mark := range moved {
		if item.mark.Link == 0 || mark.Link == 0 || len(moved) > 1 && len(moved)*2 > len(listed) {
			item.known = mark
		}
	}
}

// pairs gives each unrecognised item a mark of its own with the same key, if one is free.
func (m *itemMemory) pairs(listed []*listedItem, key itemKey) map[*listedItem]*itemMark {
	taken := knownMarks(listed)
	if len(taken) == len(listed) {
		return nil
	}
	free := map[itemMark][]*itemMark{}
	for _, mark := range m.marks {
		if k := key(*mark); k != (itemMark{}) && !taken[mark] {
			free[k] = append(free[k], mark)
		}
	}
	pairs := map[*listedItem]*itemMark{}
	for _, item := range listed {
		if k := key(item.mark); item.known == nil && len(free[k]) > 0 {
			pairs[item], free[k] = free[k][0], free[k][1:]
		}
	}
	return pairs
}

func (m *itemMemory) match(listed []*listedItem, key itemKey) {
	for item, mark := range m.pairs(listed, key) {
		item.known = mark
	}
}

// matchAll takes all items with one key for one item.
func (m *itemMemory) matchAll(listed []*listedItem, key itemKey) {
	m.match(listed, key)
	seen := map[itemMark]bool{}
	for _, mark := range m.marks {
		seen[key(*mark)] = true
	}
	for _, item := range listed {
		if k := key(item.mark); k != (itemMark{}) {
			item.repeats, seen[k] = seen[k], true
		}
	}
}

// ifUnique narrows key to the values that neither two items nor two marks share.
func (m *itemMemory) ifUnique(listed []*listedItem, key itemKey) itemKey {
	inList, inMemory := map[itemMark]int{}, map[itemMark]int{}
	for _, item := range listed {
		inList[key(item.mark)]++
	}
	for _, mark := range m.marks {
		inMemory[key(*mark)]++
	}
	return func(mark itemMark) itemMark {
		if k := key(mark); inList[k] <= 1 && inMemory[k] <= 1 {
			return k
		}
		return itemMark{}
	}
}

// recogniseReturns knows an item that was away, and came back with other text.
// Those of the baseline are not taken so lightly: recogniseEdits has their words.
func (m *itemMemory) recogniseReturns(before, listed []*listedItem) {
	inBaseline := knownMarks(before)
	for item, mark := range m.pairs(listed, m.ifUnique(listed, byLinkTitleAndDate)) {
		if !inBaseline[mark] {
			item.known = mark
		}
	}
}
