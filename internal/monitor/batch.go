package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/fetch"
)

// A transaction takes the results that arrive within batchWait, up to these
// sizes. A sync to disk for each result would cost more than its check.
const (
	batchWait    = 250 * time.Millisecond
	batchResults = 500
	batchBytes   = 2 << 20
)

// errLeft says that checkWhile left some watches unchecked.
var errLeft = errors.New("some watches were left for later")

// Check checks the watches and stores the results, calling report, if set, after
// each is stored. A page that fails is a result: an error is the store's or
// ctx's. Calls that overlap share the limits on connections.
func (m *Monitor) Check(ctx context.Context, watches []hashstore.Watch, report func(Report)) error {
	return m.checkWhile(ctx, watches, report, func() bool { return true })
}

// checkWhile is Check, but asks proceed before each download, and leaves as they are the watches that it refuses.
func (m *Monitor) checkWhile(ctx context.Context, watches []hashstore.Watch, report func(Report), proceed func() bool) error {
	if err := m.rests.load(ctx, m.Store); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	finished := make(chan *check, m.Connections)
	m.enqueue(ctx, watches, proceed, finished)

	var batch []*check
	var size int
	var aborted error
	var timeout <-chan time.Time
	for left := len(watches); left > 0; {
		select {
		case c := <-finished:
			left--
			if c.aborted != nil {
				aborted = cmp.Or(aborted, c.aborted)
			} else if batch, size = append(batch, c), size+c.size(); len(batch) == 1 {
				timeout = time.After(batchWait)
			}
			if left > 0 && len(batch) < batchResults && size < batchBytes {
				continue
			}
		case <-timeout:
		}
		// What has been checked is kept even when the program is stopping.
		if err := m.commit(context.WithoutCancel(ctx), batch, report); err != nil {
			fail(err)
		}
		batch, size, timeout = nil, 0, nil
	}
	return cmp.Or(context.Cause(ctx), aborted)
}

// enqueue makes one job of the watches that can share a download.
func (m *Monitor) enqueue(ctx context.Context, watches []hashstore.Watch, proceed func() bool, finished chan<- *check) {
	sharers := make([][]queuedWatch, 0, len(watches))
	places := make(map[fetch.Request]int, len(watches))
	for i := range watches {
		w := queued(&watches[i])
		if place, shared := places[requestFor(w.line)]; shared {
			sharers[place] = append(sharers[place], w)
		} else {
			places[requestFor(w.line)], sharers = len(sharers), append(sharers, []queuedWatch{w})
		}
	}
	var downloads, tabs []job
	for _, watches := range sharers {
		request := requestFor(watches[0].line)
		j := job{host: fetch.Host(request.URL), run: func() {
			if !proceed() {
				for range watches {
					finished <- &check{aborted: errLeft}
				}
				return
			}
			for _, c := range m.visit(ctx, request, watches) {
				finished <- c
			}
		}}
		if request.Browser {
			tabs = append(tabs, j)
		} else {
			downloads = append(downloads, j)
		}
	}
	m.downloads.add(downloads)
	m.tabs.add(tabs)
}

func (m *Monitor) commit(ctx context.Context, checks []*check, report func(Report)) error {
	if len(checks) == 0 {
		return nil
	}
	batch := hashstore.Batch{Keep: m.Keep, Results: make([]hashstore.Result, len(checks))}
	for i, c := range checks {
		batch.Results[i] = c.Result
	}
	stale, err := m.Store.Commit(ctx, batch)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(checks, func(c *check) bool { return !c.routine }) {
		m.stored.send()
	} else {
		m.publishLater()
	}
	if report == nil {
		return nil
	}
	for _, c := range checks {
		r := Report{Watch: &c.Watch, Outcome: c.Watch.Status.Outcome, Error: c.Watch.Status.Error, Entries: len(c.Entries)}
		if slices.Contains(stale, c.Watch.ID) {
			c.skipped = "another check or an edit of its line came first"
		}
		if c.skipped != "" {
			r = Report{Watch: &c.Watch, Outcome: hashstore.OutcomeSkipped, Error: c.skipped}
		}
		report(r)
	}
	return nil
}
