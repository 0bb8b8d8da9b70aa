package list

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// An itemLead is how an item begins.
type itemLead struct {
	listMeasure            // of what comes before any list inside the item
	heading     *html.Node // the first heading
	marked      bool       // the first words are a link, a date, authors or in bold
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
			lead.marked = lead.marked || lead.text < 4 && (m.dates > 0 || citationStart().MatchString(strings.TrimSpace(n.Data)))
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
		isRelease := lead.marked && lead.versions > 0 && lead.hasList // its name is a link or in bold
		return isRelease || m.dates <= 2 && m.text < 1500 && (isEntry && lead.text >= 30 || lead.dates > 0 && lead.text >= 30)
	}
	heading := s[lead.heading]
	return heading.versions > 0 || heading.dates > 0 || span[0].DataAtom == atom.Article && m.headings <= 1 ||
		m.teasers > 0 && (heading.text > 16 || !lead.hasList) || lead.dates > 0 && m.dates <= 2 && m.years <= 3
}

// looksLikeMenu reports whether an item is short links and no more. A month with
// its year is such a link too: that is how a blog lists its archive.
func looksLikeMenu(m listMeasure) bool {
	return m.linked*10 > m.text*7 && m.headings+m.dates+m.versions == 0 && m.text < 20*max(m.links, 1) && (m.years == 0 || m.text < 20)
}

// itemWeight says how much one span looks like an item. A sentence with a link weighs about 10.
func (s listSurvey) itemWeight(run *listRun, span itemSpan, m listMeasure, lead itemLead) float64 {
	head := run.heads[0]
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
	case looksLikeMenu(m):
		return math.Sqrt(float64(min(m.text, 20))) * 0.35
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
	case head.DataAtom != atom.P && run.class != "" && len(run.heads) > 2 && (dated || m.links > 0):
		return weight * 0.9
	case head.DataAtom == atom.Div && s.shape(span[0], 1) != "" && s.shape(span[0], 1) != "p " && m.text < 1500,
		m.breaks > 0 && m.text < 600 && (dated || m.links > 0), lead.marked && m.breaks > 0:
		return weight * 0.7
	case m.years > 0 && m.text < 400: // perhaps a citation
		return weight * 0.4
	}
	return weight * 0.1 // prose
}
