package list

import (
	"math"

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
