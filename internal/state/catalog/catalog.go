// Package catalog reads the state for the outputs: feeds with their watches,
// groups and health, and which entries belong in each feed file.
//
// Only ReadAll gives private feeds, so an output is safe to publish unless it asks for them.
package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"pagefeed/hashstore"
)

// Feed is a feed with its watches, of which there is at least one.
type Feed struct {
	hashstore.Feed
	Watches []*hashstore.Watch // by id
	Names   []string           // where it is published: its name, then the former ones that no other feed has
}

// Feeds is every feed, by name, and sorted by who may see it.
type Feeds struct {
	Public, Private []Feed
	// Withdrawn are the names at which nothing may be published, though something may have been.
	Withdrawn []string
}

// Read returns the public feeds, by name.
func Read(ctx context.Context, store *hashstore.Store) ([]Feed, error) {
	feeds, err := ReadAll(ctx, store)
	return feeds.Public, err
}

// ReadAll returns the public and the private feeds. It leaves out the watches that --group has never selected.
func ReadAll(ctx context.Context, store *hashstore.Store) (Feeds, error) {
	watches, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if err != nil {
		return Feeds{}, err
	}
	// Feeds are read second, so that a watch which has just become private is not taken for public.
	stored, err := store.AllFeeds(ctx)
	if err != nil {
		return Feeds{}, err
	}
	byFeed := make(map[string][]*hashstore.Watch, len(stored))
	for i := range watches {
		if w := &watches[i]; !w.Listing.Unselected {
			w.Listing.Link, w.Status.Seen = "", nil // large, and only checks need them
			byFeed[w.Listing.FeedID] = append(byFeed[w.Listing.FeedID], w)
		}
	}
	feeds := Feeds{Public: make([]Feed, 0, len(stored))}
	taken := make(map[string]bool, len(stored))
	for _, own := range stored {
		feed := Feed{Feed: own, Watches: byFeed[own.ID], Names: []string{own.Name}}
		feed.Title = cmp.Or(feed.Title, feed.Name)
		if len(feed.Watches) > 0 && feed.Secret == "" {
			feeds.Public, taken[feed.Name] = append(feeds.Public, feed), true
			continue
		}
		if len(feed.Watches) > 0 {
			feeds.Private = append(feeds.Private, feed)
		}
		feeds.Withdrawn = append(append(feeds.Withdrawn, feed.Name), feed.FormerNames...)
	}
	for i := range feeds.Public {
		for _, former := range feeds.Public[i].FormerNames {
			if !taken[former] {
				feeds.Public[i].Names, taken[former] = append(feeds.Public[i].Names, former), true
			}
		}
	}
	feeds.Withdrawn = slices.DeleteFunc(feeds.Withdrawn, func(name string) bool { return taken[name] })
	return feeds, nil
}

// Watches returns the public watches that are in any of the named groups, or all if none is named.
func Watches(ctx context.Context, store *hashstore.Store, groups []string) ([]hashstore.Watch, error) {
	all, err := store.Watches(ctx, hashstore.WatchQuery{})
	return slices.DeleteFunc(all, func(w hashstore.Watch) bool { return !InGroups(w.Listing.Groups, groups) }), err
}

// EntriesAdded returns how many entries have ever been added to public feeds.
func EntriesAdded(ctx context.Context, store *hashstore.Store) (count int64, err error) {
	err = store.DB().QueryRowContext(ctx, `SELECT public_entries FROM counter`).Scan(&count)
	return count, store.DB().Explain(err)
}

// InGroups reports whether any of the groups has one of the names. With no names, it is true.
func InGroups(groups []hashstore.Group, names []string) bool {
	return len(names) == 0 || slices.ContainsFunc(groups, func(g hashstore.Group) bool { return g.HasName(names...) })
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

// UnreachableSince returns since when nothing could be reached, or the zero time if that is not so.
// It takes most watches to have gone silent after the last answer: a few dead hosts say nothing about the rest.
func UnreachableSince(feeds []Feed) (since time.Time) {
	var checked []*hashstore.Status
	var lastAnswer time.Time
	for _, feed := range feeds {
		for _, w := range feed.Watches {
			if health := HealthOf(w); w.Status.Checked.IsZero() || health == Removed || health == Broken || health == Paused {
				continue
			}
			if checked = append(checked, &w.Status); !w.Status.Unreachable && w.Status.Checked.After(lastAnswer) {
				lastAnswer = w.Status.Checked
			}
		}
	}
	var silent []time.Time
	for _, status := range checked {
		if status.Unreachable && status.UnreachableSince.After(lastAnswer) {
			silent = append(silent, status.UnreachableSince)
		}
	}
	if 2*len(silent) <= len(checked) {
		return time.Time{}
	}
	// The middle one is not moved by a host that died long before, or by a watch added since.
	slices.SortFunc(silent, time.Time.Compare)
	return silent[len(silent)/2]
}
