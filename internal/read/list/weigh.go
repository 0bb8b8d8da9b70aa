package list

import (
	"math"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/page"
)

// weigh fills in how much a run looks like a list, and what its items make of their insides.
func (s listSurvey) weigh(run *listRun) {
	var records, compact []itemSpan
	menus := 0
	for _, span := range run.spans {
		m := s.sum(span)
		if m.text == 0 {
			continue
		}
		run.items++
		if span[0].DataAtom == atom.Tr && (m.entries > 10 || m.text > 4000 || m.headings > 2) {
			continue // a row that lays out the page weighs nothing
		}
		lead := s.lead(span)
		weight := s.itemWeight(run, span, m, lead)
		isSection := lead.heading != nil && s[lead.heading].text <= 40 && dates.IsOnly(itemLine(lead.heading))
		if !isSection && isCompactItem(m) && weight > 4 {
			compact = append(compact, span)
		}
		if !isSection && s.isRecord(span, m, lead) {
			records, weight = append(records, span), weight*1.5
		} else if holdsList(m) || lead.hasList && s.announcesList(lead.heading) {
			weight *= 0.3
		}
		run.weight += weight
		run.dated += min(1, m.dates+m.years+m.versions)
		if looksLikeMenu(m) {
			menus++
		}
	}
	run.menu = menus*2 > run.items
	isHeadings := s[run.heads[0]].rank > 0
	switch {
	case len(records)*2 <= run.items && s.laysOutPage(run):
		run.weight *= 0.1
		return
	case len(records)*2 <= run.items:
	case isHeadings && run.dated*2 > run.items: // "Unreleased" is of a kind with the releases below it
		run.records = run.spans
	default:
		run.records = records
	}
	// A lone <article> with the page's title is the page, however short.
	if len(compact)*2 > run.items && !isHeadings && (run.items > 1 || !run.isLoose() && s[run.heads[0]].titles == 0) {
		run.compact = compact
	}
}

func isCompactItem(m listMeasure) bool {
	return m.text < 900 && m.years <= 3 && m.dates <= 2 && m.teasers <= 1 && m.headings <= 2
}

func holdsList(m listMeasure) bool {
	return m.entries > 3 && m.linked*2 < m.text && m.text > 300 || m.headings > 2 || m.dates > 2
}

// laysOutPage reports whether a run is the boxes of a page's layout. They are
// siblings too, but each is built differently, and one may have the page's title.
func (s listSurvey) laysOutPage(run *listRun) bool {
	head := run.heads[0]
	if run.items < 2 || s[head].rank > 0 || head.DataAtom != atom.Div && head.DataAtom != atom.Section && head.DataAtom != atom.Table {
		return false
	}
	const few = 6
	depth, titled, commonest, shapes := 1, 0, 0, map[string]int{}
	if run.items <= few && run.dated < run.items {
		depth = 3
	}
	shortest, longest := math.MaxInt32, 0
	for _, n := range run.heads {
		shape := s.shape(n, depth)
		shapes[shape]++
		commonest, titled = max(commonest, shapes[shape]), titled+min(1, s[n].titles)
		shortest, longest = min(shortest, s[n].text), max(longest, s[n].text)
	}
	return titled == 1 || commonest*2 <= run.items && (run.class == "" || run.dated*2 <= run.items || depth > 1) ||
		run.class == "" && run.items <= few && longest > shortest*12
}

// shape names the first element inside n, the first inside that, and so on.
func (s listSurvey) shape(n *html.Node, depth int) string {
	for child := range n.ChildNodes() {
		if depth > 0 && child.Type == html.ElementNode && s[child].text > 0 {
			if page.BreaksLine(child.DataAtom) {
				return child.Data + " " + s.shape(child, depth-1)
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
