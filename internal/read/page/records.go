package page

import (
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/dom"
)

const (
	maxRecordLines = 30
	minSiblings    = 3  // like siblings that make a list
	minTitleLink   = 20 // bytes; a shorter link is a label, such as an author's name
)

// findRecords gives each element and block its record: an article, a table row, or one of
// several like siblings. A record lies inside another only if it has a title of its own, so
// the parts of a card stay its fields while the stories of a section are records.
func (l *Layout) findRecords() {
	for i := range int32(len(l.elements)) {
		e := &l.elements[i]
		if e.record == 0 {
			e.record = l.elements[e.parent].record
		}
		if e.last > 0 && !e.isRow {
			l.findRecordsIn(i)
		}
	}
	var records []*document.Record
	var lines [][]int32
	numbers := make([]int32, len(l.elements)) // of the records, by their first elements
	for i, owner := range l.owners {
		start := l.elements[owner].record
		if start == 0 {
			continue
		}
		if numbers[start] == 0 {
			records, lines = append(records, &document.Record{Number: len(records) + 1}), append(lines, nil)
			numbers[start] = int32(len(records))
		}
		at := numbers[start] - 1
		l.blocks[i].Record, lines[at] = records[at], append(lines[at], int32(i))
	}
	for i, record := range records {
		l.name(record, lines[i])
	}
}

// siblings counts the children of one element that have the same field.
type siblings struct{ all, titled int }

func (s siblings) areTitled() bool { return s.all >= minSiblings && s.titled*2 > s.all }

func (l *Layout) findRecordsIn(parent int32) {
	members := make([]int32, 0, 32)
	for i := range l.children(parent) {
		switch e := &l.elements[i]; {
		case e.last-e.first > maxRecordLines:
		case e.isRow, e.node.DataAtom == atom.Article:
			e.record = i
			members = append(members, i)
		case l.mayBeRecord(e):
			members = append(members, i)
		}
	}
	if len(members) < minSiblings {
		return
	}
	groups := map[uint64]siblings{}
	titledTags := map[string]bool{} // the first or the featured story often has a class of its own
	for _, i := range members {
		e := &l.elements[i]
		group := groups[e.field]
		if group.all++; l.hasTitle(e) {
			group.titled++
		}
		groups[e.field] = group
	}
	for _, i := range members {
		if e := &l.elements[i]; groups[e.field].areTitled() {
			titledTags[e.node.Data] = true
		}
	}
	var titled []int32
	for _, i := range members {
		e := &l.elements[i]
		switch group := groups[e.field]; {
		case group.areTitled(), group.all < minSiblings && titledTags[e.node.Data] && l.hasTitle(e):
			e.record = i
			titled = append(titled, i)
		case group.all >= minSiblings && l.elements[parent].record == 0 && e.node.DataAtom != atom.P:
			e.record = i
		}
	}
	l.joinFollowers(parent, titled, groups)
}

// mayBeRecord reports whether an element is made of whole lines, and may stand for one thing.
func (l *Layout) mayBeRecord(e *element) bool {
	switch e.node.DataAtom {
	case atom.Td, atom.Th, atom.Option, atom.Thead, atom.Tbody:
		return false
	}
	return dom.BreaksLine(e.node.DataAtom) || e.last-e.first > 1
}

// joinFollowers handles lists whose records are several siblings each, as a heading and its
// paragraphs are, or a row with a headline and a row with its details.
func (l *Layout) joinFollowers(parent int32, titled []int32, groups map[uint64]siblings) {
	if len(titled) == 0 || slices.ContainsFunc(l.blocks[l.elements[titled[0]].first:l.elements[titled[0]].last], hasColumns) {
		return
	}
	var start int32
	for i := range l.children(parent) {
		e := &l.elements[i]
		switch {
		case len(titled) > 0 && i == titled[0]:
			start, titled = i, titled[1:]
		case start == 0, e.last-l.elements[start].first > maxRecordLines, l.hasHeading(e):
			start = 0
		case groups[e.field].all >= minSiblings, IsHeading(l.elements[start].node.DataAtom):
			e.record = start
		}
	}
}

func hasColumns(block document.Block) bool {
	return slices.ContainsFunc(block.Cells, func(c document.Cell) bool { return c.Column != "" })
}

func (l *Layout) hasTitle(e *element) bool {
	return l.hasHeading(e) || slices.ContainsFunc(l.blocks[e.first:e.last], func(b document.Block) bool {
		link := longestLink(b)
		return link.End-link.Start >= minTitleLink && (e.node.DataAtom != atom.P || 2*e.linked > e.text)
	})
}

func (l *Layout) hasHeading(e *element) bool {
	return slices.Contains(l.headings[e.first:e.last], true)
}

func longestLink(block document.Block) (longest document.Link) {
	for _, link := range block.Links {
		if longest.URL == "" || link.End-link.Start > longest.End-longest.Start {
			longest = link
		}
	}
	return longest
}

// name names a record after its heading or its longest link, or else its first cell or line.
func (l *Layout) name(record *document.Record, lines []int32) {
	var heading, linkText, firstText, headingLink string
	for _, i := range lines {
		block := &l.blocks[i]
		if e := &l.elements[l.owners[i]]; e.kind != l.elements[e.record].kind {
			continue // its share buttons, or a hidden label
		}
		link := longestLink(*block)
		// A link in a sentence below a heading is not where the record leads.
		inProse := heading != "" && 2*(link.End-link.Start) < len(block.Text)
		if text := block.Text[link.Start:link.End]; link.URL != "" && !inProse && (record.Link == "" || len(text) > len(linkText)) {
			linkText, record.Link = text, link.URL
		}
		if l.headings[i] && (heading == "" || headingLink == "" && link.URL != "") {
			heading, headingLink = block.Text, link.URL
		}
		for _, cell := range block.Cells {
			firstText = cmp.Or(firstText, block.Text[cell.Start:cell.End])
		}
		firstText = cmp.Or(firstText, block.Text)
	}
	record.Name, record.Link = plain.Cut(cmp.Or(heading, linkText, firstText), maxTitle), cmp.Or(headingLink, record.Link)
}
