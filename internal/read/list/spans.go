package list

import (
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/selection"
)

// A span is the siblings that make one item, such as an <li>, or a heading with the paragraphs below it.
type span []*html.Node

func isSeparator(n *html.Node) bool { return n.DataAtom == atom.Br || n.DataAtom == atom.Hr }

// spans makes items of the elements that a selector matched. A heading or a <dt>
// takes what follows it, and a <br> or an <hr> stands between items.
func (s survey) spans(heads []*html.Node) []span {
	isHead := setOf(heads)
	var spans []span
	taken, split := map[*html.Node]bool{}, map[*html.Node]bool{}
	for _, head := range heads {
		switch {
		case isSeparator(head):
			if !split[head.Parent] {
				split[head.Parent] = true
				spans = append(spans, s.split(head.Parent, head.DataAtom)...)
			}
		case !taken[head] && !selection.HasAncestorIn(head, taken):
			nodes := s.extend(head, func(n *html.Node) bool { return isHead[n] })
			for _, n := range nodes[1:] {
				taken[n] = true
			}
			spans = append(spans, nodes)
		}
	}
	return spans
}

// extend returns head with the siblings that belong to it.
func (s survey) extend(head *html.Node, isHead func(*html.Node) bool) span {
	nodes, rank := span{head}, s.of[head].rank
	if rank == 0 && head.DataAtom != atom.Dt {
		return nodes
	}
	for n := head.NextSibling; n != nil && (!isHead(n) || rank == paragraphRank) && (s.of[n].cards < 2); n = n.NextSibling {
		next := s.of[n]
		if rank == paragraphRank && n.DataAtom != atom.P && next.text > 0 {
			break
		}
		if next.rank > 0 && next.rank <= rank || n.DataAtom == atom.Dt || n.DataAtom == atom.Footer || n.DataAtom == atom.Nav {
			break
		}
		// A rule between a heading and its text is decoration; a later one ends the item.
		if n.DataAtom == atom.Hr && slices.ContainsFunc(nodes[1:], func(n *html.Node) bool { return s.of[n].text > 0 }) {
			break
		}
		if n.DataAtom != atom.Hr && (next.text > 0 || n.Type == html.ElementNode || len(nodes) > 1) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// split cuts parent's children at each separator. Where blank lines are used,
// only they separate, and a single <br> is a line break within an item.
func (s survey) split(parent *html.Node, separator atom.Atom) []span {
	var lines, paragraphs []span
	var line, paragraph span
	keep := func(spans []span, nodes span) []span {
		if s.sum(nodes).text == 0 {
			return spans
		}
		return append(spans, nodes)
	}
	blankLines, afterSeparator := 0, false
	for n := range parent.ChildNodes() {
		switch {
		case n.DataAtom == separator:
			lines, line = keep(lines, line), nil
			paragraph = append(paragraph, n)
			if afterSeparator {
				count := len(paragraphs)
				paragraphs, paragraph = keep(paragraphs, paragraph), nil
				blankLines += len(paragraphs) - count
			}
			afterSeparator = true
		case separator == atom.Br && dom.BreaksLine(n.DataAtom), s.of[n].rank == 1:
			lines, line = keep(lines, line), nil
			paragraphs, paragraph = keep(paragraphs, paragraph), nil
		default:
			line, paragraph = append(line, n), append(paragraph, n)
			afterSeparator = afterSeparator && s.of[n].text == 0
		}
	}
	lines, paragraphs = keep(lines, line), keep(paragraphs, paragraph)
	if separator == atom.Hr && len(lines) > 2 {
		lines[0] = s.withoutIntroduction(lines[0], lines[1])
		lines = s.withoutEnds(lines)
	}
	if blankLines > 0 && len(paragraphs)*6 >= len(lines) {
		return paragraphs
	}
	return lines
}

// withoutIntroduction makes the span before the first rule begin as the next one does.
func (s survey) withoutIntroduction(first, second span) span {
	opening := second[slices.IndexFunc(second, func(n *html.Node) bool { return s.of[n].text > 0 })]
	start := slices.IndexFunc(first, func(n *html.Node) bool { return s.of[n].text > 0 && n.DataAtom == opening.DataAtom })
	return first[max(start, 0):]
}

// withoutEnds drops the page's head and foot, which lie outside the first and the
// last rule. They show by having no heading where every item between has one.
func (s survey) withoutEnds(spans []span) []span {
	const fewest = 2
	isPlain := func(nodes span) bool { return s.sum(nodes).headings == 0 }
	if between := spans[1 : len(spans)-1]; len(between) < fewest || slices.ContainsFunc(between, isPlain) {
		return spans
	}
	if isPlain(spans[len(spans)-1]) {
		spans = spans[:len(spans)-1]
	}
	// The top is where news arrives, so what has a date there is kept.
	if isPlain(spans[0]) && s.sum(spans[0]).dates == 0 {
		spans = spans[1:]
	}
	return spans
}
