package monitor

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

const (
	// maxSleep bounds how long a jump of the clock, a suspend or another process's work goes unseen.
	maxSleep = time.Minute
	// retryAfter is the wait before work that the store or the disk refused is tried again.
	retryAfter = 10 * time.Second
	// minPause lets the checks and results that follow each other closely be handled together.
	minPause = 200 * time.Millisecond
)

// Run keeps checking on schedule, reloading and publishing until ctx ends. It
// outlasts every fault: what fails is logged and tried again.
func (m *Monitor) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	reload := make(signal, 1)
	loops.Go(func() { m.Source.Follow(ctx, m.Every, reload.send) })
	if err := m.Reload(ctx); err != nil {
		m.logFault(ctx, err)
	}
	// A reload also mends due times that a wrong clock has set.
	loops.Go(func() {
		m.repeat(ctx, reload, 2*m.Every, func() (time.Duration, error) { return 2 * m.Every, m.Reload(ctx) })
	})
	loops.Go(func() { m.repeat(ctx, m.stored, 0, func() (time.Duration, error) { return m.Every, m.settle(ctx) }) })

	busy := &inFlight{ids: map[int64]bool{}}
	m.repeat(ctx, m.rescheduled, 0, func() (time.Duration, error) { return m.startDue(ctx, busy, &loops) })
	loops.Wait()
	// Results may have been stored while stopping.
	return publish.Write(context.WithoutCancel(ctx), m.Store, m.Publish)
}

// repeat does work after wait, and again when woken or after the time that work
// returns. Pauses keep it to a fifth of the time, however long the list is.
func (m *Monitor) repeat(ctx context.Context, wake signal, wait time.Duration, work func() (time.Duration, error)) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-wake:
		case <-time.After(wait):
		}
		began := time.Now()
		var err error
		if wait, err = work(); err != nil {
			m.logFault(ctx, err)
			wait = retryAfter
		}
		pause := min(max(minPause, 4*time.Since(began)), maxSleep)
		sleep(ctx, pause)
		wait -= pause
	}
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

func (m *Monitor) logFault(ctx context.Context, err error) {
	if errors.Is(err, ErrNoList) {
		m.warn(err.Error())
	} else if ctx.Err() == nil {
		m.Log.Error().Msg(err.Error())
	}
}

// settle brings the published files up to date.
func (m *Monitor) settle(ctx context.Context) error {
	forgave, err := m.review(ctx, false)
	if err != nil {
		return err
	}
	if forgave {
		m.Log.Warn().Msg(networkDown)
	}
	if m.Published != nil {
		defer m.Published() // readers of the log need not wait for a directory that cannot be written
	}
	return publish.Write(ctx, m.Store, m.Publish)
}

// startDue starts the checks that are due, and returns the time until the next.
func (m *Monitor) startDue(ctx context.Context, busy *inFlight, loops *sync.WaitGroup) (time.Duration, error) {
	now := time.Now()
	due, err := busy.claim(func() ([]hashstore.Watch, error) {
		due, err := m.Store.Watches(ctx, hashstore.WatchQuery{DueBy: now})
		return slices.DeleteFunc(due, func(w hashstore.Watch) bool { return !m.inGroups(w) }), err
	})
	if err != nil {
		return 0, err
	}
	if len(due) > 0 {
		loops.Go(func() { m.checkDue(ctx, due, busy) })
	}
	next, err := m.Store.NextDue(ctx, now)
	if next.IsZero() {
		return maxSleep, err
	}
	return min(time.Until(next), maxSleep), err
}

func (m *Monitor) checkDue(ctx context.Context, due []hashstore.Watch, busy *inFlight) {
	left := make(map[int64]string, len(due))
	for _, w := range due {
		left[w.ID] = w.Status.Error
	}
	err := m.Check(ctx, due, func(r Report) {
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
		m.logFault(ctx, err)
		sleep(ctx, m.MinEvery) // the pages are not to suffer for a store that takes no results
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

// done releases a watch. At the first lull in each interval it returns a summary of the checks since the last.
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
