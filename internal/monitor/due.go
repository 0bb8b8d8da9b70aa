package monitor

import (
	"context"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
)

// startDue starts the checks that are due, and returns the time until the next.
func (m *Monitor) startDue(ctx context.Context, busy *inFlight, loops *sync.WaitGroup) (time.Duration, error) {
	now := time.Now()
	due, err := busy.claim(func() ([]hashstore.Watch, error) { return m.dueBy(ctx, now) })
	if err != nil {
		return 0, err
	}
	if len(due) > 0 {
		loops.Go(func() { m.checkClaimed(ctx, due, busy) })
	}
	return m.untilNext(ctx, now)
}

func (m *Monitor) dueBy(ctx context.Context, now time.Time) ([]hashstore.Watch, error) {
	due, err := m.Store.Watches(ctx, hashstore.WatchQuery{DueBy: now})
	return slices.DeleteFunc(due, func(w hashstore.Watch) bool { return !reconcile.InGroups(&w, m.Groups) }), err
}

func (m *Monitor) untilNext(ctx context.Context, now time.Time) (time.Duration, error) {
	next, err := m.Store.NextDue(ctx, now)
	if next.IsZero() {
		return maxSleep, err
	}
	return min(time.Until(next), maxSleep), err
}

func (m *Monitor) checkClaimed(ctx context.Context, due []hashstore.Watch, busy *inFlight) {
	left := make(map[int64]string, len(due))
	for _, w := range due {
		left[w.ID] = w.Status.Error
	}
	err := m.Check(ctx, reconcile.ParseAll(due), func(r Report) {
		// An outage is logged once, not at every check.
		if r.Outcome != hashstore.OutcomeFailed || r.Error != left[r.Watch.ID] {
			m.logReport(r)
		}
		delete(left, r.Watch.ID)
		if summary, ready := busy.done(r, m.Every); ready {
			m.Log.Info().Msg(summary.String())
		}
		m.rescheduled.send()
	})
	if err != nil {
		m.logError(ctx, err)
		sleep(ctx, m.MinEvery) // do not download again and again while the store takes no results
	}
	for id := range left {
		busy.release(id)
	}
	m.rescheduled.send()
}

// inFlight is the watches that are being checked.
type inFlight struct {
	mu  sync.Mutex
	ids map[int64]bool

	summary    Summary // of the checks since
	summarised time.Time
}

// claim returns those of the watches that are not in flight, and marks them. No
// watch is released while they are read, or one just checked could still seem due.
func (f *inFlight) claim(read func() ([]hashstore.Watch, error)) ([]hashstore.Watch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	watches, err := read()
	watches = slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return f.ids[w.ID] })
	for _, w := range watches {
		f.ids[w.ID] = true
	}
	return watches, err
}

func (f *inFlight) release(id int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.ids, id)
}

// done releases a watch. Once in each interval, when no check is running, it returns a summary of the checks since the last.
func (f *inFlight) done(r Report, interval time.Duration) (summary Summary, ready bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.ids, r.Watch.ID)
	f.summary.add(r)
	if len(f.ids) > 0 || time.Since(f.summarised) < interval {
		return Summary{}, false
	}
	summary, f.summary, f.summarised = f.summary, Summary{}, time.Now()
	return summary, true
}
