// Package monitor decides when things happen: when the list is read again, when
// each watch is checked, and when the results are published.
package monitor

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/fetch"
	"pagefeed/internal/fetch/browser"
	"pagefeed/publish"
	"pagefeed/watch"
)

const day = 24 * time.Hour

// Options configure a Monitor. A number left at zero gets its documented default.
type Options struct {
	Store   *hashstore.Store
	Source  watch.Source
	Client  *fetch.Client
	Publish publish.Options
	Log     zerolog.Logger

	Groups       []string // check these groups only
	Every        time.Duration
	MinEvery     time.Duration
	Connections  int
	PerHost      int
	FailAfter    int
	GiveUpAfter  time.Duration
	Keep         int
	KeepVersions int  // zero keeps none
	PublicState  bool // anyone can read the state, so it may hold nothing private

	// ReadList, if set, is called in place of Source.Read.
	ReadList func(context.Context) (watch.List, error)
	// Lint, if set, finds faults in the list that only the operator's settings reveal.
	Lint func(watch.List) []string
	// Published, if set, is called whenever Run may have added entries.
	Published func()
	// Dispatch, if set, is called again and again to hand Run's due checks to
	// whoever calls CheckDue. It reports whether any are still pending.
	Dispatch func(ctx context.Context) (pending bool, err error)
}

// Monitor checks the watches of one state. It is safe for concurrent use.
type Monitor struct {
	Options

	checker         *check.Checker
	downloads, tabs *queue

	rescheduled signal      // due times may have moved
	stored      signal      // the published files may be out of date
	postponed   atomic.Bool // stored is about to be sent
	warned      warnings
}

// New returns a Monitor.
func New(o Options) *Monitor {
	o.Every = cmp.Or(o.Every, time.Hour)
	o.MinEvery = cmp.Or(o.MinEvery, 5*time.Minute)
	o.Connections = cmp.Or(o.Connections, 50)
	o.PerHost = cmp.Or(o.PerHost, 6)
	o.FailAfter = cmp.Or(o.FailAfter, 3)
	o.GiveUpAfter = cmp.Or(o.GiveUpAfter, 365*day)
	o.Keep = cmp.Or(o.Keep, 1000)
	o.Publish.Entries = cmp.Or(o.Publish.Entries, 50)
	m := &Monitor{
		Options:     o,
		downloads:   newQueue(o.Connections, o.PerHost),
		tabs:        newQueue(browser.Tabs, o.PerHost),
		rescheduled: make(signal, 1),
		stored:      make(signal, 1),
	}
	m.checker = check.New(check.Options{
		Store: o.Store, Client: o.Client, Log: o.Log,
		Backlog: o.Publish.Entries, Keep: o.Keep, KeepVersions: o.KeepVersions, FailAfter: o.FailAfter, GiveUpAfter: o.GiveUpAfter,
		Interval: m.interval, NextCheck: m.nextCheck,
	})
	return m
}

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
