package check

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
)

// An itemEntry is what makes two entries of a feed the same item.
type itemEntry struct{ feed, link, title string }

// dropRepeats takes out the items that another watch has put into the same feed, as
// happens when an item rolls from one watched page to the next.
func (k *Checker) dropRepeats(ctx context.Context, results []*Result) error {
	foundBy, loaded := map[itemEntry]int64{}, map[string]bool{}
	for _, r := range results {
		feed := r.Watch.Listing.FeedID
		if !loaded[feed] && slices.ContainsFunc(r.Entries, func(e hashstore.Entry) bool { return e.Category == hashstore.Item }) {
			if err := k.loadItemEntries(ctx, feed, foundBy); err != nil {
				return err
			}
			loaded[feed] = true
		}
		r.Entries = slices.DeleteFunc(r.Entries, func(e hashstore.Entry) bool {
			if e.Category != hashstore.Item {
				return false
			}
			key := itemEntry{feed, e.Link, e.Title}
			watch, found := foundBy[key]
			if !found {
				foundBy[key] = r.Watch.ID
			}
			return found && watch != r.Watch.ID
		})
	}
	return nil
}

// loadItemEntries notes which watch found each stored item of a feed. It leaves their bodies in the store.
func (k *Checker) loadItemEntries(ctx context.Context, feed string, foundBy map[itemEntry]int64) error {
	type row struct {
		link, title string
		watch       int64
	}
	rows, err := database.Collect(ctx, k.Store.DB(), func(r *row) []any { return []any{&r.link, &r.title, &r.watch} },
		`SELECT e.link, e.title, e.watch_id FROM entries e JOIN watches w ON w.id = e.watch_id WHERE w.feed_id = $1 AND e.category = $2`,
		feed, string(hashstore.Item))
	for _, r := range rows {
		foundBy[itemEntry{feed, r.link, r.title}] = r.watch
	}
	return err
}
