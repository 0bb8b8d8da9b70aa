package check

import (
	"context"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
)

// Review adds the entries that no single check can decide on: `failing`, which
// must not blame a page for our own network, and `ended`. reached says that
// some server has just answered. It reports whether it put failures down to our own network.
func (k *Checker) Review(ctx context.Context, reached bool) (networkDown bool, err error) {
	watches, err := k.Store.Watches(ctx, hashstore.WatchQuery{Troubled: true, Private: true})
	if slices.ContainsFunc(watches, func(w hashstore.Watch) bool { return w.Status.Unreachable }) {
		watches, err = k.Store.Watches(ctx, hashstore.WatchQuery{Private: true}) // the others tell whether our own network is up
	}
	if err != nil {
		return false, err
	}
	now := time.Now()
	lastAnswer, offline := network(watches, now)
	batch := hashstore.Batch{Keep: k.Keep}
	for _, w := range watches {
		var entries []hashstore.Entry
		status := &w.Status
		ourFault := offline && !reached && status.Unreachable
		outage := reconcile.Listed(&w) && status.Failures >= k.FailAfter && !status.Failing
		switch {
		case w.Listing.Unselected:
			continue
		case status.Ended:
			if w.Listing.Removed.IsZero() || status.LinkHash == "" {
				continue
			}
			status.LinkHash = "" // back on the list, it will count as edited
		case !w.Listing.Removed.IsZero() && now.Sub(w.Listing.Removed) >= day:
			status.Ended, status.LinkHash = true, ""
			entries = append(entries, removedEntry(&w, now))
		case outage && ourFault && status.FailingSince.After(lastAnswer):
			status.Failures, status.FailingSince, networkDown = 0, time.Time{}, true
		case outage:
			status.Failing = true
			entries = append(entries, failingEntry(&w, now))
		case reconcile.Listed(&w) && status.Failing && !ourFault && status.Checked.Sub(status.FailingSince) >= k.GiveUpAfter:
			status.Ended, w.Due = true, time.Time{}
			entries = append(entries, givenUpEntry(&w, k.GiveUpAfter, now))
		default:
			continue
		}
		batch.Results = append(batch.Results, hashstore.Result{Watch: w, Entries: entries})
	}
	if len(batch.Results) > 0 {
		_, err = k.Store.Commit(ctx, batch) // a watch that was written meanwhile is reviewed the next time
	}
	return networkDown, err
}

// network returns when a server last answered, and whether several hosts have
// been tried in vain since. One silent host says nothing about our own network.
func network(watches []hashstore.Watch, now time.Time) (lastAnswer time.Time, offline bool) {
	for _, w := range watches {
		if checked := w.Status.Checked; !w.Status.Unreachable && checked.After(lastAnswer) && !checked.After(now) {
			lastAnswer = checked
		}
	}
	silent := map[string]bool{}
	for _, w := range watches {
		if w.Status.Unreachable && w.Status.Checked.After(lastAnswer) {
			silent[fetch.Host(w.Listing.URL)] = true
		}
	}
	return lastAnswer, len(silent) > 1
}
