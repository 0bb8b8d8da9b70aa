package filter

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// A listRun is siblings of one kind: a candidate for the list, or for a part of it.
type listRun struct {
	heads []*html.Node
	spans []itemSpan
	class string // the class that makes the heads one kind, if any

	items   int     // spans that have text
	weight  float64 // how much they look like items, summed
	dated   int     // items with a date, a year or a version
	records bool    // the items are whole things, so lists inside them are only details
	score   float64 // the weight, adjusted for where the run stands
	route   uint64  // stands for the tags and classes above it
}

func (r *listRun) mean() float64 { return r.weight / float64(r.items) }

// runs sorts parent's children into kinds, the highest headings first.
func (s listSurvey) runs(parent *html.Node) []*listRun {
	type kind struct {
		tag, class string
		rank       int
	}
	classes := classesOfKind(parent)
	byKind := map[kind]*listRun{}
	var runs []*listRun
	for n := range parent.ChildNodes() {
		if !s.canHeadItem(n) {
			continue
		}
		k := kind{n.Data, classes[n], s[n].rank}
		if byKind[k] == nil {
			byKind[k] = &listRun{class: k.class}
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
		s.weigh(run)
	}
	runs = slices.DeleteFunc(runs, func(r *listRun) bool { return r.items == 0 })
	order := func(r *listRun) int { return (s[r.heads[0]].rank + 6) % 7 }
	slices.SortStableFunc(runs, func(a, b *listRun) int { return order(a) - order(b) })
	return runs
}

func (s listSurvey) canHeadItem(n *html.Node) bool {
	if n.Type != html.ElementNode || n.Namespace != "" {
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

func (s listSurvey) weigh(run *listRun) {
	records, shapes, commonest := 0, map[string]int{}, 0
	for _, span := range run.spans {
		m := s.sum(span)
		if m.text == 0 {
			continue
		}
		run.items++
		lead := s.lead(span)
		weight := s.itemWeight(run.heads[0], span, m, lead)
		if s.isRecord(span, m, lead) {
			records++
			weight *= 1.5
		}
		run.weight += weight
		if m.dates+m.years+m.versions > 0 {
			run.dated++
		}
		shape := s.shape(span[0])
		shapes[shape]++
		commonest = max(commonest, shapes[shape])
	}
	run.records = records*2 > run.items
	// The boxes of a page's layout are siblings too, but each is built differently.
	if head := run.heads[0]; head.DataAtom == atom.Div || head.DataAtom == atom.Section || head.DataAtom == atom.Table {
		if run.items > 1 && commonest == 1 && !run.records {
			run.weight *= 0.2
		}
	}
}

// shape names the first elements inside n.
func (s listSurvey) shape(n *html.Node) string {
	for child := range n.ChildNodes() {
		if child.Type == html.ElementNode && s[child].text > 0 {
			if classes := lastingClasses(child); len(classes) > 0 {
				return child.Data + "." + classes[0]
			}
			return child.Data
		}
	}
	return ""
}

// An itemLead is how an item begins.
type itemLead struct {
	listMeasure            // of what comes before any list inside the item
	heading     *html.Node // the first heading
	marked      bool       // the first words are a link, a date or in bold
	hasList     bool
}

// lead looks at a bounded number of nodes, however large the item is.
func (s listSurvey) lead(span itemSpan) (lead itemLead) {
	budget := 40
	var visit func(n *html.Node)
	visit = func(n *html.Node) {
		m := s[n]
		if budget--; m.text == 0 || lead.hasList {
			return
		}
		switch {
		case n != span[0] && (n.DataAtom == atom.Ul || n.DataAtom == atom.Ol || n.DataAtom == atom.Dl || n.DataAtom == atom.Table) && lead.text > 0:
			lead.hasList = true
		case m.rank > 0:
			if lead.heading == nil {
				lead.heading = n
			}
			lead.add(m)
		case n.Type == html.TextNode || n.DataAtom == atom.Time:
			lead.marked = lead.marked || lead.text < 4 && (m.dates > 0 || n.DataAtom == atom.Time)
			lead.add(m)
		default:
			lead.marked = lead.marked || lead.text < 4 && (n.DataAtom == atom.A || n.DataAtom == atom.B || n.DataAtom == atom.Strong)
			for child := n.FirstChild; child != nil && budget > 0; child = child.NextSibling {
				visit(child)
			}
		}
	}
	for _, n := range span[:min(len(span), budget)] {
		visit(n)
	}
	return lead
}

// isRecord tells a post or a release, whose own bullets are not items, from a
// section such as "2024" or "Journal articles", whose bullets are.
func (s listSurvey) isRecord(span itemSpan, m listMeasure, lead itemLead) bool {
	if m.teasers > 2 {
		return false
	}
	if lead.heading == nil {
		isEntry := span[0].DataAtom == atom.Li || span[0].DataAtom == atom.Dt || span[0].DataAtom == atom.Tr
		return m.dates <= 2 && m.text < 1500 && (isEntry && lead.text >= 30 || lead.dates > 0 && lead.text >= 30)
	}
	heading := s[lead.heading]
	if heading.text <= 40 && isOnlyDate(itemLine(lead.heading)) {
		return false
	}
	return heading.versions > 0 || heading.dates > 0 || span[0].DataAtom == atom.Article && m.headings <= 1 ||
		m.teasers > 0 && (heading.text > 16 || !lead.hasList) || lead.dates > 0 && m.dates <= 2 && m.years <= 3
}

// itemWeight says how much one span looks like an item. A sentence with a link weighs about 10.
func (s listSurvey) itemWeight(head *html.Node, span itemSpan, m listMeasure, lead itemLead) float64 {
	weight := math.Sqrt(float64(min(m.text, 200)))
	dated := m.dates+m.years+m.versions > 0
	if m.links > 0 {
		weight *= 1.4
	}
	if m.dates > 0 {
		weight *= 2.5
	} else if dated {
		weight *= 2
	}
	switch {
	case m.jumps*10 > m.text*7 && m.headings == 0: // a table of contents
		return weight * 0.05
	case m.teasers > 2, lead.hasList && lead.heading != nil && s[lead.heading].text <= 6 && m.versions == 0: // a section of the list
		return weight * 0.3
	case m.linked*10 > m.text*7 && m.headings == 0 && !dated && m.text < 20*max(m.links, 1): // a menu
		return weight * 0.25
	}
	switch head.DataAtom {
	case atom.Li, atom.Dt, atom.Tr, atom.Article, atom.A:
		return weight
	case atom.Ul:
		return weight * 0.3
	}
	switch {
	case lead.heading != nil && m.text == s[lead.heading].text && m.links == 0 && !dated:
		return weight * 0.3
	case lead.heading != nil:
		return weight
	case lead.marked && (m.links > 0 || dated):
		return weight * 0.9
	case head.DataAtom == atom.Div && s.shape(span[0]) != "" && s.shape(span[0]) != "p" && m.text < 1500:
		return weight * 0.7
	case m.years > 0 && m.text < 400: // perhaps a citation
		return weight * 0.4
	}
	return weight * 0.1 // prose
}
