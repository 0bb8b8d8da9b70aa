package monitor

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

// Purge deletes the history and the files of the named feeds, or with no names
// of all the feeds in the monitor's groups. It returns how many they were.
func (m *Monitor) Purge(ctx context.Context, names []string) (int, error) {
	release, err := m.Store.Lock(ctx, "list")
	if err != nil {
		return 0, err
	}
	defer release()
	feeds, err := m.doomed(ctx, names)
	if err != nil {
		return 0, err
	}
	ids := make([]string, len(feeds))
	for i, feed := range feeds {
		ids[i] = feed.ID
	}
	// The files go first: were the store purged and this cut short, nothing would know of them.
	everything := len(names) == 0 && len(m.Groups) == 0
	if everything {
		err = publish.RemoveAll(m.Publish.Dir)
	} else {
		err = publish.Remove(m.Publish.Dir, feeds...)
	}
	if err != nil {
		return 0, err
	}
	if err := m.Store.Purge(ctx, ids...); err != nil || everything {
		return len(feeds), err
	}
	return len(feeds), publish.Write(ctx, m.Store, m.Publish)
}

func (m *Monitor) doomed(ctx context.Context, names []string) ([]hashstore.Feed, error) {
	feeds, err := m.Store.Feeds(ctx)
	if err != nil {
		return nil, err
	}
	picked, err := findFeeds(feeds, names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		watches, err := m.Store.Watches(ctx, hashstore.WatchQuery{})
		if err != nil {
			return nil, err
		}
		for _, w := range watches {
			picked[w.Listing.FeedID] = picked[w.Listing.FeedID] || m.inGroups(w)
		}
	}
	return slices.DeleteFunc(feeds, func(feed hashstore.Feed) bool { return !picked[feed.ID] }), nil
}
