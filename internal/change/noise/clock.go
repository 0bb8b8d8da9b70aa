package noise

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

const (
	monthName = `(?:jan|ene|gen|mrt|mag|mei|giu|lug|set|ott|янв|f[eé][bv]|фев|m[aä]r|мар|a[pbv]r|апр|ma[iy]|ма[йя]|ju[nl]|jui|ию[нл]|aug|ao[uû]|ago|авг|se[pt]|сен|o[ck]t|out|окт|nov|ноя|d[eéi][cz]|дек)\pL*\.?`
	dayName   = `\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tue|wed|thu|fri|sat|sun|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|` +
		`(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miércoles|jueves|viernes|sábado|domingo|\pL+-feira)\b|` +
		`(?:lune|marte|mercole|giove|vener)dì|sabato|domenica|(?:maan|dins|woens|donder|vrij|zater|zon)dag|.요일|` +
		`понедельник|вторник|среда|четверг|пятница|суббота|воскресенье|星期.|.曜日|[(（][月火水木金土日][)）]`
)

var (
	timeOrDate = plain.Pattern(`(?i)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\b)?|\b\d\d?h\d\d\b|\d\d?[時时]\d\d?分(?:\d\d?秒)?|` +
		`(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](?:\d{4}|\d\d))|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]|` +
		`\b\d\d?(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?` + monthName + `(?:,?[ -](?:de )?\d{4})?|` +
		`\b` + monthName + ` \d\d?(?:st|nd|rd|th)?\b(?:,? \d{4})?|` + dayName)
	updateLabel = plain.Pattern(`(?i)updat|modif|revis|effective|publi|as of|\bstand\b|aktualis|mise? à jour|ac?tualiz|обновл|更新`)
	timeOfDay   = plain.Pattern(`\d[:hH時时]\d`)
	digitRun    = plain.Pattern(`\d+`)
)

// doubtClocks holds a line that showed the time of the baseline then and shows
// the time now. Once it falls behind it is news: "last updated", not a clock.
// The same goes for a countdown.
func (c *comparison) doubtClocks(memory *pageMemory, now time.Time) {
	const longest = 300   // bytes
	const mostEdits = 500 // a clock is no matter in a change so large, and the search is slow
	for i := range c.edits[:min(len(c.edits), mostEdits)] {
		e := &c.edits[i]
		if e.Old < 0 || e.New < 0 || len(c.after.words(e.New)) > longest || !strings.ContainsAny(c.after.words(e.New), "0123456789") {
			continue
		}
		before, after := c.before.words(e.Old), c.after.words(e.New)
		if c.before.key(e.Old)[len(before):] != c.after.key(e.New)[len(after):] {
			continue // its links differ too
		}
		if countsDown(before, after, now.Sub(time.Unix(memory.Taken, 0))) {
			c.hold(e, ruleCountdown, forever)
			e.restless = true
			continue
		}
		shape := timeOrDate().ReplaceAllString(after, blank)
		if shape == after || len(before) > 2*len(after) || timeOrDate().ReplaceAllString(before, blank) != shape {
			continue
		}
		line, reading := digestOf(shape), digestOf(after)
		if !keepsTime(before, after, time.Unix(memory.Taken, 0), now) {
			delete(memory.Clocks, line)
			continue
		}
		clock := memory.Clocks[line]
		if clock.Content != reading {
			clock.Count++
		}
		memory.Clocks[line] = lesson{Seen: memory.now, Count: clock.Count, Content: reading}
		// A page may well be updated on a few days running.
		if updateLabel().MatchString(shape) && !c.showsTimeOfDay(*e) {
			clock.Count -= believedUpdates
		}
		if clock.Count > 0 {
			c.hold(e, ruleClock, forever)
			e.restless = clock.Count > 1
		}
	}
}

// believedUpdates is how many times in a row "Updated" with today's date is news at once.
const believedUpdates = 3

// differInDate reports whether two lines both have dates, and not the same ones.
func differInDate(a, b string) bool {
	dates := func(line string) []string {
		return slices.DeleteFunc(timeOrDate().FindAllString(line, -1), func(stamp string) bool {
			return timeOfDay().MatchString(stamp) || !digitRun().MatchString(stamp)
		})
	}
	ofA, ofB := dates(a), dates(b)
	return len(ofA) > 0 && len(ofB) > 0 && !slices.Equal(ofA, ofB)
}

