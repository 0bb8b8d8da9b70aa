package noise

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/classes"
	"pagefeed/internal/read/phrase"
)

var (
	temperature  = plain.Pattern(`\d ?°`)
	requestWords = plain.Pattern(`(?i)cookie|consent|newsletter|subscribe|sign up|survey|feedback`)
	buildName    = plain.Pattern(`\b\pL[\w.-]*\d[\w.-]*|\d+\.\d+[.-][\w.-]+|\b\d+[a-f]+\d\w*`)
)

// regionRule holds what changes around the page's subject.
func (c *comparison) regionRule(d *difference) hold {
	line, r := d.line(), ruleSide
	if line.Chrome != "" {
		r = ruleFurniture
	}
	switch {
	case d.inMain(), line.Chrome == classes.Carousel && d.isReworded():
		return hold{}
	case line.Chrome == "" && c.isUpkeep(d):
		return forGood(ruleSide)
	case line.Chrome != "" && c.isUpkeep(d):
		return forGood(boilerplateRule(line.Chrome))
	case d.isProse() && d.values != nil && line.Region == document.Side && !counterWords().MatchString(line.Text):
		// The number in a sentence is often the news, however often it changes.
		d.marks = append(d.marks, digestOf(d.shape))
		return holdFor(r, shortWait)
	case d.inList():
		d.place = digestOf("teasers", line.Chrome)
	}
	newTeaser := d.inStory() && line.Chrome != classes.Carousel && (d.old == nil || d.old.Text != line.Text && !d.isReworded() && isSentence(line.Text))
	if d.new == nil || line.Text == "" || newTeaser || temperature().MatchString(line.Text) {
		return d.unlessRestless(r, longWait)
	}
	return d.unlessRestless(r, shortWait)
}

// isUpkeep reports whether a difference outside the main region tells a reader nothing.
func (c *comparison) isUpkeep(d *difference) bool {
	line := d.line()
	isLink := d.isAllLink() || d.inStory()
	switch {
	case d.new == nil:
		return isLink || line.Chrome != ""
	case line.Chrome != "" && (line.Text == "" || c.before.Times(line.Text) > 0):
		return true
	case d.isRewrite() && d.old.Text == line.Text && line.Text != "":
		return d.inList() || !lines.PlainlyRetargeted(d.old, d.new)
	case line.Region == document.Boilerplate && d.sameWithout(withoutStamps):
		return true
	}
	// A folded description or a product's details in a dialog are content, and show it by being reworded.
	reworded := d.isReworded() && strings.Contains(line.Text, " ")
	switch line.Chrome {
	case "", classes.Carousel:
		return false
	case classes.Navigation, classes.Footer:
		return line.Region == document.Boilerplate && (d.inList() || isLink && !isSentence(line.Text))
	case classes.Hidden, classes.Decorative:
		return !reworded && !d.isProse()
	case classes.Consent:
		return true
	case classes.Form: // the counts beside filters
		return d.sameWithout(withoutIDs) && !isAmount(line.Text)
	case classes.Dialog:
		return requestWords().MatchString(line.Text) || !reworded && (!d.isProse() || c.dialogAsks)
	}
	return !d.isProse()
}

// isRequest reports whether a line is in a dialog that wants something from the visitor.
func isRequest(line document.Block) bool {
	return line.Chrome == classes.Dialog && requestWords().MatchString(line.Text)
}

// withoutStamps leaves out dates and names such as "web-2", but no number that a person would look for, such as a price or an hour.
func withoutStamps(text string) string {
	if len(text) > lines.LongestWithValues {
		return text
	}
	return lines.PlainText(phrase.Without(buildName().ReplaceAllString(text, ""), phrase.Part.IsDate))
}

// releaseMenuSection makes news of a run of entries by which a menu grew: the site has a new
// subject. An entry or two is upkeep, and many are a redesign or a menu that was loaded late.
func (c *comparison) releaseMenuSection() {
	const fewest, most = 3, 12
	runs, growth := map[int][]*difference{}, 0
	for _, d := range c.differences {
		switch {
		case d.line().Chrome != classes.Navigation || d.isRewrite():
		case d.new == nil:
			growth--
		default:
			growth++
			if len(d.new.Links) > 0 && c.before.Times(d.new.Text) == 0 && d.gap > 0 && c.before.Lines[d.gap-1].Chrome == classes.Navigation {
				runs[d.gap] = append(runs[d.gap], d)
			}
		}
	}
	for _, run := range runs {
		if growth > 0 && growth <= most && len(run) >= fewest && len(run) <= most {
			setHolds(run, hold{})
		}
	}
}

// unlessRestless holds a difference, and has holdRestlessPlaces look at the record of its place.
func (d *difference) unlessRestless(r *rule, wait int) hold {
	d.place = cmp.Or(d.place, digestOf("place", r.name, d.field()))
	return holdFor(r, wait)
}

// holdRestlessPlaces counts the changes of each place. After three within a week of one another,
// the whole place must stay still for longer than it has done between them.
func (c *comparison) holdRestlessPlaces() {
	const changesToLearn, longestStill = 3, 7 * day
	states := map[digest]digest{}
	for _, d := range c.differences {
		if d.place != 0 && slices.Contains(selfChanging, d.rule) {
			states[d.place] += d.marks[0]
		}
	}
	for place, state := range states {
		c.memory.observe(place, state)
	}
	for _, d := range c.differences {
		if e := c.memory.Places[d.place]; e.Count >= changesToLearn && states[d.place] != 0 && d.wait < whileItApplies {
			d.wait, d.still, d.restless = longWait, min(2*time.Duration(e.Pause)*time.Second, longestStill), !d.isProse()
			d.marks = []digest{states[d.place]}
		}
	}
}
