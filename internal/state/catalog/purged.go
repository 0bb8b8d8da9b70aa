package catalog

import (
	"context"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/state/values"
)

const purgedPrefix = "publish:purged:"

// Purge deletes feeds from the state. Their ids stay, so that every directory that has their files can remove them.
func Purge(ctx context.Context, store *hashstore.Store, feeds []hashstore.Feed) error {
	ids, notes := make([]string, len(feeds)), make([]values.Value, len(feeds))
	for i, feed := range feeds {
		ids[i], notes[i].Key = feed.ID, purgedPrefix+feed.ID
	}
	if err := values.Set(ctx, store, notes...); err != nil {
		return err
	}
	return store.Purge(ctx, ids...)
}

// Purged returns the ids of the feeds that have been purged.
func Purged(ctx context.Context, store *hashstore.Store) (map[string]bool, error) {
	notes, err := values.List(ctx, store, purgedPrefix)
	ids := make(map[string]bool, len(notes))
	for _, note := range notes {
		ids[strings.TrimPrefix(note.Key, purgedPrefix)] = true
	}
	return ids, err
}
