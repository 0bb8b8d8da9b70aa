// Package reconcile keeps the stored feeds and watches in step with the list's
// lines, so that a watch keeps its history through edits of its line.
package reconcile

import (
	"context"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/watch"
)

// Reconciler works out what to store for a list.
type Reconciler struct {
	Store  *hashstore.Store
	Dir    string // of the published files, from which a lost state is read back
	Log    zerolog.Logger
	Groups []string // those that are worked on; none for all
	// Auth has the name of each [auth] section, and whether it makes its feeds private.
	Auth map[string]bool
	// NextCheck returns when a watch is due.
	NextCheck func(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) time.Time
}

// A Plan is what a list means for the state.
type Plan struct {
	Edit     hashstore.Arrangement // how the list differs from what is stored
	Problems []watch.Problem       // of lines, which only the state reveals
	Lines    Lines
}

// Plan compares the list with all the stored feeds and watches. It writes nothing.
func (r Reconciler) Plan(ctx context.Context, list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) (Plan, error) {
	now := time.Now()
	var found hashstore.Arrangement
	if len(feeds) == 0 {
		var err error
		if found, err = r.readBack(ctx, list, now); err != nil {
			return Plan{}, err
		}
		feeds, stored = found.Feeds, found.Watches
	}
	lines, problems := resolve(list, feeds, stored, r.Auth)
	plan := Plan{Problems: problems, Lines: make(Lines, len(list.Watches))}
	for i := range list.Watches {
		plan.Lines[lines[i].link] = &list.Watches[i]
	}
	edit := r.difference(lines, feeds, stored, now)
	// Later rows overwrite earlier ones.
	found.Feeds, found.Watches = append(found.Feeds, edit.Feeds...), append(found.Watches, edit.Watches...)
	plan.Edit = found
	return plan, nil
}

func (r Reconciler) difference(lines []line, feeds []hashstore.Feed, stored []hashstore.Watch, now time.Time) hashstore.Arrangement {
	// A bad line keeps its watch and its feed as they are, and gets none if it has none.
	lines = slices.DeleteFunc(lines, func(l line) bool { return l.bad && l.stored == nil })
	names := nameFeeds(lines, feeds, now)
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
	for _, line := range lines {
		old := line.stored
		if old == nil {
			old = &hashstore.Watch{ID: nextID, Listing: hashstore.Listing{Unselected: true}}
			nextID++
		}
		w := *old
		if line.bad {
			w.Listing.Broken, w.Listing.Removed = true, time.Time{}
		} else {
			w.Listing = listing(line.Watch, line.link)
		}
		w.Listing.Unselected = old.Listing.Unselected && !catalog.InGroups(w.Listing.Groups, r.Groups)
		w.Listing.FeedID = names.byKey[line.key()].ID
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

func listing(line watch.Watch, link string) hashstore.Listing {
	l := hashstore.Listing{URL: line.URL, Title: line.Title, Link: link}
	for _, group := range line.Groups {
		l.Groups = append(l.Groups, hashstore.Group(group))
	}
	return l
}

func sameListing(a, b hashstore.Listing) bool {
	return a.FeedID == b.FeedID && a.Link == b.Link && a.Broken == b.Broken && a.Unselected == b.Unselected &&
		a.Removed.Equal(b.Removed) && slices.Equal(a.Groups, b.Groups)
}
