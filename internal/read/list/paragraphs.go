package list

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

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
