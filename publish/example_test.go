package publish_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"time"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

// Publish a state with one feed, and read the feed back from the files.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "public")
	check(err)
	store, err := hashstore.Open(ctx, "memory:")
	check(err)

	feed := hashstore.Feed{ID: hashstore.NewID(), Name: "kettle", Title: "Kettle", Created: time.Now()}
	check(store.Arrange(ctx, hashstore.Arrangement{
		Feeds:   []hashstore.Feed{feed},
		Watches: []hashstore.Watch{{ID: 1, Listing: hashstore.Listing{FeedID: feed.ID, URL: "https://shop.example/kettle"}}},
		Entries: []hashstore.Entry{{WatchID: 1, Category: hashstore.Changed, Time: time.Now(), Title: "Kettle: 44.90 → 38.50"}},
	}))
	check(publish.Write(ctx, store, publish.Options{Dir: dir, BaseURL: "https://example.org/watch/"}))

	found, err := publish.ReadBack(dir)
	check(err)
	fmt.Println(found[0].Feed.Name, found[0].Entries[0].Title)

	check(store.Close())
	check(os.RemoveAll(dir))
	// Output: kettle Kettle: 44.90 → 38.50
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
