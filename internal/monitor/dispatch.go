package monitor

import (
	"context"
	"slices"
	"time"

	"pagefeed/hashstore"
)

// pollEvery is how often Run looks for results while other processes have its checks.
const pollEvery = 500 * time.Millisecond

// dispatcher returns Run's step for when other processes do the checks: it
// hands out those that are due, and returns the time until it should look again.
func (m *Monitor) dispatcher(ctx context.Context) func() (time.Duration, error) {
	var away bool // some checks were out at the last look
	var lastHead int64
	return func() (time.Duration, error) {
		now := time.Now()
		due, err := m.dueBy(ctx, now)
		if err != nil {
			return 0, err
		}
		head, err := m.Store.Head(ctx)
		if err != nil {
			return 0, err
		}
		if away || head != lastHead {
			m.stored.send()
		}
		if away, lastHead = len(due) > 0, head; away {
			return pollEvery, m.Dispatch(ctx, due)
		}
		return m.untilNext(ctx, now)
	}
}

// CheckDue checks those of the watches that are still due, the longest waiting first.
func (m *Monitor) CheckDue(ctx context.Context, ids []int64) error {
	due, err := m.Store.Watches(ctx, hashstore.WatchQuery{IDs: ids, DueBy: time.Now()})
	if err != nil {
		return err
	}
	slices.SortStableFunc(due, func(a, b hashstore.Watch) int { return a.Due.Compare(b.Due) })
	return m.Check(ctx, due, m.logReport)
}

// NeedsBrowser reports whether a watch has render=browser.
func NeedsBrowser(w *hashstore.Watch) bool {
	line, _ := parseLink(w.Listing.Link) // its check reports the error
	return line.Options.Browser
}
