package check

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/state/database"
)

// The tests of package monitor take checks from the list to the published files.

func TestAPanicBecomesAnError(t *testing.T) {
	err := New(Options{}).catchPanic(func() error { panic("odd page") })
	if err == nil || !strings.Contains(err.Error(), "odd page") {
		t.Errorf("got %v", err)
	}
}

func TestTheStoredDocumentIsWhatAParseGives(t *testing.T) {
	for name, body := range map[string]string{
		"page": `<!doctype html><nav><a href=/>Home</a></nav><h2>Hours</h2><p>Open <a href=hours>daily</a><img src=door.png alt=Door>`,
		"feed": `<rss version="2.0"><channel><title>Hall</title><item><title>Fair</title><link>/fair</link>` +
			`<pubDate>Fri, 31 Dec 1999 10:00:00 +0530</pubDate><enclosure url="a.mp3" length="5" type="audio/mpeg"/></item></channel></rss>`,
	} {
		t.Run(name, func(t *testing.T) {
			const here, moved = "https://example.org/a", "https://example.net/moved/"
			parse := func(url string) *document.Document {
				doc, err := filter.Extract(document.Page{URL: url, Body: []byte(body)}, filter.Options{})
				if err != nil {
					t.Fatal(err)
				}
				return doc
			}
			store, err := hashstore.Open(t.Context(), database.Memory)
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = store.Close() })
			w := hashstore.Watch{ID: 1, Listing: hashstore.Listing{FeedID: "a"}}
			c := &check{Result: &Result{Result: hashstore.Result{Watch: w}}, checker: New(Options{Store: store})}
			c.saveBaseline(&download{page: document.Page{URL: here, Body: []byte(body)}, document: parse(here)})
			if err := store.Arrange(t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{{ID: "a"}}, Watches: []hashstore.Watch{w}}); err != nil {
				t.Fatal(err)
			}
			if _, err := c.checker.Commit(t.Context(), []*Result{c.Result}); err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(parse(here), c.storedDocument(t.Context(), here)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
			got, _, err := c.loadBaseline(t.Context(), &download{page: document.Page{URL: moved}})
			if diff := cmp.Diff(parse(moved), got); err != nil || diff != "" {
				t.Errorf("at another address: %v (-want +got)\n%s", err, diff)
			}
		})
	}
}
