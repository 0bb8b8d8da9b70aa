package list

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
)

// A listRun is siblings of one kind: a candidate for the list, or for a part of it.
type listRun struct {
	heads    []*html.Node
	spans    []itemSpan
	class    string // the class that makes the heads one kind, if any
	standing float64

	items  int     // spans that have text
	weight float64 // how much they look like items, summed
	dated  int     // items with a date, a year or a version
	menu   bool    // the items are short links and no more
	score  float64 // the weight, adjusted for where the run stands
	route  uint64  // stands for the tags and classes above it

	records []itemSpan // items that are whole things, so that lists inside them are only details
	compact []itemSpan // items so small that lines and paragraphs inside them are only their parts
}

func (r *listRun) mean() float64 { return r.weight / float64(r.items) }

// isLoose reports whether the markup does not say that the run is a list.
func (r *listRun) isLoose() bool {
	switch r.heads[0].DataAtom {
	case atom.Li, atom.Dt, atom.Tr, atom.Article:
		return false
	case atom.Br, atom.P, atom.Span:
		return true
	}
	return r.items == 1 || r.class == ""
}

// claim notes the nodes whose insides are only details or parts of the run's items.
func (r *listRun) claim(details, parts map[*html.Node]bool) {
	for _, n := range slices.Concat(r.records...) {
		details[n] = details[n] || r.items > 1
	}
	for _, n := range slices.Concat(r.compact...) {
		parts[n] = parts[n] || n.DataAtom == r.heads[0].DataAtom
	}
}

// runs sorts parent's children into kinds, the highest headings first.
func (s listSurvey) runs(parent *html.Node, pageProse int) []*listRun {
	type kind struct {
		tag, class string
		rank       int
		standing   float64
	}
	classes := classesOfKind(parent)
	byKind := map[kind]*listRun{}
	var runs []*listRun
	for n := range parent.ChildNodes() {
		if !s.canHeadItem(n) {
			continue
		}
		k := kind{n.Data, classes[n], s[n].rank, s.standing(n, pageProse)}
		if byKind[k] == nil {
			byKind[k] = &listRun{class: k.class, standing: k.standing}
			runs = append(runs, byKind[k])
		}
		byKind[k].heads = append(byKind[k].heads, n)
	}
	for _, run := range runs {
		if tag := run.heads[0].DataAtom; tag == atom.Br || tag == atom.Hr {
			run.spans = s.split(parent, tag)
		} else {
			for _, head := range run.heads {
				run.spans = append(run.spans, s.extend(head, func(*html.Node) bool { return false }))
			}
		}
		if run.heads[0].DataAtom == atom.P && len(run.heads) > 2 {
			s.dropProse(run)
		}
		s.weigh(run)
	}
	runs = slices.DeleteFunc(runs, func(r *listRun) bool { return r.items == 0 })
	order := func(r *listRun) int { return (s[r.heads[0]].rank + 6) % 7 }
	slices.SortStableFunc(runs, func(a, b *listRun) int { return order(a) - order(b) })
	return runs
}

func (s listSurvey) canHeadItem(n *html.Node) bool {
	if n.Type != html.ElementNode || n.Namespace != "" || s[n].follows {
		return false
	}
	m := s[n]
	switch n.DataAtom {
	case atom.Br, atom.Hr:
		return true
	case atom.Tr:
		for cell := range n.ChildNodes() {
			if cell.DataAtom == atom.Td {
				return m.text > 0
			}
		}
		return false
	case atom.Span:
		return m.links > 0 && m.text > 24 && page.Attribute(n, page.AttrClass) != ""
	case atom.A:
		around := s[n.Parent]
		return m.links > 0 && m.text > 0 && (around.linked*10 >= around.text*7 || n.Parent.DataAtom == atom.Pre)
	case atom.Li, atom.Dt, atom.P, atom.Div, atom.Article, atom.Section, atom.Details, atom.Figure,
		atom.Blockquote, atom.Table, atom.Tbody, atom.Dl, atom.Ul:
		return m.text > 0
	}
	return m.rank > 0 || m.text > 0 && strings.Contains(n.Data, "-") && isPlainCSSName(n.Data)
}

