package monitor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
)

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
	due, err := m.stillDue(ctx, ids)
	return slices.DeleteFunc(due, func(w reconcile.Watch) bool { return !reconcile.InGroups(w.Watch, m.Groups) }), err
}

func (m *Monitor) stillDue(ctx context.Context, ids []int64) ([]reconcile.Watch, error) {
	due, err := m.Store.Watches(ctx, hashstore.WatchQuery{IDs: ids, DueBy: time.Now()})
	slices.SortStableFunc(due, func(a, b hashstore.Watch) int { return a.Due.Compare(b.Due) })
	return reconcile.ParseAll(due), err
}

// CheckDue checks those of the watches that are still due, the longest waiting
// first. It starts downloads for no longer than turn after the first, and the rest stay due.
func (m *Monitor) CheckDue(ctx context.Context, ids []int64, turn time.Duration) error {
	due, err := m.stillDue(ctx, ids)
	if err != nil {
		return err
	}
	oldErrors := make(map[int64]string, len(due))
	for _, w := range due {
		oldErrors[w.ID] = w.Status.Error
	}
	began := sync.OnceValue(time.Now)
	err = m.checkWhile(ctx, due, func(r Report) {
		// An outage is logged once, not at every check.
		if r.Outcome != hashstore.OutcomeFailed || r.Error != oldErrors[r.Watch.ID] {
			m.logReport(r)
		}
	}, func() bool { return time.Since(began()) <= turn })
	if errors.Is(err, errLeft) {
		return nil
	}
	return err
}
