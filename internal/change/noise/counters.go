package noise

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pagefeed/internal/amount"
	"pagefeed/internal/change/lines"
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

// isAmount reports whether a text has a sum of money, a share or a temperature.
func isAmount(text string) bool {
	return unitSigns().MatchString(text) || slices.ContainsFunc(amount.Find(text, amount.Hints{}), amount.Found.IsMoney)
}

// counts returns the old and the new number, unless they are amounts, decimals, ordinals or stock levels.
func (v value) counts(line string) (from, to float64, ok bool) {
	from, wasCount := v.old.Count() // a count that was not shown was zero
	to, isCount := v.new.Count()
	isOrdinal := v.new.Unit == "" && strings.HasPrefix(line[v.new.End:], ". ")
	if !isCount || v.old.IsNumber && !wasCount || isOrdinal {
		return 0, 0, false
	}
	return from, to, !isAmount(line[max(v.new.Start-5, 0):min(v.new.End+4, len(line))]) && !stockWords().MatchString(line)
}

// isRound reports whether both numbers end as prices do, and as few counts do.
func (v value) isRound() bool {
	endIn := func(digit string) bool {
		return strings.HasSuffix(v.old.Text, digit) && strings.HasSuffix(v.new.Text, digit)
	}
	return len(v.old.Text) > 2 && (endIn("0") || endIn("9"))
}

// isOneCount reports whether two values count the same thing. Before its first comment a story may show nothing, or its age.
func (v value) isOneCount() bool {
	return v.old.Shape() == v.new.Shape() || v.new.Label() != "" && (v.old.Text == "" || v.old.IsAge())
}

// isNamedCounter reports whether the words beside a number say that it counts views or the like.
func (d *difference) isNamedCounter(number phrase.Part, from, to float64) bool {
	line := d.new.Text
	label := line[max(number.Start-16, 0):min(number.End+20, len(line))]
	if number.End-number.Start == len(line) && number.Unit == "" {
		label = d.new.Label()
	}
	for _, cell := range d.new.Cells {
		if cell.Start <= number.Start && number.Start < cell.End {
			label = cell.Column + " " + line[cell.Start:cell.End]
		}
	}
	// Round or small numbers beside such words are an allowance or a rating.
	const least = 8
	round := math.Mod(from, 50) == 0 && math.Mod(to, 50) == 0 && max(from, to) >= 1.2*min(from, to)
	return counterWords().MatchString(label) && !planWords().MatchString(line) && !round && from >= least
}

// counterField identifies a count in every record: by the word beside it, or else by its field.
func (d *difference) counterField(number phrase.Part) digest {
	return digestOf("count", cmp.Or(number.Label(), d.field()))
}

// standsApart reports whether a number of a list is in a short line, or at the end of a title, and so in no sentence.
func (d *difference) standsApart(number phrase.Part) bool {
	const fewWords, tail = 6, 25 // bytes
	name := d.new.Record.Name
	return d.words <= fewWords || strings.Contains(d.new.Text, name[:len(name)/2]) && len(d.new.Text)-number.End < tail
}

// inStories reports whether the line is in a story, and other records have one like it.
func (d *difference) inStories() bool {
	return d.inStory() && (inSeveralRecords(d.new.Alike()) || inSeveralRecords(d.new.CountingAlike()))
}

func inSeveralRecords(all []*lines.Line) bool {
	const several = 3
	records := map[int]bool{}
	for i := 0; i < len(all) && len(records) < several; i++ {
		if all[i].Record != nil {
			records[all[i].Record.Number] = true
		}
	}
	return len(records) == several
}

// A tally is the stories in which the counts of one field have moved, by their links.
type tally struct {
	rose   map[string]digest // to what
	others map[string]bool   // fell, or went from one round number to another
}

// tallyCounts lists the counts that have moved in stories, by their fields.
func (c *comparison) tallyCounts() map[digest]tally {
	tallies := map[digest]tally{}
	for _, d := range c.differences {
		for _, v := range d.values {
			from, to, ok := v.counts(d.new.Text)
			if !ok || c.picked || !d.inStories() || !d.standsApart(v.new) || !v.isOneCount() {
				continue
			}
			field := d.counterField(v.new)
			if tallies[field].rose == nil {
				tallies[field] = tally{map[string]digest{}, map[string]bool{}}
			}
			switch t, story := tallies[field], d.new.Record; {
			case to < from || v.isRound() && c.memory.Places[field].Count < risesToLearn:
				t.others[story.Link] = true
			case strings.Contains(d.new.Text, story.Name):
				t.rose[story.Link] = digestOf(story.Link) // in a title it takes two stories: a rising number may be the story
			default:
				t.rose[story.Link] = digestOf(story.Link, v.new.Text)
			}
		}
	}
	return tallies
}

// How many checks must see a field rise.
const (
	risesToLearn       = 2
	risesToForgetAFall = 5 // a comment may have been deleted
)

// learnCounters notes the fields in which counts have risen. One whose numbers
// often fall or are round holds quantities, such as free seats or prices.
func (c *comparison) learnCounters() {
	c.tallies = c.tallyCounts()
	for field, t := range c.tallies {
		var state digest
		for _, rise := range t.rose {
			state += rise
		}
		switch others := len(t.others); {
		case 2*others >= len(t.rose) && (others > 1 || !c.isCounter(field)):
			c.memory.Places[field] = evidence{Seen: c.memory.now, Quantity: true}
		case state != 0:
			c.memory.observe(field, state)
		}
	}
}

func (c *comparison) isQuantity(field digest) bool {
	return c.memory.Places[field].Quantity && c.memory.Places[field].Count < risesToForgetAFall
}

func (c *comparison) isCounter(field digest) bool {
	return c.memory.Places[field].Count >= risesToLearn && !c.isQuantity(field)
}

// judgeCount holds a count of views, comments or votes.
func (c *comparison) judgeCount(d *difference, v value) hold {
	from, to, ok := v.counts(d.new.Text)
	if !ok {
		return hold{}
	}
	field := d.counterField(v.new)
	if !v.isOneCount() && v.old.IsNumber && !c.isCounter(field) {
		field = d.counterField(v.old) // "59 minutes ago" has become "1 hour ago" in words that the tables lack
	}
	named, inList := v.isOneCount() && d.isNamedCounter(v.new, from, to), d.inList() && d.standsApart(v.new) && !c.picked
	rose, wait := to > from || !v.isOneCount(), shortWait
	switch {
	case named && rose, inList && c.isCounter(field) && (rose || to > 0.9*from):
		return forGood(ruleCounter)
	case inList && rose && len(c.tallies[field].rose) > 1 && !c.isQuantity(field):
		wait = longWait // counters go on rising, and a list of prices rises once
	case named:
		return d.unlessRestless(ruleCounter, shortWait)
	case !v.isOneCount() || !inList || !d.inStories() || c.isQuantity(field) && (rose || v.isRound()):
		return hold{}
	}
	// What has to last is that it has moved, not the number.
	d.marks = append(d.marks, digestOf(d.shape, d.new.Record.Link))
	return hold{rule: ruleCounter, wait: wait, leftOut: c.gainedStories && rose}
}
