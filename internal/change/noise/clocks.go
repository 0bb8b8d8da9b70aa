package noise

import (
	"time"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/phrase"
)

var (
	updateLabel = plain.Pattern(`(?i)updat|modif|revis|effective|publi|posted|edited|added|checked|seen|refresh|generated|rendered|cached|retrieved|as of|\bstand\b|` +
		`aktualis|mise? à jour|ac?tualiz|aggiorn|bijgewerkt|обновл|更新`)
	// A cache serves these too late for them to be known as clocks.
	stampLabel = plain.Pattern(`(?i)(?:^|\b(?:page|site)(?: was)? )(?:generated|rendered|cached|retrieved)\b|\b(?:server|current) time`)
	limitWords = plain.Pattern(`(?i)\b(?:at (?:least|most)|up to|or (?:more|less|longer|earlier))\b`)
)

const day = 24 * time.Hour

// ticksToLearn is how often a date must have kept up with the time before it counts as a clock.
const ticksToLearn = 3

// judgeMoment judges a date, a time or an age that has changed.
func (c *comparison) judgeMoment(d *difference, was, is *phrase.Moment) hold {
	labelled := updateLabel().MatchString(d.new.Text)
	if labelled && !isSentence(d.new.Text) { // "Posted: 11 min"
		was.Past, is.Past = was.Past || !was.Left, is.Past || !is.Left
	}
	otherClock := was.HasClock && is.HasClock && was.Clock != is.Clock
	switch {
	case is.HasClock && stampLabel().MatchString(d.new.Text):
		return forGood(ruleToken)
	case was.IsAge() && !otherClock:
		return c.judgeAge(d, was, is, labelled)
	case was.Numbers == nil && was.HasClock && is.Numbers != nil && !otherClock && (was.Weekday || d.inStory() && c.isBaselineDay(is)):
		return forGood(ruleRelativeTime) // "10:15" or "Monday, 10:15" has become a date
	case was.Unit > 0 && is.Unit > 0 && !was.DayWord:
		return c.judgeSpan(d, was, is)
	}
	h := c.judgeClock(d, was, is, labelled)
	h.leftOut = h.leftOut && (is.HasClock || d.words <= 2) // the date in "Figures for 21 March" belongs to the figures
	return h
}

// isBaselineDay reports whether a date is the day of the baseline or the one before it, and is over.
func (c *comparison) isBaselineDay(m *phrase.Moment) bool {
	date, _ := m.Instant(c.then)
	return date.After(c.then.Add(-2*day)) && date.Before(c.then.Add(day)) && date.Before(c.now)
}

// judgeAge holds an age that still names the same event. One that went back names a new event.
func (c *comparison) judgeAge(d *difference, was, is *phrase.Moment, labelled bool) hold {
	event := c.then.Add(-was.Span)
	if !is.IsAge() {
		date, hasDate := is.Instant(c.now)
		if hasDate && date.Before(event.Add(day)) && (date.Before(c.now.Truncate(day)) || date.Truncate(day).Equal(event.Truncate(day))) || !hasDate && is.Weekday && was.Span > 0 {
			return forGood(ruleRelativeTime)
		}
		return hold{}
	}
	// Caches serve old ages, and ages are rounded.
	moved, unit := c.now.Add(-is.Span).Sub(event), max(was.Unit, is.Unit)
	switch {
	case is.Span+is.Unit <= was.Span || is.Span < was.Span && is.Unit <= was.Unit, moved > day+unit:
	case moved < -unit && is.Unit >= day && !d.inStory() && (d.words > 6 || limitWords().MatchString(d.new.Text)):
		return hold{} // a rule that is worded with "ago"
	default:
		return forGood(ruleRelativeTime)
	}
	// Its words keep changing, so what has to last is the hour or day of the new event.
	latest, step := c.now.Add(-is.Span), max(is.Unit, time.Hour)
	for _, t := range []time.Time{latest, latest.Add(-is.Unit)} {
		d.marks = append(d.marks, digestOf(d.shape, t.Truncate(step).String()))
	}
	if labelled || was.Span < time.Hour {
		h := d.unlessRestless(ruleRelativeTime, longWait)
		h.leftOut = true // it only says when the page was last refreshed
		return h
	}
	return holdFor(ruleRelativeTime, shortWait)
}

