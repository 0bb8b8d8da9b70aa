package monitor

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/hours"
	"pagefeed/watch"
)

// nextCheck returns when `run` should check a watch: a time that has passed if
// it is overdue, and the zero time if it is not to be checked.
func (m *Monitor) nextCheck(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) time.Time {
	if !listed(w) || paused(w) {
		return time.Time{}
	}
	var first time.Time
	for _, schedule := range schedules {
		next := now
		if !unchecked(w, now) {
			next = turn(w.Listing.URL, m.interval(schedule), w.Status.Checked)
			if again := w.Status.Checked.Add(m.MinEvery); w.Status.Holding && w.Status.Failures == 0 && again.Before(next) {
				next = again
			}
		}
		if next.Before(now) {
			next = now
		}
		if next = during(schedule).Next(next.Local()); first.IsZero() || next.Before(first) {
			first = next
		}
	}
	return first.Truncate(time.Millisecond)
}

// turn returns a page's first turn after a check. The URL sets where in the
// interval its turns fall, which spreads the checks out and keeps the watches
// of one page together.
func turn(url string, interval time.Duration, checked time.Time) time.Time {
	sum := sha256.Sum256([]byte(url))
	offset := time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(interval))
	return checked.Add(interval / 10).Add(-offset).Truncate(interval).Add(offset + interval)
}

// due is the rule of `check --due`. Nine tenths of the interval are enough, so
// that a cron job with the same interval never skips a turn.
func (m *Monitor) due(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) bool {
	return slices.ContainsFunc(schedules, func(schedule watch.Schedule) bool {
		interval := m.interval(schedule)
		if w.Status.Holding && w.Status.Failures == 0 {
			interval = min(interval, m.MinEvery)
		}
		return during(schedule).Contains(now) && (unchecked(w, now) || now.Sub(w.Status.Checked) >= interval/10*9)
	})
}

func (m *Monitor) interval(schedule watch.Schedule) time.Duration {
	if schedule.Every == 0 {
		return m.Every
	}
	return max(schedule.Every, m.MinEvery)
}

func during(schedule watch.Schedule) hours.Hours {
	parsed, _ := hours.Parse(schedule.During) // the list's parser has accepted it
	return parsed
}

// unchecked reports whether the last check tells nothing about the next:
// the line is new or edited, or the clock has been set back since.
func unchecked(w *hashstore.Watch, now time.Time) bool {
	return edited(w) || w.Status.Checked.After(now.Add(time.Minute))
}

func edited(w *hashstore.Watch) bool { return w.Status.LinkHash != shortHash(w.Listing.Link) }

func listed(w *hashstore.Watch) bool { return w.Listing.Removed.IsZero() && !w.Listing.Broken }

// paused reports whether a watch was given up, and its line not edited since.
func paused(w *hashstore.Watch) bool { return w.Status.Ended && !edited(w) }

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
