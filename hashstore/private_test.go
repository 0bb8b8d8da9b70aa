package hashstore_test

import (
	"testing"

	"pagefeed/hashstore"
)

func testPrivateFeeds(t *testing.T, store *hashstore.Store) {
	ctx := t.Context()
	open, closed := hashstore.Feed{ID: "open", Name: "open"}, hashstore.Feed{ID: "closed", Name: "closed", Secret: "token"}
	ok(t, store.Arrange(ctx, hashstore.Arrangement{
		Feeds:   []hashstore.Feed{open, closed},
		Watches: []hashstore.Watch{{ID: 1, Listing: hashstore.Listing{FeedID: "open"}}, {ID: 2, Listing: hashstore.Listing{FeedID: "closed"}}},
		Entries: []hashstore.Entry{{WatchID: 1}, {WatchID: 2}},
	}))
	closed.Secret = ""
	for name, edit := range map[string]hashstore.Arrangement{
		"a feed loses its secret":        {Feeds: []hashstore.Feed{closed}},
		"a watch moves to a public feed": {Watches: []hashstore.Watch{{ID: 2, Listing: hashstore.Listing{FeedID: "open"}}}},
	} {
		if store.Arrange(ctx, edit) == nil {
			t.Errorf("%s, with no error", name)
		}
	}
	same(t, must(store.Feeds(ctx)), []hashstore.Feed{open})
	same(t, len(must(store.AllFeeds(ctx))), 2)
	same(t, len(must(store.Watches(ctx, hashstore.WatchQuery{}))), 1)
	same(t, must(store.Watches(ctx, hashstore.WatchQuery{Private: true}))[1].Listing.Private, true)
	same(t, must(store.Entries(ctx, hashstore.EntryQuery{NewestFirst: true, Limit: 1}))[0].Feed, "open")
	same(t, len(must(store.Entries(ctx, hashstore.EntryQuery{FeedID: "closed", Watches: []int64{2}}))), 0)
	same(t, must(store.Entries(ctx, hashstore.EntryQuery{Private: true}))[1].Secret, "token")
}
