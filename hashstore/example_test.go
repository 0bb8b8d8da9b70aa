package hashstore_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"pagefeed/hashstore"
)

// A reader of the log takes what lies past its cursor, and then moves the cursor.
func Example() {
	ctx := context.Background()
	store, err := hashstore.Open(ctx, "memory:")
	check(err)

	feed := hashstore.Feed{ID: hashstore.NewID(), Name: "kettle", Title: "Kettle"}
	watch := hashstore.Watch{ID: 1, Listing: hashstore.Listing{FeedID: feed.ID, URL: "https://shop.example/kettle"}}
	check(store.Arrange(ctx, hashstore.Arrangement{Feeds: []hashstore.Feed{feed}, Watches: []hashstore.Watch{watch}}))
	_, err = store.Commit(ctx, hashstore.Batch{Results: []hashstore.Result{{
		Watch:   watch,
		Entries: []hashstore.Entry{{Category: hashstore.Changed, Time: time.Now(), Title: "Kettle: 44.90 → 38.50"}},
	}}})
	check(err)

	for range 2 {
		cursor, _, err := store.Cursor(ctx, "printer")
		check(err)
		entries, err := store.Entries(ctx, hashstore.EntryQuery{After: cursor.Seq})
		check(err)
		for _, entry := range entries {
			fmt.Println(entry.Seq, entry.Feed, entry.Title)
			cursor.Seq = entry.Seq
		}
		check(store.SetCursors(ctx, cursor))
	}
	check(store.Close())
	// Output: 1 kettle Kettle: 44.90 → 38.50
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
