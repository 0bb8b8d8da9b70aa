// Package reconcile keeps the stored feeds and watches in step with the list's
// lines, so that a watch keeps its history through edits of its line.
package reconcile

import (
	"context"
	"fmt"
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

// Arrange returns how the list differs from all the stored feeds and watches, and
// the problems of lines that only the state reveals. It writes nothing.
func (r Reconciler) Arrange(ctx context.Context, list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) (hashstore.Arrangement, []watch.Problem, error) {
	now := time.Now()
	var found hashstore.Arrangement
	if len(feeds) == 0 {
		var err error
		if found, err = r.readBack(ctx, list, now); err != nil {
			return found, nil, err
		}
		feeds, stored = found.Feeds, found.Watches
	}
	lines, problems := resolve(list, feeds, stored, r.Auth)
	edit := r.difference(lines, feeds, stored, now)
	// Later rows overwrite earlier ones.
	found.Feeds, found.Watches = append(found.Feeds, edit.Feeds...), append(found.Watches, edit.Watches...)
	return found, problems, nil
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
			w.Listing = listing(line.Watch)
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

// Watch is a stored watch with its line parsed. Checks and schedules work from
// it and never from the list, so a worker on another machine needs only the store.
type Watch struct {
	*hashstore.Watch
	Line      watch.Watch // only its URL is set if there is a LineError
	LineError error
}

// Parse parses the line of a stored watch.
func Parse(stored *hashstore.Watch) Watch {
	w := Watch{Watch: stored}
	if list := watch.Parse(stored.Listing.Link, watch.ParseOptions{}); len(list.Watches) == 1 {
		w.Line = list.Watches[0]
	} else {
		w.LineError = fmt.Errorf("this version of pagefeed cannot read the stored line %s", stored.Listing.Link)
	}
	w.Line.URL = stored.Listing.URL
	return w
}

// ParseAll parses the lines of stored watches.
func ParseAll(stored []hashstore.Watch) []Watch {
	watches := make([]Watch, len(stored))
	for i := range stored {
		watches[i] = Parse(&stored[i])
	}
	return watches
}

// Listed reports whether a watch is on the list, on a line with no error.
func Listed(w *hashstore.Watch) bool { return w.Listing.Removed.IsZero() && !w.Listing.Broken }

func listing(line watch.Watch) hashstore.Listing {
	l := hashstore.Listing{URL: line.URL, Title: line.Title, Link: line.String()}
	for _, group := range line.Groups {
		l.Groups = append(l.Groups, hashstore.Group(group))
	}
	return l
}

func sameListing(a, b hashstore.Listing) bool {
	return a.FeedID == b.FeedID && a.Link == b.Link && a.Broken == b.Broken && a.Unselected == b.Unselected &&
		a.Removed.Equal(b.Removed) && slices.Equal(a.Groups, b.Groups)
}
