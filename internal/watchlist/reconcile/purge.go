package reconcile

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/publish"
)

// Purge deletes the history and the files of the named feeds, or with no names
// of all the feeds in the groups. It returns how many they were.
func Purge(ctx context.Context, store *hashstore.Store, files publish.Options, names, groups []string) (int, error) {
	release, err := store.Lock(ctx, "list")
	if err != nil {
		return 0, err
	}
	defer release()
	feeds, err := feedsToPurge(ctx, store, names, groups)
	if err != nil {
		return 0, err
	}
	// The files go first: were the store purged and this cut short, nothing would know of them.
	everything := len(names) == 0 && len(groups) == 0
	if everything {
		err = publish.RemoveAll(files.Dir)
	} else {
		err = publish.Remove(files.Dir, feeds...)
	}
	if err != nil {
		return 0, err
	}
	if err := catalog.Purge(ctx, store, feeds); err != nil || everything {
		return len(feeds), err
	}
	return len(feeds), publish.Write(ctx, store, files)
}

func feedsToPurge(ctx context.Context, store *hashstore.Store, names, groups []string) ([]hashstore.Feed, error) {
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return nil, err
	}
	picked, err := FindFeeds(feeds, names)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		watches, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
		if err != nil {
			return nil, err
		}
		for _, w := range watches {
			picked[w.Listing.FeedID] = picked[w.Listing.FeedID] || catalog.InGroups(w.Listing.Groups, groups)
		}
	}
	return slices.DeleteFunc(feeds, func(feed hashstore.Feed) bool { return !picked[feed.ID] }), nil
}
