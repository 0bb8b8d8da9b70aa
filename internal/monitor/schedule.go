package monitor

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/watchlist/hours"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// nextCheck returns when `run` should check a watch: a time that has passed if
// it is overdue, and the zero time if it is not to be checked.
func (m *Monitor) nextCheck(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) time.Time {
	if !reconcile.Listed(w) || paused(w) {
		return time.Time{}
	}
	var first time.Time
	for _, schedule := range schedules {
		next := now
		if !unchecked(w, now) {
			next = nextSlot(w.Listing.URL, m.interval(schedule), w.Status.Checked)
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

// nextSlot returns a page's first slot after a check. The URL sets where in the
// interval its slots fall, which spreads the checks out and keeps the watches
// of one page together.
func nextSlot(url string, interval time.Duration, checked time.Time) time.Time {
	sum := sha256.Sum256([]byte(url))
	offset := time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(interval))
	return checked.Add(interval / 10).Add(-offset).Truncate(interval).Add(offset + interval)
}

// due is the rule of `check --due`. A watch is due a little early, so that an
// hourly job never skips an hour.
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
	return check.Edited(w) || w.Status.Checked.After(now.Add(time.Minute))
}

// paused reports whether a watch was given up, and its line not edited since.
func paused(w *hashstore.Watch) bool { return w.Status.Ended && !check.Edited(w) }
