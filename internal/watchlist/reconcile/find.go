package reconcile

import (
	"fmt"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// FindFeeds returns the ids of the named feeds.
func FindFeeds(feeds []hashstore.Feed, names []string) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, name := range names {
		feed, err := FindFeed(feeds, name)
		if err != nil {
			return nil, err
		}
		ids[feed.ID] = true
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