// keepsTime reports whether the times and dates in which two lines differ were
// those of then and now in some one time zone.
func keepsTime(before, after string, then, now time.Time) bool {
	old, latest := timeOrDate().FindAllString(before, -1), timeOrDate().FindAllString(after, -1)
	if len(old) != len(latest) {
		return false
	}
	for zone := -12 * time.Hour; zone <= 14*time.Hour; zone += 15 * time.Minute {
		ticked, wrong := false, false
		for i := 0; i < len(old) && !wrong; i++ {
			if old[i] != latest[i] && digitRun().MatchString(latest[i]) {
				ticked, wrong = true, !shows(old[i], then.UTC().Add(zone)) || !shows(latest[i], now.UTC().Add(zone))
			}
		}
		if ticked && !wrong {
			return true
		}
	}
	return false
}

// shows reports whether a time of day or a date, in any order of its numbers, is that of t.
func shows(stamp string, t time.Time) bool {
	var numbers []int
	for _, digits := range digitRun().FindAllString(stamp, 3) {
		number, _ := strconv.Atoi(digits)
		numbers = append(numbers, number)
	}
	if timeOfDay().MatchString(stamp) {
		const halfDay, slack = 12 * 60, 2 // minutes
		behind := ((t.Hour()-numbers[0])*60 + t.Minute() - numbers[1] + 20*halfDay) % halfDay
		return behind <= slack || behind == halfDay-1
	}
	parts := []int{t.Day(), int(t.Month()), t.Year(), t.Year() % 100}
	return slices.Contains(numbers, t.Day()) && !slices.ContainsFunc(numbers, func(n int) bool { return !slices.Contains(parts, n) })
}

// showsTimeOfDay tells a clock to the minute, which is hardly chance, from a date
// that may be today's because the page was updated today.
func (c *comparison) showsTimeOfDay(e edit) bool {
	old := timeOrDate().FindAllString(c.before.key(e.Old), -1)
	return slices.ContainsFunc(timeOrDate().FindAllString(c.after.key(e.New), -1), func(stamp string) bool {
		return timeOfDay().MatchString(stamp) && !slices.Contains(old, stamp)
	})
}

// isPlainClock reports whether a line that keeps time is no part of other news,
// as the date in "Figures for 21 March" is.
func (c *comparison) isPlainClock(e edit) bool {
	const fewWords = 2
	words := strings.FieldsFunc(timeOrDate().ReplaceAllString(c.after.words(e.New), " "), isSeparator)
	return len(words) <= fewWords || c.showsTimeOfDay(e)
}

const spanToGo = `(?:\d{1,4} ?(?:d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)\b(?:,? (?:and )?)?)+`

var (
	countdown = plain.Pattern(`(?i)\b(?:(?:ends?|starts?|begins?|opens?|closes?|expires?) in|time (?:left|remaining)):? ` + spanToGo +
		`|\b` + spanToGo + `(?:left|remaining|to go|until)\b`)
	spanPart = plain.Pattern(`(\d+) ?([dhms])`)
	unitOf   = map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second}
)

// countsDown reports whether two lines differ only in a countdown that has lost
// the time between them. One whose end was moved has not.
func countsDown(before, after string, elapsed time.Duration) bool {
	const slack = 2 * time.Minute
	was, is := countdown().FindString(before), countdown().FindString(after)
	if was == "" || is == "" || strings.Replace(before, was, blank, 1) != strings.Replace(after, is, blank, 1) {
		return false
	}
	then, coarse := timeToGo(was)
	now, fine := timeToGo(is)
	return now < then && (then-now-elapsed).Abs() < max(coarse, fine, slack)
}

// timeToGo reads a countdown, and the last unit that it names.
func timeToGo(phrase string) (total, unit time.Duration) {
	for _, part := range spanPart().FindAllStringSubmatch(strings.ToLower(phrase), -1) {
		number, _ := strconv.Atoi(part[1]) // at most four digits
		unit = unitOf[part[2]]
		total += time.Duration(number) * unit
	}
	return total, unit
}
