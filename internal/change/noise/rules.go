package noise

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/change/standin"
	"pagefeed/internal/plain"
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
	rule  *rule
	wait  int           // checks
	still time.Duration // and the time for which it must last

	// A held difference goes out with other news, as the next baseline would hide it, unless:
	leftOut  bool // it stays out of the entry
	restless bool // it stays out of the entry, and goes on waiting
}

// holdFor holds a difference for so many checks. One that has no end in sight stays out of entries.
func holdFor(r *rule, wait int) hold {
	return hold{rule: r, wait: wait, leftOut: wait >= whileItApplies}
}

func forGood(r *rule) hold { return holdFor(r, forever) }

func setHolds(all []*difference, h hold) {
	for _, d := range all {
		d.hold = h
	}
}

// judge gives each difference the hold of the first rule that has one for it.
func (c *comparison) judge() {
	c.readValues()
	c.learnCounters()
	rules := []func(*difference) hold{c.varyingRule}
	switch {
	case c.exact:
		rules = []func(*difference) hold{targetRule, c.removalRule}
	case c.isPage:
		rules = []func(*difference) hold{stampRule, expiryRule, c.valueRule, c.varyingRule, c.regionRule, targetRule, c.removalRule}
	case !c.picked:
		rules = []func(*difference) hold{c.valueRule, c.varyingRule}
	}
	for _, d := range c.differences {
		d.marks = []digest{digestOf(strconv.FormatBool(d.new != nil), d.line().Key())}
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
	if c.isPage && len(c.differences) > 0 {
		c.releaseMenuSection()
		c.holdOlderCopy()
		c.holdCollapse()
	}
}

// targetRule holds a change of links or images alone, unless it is a plain one.
// A picture that goes waits longest: it gives a reader nothing to follow.
func targetRule(d *difference) hold {
	switch {
	case !d.inMain() || !d.keepsWords():
		return hold{}
	case d.new == nil:
		return holdFor(ruleTarget, longWait)
	case d.old == nil:
		return holdFor(ruleTarget, shortWait)
	case d.inList() && d.old.Record != nil && lines.IsRefiled(d.old.Record.Link, d.new.Record.Link):
		return forGood(ruleTarget)
	case lines.PlainlyRetargeted(d.old, d.new):
		return hold{}
	case d.inStory() && len(d.new.Images) > 0 && d.new.RecordStays():
		return forGood(ruleTarget) // another picture for the same story
	}
	return holdFor(ruleTarget, shortWait)
}

// removalRule holds text that goes, and text that comes back after it went without lasting. Text that
// replaces other text is never held for having been seen before: open, closed, open is news each time.
func (c *comparison) removalRule(d *difference) hold {
	if !d.inMain() || d.isRewrite() || d.new != nil && d.replaces {
		return hold{}
	}
	d.place = digestOf("line", d.line().Key())
	e, known := c.memory.Places[d.place]
	switch {
	case e.Count > 0:
		return holdFor(ruleFlicker, longWait)
	case known, c.memory.Places[d.label()].Seen != 0:
		return holdFor(ruleFlicker, shortWait)
	case d.new == nil:
		return holdFor(ruleRemoval, shortWait)
	}
	return hold{}
}

// label identifies a label that a story has gained or lost, such as "Online", whichever story that is.
// It returns 0 for any other line.
func (d *difference) label() digest {
	if !d.inStory() || d.isRewrite() || !d.line().IsField() || !d.line().RecordStays() {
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
		if _, was := c.memory.Former[digestOf(d.line().Key())]; !was {
			return
		}
		gaps[d.gap] = true
		teasers = teasers && d.isAllLink() && (isSentence(d.line().Text) || d.inList())
		otherDate = otherDate || d.isRewrite() && !d.sameWithout(onlyDates)
	}
	if otherDate || teasers || len(gaps) >= manyGaps {
		setHolds(news, holdFor(ruleOlderCopy, shortWait))
	}
}

func onlyDates(text string) string {
	return lines.PlainText(phrase.Without(plain.Cut(text, lines.LongestWithValues), func(p phrase.Part) bool { return !p.IsDate() }))
}

// holdCollapse holds everything when the main region has lost half of its text, or when
// hardly a line of the page is left, as when a site serves another page or language.
func (c *comparison) holdCollapse() {
	const shortPage, longPage = 200, 1500 // bytes
	was, is := standin.Measure(c.baseline.Blocks, c.doc.Blocks), standin.Measure(c.doc.Blocks, nil)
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
			d.rule, d.wait, d.marks, d.place = ruleReplaced, wait, []digest{digestOf(ruleReplaced.name, strconv.FormatBool(halved))}, 0
		}
	}
}

// sharesFewWords reports whether most words of the baseline are nowhere on the page.
func (c *comparison) sharesFewWords() bool {
	const enoughLines = 5000
	vocabulary := map[string]bool{}
	for _, line := range c.doc.Blocks[:min(len(c.doc.Blocks), enoughLines)] {
		for word := range strings.FieldsSeq(line.Text) {
			vocabulary[word] = true
		}
	}
	balance := 0
	for _, line := range c.baseline.Blocks[:min(len(c.baseline.Blocks), enoughLines)] {
		for word := range strings.FieldsSeq(line.Text) {
			if balance++; vocabulary[word] {
				balance -= 2
			}
		}
	}
	return balance > 0
}
