package monitor

import (
	"context"
	"errors"
	"maps"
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

func (f *inFlight) release(ids map[int64]bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.ids, func(id int64, _ bool) bool { return ids[id] })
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

// Other processes cannot wake Run, so it looks for their work this often.
const (
	busyPoll = 500 * time.Millisecond // while checks are pending
	idlePoll = 5 * time.Second
)

// dispatcher returns Run's step for when checks go through Dispatch: it hands
// out those that are due, and returns the time until it should look again.
func (m *Monitor) dispatcher(ctx context.Context) func() (time.Duration, error) {
	var wasPending bool
	var lastHead int64
	return func() (time.Duration, error) {
		now := time.Now()
		pending, err := m.Dispatch(ctx)
		if err != nil {
			return 0, err
		}
		head, err := m.Store.Head(ctx)
		if err != nil {
			return 0, err
		}
		if head != lastHead {
			m.stored.send()
		} else if wasPending {
			m.publishLater()
		}
		if wasPending, lastHead = pending, head; pending {
			return busyPoll, nil
		}
		next, err := m.untilNext(ctx, now)
		return min(next, idlePoll), err
	}
}

// Due returns those of the watches that Run should have checked by now, the longest waiting first.
func (m *Monitor) Due(ctx context.Context, ids []int64) ([]reconcile.Watch, error) {
	due, err := m.stillDue(ctx, hashstore.WatchQuery{IDs: ids, DueBy: time.Now()}, m.Groups)
	return reconcile.ParseAll(due), err
}

// CheckDue checks those of the watches that are still due, the longest waiting
// first. It starts downloads for no longer than turn after the first, and the rest stay due.
func (m *Monitor) CheckDue(ctx context.Context, ids []int64, turn time.Duration) error {
	due, err := m.stillDue(ctx, hashstore.WatchQuery{IDs: ids, DueBy: time.Now()}, nil)
	if err != nil {
		return err
	}
	began := sync.OnceValue(time.Now)
	err = m.checkWhile(ctx, reconcile.ParseAll(due), m.logReportOnce(due), func() bool { return time.Since(began()) <= turn })
	if errors.Is(err, errLeft) {
		return nil
	}
	return err
}
