// Package catalog reads the state for the outputs: feeds with their watches,
// groups and health, and which entries belong in each feed file.
package catalog

import (
	"cmp"
	"context"
	"slices"

	"pagefeed/hashstore"
)

// Feed is a feed with its watches, of which there is at least one.
type Feed struct {
	hashstore.Feed
	Watches []*hashstore.Watch // by id
	Names   []string           // where it is published: its name, then the former ones that no other feed has
}

// Read returns every feed, by name.
func Read(ctx context.Context, store *hashstore.Store) ([]Feed, error) {
	stored, err := store.Feeds(ctx)
	if err != nil {
		return nil, err
	}
	watches, err := store.Watches(ctx, hashstore.WatchQuery{})
	if err != nil {
		return nil, err
	}
	byFeed := make(map[string][]*hashstore.Watch, len(stored))
	for i := range watches {
		w := &watches[i]
		w.Listing.Link, w.Status.Seen = "", nil // large, and only checks need them
		byFeed[w.Listing.FeedID] = append(byFeed[w.Listing.FeedID], w)
	}
	taken := make(map[string]bool, len(stored))
	for _, feed := range stored {
		taken[feed.Name] = true
	}
	feeds := make([]Feed, 0, len(stored))
	for _, feed := range stored {
		// Another process may have dropped the feed between the two queries.
		if own := byFeed[feed.ID]; len(own) > 0 {
			feed.Title = cmp.Or(feed.Title, feed.Name)
			names := []string{feed.Name}
			for _, former := range feed.FormerNames {
				if !taken[former] {
					names, taken[former] = append(names, former), true
				}
			}
			feeds = append(feeds, Feed{Feed: feed, Watches: own, Names: names})
		}
	}
	return feeds, nil
}

// Watches returns the watches that are in any of the named groups, or all if none is named.
func Watches(ctx context.Context, store *hashstore.Store, groups []string) ([]hashstore.Watch, error) {
	all, err := store.Watches(ctx, hashstore.WatchQuery{})
	return slices.DeleteFunc(all, func(w hashstore.Watch) bool { return !InGroups(w.Listing.Groups, groups) }), err
}

// InGroups reports whether any of the groups has one of the names. With no names, it is true.
func InGroups(groups []hashstore.Group, names []string) bool {
	return len(names) == 0 || slices.ContainsFunc(groups, func(g hashstore.Group) bool { return slices.Contains(names, g.Name) })
}

// Removed reports whether all of the feed's watches have left the list.
func (f Feed) Removed() bool { return !slices.ContainsFunc(f.Watches, listed) }

func listed(w *hashstore.Watch) bool { return w.Listing.Removed.IsZero() }

// Current returns the watches that are on the list, or all if none is.
func (f Feed) Current() []*hashstore.Watch {
	if len(f.Watches) == 1 || f.Removed() {
		return f.Watches
	}
	return slices.DeleteFunc(slices.Clone(f.Watches), func(w *hashstore.Watch) bool { return !listed(w) })
}

// URL returns the address of the feed's first page.
func (f Feed) URL() string { return f.Current()[0].Listing.URL }

// Groups returns the groups of the feed's current watches, each once.
func (f Feed) Groups() []hashstore.Group {
	var groups []hashstore.Group
	for _, w := range f.Current() {
		for _, group := range w.Listing.Groups {
			if !slices.ContainsFunc(groups, func(g hashstore.Group) bool { return g.Name == group.Name }) {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// Health is how a watch is doing.
type Health string

// A watch stays OK through a failure too brief to get a failing entry.
const (
	OK      Health = "ok"
	Waiting Health = "waiting" // for its first successful check
	Failing Health = "failing"
	Paused  Health = "paused" // given up
	Broken  Health = "broken" // its line has an error
	Removed Health = "removed"
)

// HealthOf returns the health of a watch.
func HealthOf(w *hashstore.Watch) Health {
	switch {
	case !listed(w):
		return Removed
	case w.Listing.Broken:
		return Broken
	case w.Status.Ended:
		return Paused
	case w.Status.Failing:
		return Failing
	case w.Status.Started.IsZero():
		return Waiting
	}
	return OK
}
