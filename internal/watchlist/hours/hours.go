// Package hours reads weekly opening hours, such as "mon-fri 08:00-18:00".
//
// Hours are in local time. On the night that the clock goes forward, the
// skipped hour does not happen; when it goes back, the repeated hour counts twice.
package hours

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

const (
	minutesInDay  = 24 * 60
	minutesInWeek = 7 * minutesInDay
)

// Hours is a set of times of the week. The zero value is always.
type Hours struct {
	spans []span
}

// A span is in minutes, and starts that long after the start of Sunday.
type span struct{ start, length int }

// Contains reports whether t, in its own location, is within the hours.
func (h Hours) Contains(t time.Time) bool {
	return h.wait(t) == 0
}

// Next returns the first moment from t on that is within the hours.
func (h Hours) Next(t time.Time) time.Time {
	for {
		wait := h.wait(t)
		if wait == 0 {
			return t
		}
		next := t.Add(wait)
		if _, clockChange := t.ZoneBounds(); clockChange.After(t) && clockChange.Before(next) {
			next = clockChange
		}
		t = next
	}
}

// wait is the time from t until the hours begin, if the clock is not changed.
func (h Hours) wait(t time.Time) time.Duration {
	if len(h.spans) == 0 {
		return 0
	}
	now := int(t.Weekday())*minutesInDay + t.Hour()*60 + t.Minute()
	soonest := minutesInWeek
	for _, s := range h.spans {
		since := (now - s.start + minutesInWeek) % minutesInWeek
		if since < s.length {
			return 0
		}
		soonest = min(soonest, minutesInWeek-since)
	}
	intoMinute := time.Duration(t.Second())*time.Second + time.Duration(t.Nanosecond())
	return time.Duration(soonest)*time.Minute - intoMinute
}

const maxLength = 500

var (
	dash         = plain.Pattern(`\s*[-‐‑–—−]\s*`)
	clockPattern = plain.Pattern(`^(\d\d?)(?::([0-5]\d))?$`)
)

// Parse reads days followed by times: "mon-fri 08:00-12:00,13:00-18:00; sat,sun".
// Days without times are whole days, and times without days are daily. A range
// that crosses midnight belongs to the day on which it starts. "" is always.
func Parse(text string) (Hours, error) {
	if text == "" {
		return Hours{}, nil
	}
	if len(text) > maxLength {
		return Hours{}, fmt.Errorf("hours may be at most %d characters long", maxLength)
	}
	tidy := dash().ReplaceAllString(strings.ToLower(strings.Join(strings.Fields(text), " ")), "-")
	var h Hours
	for clause := range strings.SplitSeq(tidy, ";") {
		spans, err := parseClause(strings.Fields(strings.ReplaceAll(clause, ",", " ")))
		if err != nil {
			return Hours{}, fmt.Errorf(`%w; write hours like "mon-fri 08:00-18:00"`, err)
		}
		h.spans = append(h.spans, spans...)
	}
	return h, nil
}

func parseClause(words []string) ([]span, error) {
	var spans, times []span
	var days []time.Weekday
	for _, word := range words {
		if word[0] >= '0' && word[0] <= '9' {
			s, err := parseTimes(word)
			if err != nil {
				return nil, err
			}
			times = append(times, s)
			continue
		}
		more, err := parseDays(word)
		if err != nil {
			return nil, err
		}
		if len(times) > 0 {
			if len(days) == 0 {
				return nil, errors.New("the days come before their times")
			}
			spans, days, times = append(spans, combine(days, times)...), nil, nil
		}
		days = append(days, more...)
	}
	if len(words) > 0 {
		spans = append(spans, combine(days, times)...)
	}
	return spans, nil
}

func combine(days []time.Weekday, times []span) []span {
	if len(days) == 0 {
		days = daysBetween(time.Sunday, time.Saturday)
	}
	if len(times) == 0 {
		times = []span{{0, minutesInDay}}
	}
	var spans []span
	for _, day := range days {
		for _, s := range times {
			spans = append(spans, span{int(day)*minutesInDay + s.start, s.length})
		}
	}
	return spans
}

func parseDays(word string) ([]time.Weekday, error) {
	from, to, isRange := strings.Cut(word, "-")
	if !isRange {
		to = from
	}
	first, firstOK := weekday(from)
	last, lastOK := weekday(to)
	if !firstOK || !lastOK {
		return nil, fmt.Errorf("%q is not a day or a range of days", word)
	}
	return daysBetween(first, last), nil
}

func daysBetween(first, last time.Weekday) []time.Weekday {
	days := []time.Weekday{first}
	for day := first; day != last; {
		day = (day + 1) % 7
		days = append(days, day)
	}
	return days
}

func weekday(name string) (time.Weekday, bool) {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day, true
		}
	}
	return 0, false
}

func parseTimes(word string) (span, error) {
	from, to, _ := strings.Cut(word, "-")
	start, startOK := minuteOfDay(from)
	end, endOK := minuteOfDay(to)
	switch {
	case !startOK || !endOK || start == minutesInDay:
		return span{}, fmt.Errorf("%q is not a range of times on the 24-hour clock", word)
	case start == end:
		return span{}, fmt.Errorf("%q ends when it starts", word)
	case end < start:
		end += minutesInDay
	}
	return span{start, end - start}, nil
}

func minuteOfDay(clock string) (int, bool) {
	match := clockPattern().FindStringSubmatch(clock)
	if match == nil {
		return 0, false
	}
	hour, _ := strconv.Atoi(match[1])
	minute, _ := strconv.Atoi(match[2]) // zero when it is left out
	total := hour*60 + minute
	return total, total <= minutesInDay
}
