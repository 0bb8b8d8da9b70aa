package monitor

import (
	"context"
	"errors"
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
