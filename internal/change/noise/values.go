package noise

import (
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

const (
	longestValueLine = 400  // bytes; in a longer line, values are part of the prose
	mostValueLines   = 2000 // reading them is slow, and a change so large is news
)

// A pair is the old and the new reading of one value of a line.
type pair struct {
	old, new phrase.Part
	index    int // among the new line's parts
}

// readValues finds the lines that differ in their values alone.
func (c *comparison) readValues() {
	read := 0
	for _, d := range c.differences {
		newField := d.old == nil && d.inList() && c.before.HasRecord(c.after.RecordID(d.New))
		if d.new == nil || d.old == nil && !newField || len(d.new.Text) > longestValueLine || read == mostValueLines {
			continue
		}
		read++
		before := ""
		if d.old != nil {
			if before = d.old.Text; len(before) > 2*longestValueLine || !c.sameTargets(d) {
				continue
			}
		}
		is := phrase.Parts(d.new.Text)
		shapes := []string{d.field()}
		for _, p := range is {
			if shapes = append(shapes, p.Shape()); !p.IsValue() && phrase.IsWord(p.Text) {
				d.words++
			}
		}
		was := phrase.Parts(d.withNewTime(before))
		if newField && d.words <= 2 { // "Votes: 1", where nothing was shown for none
			was = slices.DeleteFunc(slices.Clone(is), func(p phrase.Part) bool { return p.IsNumber })
		}
		d.shape, d.values = strings.Join(shapes, " "), pairValues(was, is)
	}
}

// withNewTime returns the old text with the new words of its <time> element, if that still names the same instant.
func (d *difference) withNewTime(before string) string {
	if d.old == nil || d.old.Time.Value == "" || d.old.Time.Value != d.new.Time.Value {
		return before
	}
	// A datetime may give the day alone, while the words give the hour.
	was, is := clockInText().FindString(d.old.Time.Text), clockInText().FindString(d.new.Time.Text)
	if was != "" && is != "" && was != is {
		return before
	}
	d.sameInstant = strings.Replace(before, d.old.Time.Text, d.new.Time.Text, 1) == d.new.Text
	return strings.Replace(before, d.old.Time.Text, d.new.Time.Text, 1)
}

var clockInText = plain.Pattern(`\d:\d\d`)

// pairValues returns the values in which two lines differ, or nil if their words differ too.
// One number may be new, or stand where a word stood, as "1 comment" does for "discuss".
func pairValues(was, is []phrase.Part) (pairs []pair) {
	for i, p := range is {
		var old phrase.Part
		isNew := p.IsNumber && len(was) == len(is)-i-1 && (len(was) == 0 || was[0].Shape() != p.Shape())
		if !isNew && len(was) > 0 {
			old, was = was[0], was[1:]
		}
		switch {
		case old.Text == p.Text && old.Unit == p.Unit:
		case p.IsNumber && old.Text != p.Text, p.Moment != nil && old.Moment != nil:
			pairs = append(pairs, pair{old, p, i})
		default:
			return nil
		}
	}
	if len(was) > 0 {
		return nil
	}
	return pairs
}

// valueRule holds a line if it holds each value that changed, and for the shortest of their waits.
func (c *comparison) valueRule(d *difference) (shortest hold) {
	if d.sameInstant {
		return forGood(ruleRelativeTime)
	}
	varying := c.memory.Places[digestOf("values", d.shape)].Varying
	doubtful := []string{d.shape}
	for i, p := range d.values {
		var h hold
		switch {
		case p.index < 64 && varying&(1<<p.index) != 0:
			h = forGood(ruleVaries)
		case p.new.Moment != nil:
			h = c.judgeMoment(d, p.old.Moment, p.new.Moment)
		case !c.isPage || c.exact:
		case d.inList() && !c.picked && isRank(d, p):
			h = forGood(ruleOrder)
		default:
			h = c.judgeCount(d, p)
		}
		if h.wait < whileItApplies {
			doubtful = append(doubtful, p.new.Text)
		}
		if i == 0 || h.wait < shortest.wait {
			shortest = h
		}
	}
	if len(doubtful) > 1 && len(doubtful) <= len(d.values) {
		d.marks[0] = digestOf(doubtful...) // so that a clock beside it does not start the wait again
	}
	return shortest
}

var rankInText = plain.Pattern(`^#?\d{1,3}(?:[.)](?: |$)| \|)`)

// isRank reports whether a value is a story's number in its list.
func isRank(d *difference, p pair) bool {
	rank := rankInText().FindString(d.new.Text)
	return p.old.IsNumber && p.new.Start <= 1 && rank != "" && (rank == d.new.Text || d.new.Cells != nil || strings.Contains(d.new.Text, d.new.Record.Name))
}

var (
	copyrightYears = plain.Pattern(`(?:19|20)\d\d(?: ?[-–—,] ?(?:19|20)?\d\d)*`)
	copyrightLine  = plain.Pattern(`(?i)©|^(?:\(c\)|copyright)|all rights reserved`)
	requestLine    = plain.Pattern(`(?i)\b(?:(?:request|trace|ray|session|correlation|visitor|instance)[ _-]?id|your ip|served by|(?:load|render|generation|execution) time|` +
		`(?:generated|rendered|loaded|served|executed|processed|created) in [\d.,]+ ?(?:ms|millisec|s\b|sec))`)
	longID       = plain.Pattern(`\b(?:[[:xdigit:]]{8}(?:-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,32})\b`)
	checksumLine = plain.Pattern(`(?i)\b(?:sha|md5|checksum|commit|digest|hash|fingerprint|key|revision|version|release|iban|\d{16,}\b)`)
)

// stampRule holds the year of a copyright notice, and what identifies a request or a server.
func (c *comparison) stampRule(d *difference) hold {
	if c.exact || !d.isRewrite() || d.shape == "" || d.old.Text == d.new.Text {
		return hold{}
	}
	was, is := d.old.Text, d.new.Text
	sameWithout := func(pattern func(string, string) string) bool { return pattern(was, "") == pattern(is, "") }
	switch {
	case !slices.Equal(withoutIDs(was), withoutIDs(is)) && !copyrightLine().MatchString(is):
	case copyrightLine().MatchString(is) && sameWithout(copyrightYears().ReplaceAllString):
		return forGood(ruleCopyright)
	case requestLine().MatchString(is) && !isSentence(strings.Join(withoutIDs(requestLine().ReplaceAllString(is, "")), " ")):
		return forGood(ruleToken)
	case sameWithout(longID().ReplaceAllString) && !checksumLine().MatchString(is):
		return c.unlessRestless(d, ruleToken, longWait)
	}
	return hold{}
}

var creditLine = plain.Pattern(`^(?:\pL+: )?©\D{0,60}$`)

// creditRule holds the credit of a picture or a map. One that is rewritten outside a story may name the site's owner.
func creditRule(d *difference) hold {
	isCredit := func(line *document.Block) bool { return line == nil || creditLine().MatchString(line.Text) }
	if isCredit(d.old) && isCredit(d.new) && (!d.isRewrite() || d.inStory()) {
		return forGood(ruleCopyright)
	}
	return hold{}
}

var newLabel = plain.Pattern(`(?i)^\PL*(?:new|neu|nouveau|nuevo|novo|nuovo|nieuw|ny|nowość|новое|yeni|新|新着)?\PL*$`)

// expiryRule holds a line of a list that has only lost what a site shows of a recent item: its age, or the label "New".
func (c *comparison) expiryRule(d *difference) hold {
	const longest = 30 // bytes
	if d.old == nil || !d.inList() && len(d.old.Links) == 0 || d.new != nil && !c.sameTargets(d) {
		return hold{}
	}
	lost, ok := strings.CutPrefix(d.old.Text, c.after.Text(d.New))
	if !ok || len(lost) > longest || !strings.ContainsFunc(lost, unicode.IsLetter) || d.new != nil && !strings.HasPrefix(lost, " ") {
		return hold{}
	}
	if rest := phrase.WithoutAges(lost); newLabel().MatchString(rest) && !strings.ContainsFunc(rest, unicode.IsDigit) {
		return forGood(ruleRelativeTime)
	}
	return hold{}
}

// withoutIDs returns the words of a line that have no digit, and so are no number, date or id.
func withoutIDs(text string) (words []string) {
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(word, unicode.IsDigit) {
			words = append(words, word)
		}
	}
	return words
}

// isSentence tells a statement from a label, also in a script without spaces.
func isSentence(text string) bool {
	const words, bytes = 6, 60
	return strings.Count(text, " ")+1 >= words || len(text) >= bytes
}