// judgeSpan holds a length of time that has grown or shrunk by the time that passed.
func (c *comparison) judgeSpan(d *difference, was, is *phrase.Moment) hold {
	elapsed, slack := c.now.Sub(c.then), max(was.Unit, is.Unit, 2*time.Minute)
	switch {
	case was.Left && is.Left && is.Span < was.Span && (was.Span-is.Span-elapsed).Abs() < slack:
		return holdFor(ruleCountdown, whileItApplies)
	case d.inStory() && is.Span > was.Span && (was.Unit < day || (is.Span-was.Span-elapsed).Abs() < slack):
		return forGood(ruleRelativeTime) // a story's "2h" is its age
	case ((is.Span-was.Span).Abs()-elapsed).Abs() < slack && elapsed > slack/2 && c.ticks(d) >= ticksToLearn:
		return holdFor(ruleClock, whileItApplies)
	}
	return hold{}
}

// judgeClock holds a date or a time of day that has moved with the time.
func (c *comparison) judgeClock(d *difference, was, is *phrase.Moment, labelled bool) hold {
	before, hadDate := was.Instant(c.then)
	after, hasDate := is.Instant(c.now)
	// 06/10 and 06/11 are a day apart or a month, and the time that has passed tells which.
	for _, other := range was.Readings(c.then) {
		if next, _ := is.Instant(other.Add(c.now.Sub(c.then))); (next.Sub(other) - c.now.Sub(c.then)).Abs() < (after.Sub(before) - c.now.Sub(c.then)).Abs() {
			before, after = other, next
		}
	}
	if hadDate != hasDate || was.HasClock != is.HasClock || !hasDate && !is.HasClock {
		return hold{}
	}
	if is.DayWord && before.Equal(after) {
		return forGood(ruleRelativeTime)
	}
	// In some time zone, and perhaps a few hours late, it showed the time then and does now.
	isNear := func(t, clock time.Time) bool {
		return t.After(clock.Add(-36*time.Hour)) && t.Before(clock.Add(14*time.Hour))
	}
	wasCurrent := isNear(before, c.then) && (after.After(before) || !hasDate)
	current := wasCurrent && isNear(after, c.now)
	drift := after.Sub(before) - c.now.Sub(c.then)
	switch {
	case is.HasClock && current && isMultiple(drift, 12*time.Hour) && isMultiple(after.Sub(c.now), 15*time.Minute):
		return holdFor(ruleClock, whileItApplies)
	case !hasDate && !labelled:
		return hold{}
	case !is.HasClock && current && !labelled && drift.Abs() < day:
		return holdFor(ruleClock, whileItApplies)
	case wasCurrent && after.Before(c.now.Add(day)) && c.memory.Places[d.tickKey()].Count >= ticksToLearn:
		c.ticks(d)
		return forGood(ruleClock)
	case !current && (is.HasClock || !after.After(before) || drift.Abs() >= day):
		return hold{}
	case c.ticks(d) >= ticksToLearn:
		return holdFor(ruleClock, whileItApplies)
	case current || after.Sub(before) <= 3*day:
		return holdFor(ruleClock, shortWait)
	}
	return hold{}
}

// isMultiple reports whether a duration is a multiple of period, give or take two minutes.
func isMultiple(duration, period time.Duration) bool {
	return (duration - duration.Round(period)).Abs() <= 2*time.Minute
}

func (d *difference) tickKey() digest { return digestOf("ticks", d.shape) }

// ticks counts this reading of a line that keeps up with the time, and returns how many there
// have been in a row. A date that moves once a week is no clock.
func (c *comparison) ticks(d *difference) int {
	const longestPause = 4 * day
	e, reading := c.memory.Places[d.tickKey()], digestOf(d.new.Text)
	if e.State != reading {
		if e.Count < ticksToLearn && c.now.Sub(time.Unix(e.Ticked, 0)) > longestPause {
			e.Count = 0
		}
		e.State, e.Count, e.Ticked, e.Seen = reading, e.Count+1, c.now.Unix(), c.memory.now
	}
	if c.memory.hadClocks {
		e.Count = max(e.Count, ticksToLearn)
	}
	c.memory.Places[d.tickKey()] = e
	return e.Count
}
