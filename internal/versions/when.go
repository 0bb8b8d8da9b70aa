package versions

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/state/archive"
	"pagefeed/internal/watchlist/duration"
)

// TimeLayout shows a version's time in a form that At reads back.
const TimeLayout = time.DateTime

// TooEarlyError means that a time is before the first version.
type TooEarlyError struct {
	First archive.Version
	zone  *time.Location
}

func (e TooEarlyError) Error() string {
	return fmt.Sprintf("the first version is from %s", e.First.Time.In(e.zone).Format(TimeLayout))
}

func (TooEarlyError) Unwrap() error { return archive.ErrNotKept }

// At returns the version that when names: by its number, or by a date, a date and
// time or a duration ago at which it held. An empty when is the newest. Times are in now's zone.
func (t *Timeline) At(when string, now time.Time) (archive.Version, error) {
	if len(t.Versions) == 0 {
		return archive.Version{}, ErrNone
	}
	first, newest := t.Versions[0], t.Versions[len(t.Versions)-1]
	if when = strings.TrimSpace(when); when == "" {
		return newest, nil
	}
	if number, err := strconv.Atoi(when); err == nil {
		if i := slices.IndexFunc(t.Versions, func(v archive.Version) bool { return v.Number == number }); i >= 0 {
			return t.Versions[i], nil
		}
		return archive.Version{}, fmt.Errorf("version %d %w; %s", number, archive.ErrNotKept, t.kept())
	}
	moment, err := parseTime(when, now)
	if err != nil {
		return archive.Version{}, err
	}
	for _, v := range slices.Backward(t.Versions) {
		switch {
		case v.Time.After(moment):
		case v.Replaced.IsZero() || v.Replaced.After(moment):
			return v, nil
		default:
			return archive.Version{}, fmt.Errorf("the version of %s %w any more; %s", when, archive.ErrNotKept, t.kept())
		}
	}
	return archive.Version{}, fmt.Errorf("%s is too early: %w", when, TooEarlyError{first, now.Location()})
}

// Before returns the kept version before v, or v if it is the first.
func (t *Timeline) Before(v archive.Version) archive.Version {
	return t.Versions[max(slices.Index(t.Versions, v)-1, 0)]
}

// kept names the versions that there are. Only those after the first are ever pruned.
func (t *Timeline) kept() string {
	first, last := t.Versions[0].Number, t.Versions[len(t.Versions)-1].Number
	switch {
	case first == last:
		return fmt.Sprintf("there is only version %d", first)
	case t.Versions[1].Number == first+1:
		return fmt.Sprintf("there are versions %d to %d", first, last)
	case t.Versions[1].Number == last:
		return fmt.Sprintf("there are versions %d and %d", first, last)
	}
	return fmt.Sprintf("there are versions %d and %d to %d", first, t.Versions[1].Number, last)
}

// parseTime returns the last moment of the day, minute or second that is named,
// so that the time shown for a version finds that version.
func parseTime(when string, now time.Time) (time.Time, error) {
	if day, err := time.ParseInLocation(time.DateOnly, when, now.Location()); err == nil {
		return day.AddDate(0, 0, 1).Add(-1), nil
	}
	spaced := strings.Replace(strings.ToUpper(when), "T", " ", 1)
	for layout, unit := range map[string]time.Duration{"2006-01-02 15:04": time.Minute, time.DateTime: time.Second} {
		for _, zone := range []string{"", "Z07:00"} {
			if moment, err := time.ParseInLocation(layout+zone, spaced, now.Location()); err == nil && moment.Nanosecond() > 0 {
				return moment, nil
			} else if err == nil {
				return moment.Add(unit - 1), nil
			}
		}
	}
	if ago, err := duration.Parse(strings.TrimSuffix(when, " ago")); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	return time.Time{}, fmt.Errorf("%q names no version; give a number, a date (2026-03-02), a date and time (\"2026-03-02 14:30\") or a time ago (7d)", when)
}