// classesOfKind gives each child the class that it shares with most siblings of
// its tag. The members of a real list are one kind whatever their classes.
func classesOfKind(parent *html.Node) map[*html.Node]string {
	counts := map[[2]string]int{}
	for n := range parent.ChildNodes() {
		for _, class := range lastingClasses(n) {
			counts[[2]string{n.Data, class}]++
		}
	}
	if len(counts) == 0 {
		return nil
	}
	classes := map[*html.Node]string{}
	for n := range parent.ChildNodes() {
		switch n.DataAtom {
		case atom.Li, atom.Dt, atom.Article, atom.Br, atom.Hr:
			continue
		}
		most := 0
		for _, class := range lastingClasses(n) {
			if count := counts[[2]string{n.Data, class}]; count > most {
				classes[n], most = class, count
			}
		}
	}
	return classes
}

// markFollowers finds items that were typed as several paragraphs each: a title
// that is bold or a link, and below it the authors, the venue or a summary.
func (s listSurvey) markFollowers(parent *html.Node) {
	const mostFollowers = 4
	var followers []*html.Node
	titles, followed := 0, 0
	for title := range parent.ChildNodes() {
		if !s.isTitleParagraph(title) {
			continue
		}
		titles++
		var below itemSpan
		for n := title.NextSibling; n != nil && !s.isTitleParagraph(n); n = n.NextSibling {
			if s[n].text > 0 && n.DataAtom != atom.P {
				break
			}
			if s[n].text > 0 {
				below = append(below, n)
			}
		}
		// Several years below a title are several items below a heading.
		if len(below) > 0 && len(below) <= mostFollowers && s.sum(below).years <= 2 {
			followers, followed = append(followers, below...), followed+1
		}
	}
	if followed < 3 || followed*5 < titles*4 {
		return
	}
	for _, n := range followers {
		m := s[n]
		m.follows = true
		s[n] = m
	}
}

func (s listSurvey) isTitleParagraph(p *html.Node) bool {
	const shortest = 20
	if p.DataAtom != atom.P || s[p].text < shortest || s[p].breaks > 0 {
		return false
	}
	for n := range p.Descendants() {
		isMark := n.DataAtom == atom.B || n.DataAtom == atom.Strong || n.DataAtom == atom.A && s[n].links > 0
		if isMark && s[n].text >= s[p].text-2 {
			return !strings.HasPrefix(itemLine(n), "http")
		}
	}
	return false
}

// withFollowers returns a paragraph with those that belong to it.
func (s listSurvey) withFollowers(p *html.Node) itemSpan {
	span := itemSpan{p}
	for n := p.NextSibling; n != nil && !s[p].follows && s[p].text > 0 && (s[n].follows || s[n].text == 0); n = n.NextSibling {
		if s[n].follows {
			span = append(span, n)
		}
	}
	return span
}

// dropProse takes the paragraphs that introduce or close a list out of it.
func (s listSurvey) dropProse(run *listRun) {
	weight := func(span itemSpan) float64 { return s.itemWeight(run, span, s.sum(span), s.lead(span)) }
	middle := run.spans[len(run.spans)/2]
	isProse := func(span itemSpan) bool { return weight(span)*3 < weight(middle) && s.standsApart(span, middle) }
	for isProse(run.spans[0]) {
		run.heads, run.spans = run.heads[1:], run.spans[1:]
	}
	for last := len(run.spans) - 1; isProse(run.spans[last]); last-- {
		run.heads, run.spans = run.heads[:last], run.spans[:last]
	}
}

// standsApart reports whether a paragraph is no citation, and is built unlike an item.
func (s listSurvey) standsApart(span, item itemSpan) bool {
	alike := s.shape(span[0], 1) == s.shape(item[0], 1) && s[span[0]].breaks > 0 == (s[item[0]].breaks > 0) && s.lead(span).marked == s.lead(item).marked
	return !alike && !citationStart().MatchString(itemLine(span[0]))
}
