package noise

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pagefeed/internal/amount"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

var (
	// What is known to be counted without any evidence, and what never is.
	counterWords = plain.Pattern(`(?i)\b(?:(?:page ?)?views?|viewed|viewing|likes?|hits|reads?|shares?|re(?:tweets|posts)|visit(?:s|ors?)|followers?|subscribers|stars?|downloads|online|helpful|` +
		`aufrufe|zugriffe|besucher|vues|visites|visiteurs|visitas|vistas|visualiz+a\pL+|weergaven)\b|wyświetle|просмотр|조회|浏览|阅读|观看|視聴|閲覧`)
	stockWords = plain.Pattern(`(?i)\b(?:stock|left|availab|disponib|lager|verfügbar|frei|seats?\b|places?\b|plätze|tickets?\b|voorraad)|在庫|库存|наличии`)
	unitSigns  = plain.Pattern(`[%°]|[,.][-–]`)
	planWords  = plain.Pattern(`(?i)\b(?:up to|per|includ\w+|limit\w*|max\w*|allow\w*|plan|quota|at (?:least|most))\b`)
)

// A movement is a whole number of a line that has changed, and may be a counter.
type movement struct {
	from, to float64
	field    digest // the same for this count in every record
	named    bool   // a word says that it counts views or the like
}

// isAmount reports whether a text has a sum of money, a share or a temperature.
func isAmount(text string) bool {
	return unitSigns().MatchString(text) || slices.ContainsFunc(amount.Find(text, amount.Hints{}), func(f amount.Found) bool { return f.IsMoney() })
}

// movementOf returns false for an amount, a decimal, an ordinal or a stock level.
func (c *comparison) movementOf(d *difference, p pair) (m movement, ok bool) {
	line := d.new.Text
	m.from, _ = p.old.Count() // a count that was not shown was zero
	m.to, ok = p.new.Count()
	beside := line[max(p.new.Start-5, 0):min(p.new.End+4, len(line))]
	isOrdinal := p.new.Unit == "" && strings.HasPrefix(line[p.new.End:], ". ")
	if _, was := p.old.Count(); !ok || p.old.IsNumber && !was || isOrdinal || isAmount(beside) || stockWords().MatchString(line) {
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

// A tally is the stories in which the counts of one field have moved, by their links.
type tally struct {
	rose   map[string]digest // to what
	others map[string]bool   // fell, or went from one round number to another
}

// learnCounters notes the fields of stories in which counts have risen. One whose
// numbers often fall or are round holds quantities, such as free seats or prices.
func (c *comparison) learnCounters() {
	tallies := map[digest]tally{}
	for _, d := range c.differences {
		for _, p := range d.values {
			m, ok := c.movementOf(d, p)
			if !ok || c.picked || !c.inStories(d, p.new) || !standsApart(d, p) || !p.isOneCount() {
				continue
			}
			if tallies[m.field].rose == nil {
				tallies[m.field] = tally{map[string]digest{}, map[string]bool{}}
			}
			switch t, story := tallies[m.field], d.new.Record; {
			case m.to < m.from || p.isRound() && c.memory.Places[m.field].Count < 2:
				t.others[story.Link] = true
			case strings.Contains(d.new.Text, story.Name):
				t.rose[story.Link] = digestOf(story.Link) // in a title it takes two stories: a rising number may be the story
			default:
				t.rose[story.Link] = digestOf(story.Link, p.new.Text)
			}
		}
	}
	for field, t := range tallies {
		c.learnCounter(field, t)
	}
}

func (c *comparison) learnCounter(field digest, t tally) {
	const risesToForgetAFall = 5 // a comment may have been deleted
	var state digest
	for _, rise := range t.rose {
		state += rise
	}
	switch others := len(t.others); {
	case 2*others >= len(t.rose) && (others > 1 || !c.isCounter(field)):
		c.memory.Places[field] = evidence{Seen: c.memory.now, Quantity: true}
	case state != 0:
		c.memory.observe(field, state)
		e := c.memory.Places[field]
		e.Several, e.Quantity = e.Several || len(t.rose) > 1, e.Quantity && e.Count < risesToForgetAFall
		c.memory.Places[field] = e
	}
}

// isRound reports whether both numbers end as prices do, and as few counts do.
func (p pair) isRound() bool {
	endIn := func(digit string) bool {
		return strings.HasSuffix(p.old.Text, digit) && strings.HasSuffix(p.new.Text, digit)
	}
	return len(p.old.Text) > 2 && (endIn("0") || endIn("9"))
}

// isOneCount reports whether two values count the same thing. Before its first comment a story may show nothing, or its age.
func (p pair) isOneCount() bool {
	return p.old.Shape() == p.new.Shape() || p.new.Label() != "" && (p.old.Text == "" || p.old.Moment != nil && p.old.Moment.IsAge())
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
	return (e.Count > 1 || e.Several) && !e.Quantity
}

// judgeCount holds a count of views, comments or votes.
func (c *comparison) judgeCount(d *difference, p pair) hold {
	m, ok := c.movementOf(d, p)
	inList := d.inList() && standsApart(d, p) && !c.picked
	if !p.isOneCount() && p.old.IsNumber && !c.isCounter(m.field) {
		m.field = counterField(d, p.old) // "59 minutes ago" has become "1 hour ago" in words that the tables lack
	}
	e, rose := c.memory.Places[m.field], m.to > m.from || !p.isOneCount()
	wait := shortWait
	switch {
	case !ok:
		return hold{}
	case m.named && m.to > m.from && p.isOneCount():
		return forGood(ruleCounter)
	case inList && c.isCounter(m.field) && e.Count > 1 && (rose || m.to > 0.9*m.from):
		return forGood(ruleCounter)
	case inList && c.isCounter(m.field) && rose:
		wait = longWait // counters go on rising, and a list of prices rises once
	case !p.isOneCount():
		return hold{}
	case m.named:
		return c.unlessRestless(d, ruleCounter, shortWait)
	case !inList || !c.inStories(d, p.new) || e.Quantity && (rose || p.isRound()):
		return hold{}
	}
	// What has to last is that it has moved, not the number.
	d.marks = append(d.marks, digestOf(d.shape, d.new.Record.Link))
	return hold{rule: ruleCounter, wait: wait, leftOut: c.gainedStories && rose}
}
