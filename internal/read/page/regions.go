package page

import (
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/classes"
)

// findSide moves what stands around the page's subject from the main region to the side.
// If too little is left, the guess was wrong and is taken back.
func (l *Layout) findSide(address *url.URL) {
	const leastMain = 15 // per cent
	l.weigh()
	l.moveToSide(l.otherSections(address)) // these may well outweigh the page's own list
	total := l.elements[0].content
	var moved []int32
	for _, find := range []func() []int32{l.asides, l.suggestions, l.outsideMain, l.beforeTitle, l.menus, l.linksAfterText, l.aroundList} {
		moved = append(moved, l.moveToSide(find())...)
	}
	for _, i := range moved {
		if int64(l.elements[0].content)*100 < int64(total)*leastMain {
			l.elements[i].region = document.Main
		}
	}
}

// moveToSide returns the elements that it has moved.
func (l *Layout) moveToSide(roots []int32) (moved []int32) {
	for _, root := range roots {
		for i := root; i < l.elements[root].end; i++ {
			if e := &l.elements[i]; e.region == document.Main {
				e.region, moved = document.Side, append(moved, i)
			}
		}
	}
	if len(moved) > 0 {
		l.weigh()
	}
	return moved
}

// weigh counts the text of the main region in each element.
func (l *Layout) weigh() {
	for i := range l.elements {
		l.elements[i].content = 0
	}
	for i, owner := range l.owners {
		if e := &l.elements[owner]; e.region == document.Main {
			e.content += int32(len(l.blocks[i].Text))
		}
	}
	for i := len(l.elements) - 1; i > 0; i-- {
		l.elements[l.elements[i].parent].content += l.elements[i].content
	}
}

// asides returns the elements that say that they are an aside or the page's header.
func (l *Layout) asides() (found []int32) {
	var skipTo, sectionEnd int32
	for i := int32(1); i < int32(len(l.elements)); i++ {
		e := &l.elements[i]
		if i < skipTo || e.last == 0 {
			continue
		}
		tag, role := e.node.DataAtom, Attribute(e.node, AttrRole)
		if tag == atom.Article || tag == atom.Section || e.hasMain && isMain(e.node) {
			sectionEnd = max(sectionEnd, e.end) // a header in there is its own
		}
		header := tag == atom.Header || Attribute(e.node, AttrID) == "header" || role == "banner"
		named := tag == atom.Aside || role == "complementary" || header && i >= sectionEnd && e.record == 0
		if named && !e.hasMain && 2*e.content < l.elements[0].content {
			found, skipTo = append(found, i), e.end
		}
	}
	return found
}

var suggestionHeading = plain.Pattern(`(?i)^(?:(?:related|popular|recommended|trending|similar|suggested) (?:articles|posts|stories|reads|topics|content|products)|` +
	`most (?:read|viewed|popular|shared)|trending(?: now)?|recommended for you|you (?:may|might|should) also (?:like|enjoy|read)|read next|` +
	`recently viewed(?: articles| items| products)?|(?:customers|people) also (?:bought|viewed|read)|meistgelesen|ähnliche (?:artikel|beiträge)|les plus lus|` +
	`articles (?:similaires|associés)|(?:à )?lire aussi|lo más leído|art[ií](?:cul|g)os relacionados|mais lidas|читайте также|похожие статьи|相关文章|猜你喜欢|関連記事|人気記事):?$`)

// suggestions returns the links under a heading such as "Most read", unless they are much of the page.
func (l *Layout) suggestions() (found []int32) {
	const shortest, longest = 8, 40 // bytes
	for i := range len(l.blocks) - 1 {
		block := &l.blocks[i]
		if len(block.Text) < shortest || len(block.Text) > longest || len(block.Links) > 0 || block.Record != nil && !l.headings[i] {
			continue
		}
		// The box is the outermost element that starts with the heading, or else with the line after it.
		box := l.owners[i+1]
		for box > 0 && l.elements[l.elements[box].parent].first >= int32(i) {
			box = l.elements[box].parent
		}
		if e := &l.elements[box]; 3*e.linked > e.text && 3*e.content < l.elements[0].content && suggestionHeading().MatchString(block.Text) {
			found = append(found, box)
			for j := box; j < e.end; j++ {
				l.elements[j].kind = cmp.Or(l.elements[j].kind, classes.Related)
			}
		}
	}
	return found
}

func isMain(n *html.Node) bool { return n.DataAtom == atom.Main || Attribute(n, AttrRole) == "main" }

// outsideMain returns what lies outside <main>, if that holds a good part of the text.
func (l *Layout) outsideMain() (found []int32) {
	var outside int32
	for i := int32(0); i < int32(len(l.elements)); {
		e := &l.elements[i]
		switch {
		case i == 0 && !e.hasMain:
			return nil
		case i == 0, e.hasMain && !isMain(e.node):
			i++
			continue
		case !e.hasMain:
			found, outside = append(found, i), outside+e.content
		}
		i = e.end
	}
	if 3*outside > 2*l.elements[0].content {
		return nil
	}
	return found
}

