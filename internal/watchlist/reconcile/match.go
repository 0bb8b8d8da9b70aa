package reconcile

import (
	"context"
	"fmt"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// identity is what a line and a stored watch are matched by.
type identity struct {
	url, feed, options string
}

// matchKeys go from the strictest to the loosest. Each keeps the fields that must agree.
var matchKeys = []func(identity) identity{
	func(i identity) identity { return identity{url: i.url, feed: i.feed, options: i.options} },
	func(i identity) identity { return identity{url: i.url, feed: i.feed} },
	func(i identity) identity { return identity{url: i.url} },
	func(i identity) identity { return identity{feed: i.feed} },
}

// Lookup returns for each watch of the list the stored one that it continues, or nil. It writes nothing.
func Lookup(ctx context.Context, store *hashstore.Store, list watch.List) ([]*hashstore.Watch, error) {
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
	return match(linesOf(list.Watches), feeds, stored), err
}

// StoredNames returns the present and former names of the stored feeds that the list continues. It writes nothing.
func StoredNames(ctx context.Context, store *hashstore.Store, list watch.List) (names []string, err error) {
	matches, err := Lookup(ctx, store, list)
	if err != nil {
		return nil, err
	}
	continued := map[string]bool{}
	for _, w := range matches {
		if w != nil {
			continued[w.Listing.FeedID] = true
		}
	}
	feeds, err := store.AllFeeds(ctx)
	for _, feed := range feeds {
		if continued[feed.ID] {
			names = append(append(names, feed.Name), feed.FormerNames...)
		}
	}
	return names, err
}

// match returns for each line the stored watch that it continues, or nil. So a
// line keeps its history through an edit of its options, description or URL.
func match(lines []line, feeds []hashstore.Feed, stored []hashstore.Watch) []*hashstore.Watch {
	unclaimed := make(map[string]int, len(stored))
	for i := range stored {
		if _, duplicate := unclaimed[stored[i].Listing.Link]; !duplicate || stored[i].Listing.Removed.IsZero() {
			unclaimed[stored[i].Listing.Link] = i
		}
	}
	matches := make([]*hashstore.Watch, len(lines))
	claimed := make([]bool, len(stored))
	open := map[int]identity{}
	for i, line := range lines {
		if s, same := unclaimed[line.link]; same && !claimed[s] {
			matches[i], claimed[s] = &stored[s], true
		} else {
			open[i] = identity{url: line.URL, feed: line.Feed, options: line.Options.String()}
		}
	}
	if len(open) == 0 {
		return matches
	}

	names := make(map[string]string, len(feeds))
	for _, feed := range feeds {
		names[feed.ID] = feed.Name
	}
	live, removed := map[int]identity{}, map[int]identity{}
	for i, w := range stored {
		if claimed[i] {
			continue
		}
		pool := live
		if !w.Listing.Removed.IsZero() {
			pool = removed
		}
		pool[i] = identity{url: w.Listing.URL, feed: names[w.Listing.FeedID], options: Parse(&w).Line.Options.String()}
	}
	for _, keyOf := range matchKeys {
		for _, pool := range []map[int]identity{live, removed} {
			candidates := unique(pool, keyOf)
			for key, i := range unique(open, keyOf) {
				if s, found := candidates[key]; found {
					matches[i] = &stored[s]
					delete(open, i)
					delete(pool, s)
				}
			}
		}
	}
	return matches
}

// unique indexes the identities whose key no other has.
func unique(identities map[int]identity, keyOf func(identity) identity) map[identity]int {
	count := map[identity]int{}
	for _, id := range identities {
		count[keyOf(id)]++
	}
	index := map[identity]int{}
	for i, id := range identities {
		if key := keyOf(id); count[key] == 1 && key != (identity{}) {
			index[key] = i
		}
	}
	return index
}

// FindFeeds returns the ids of the named feeds.
func FindFeeds(feeds []hashstore.Feed, names []string) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, name := range names {
		feed, err := FindFeed(feeds, name)
		if err != nil {
			return nil, err
		}
		for _, other := range feeds { // a private and a public feed may have one name
			if other.Name == feed.Name {
				ids[other.ID] = true
			}
		}
	}
	return ids, nil
}

// FindFeed returns the feed with a name, or with a description that gives that name.
func FindFeed(feeds []hashstore.Feed, name string) (hashstore.Feed, error) {
	for _, feed := range feeds {
		if feed.Name == name {
			return feed, nil
		}
	}
	for _, feed := range feeds {
		if feed.Name == watch.Name(name) || slices.Contains(feed.FormerNames, name) {
			return feed, nil
		}
	}
	return hashstore.Feed{}, fmt.Errorf("no feed is named %q; `pagefeed list` shows the names", name)
}
