package noise

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

var (
	temperature  = plain.Pattern(`\d ?°`)
	requestWords = plain.Pattern(`(?i)cookie|consent|newsletter|subscribe|sign up|survey|feedback`)
	buildName    = plain.Pattern(`\b\pL[\w.-]*\d[\w.-]*|\d+\.\d+[.-][\w.-]+|\b\d+[a-f]+\d\w*`)
)

// regionRule holds what changes around the page's subject.
func (c *comparison) regionRule(d *difference) hold {
	line := d.line()
	r := cmp.Or(rule(line.Chrome), ruleSide)
	switch {
	case d.inMain(), r == "carousel" && d.isRewrite() && c.sameTargets(d):
		return hold{}
	case c.isUpkeep(d):
		return forGood(r)
	case line.Chrome != "":
		r = ruleFurniture
	}
	switch {
	case d.isProse() && d.values != nil && line.Region == document.Side && !counterWords().MatchString(line.Text):
		// The number in a sentence is often the news, however often it changes.
		d.marks = append(d.marks, digestOf(d.shape))
		return hold{rule: r, wait: shortWait}
	case d.inList():
		d.place = digestOf("teasers", line.Chrome)
	}
	if d.new == nil || line.Text == "" || temperature().MatchString(line.Text) || d.inStory() && (d.old == nil || d.old.Text != line.Text && !c.sameTargets(d) && isSentence(line.Text)) && line.Chrome != "carousel" {
		return c.unlessRestless(d, r, longWait)
	}
	return c.unlessRestless(d, r, shortWait)
}

// isUpkeep reports whether a difference outside the main region tells a reader nothing.
func (c *comparison) isUpkeep(d *difference) bool {
	line := d.line()
	isLink := isAllLink(line) || d.inStory()
	switch {
	case d.new == nil:
		return isLink || line.Chrome != ""
	case line.Chrome != "" && (line.Text == "" || c.before.Times(line.Text) > 0):
		return true
	case d.isRewrite() && d.old.Text == line.Text && line.Text != "":
		return d.inList() || !lines.PlainlyRetargeted(c.before.Key(d.Old), c.after.Key(d.New))
	case line.Region == document.Boilerplate && d.isRewrite() && differsInStamps(d):
		return true
	}
	// A folded description or a product's details in a dialog are content, and show it by being reworded.
	reworded := d.isRewrite() && c.sameTargets(d) && strings.Contains(line.Text, " ")
	switch line.Chrome {
	case "", "carousel":
		return false
	case "navigation", "footer":
		return line.Region == document.Boilerplate && (d.inList() || isLink && !isSentence(line.Text))
	case lines.Hidden, "decorative":
		return !reworded && !d.isProse()
	case "consent":
		return true
	case "form": // the counts beside filters
		return d.isRewrite() && slices.Equal(withoutIDs(d.old.Text), withoutIDs(line.Text)) && !isAmount(line.Text)
	case "dialog":
		return requestWords().MatchString(line.Text) || !reworded && (!d.isProse() || c.dialogAsks())
	}
	return !d.isProse()
}

// hasRequest reports whether a dialog wants something from the visitor.
func hasRequest(lines []document.Block) bool {
	return slices.ContainsFunc(lines, func(line document.Block) bool {
		return line.Chrome == "dialog" && requestWords().MatchString(line.Text)
	})
}

// differsInStamps reports whether a line differs only in dates and in names such as "web-2",
// and not in a number that a person would look for, such as a price or an hour.
func differsInStamps(d *difference) bool {
	rest := func(text string) (kept []string) {
		for _, p := range phrase.Parts(buildName().ReplaceAllString(text, "")) {
			if p.Moment == nil || p.Moment.Numbers == nil {
				kept = append(kept, p.Text, p.Unit)
			}
		}
		return kept
	}
	return len(d.old.Text)+len(d.new.Text) <= 2*longestValueLine && slices.Equal(rest(d.old.Text), rest(d.new.Text))
}

// releaseMenuSection makes news of a run of entries by which a menu grew: the site has a new
// subject. An entry or two is upkeep, and many are a redesign or a menu that was loaded late.
func (c *comparison) releaseMenuSection() {
	const fewest, most = 3, 12
	runs, growth := map[int][]*difference{}, 0
	for _, d := range c.differences {
		switch {
		case d.line().Chrome != "navigation" || d.isRewrite():
		case d.new == nil:
			growth--
		default:
			if growth++; len(d.new.Links) > 0 && c.before.Times(d.new.Text) == 0 && d.gap > 0 && c.before.Blocks[d.gap-1].Chrome == "navigation" {
				runs[d.gap] = append(runs[d.gap], d)
			}
		}
	}
	for _, run := range runs {
		for i := 0; growth > 0 && growth <= most && len(run) >= fewest && len(run) <= most && i < len(run); i++ {
			run[i].hold = hold{}
		}
	}
}

// isProse reports whether the line is a sentence of the page's own, as a notice is.
func (d *difference) isProse() bool {
	return isSentence(d.line().Text) && !isAllLink(d.line()) && !d.inStory()
}

func isAllLink(line *document.Block) bool {
	linked := 0
	for _, link := range line.Links {
		linked += link.End - link.Start + 1
	}
	return linked >= len(line.Text)
}

// unlessRestless holds a difference, and has holdRestlessPlaces look at the record of its place.
func (c *comparison) unlessRestless(d *difference, r rule, wait int) hold {
	if d.place == 0 {
		d.place = digestOf("place", string(r), d.field())
	}
	return hold{rule: r, wait: wait}
}

// holdRestlessPlaces counts the changes of each place. After three within a week of one another,
// the whole place must stay still for longer than it has done between them.
func (c *comparison) holdRestlessPlaces() {
	const changesToLearn, longestStill = 3, 7 * day
	states := map[digest]digest{}
	for _, d := range c.differences {
		if d.place != 0 && d.rule.countsChanges() {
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