// beforeTitle returns what comes before the part of the page that has the <h1> and most of the text.
func (l *Layout) beforeTitle() []int32 {
	for i := int32(1); i < int32(len(l.elements)); i++ {
		if e := &l.elements[i]; e.node.DataAtom == atom.H1 && e.content > 0 {
			for 3*l.elements[i].content < 2*l.elements[0].content {
				i = l.elements[i].parent
			}
			return l.around(i, func(other int32) bool { return other < i })
		}
	}
	return nil
}

// menus returns the long runs of short links that no element calls navigation: the one that
// the page starts with, and small ones such as a list of topics.
func (l *Layout) menus() (found []int32) {
	const manyLines, shortLine = 8, 25               // bytes
	total, before := l.elements[0].content, int32(0) // the main text before element i, "Skip to content" aside
	for i := int32(1); i < int32(len(l.elements)); i++ {
		e := &l.elements[i]
		lines := l.blocks[e.first:e.last]
		if e.content == 0 {
			i = e.end - 1
			continue
		}
		leads := before == 0 && 4*e.content < 3*total && l.elements[e.parent].content > e.content
		if len(lines) >= manyLines && int(e.text) < shortLine*len(lines) && 3*e.linked > 2*e.text && (leads || 10*e.content < total) && l.isMenu(e) {
			found, i = append(found, i), e.end-1
		}
		if (e.end-1 == i || len(lines) == 1) && !l.isJump(e.first) {
			before += e.content
		}
	}
	return found
}

// isJump reports whether a line is a link within the page.
func (l *Layout) isJump(line int32) bool {
	n := l.elements[l.owners[line]].node
	return n != nil && strings.HasPrefix(Attribute(n, AttrHref), "#")
}

// isMenu is false for cards and their parts, which have linked headings or lines that share a link, and for a list of versions.
func (l *Layout) isMenu(e *element) bool {
	lines, others := l.blocks[e.first:e.last], 0
	for i, line := range lines {
		if l.headings[int(e.first)+i] && line.Links != nil && line.Record != nil {
			return false
		}
		if link := longestLink(line).URL; strings.ContainsAny(line.Text, "0123456789") || i > 0 && link != "" && link == longestLink(lines[i-1]).URL {
			others++
		}
	}
	return 4*others < len(lines) && (e.record == 0 || !l.hasHeading(&l.elements[e.record]))
}

// core returns the innermost element that has three quarters of the main text.
func (l *Layout) core() (core int32) {
	for i := range l.elements {
		if e := &l.elements[i]; e.content > 0 && 4*e.content >= 3*l.elements[0].content {
			core = int32(i)
		}
	}
	return core
}

// linksAfterText returns the blocks of links that follow the core of the page, if that is prose.
func (l *Layout) linksAfterText() []int32 {
	core := l.core()
	return l.around(core, func(i int32) bool {
		e := &l.elements[i]
		return i > core && e.last-e.first >= minSiblings && 2*e.linked > e.text
	})
}

// aroundList returns the loose text around the core of the page, if that is a list.
func (l *Layout) aroundList() []int32 {
	core := l.core()
	var listed int32
	for i := range l.children(core) {
		if e := &l.elements[i]; e.record != l.elements[core].record && l.blocks[e.first].Record != nil && l.blocks[e.first].Record.Link != "" {
			listed += e.content
		}
	}
	if 4*listed < 3*l.elements[core].content {
		return nil
	}
	return l.around(core, func(i int32) bool { return l.isLoose(&l.elements[i]) })
}

// isLoose reports whether an element has only labels and links, such as filters and a count
// of results. A sentence may be a notice, and a title that is a link may be the lead story, or another list.
func (l *Layout) isLoose(e *element) bool {
	const sentence = 40 // bytes
	for i := e.first; i < e.last; i++ {
		link := longestLink(l.blocks[i])
		linked := link.End - link.Start
		record := l.blocks[i].Record
		isCard := record != nil && record.Link != "" && i > e.first && l.blocks[i-1].Record == record
		if l.isInMain(i) && (len(l.blocks[i].Text)-linked >= sentence || linked >= minTitleLink && (l.headings[i] || isCard)) {
			return false
		}
	}
	return true
}

// around returns the siblings of an element and of its ancestors that pass a test.
func (l *Layout) around(inner int32, test func(int32) bool) (found []int32) {
	for ; inner > 0; inner = l.elements[inner].parent {
		for i := range l.children(l.elements[inner].parent) {
			if i != inner && l.elements[i].content > 0 && test(i) {
				found = append(found, i)
			}
		}
	}
	return found
}
