package noise

import (
	"cmp"
	"math"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

var (
	// What is known to be counted without any evidence, and what never is.
	counterWords = plain.Pattern(`(?i)\b(?:(?:page ?)?views?|viewed|viewing|likes?|hits|reads?|shares?|re(?:tweets|posts)|visit(?:s|ors?)|followers?|subscribers|stars?|downloads|online|helpful|` +
		`aufrufe|zugriffe|besucher|vues|visites|visiteurs|visitas|vistas|visualiz+a\pL+|weergaven)\b|wyświetle|просмотр|조회|浏览|阅读|观看|視聴|閲覧`)
	stockWords = plain.Pattern(`(?i)\b(?:stock|left|availab|disponib|lager|verfügbar|frei|seats?\b|places?\b|plätze|tickets?\b|voorraad)|在庫|库存|наличии`)
	priceSigns = plain.Pattern(`(?i)[\p{Sc}%°円元원]|\b(?:usd|eur|gbp|chf|[sdn][eko]k|pln|czk|huf|kr|ft|rs|lei|tl)\b|zł|kč|руб|грн|[,.][-–]`)
	planWords  = plain.Pattern(`(?i)\b(?:up to|per|includ\w+|limit\w*|max\w*|allow\w*|plan|quota|at (?:least|most))\b`)
)

// A movement is a whole number of a line that has changed, and may be a counter.
type movement struct {
	from, to float64
	field    digest // the same for this count in every record
	named    bool   // a word says that it counts views or the like
}

// movementOf returns false for an amount of money, a share, a decimal or a stock level.
func (c *comparison) movementOf(d *difference, p pair) (m movement, ok bool) {
	line := d.new.Text
	m.from, _ = p.old.Count() // a count that was not shown was zero
	m.to, ok = p.new.Count()
	beside := line[max(p.new.Start-5, 0):min(p.new.End+4, len(line))]
	if _, was := p.old.Count(); !ok || p.old.IsNumber && !was || priceSigns().MatchString(beside) || stockWords().MatchString(line) {
		return m, false
	}
	label := line[max(p.new.Start-16, 0):min(p.new.End+20, len(line))]
	if p.new.End-p.new.Start == len(line) && p.new.Unit == "" {
		label = c.after.LabelOf(d.New)
	}
	for _, cell := range d.new.Cells {
		if cell.Start <= p.new.Start && p.new.Start < cell.End {
			label = cell.Column + " " + line[cell.Start:cell.End]
		}
	}
	// Round or small numbers beside such words are an allowance or a rating.
	const least = 8
	round := math.Mod(m.from, 50) == 0 && math.Mod(m.to, 50) == 0 && max(m.from, m.to) >= 1.2*min(m.from, m.to)
	m.named = counterWords().MatchString(label) && !planWords().MatchString(line) && !round && m.from >= least
	m.field = counterField(d, p.new)
	return m, true
}

// learnCounters notes the fields of stories in which counts have risen. One in
// which they often fall holds quantities, such as free seats.
func (c *comparison) learnCounters() {
	rises, falls := map[digest]int{}, map[digest]int{}
	for _, d := range c.differences {
		for _, p := range d.values {
			m, ok := c.movementOf(d, p)
			if !ok || !c.inStories(d, p.new) || !standsApart(d, p) || c.picked || p.old.Shape() != p.new.Shape() {
				continue
			}
			if m.to < m.from {
				falls[m.field]++
				continue
			}
			// In a title it takes two stories to tell: a rising number may be the story.
			rise := d.new.Record.Link
			if !strings.Contains(d.new.Text, d.new.Record.Name) {
				rise += p.new.Text
			}
			rises[m.field]++
			c.memory.observe(m.field, digestOf(rise))
		}
	}
	for field, fell := range falls {
		if 2*fell >= rises[field] && (fell > 1 || !c.isCounter(field)) {
			c.memory.Places[field] = evidence{Seen: c.memory.now, Falls: true}
		}
	}
}

// counterField identifies a count by the word beside it, or else by its field.
func counterField(d *difference, number phrase.Part) digest {
	return digestOf("count", cmp.Or(number.Label(), d.field()))
}

// inStories reports whether a number is in a story, and other records have one like it.
func (c *comparison) inStories(d *difference, number phrase.Part) bool {
	const several = 3
	return d.inStory() && (c.after.UsageOf(d.new.Field).Records >= several || number.Label() != "" && c.after.StoriesCounting(number.Label()) >= several)
}

// standsApart reports whether a number is in a short line, or at the end of a title, and so in no sentence.
func standsApart(d *difference, p pair) bool {
	const fewWords, tail = 6, 25 // bytes
	return d.words <= fewWords || strings.Contains(d.new.Text, d.new.Record.Name[:len(d.new.Record.Name)/2]) && len(d.new.Text)-p.new.End < tail
}

func (c *comparison) isCounter(field digest) bool {
	e := c.memory.Places[field]
	return e.Count >= 2 && !e.Falls
}

// judgeCount holds a count of views, comments or votes.
func (c *comparison) judgeCount(d *difference, p pair) hold {
	m, ok := c.movementOf(d, p)
	inList := d.inList() && standsApart(d, p) && !c.picked
	switch {
	case !ok:
		return hold{}
	case inList && c.isCounter(m.field) && (m.to > m.from || p.old.Shape() != p.new.Shape()):
		return forGood(ruleCounter)
	case p.old.Shape() != p.new.Shape():
		// "59 minutes ago" has become "1 hour ago" in words that the tables lack.
		if inList && p.old.IsNumber && c.isCounter(counterField(d, p.old)) {
			return forGood(ruleCounter)
		}
		return hold{}
	case m.named && m.to > m.from:
		return forGood(ruleCounter)
	case m.named:
		return c.unlessRestless(d, ruleCounter, shortWait)
	case !inList || !c.inStories(d, p.new) || c.memory.Places[m.field].Falls && m.to > m.from:
		return hold{}
	}
	// What has to last is that it has moved, not the number.
	d.marks = append(d.marks, digestOf(d.shape, d.new.Record.Link))
	return hold{rule: ruleCounter, wait: shortWait, leftOut: c.gainedStories && m.to > m.from}
}
