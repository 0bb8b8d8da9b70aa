package noise

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/change/standin"
	"pagefeed/internal/read/phrase"
)

// How many more checks must see a difference before it is news.
const (
	shortWait      = 2
	longWait       = 8
	whileItApplies = math.MaxInt - 1 // time alone may make news of it, as when a clock stops
	forever        = math.MaxInt
)

// A hold is what a rule says of a difference. The zero hold says that it is news.
type hold struct {
	rule  rule
	wait  int           // checks
	still time.Duration // and the time for which it must last

	// A held difference goes out with other news, as the next baseline would hide it. One
	// that is held for good does not. These are the exceptions.
	withNews bool // it goes out all the same
	leftOut  bool // it stays out of the entry
	restless bool // it stays out of the entry, and goes on waiting
}

func forGood(r rule) hold { return hold{rule: r, wait: forever} }

// judge gives each difference the hold of the first rule that has one for it.
func (c *comparison) judge() {
	c.readValues()
	c.learnCounters()
	rules := []func(*difference) hold{c.varyingRule}
	if c.isPage {
		rules = []func(*difference) hold{c.stampRule, creditRule, c.expiryRule, c.valueRule, c.varyingRule, c.regionRule, c.targetRule, c.removalRule}
	} else if !c.picked {
		rules = []func(*difference) hold{c.valueRule, c.varyingRule}
	}
	if c.exact {
		rules = []func(*difference) hold{c.targetRule, c.removalRule}
	}
	for _, d := range c.differences {
		for _, rule := range rules {
			if h := rule(d); h.wait > d.wait {
				d.hold = h
			}
			// Outside the main region, a doubtful value has to wait for its region too.
			if d.wait >= whileItApplies || d.wait > 0 && d.inMain() {
				break
			}
		}
	}
	c.holdRestlessPlaces()
	c.limitVarying()
	if c.isPage {
		c.releaseMenuSection()
		c.holdOlderCopy()
		c.holdCollapse()
	}
}

// targetRule holds a change of links or images alone, unless it is a plain one.
// A picture that goes waits longest: it gives a reader nothing to follow.
func (c *comparison) targetRule(d *difference) hold {
	if !d.inMain() {
		return hold{}
	}
	if !d.isRewrite() {
		switch {
		case d.line().Text != "":
			return hold{}
		case d.new == nil:
			return hold{rule: ruleTarget, wait: longWait}
		}
		return hold{rule: ruleTarget, wait: shortWait}
	}
	oldWords, _ := c.before.Split(d.Old)
	newWords, _ := c.after.Split(d.New)
	switch {
	case oldWords != newWords:
		return hold{}
	case d.inList() && d.old.Record != nil && lines.IsRefiled(d.old.Record.Link, d.new.Record.Link):
		return forGood(ruleTarget)
	case lines.PlainlyRetargeted(c.before.Key(d.Old), c.after.Key(d.New)):
		return hold{}
	case d.inStory() && len(d.new.Images) > 0 && c.before.HasRecord(c.after.RecordID(d.New)):
		return forGood(ruleTarget) // another picture for the same story
	}
	return hold{rule: ruleTarget, wait: shortWait}
}

// removalRule holds text that goes, and text that comes back after it went without lasting. Text that
// replaces other text is never held for having been seen before: open, closed, open is news each time.
func (c *comparison) removalRule(d *difference) hold {
	if !d.inMain() || d.isRewrite() || d.new != nil && d.replaces {
		return hold{}
	}
	d.place = digestOf("line", c.key(d))
	e, known := c.memory.Places[d.place]
	switch {
	case e.Count > 0:
		return hold{rule: ruleFlicker, wait: longWait}
	case known, c.memory.Places[c.labelOf(d)].Seen != 0:
		return hold{rule: ruleFlicker, wait: shortWait}
	case d.new == nil:
		return hold{rule: ruleRemoval, wait: shortWait}
	}
	return hold{}
}

// labelOf identifies a label that a story has gained or lost, such as "Online", whichever story that is.
// It returns 0 for any other line.
func (c *comparison) labelOf(d *difference) digest {
	version, other, i := c.after, c.before, d.New
	if d.new == nil {
		version, other, i = c.before, c.after, d.Old
	}
	if !d.inStory() || d.isRewrite() || !version.IsField(i) || !other.HasRecord(version.RecordID(i)) {
		return 0
	}
	return digestOf("label", d.line().Text)
}

// holdOlderCopy holds a change that only brings back lines which the page had before, if it looks like
// a copy from a stale cache: a date differs, or many passages do at once, or only teasers do.
// A status or a price that returns has none of these signs.
func (c *comparison) holdOlderCopy() {
	const manyGaps = 5
	gaps, teasers, otherDate := map[int]bool{}, true, false
	news := slices.DeleteFunc(slices.Clone(c.differences), func(d *difference) bool { return d.wait > 0 && d.rule != ruleClock || d.wait > longWait })
	for _, d := range news {
		if _, was := c.memory.Former[digestOf(c.key(d))]; !was {
			return
		}
		gaps[d.gap], teasers = true, teasers && isAllLink(d.new) && (isSentence(d.new.Text) || d.inList())
		otherDate = otherDate || d.isRewrite() && datesIn(d.old.Text) != datesIn(d.new.Text)
	}
	for _, d := range news {
		if otherDate || teasers || len(gaps) >= manyGaps {
			d.hold = hold{rule: ruleOlderCopy, wait: shortWait}
		}
	}
}

func datesIn(text string) (found string) {
	for _, p := range phrase.Parts(text[:min(len(text), longestValueLine)]) {
		if p.Moment != nil && p.Moment.Numbers != nil {
			found += p.Text
		}
	}
	return found
}

// holdCollapse holds everything when the main region has lost half of its text, or when
// hardly a line of the page is left, as when a site serves another page or language.
func (c *comparison) holdCollapse() {
	const shortPage, longPage = 200, 1500 // bytes
	was, is := standin.Measure(c.before.Blocks, c.after.Blocks), standin.Measure(c.after.Blocks, nil)
	// A short page may well halve, as a list of free rooms does, if the rest of it stays.
	halved := 2*is.Main < was.Main && (was.Main >= longPage || was.Main >= shortPage && (was.MainKept == 0 || 2*was.RestKept < was.Rest))
	replaced := was.Main >= longPage && 10*was.MainKept <= was.Main && 2*was.RestKept <= was.Rest && c.sharesFewWords()
	if !halved && !replaced {
		return
	}
	wait := shortWait
	if 5*(is.Main+is.Rest) < was.Main+was.Rest {
		wait *= 2
	}
	// What has to last is that the baseline is gone: a page may be all new each day.
	for _, d := range c.differences {
		if d.wait < whileItApplies {
			d.rule, d.wait, d.marks, d.place = ruleReplaced, wait, []digest{digestOf(string(ruleReplaced), strconv.FormatBool(halved))}, 0
		}
	}
}

// sharesFewWords reports whether most words of the baseline are nowhere on the page.
func (c *comparison) sharesFewWords() bool {
	const enoughLines = 5000
	vocabulary := map[string]bool{}
	for _, line := range c.after.Blocks[:min(len(c.after.Blocks), enoughLines)] {
		for word := range strings.FieldsSeq(line.Text) {
			vocabulary[word] = true
		}
	}
	balance := 0
	for _, line := range c.before.Blocks[:min(len(c.before.Blocks), enoughLines)] {
		for word := range strings.FieldsSeq(line.Text) {
			if balance++; vocabulary[word] {
				balance -= 2
			}
		}
	}
	return balance > 0
}
