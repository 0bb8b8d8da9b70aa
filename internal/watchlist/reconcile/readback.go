package reconcile

import (
	"context"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/publish"
	"pagefeed/watch"
)

// readBack gives a new state the feeds that an earlier, lost one published, so
// that subscribers keep their ids and entries. Each feed's entries go to its first line.
func (r Reconciler) readBack(ctx context.Context, list watch.List, now time.Time) (hashstore.Arrangement, error) {
	var kept hashstore.Arrangement
	if head, err := r.Store.Head(ctx); err != nil || head > 0 {
		return kept, err
	}
	published, err := publish.ReadBack(r.Dir)
	if err != nil || len(published) == 0 {
		return kept, err
	}
	first := map[string]watch.Watch{}
	for _, line := range slices.Backward(list.Watches) {
		first[line.Feed] = line
	}
	count := map[string]int{} // 2 where a private and a public feed have the name
	for _, found := range published {
		count[found.Feed.Name]++
	}
	for i, found := range published {
		w := hashstore.Watch{ID: int64(i + 1)}
		line, onList := first[found.Feed.Name]
		if onList && (count[line.Feed] == 1 || IsPrivate(line, r.Auth) == (found.Feed.Secret != "")) {
			w.Listing = listing(line, line.String())
		} else {
			w.Listing = hashstore.Listing{URL: watchedURL(found.Entries), Title: found.Feed.Title, Removed: now}
			w.Status.Ended = true
		}
		if found.Feed.Secret != "" && !line.Options.Private {
			found.Feed.ForcedBy = lostSection
		}
		w.Listing.FeedID, w.Listing.Unselected = found.Feed.ID, len(found.Entries) == 0
		kept.Feeds, kept.Watches = append(kept.Feeds, found.Feed), append(kept.Watches, w)
		for _, entry := range found.Entries {
			entry.WatchID = w.ID
			kept.Entries = append(kept.Entries, entry)
		}
	}
	slices.SortStableFunc(kept.Entries, func(a, b hashstore.Entry) int { return a.Time.Compare(b.Time) })
	r.Log.Warn().Msgf("the state is new, but %s holds feeds: their ids and entries are kept, and changes since they were written may have been missed", r.Dir)
	return kept, nil
}

// watchedURL returns the page that a feed's entries are about. Only items link elsewhere.
func watchedURL(entries []hashstore.Entry) string {
	for _, entry := range slices.Backward(entries) {
		if entry.Category != hashstore.Item {
			url, _, _ := strings.Cut(entry.Link, "#:~:")
			return url
		}
	}
	return ""
}
