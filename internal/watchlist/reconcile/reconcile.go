// Package reconcile keeps the stored feeds and watches in step with the list's
// lines, so that a watch keeps its history through edits of its line.
package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// Reconciler works out what to store for a list.
type Reconciler struct {
	Store *hashstore.Store
	Dir   string // of the published files, from which a lost state is read back
	Log   zerolog.Logger
	// NextCheck returns when a watch is due.
	NextCheck func(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) time.Time
}

// Arrange returns how the list differs from the stored feeds and watches. It writes nothing.
func (r Reconciler) Arrange(ctx context.Context, list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) (hashstore.Arrangement, error) {
	now := time.Now()
	if len(feeds) > 0 {
		return r.difference(list, feeds, stored, now), nil
	}
	found, err := r.readBack(ctx, list, now)
	if err != nil {
		return found, err
	}
	edit := r.difference(list, found.Feeds, found.Watches, now)
	// Later rows overwrite earlier ones.
	found.Feeds = append(found.Feeds, edit.Feeds...)
	found.Watches = append(found.Watches, edit.Watches...)
	return found, nil
}

func (r Reconciler) difference(list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch, now time.Time) hashstore.Arrangement {
	lines, matches := matchAll(list, feeds, stored)
	names := nameFeeds(lines, matches, feeds, now)
	edit := hashstore.Arrangement{Feeds: names.changed(feeds)}
	note := func(old, w *hashstore.Watch) {
		sameDue := old.Due.Equal(w.Due) || (!old.Due.IsZero() && !w.Due.IsZero() && !old.Due.After(now) && !w.Due.After(now))
		if !sameDue || !sameListing(old.Listing, w.Listing) {
			edit.Watches = append(edit.Watches, *w)
		}
	}

	// Ids start from the clock, so that one of a purged watch is not given again.
	nextID := now.UnixMicro()
	if len(stored) > 0 {
		nextID = max(nextID, stored[len(stored)-1].ID+1)
	}
	onList := make(map[int64]bool, len(stored))
	for i, line := range lines {
		old := matches[i]
		if old == nil {
			old = &hashstore.Watch{ID: nextID}
			nextID++
		}
		w := *old
		if i < len(list.Watches) {
			w.Listing = listing(line)
		} else {
			w.Listing.Broken, w.Listing.Removed = true, time.Time{}
		}
		w.Listing.FeedID = names.byName[line.Feed].ID
		w.Due = r.NextCheck(&w, line.Schedules, now)
		onList[w.ID] = true
		note(old, &w)
	}
	for i, w := range stored {
		if onList[w.ID] {
			continue
		}
		if w.Listing.Removed.IsZero() {
			w.Listing.Removed = now
		}
		w.Listing.FeedID, w.Listing.Broken, w.Due = names.current(w.Listing.FeedID), false, time.Time{}
		note(&stored[i], &w)
	}
	return edit
}

// matchAll returns the list's watches and then its bad lines that continue a
// stored watch, each with its match. A bad line keeps its feed as it is.
func matchAll(list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) ([]watch.Watch, []*hashstore.Watch) {
	lines := slices.Clip(list.Watches)
	for _, problem := range list.Problems {
		if !problem.Warning && (problem.URL != "" || problem.Feed != "") {
			lines = append(lines, watch.Watch{URL: problem.URL, Feed: problem.Feed})
		}
	}
	matches := match(lines, feeds, stored)
	byID := make(map[string]*hashstore.Feed, len(feeds))
	for i := range feeds {
		byID[feeds[i].ID] = &feeds[i]
	}
	kept := len(list.Watches)
	for _, w := range matches[kept:] {
		if w != nil {
			feed := byID[w.Listing.FeedID]
			lines[kept], matches[kept] = watch.Watch{Feed: feed.Name, Title: feed.Title}, w
			kept++
		}
	}
	return lines[:kept], matches[:kept]
}
