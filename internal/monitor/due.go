package monitor

import (
	"context"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/watchlist/reconcile"
)

// startDue starts the checks that are due, and returns the time until the next.
func (m *Monitor) startDue(ctx context.Context, busy *inFlight, loops *sync.WaitGroup) (time.Duration, error) {
	now := time.Now()
	due, err := busy.claim(func() ([]hashstore.Watch, error) {
		return m.stillDue(ctx, hashstore.WatchQuery{DueBy: now, Private: true}, m.Groups)
	})
	if err != nil {
		return 0, err
	}
	if len(due) > 0 {
		loops.Go(func() { m.checkClaimed(ctx, due, busy) })
	}
	return m.untilNext(ctx, now)
}

func (m *Monitor) stillDue(ctx context.Context, query hashstore.WatchQuery, groups []string) ([]hashstore.Watch, error) {
	due, err := m.Store.Watches(ctx, query)
	slices.SortStableFunc(due, func(a, b hashstore.Watch) int { return a.Due.Compare(b.Due) })
	return slices.DeleteFunc(due, func(w hashstore.Watch) bool { return !catalog.InGroups(w.Listing.Groups, groups) }), err
}

func (m *Monitor) untilNext(ctx context.Context, now time.Time) (time.Duration, error) {
	next, err := m.Store.NextDue(ctx, now)
	if next.IsZero() {
		return maxSleep, err
	}
	return min(time.Until(next), maxSleep), err
}

func (m *Monitor) checkClaimed(ctx context.Context, due []hashstore.Watch, busy *inFlight) {
	log, left := m.logReportOnce(due), map[int64]bool{}
	for _, w := range due {
		left[w.ID] = true
	}
	err := m.Check(ctx, reconcile.ParseAll(due), func(r Report) {
		log(r)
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
	busy.release(left)
	m.rescheduled.send()
}
