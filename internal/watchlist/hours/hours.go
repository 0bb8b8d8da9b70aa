// Package hours reads weekly opening hours, such as "mon-fri 08:00-18:00".
//
// Hours are in local time. On the night that the clock goes forward, the
// skipped hour does not happen; when it goes back, the repeated hour counts twice.
package hours

import "time"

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
