package monitor

import (
	"context"
	"errors"
	"sync"
	"time"

	"pagefeed/publish"
)

// A signal wakes a loop. Those sent while the loop is busy count as one.
type signal chan struct{}

func (s signal) send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

const (
	// maxSleep bounds how long a jump of the clock, a suspend or another process's work goes unseen.
	maxSleep = time.Minute
	// retryAfter is the wait before work that the store or the disk refused is tried again.
	retryAfter = 10 * time.Second
	// minPause lets the checks and results that follow each other closely be handled together.
	minPause = 200 * time.Millisecond
)

// Run keeps checking on schedule, reloading and publishing until ctx ends. It
// survives every error: what fails is logged and tried again.
func (m *Monitor) Run(ctx context.Context) error {
	var loops sync.WaitGroup
	reload := make(signal, 1)
	loops.Go(func() { m.Source.Follow(ctx, m.Every, reload.send) })
	if err := m.Reload(ctx); err != nil {
		m.logError(ctx, err)
	}
	// A reload also mends due times that a wrong clock has set.
	loops.Go(func() {
		m.repeat(ctx, reload, 2*m.Every, func() (time.Duration, error) { return 2 * m.Every, m.Reload(ctx) })
	})
	loops.Go(func() {
		m.repeat(ctx, m.stored, 0, func() (time.Duration, error) { return m.Every, m.publishChanges(ctx) })
	})

	busy := &inFlight{ids: map[int64]bool{}}
	step := func() (time.Duration, error) { return m.startDue(ctx, busy, &loops) }
	if m.Dispatch != nil {
		step = m.dispatcher(ctx)
	}
	m.repeat(ctx, m.rescheduled, 0, step)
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
			m.logError(ctx, err)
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

func (m *Monitor) logError(ctx context.Context, err error) {
	if errors.Is(err, ErrNoList) {
		m.warn(err.Error())
	} else if ctx.Err() == nil {
		m.Log.Error().Msg(err.Error())
	}
}

// publishLater lets checks with no news share one publishing, which costs as
// much as the list is long. It waits no longer than a page does for its next check.
func (m *Monitor) publishLater() {
	if m.postponed.CompareAndSwap(false, true) {
		time.AfterFunc(min(maxSleep, m.MinEvery, m.Every), func() {
			m.postponed.Store(false)
			m.stored.send()
		})
	}
}

// publishChanges brings the published files up to date.
func (m *Monitor) publishChanges(ctx context.Context) error {
	offline, err := m.checker.Review(ctx, false)
	if err != nil {
		return err
	}
	if offline {
		m.Log.Warn().Msg(networkDown)
	}
	if m.Published != nil {
		defer m.Published() // readers of the log need not wait for a directory that cannot be written
	}
	return publish.Write(ctx, m.Store, m.Publish)
}
