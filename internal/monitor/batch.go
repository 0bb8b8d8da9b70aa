package monitor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"pagefeed/internal/check"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
)

// A transaction takes the results that arrive within batchWait, up to these
// sizes. A sync to disk for each result would cost more than its check.
const (
	batchWait    = 250 * time.Millisecond
	batchResults = 500
	batchBytes   = 2 << 20
)

// stopWait is how long a stopped pass waits for the checks under way. One that is deep
// in a huge page takes longer, and is done again by the next pass.
const stopWait = 500 * time.Millisecond

// errLeft says that checkWhile left some watches unchecked.
var errLeft = errors.New("some watches were left for later")

// Check checks the watches and stores the results, calling report after
// each is stored. A page that fails is a result: an error is the store's or
// ctx's. Calls that overlap share the limits on connections.
func (m *Monitor) Check(ctx context.Context, watches []reconcile.Watch, report func(Report)) error {
	return m.checkWhile(ctx, watches, report, func() bool { return true })
}

// checkWhile is Check, but asks proceed before each download, and leaves as they are the watches that it refuses.
func (m *Monitor) checkWhile(ctx context.Context, watches []reconcile.Watch, report func(Report), proceed func() bool) error {
	if err := m.checker.LoadRests(ctx); err != nil {
		return err
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	finished := make(chan *check.Result, m.Connections)
	waiting, stopWaiting := context.WithCancel(context.WithoutCancel(ctx))
	defer stopWaiting()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopWait, stopWaiting) })()
	m.enqueue(ctx, watches, proceed, func(r *check.Result) {
		select {
		case finished <- r:
		case <-waiting.Done():
		}
	})

	var batch []*check.Result
	var size int
	var aborted error
	var timeout <-chan time.Time
	for left := len(watches); left > 0; {
		select {
		case r := <-finished:
			left--
			if r.Aborted != nil {
				aborted = cmp.Or(aborted, r.Aborted)
			} else if batch, size = append(batch, r), size+r.Size(); len(batch) == 1 {
				timeout = time.After(batchWait)
			}
			if left > 0 && len(batch) < batchResults && size < batchBytes {
				continue
			}
		case <-timeout:
		case <-waiting.Done():
			left = 0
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
func (m *Monitor) enqueue(ctx context.Context, watches []reconcile.Watch, proceed func() bool, finish func(*check.Result)) {
	jobs := map[*queue][]job{}
	for _, sharing := range byDownload(watches) {
		line, queue := &sharing[0].Line, m.downloads
		if line.Options.Browser {
			queue = m.tabs
		}
		host := fetch.Host(line.URL)
		jobs[queue] = append(jobs[queue], job{host: host, run: func() {
			for _, r := range m.checkOnHost(ctx, host, sharing, proceed) {
				finish(r)
			}
		}})
	}
	for queue, jobs := range jobs {
		queue.add(jobs)
	}
}

// checkOnHost checks watches that share a download, once no other process of a cluster is using their host.
func (m *Monitor) checkOnHost(ctx context.Context, host string, watches []reconcile.Watch, proceed func() bool) []*check.Result {
	release, err := m.Store.DB().LockHost(ctx, host)
	if err == nil {
		defer release()
		if proceed() {
			return m.checker.Check(ctx, watches)
		}
	}
	return slices.Repeat([]*check.Result{{Aborted: cmp.Or(err, errLeft)}}, len(watches))
}

// byDownload groups the watches that have the same download, in the order of the first of each.
func byDownload(watches []reconcile.Watch) [][]reconcile.Watch {
	groups, index := make([][]reconcile.Watch, 0, len(watches)), make(map[fetch.Request]int, len(watches))
	for i := range watches {
		download := check.SharedRequest(watches[i].Line)
		if at, known := index[download]; known {
			groups[at] = append(groups[at], watches[i])
		} else {
			index[download], groups = len(groups), append(groups, watches[i:i+1:i+1])
		}
	}
	return groups
}

func (m *Monitor) commit(ctx context.Context, results []*check.Result, report func(Report)) error {
	if len(results) == 0 {
		return nil
	}
	reports, err := m.checker.Commit(ctx, results)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(results, func(r *check.Result) bool { return !r.Routine }) {
		m.stored.send()
	} else {
		m.publishLater()
	}
	for _, r := range reports {
		report(r)
	}
	return nil
}
