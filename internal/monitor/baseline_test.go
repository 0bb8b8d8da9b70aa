package monitor

import (
	"net/http"
	"testing"
	"time"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
)

func TestTheStoredDocumentIsWhatAParseGives(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/page", `<nav><a href=/>Home</a></nav><h2>Hours</h2><p>Open <a href=hours>daily</a><img src=door.png alt=Door>`)
		r.handle("/feed", func(w http.ResponseWriter, _ *http.Request) {
			_, err := w.Write([]byte(`<rss version="2.0"><channel><title>Hall</title><item><title>Fair</title><link>/fair</link>` +
				`<pubDate>Fri, 31 Dec 1999 10:00:00 +0530</pubDate><enclosure url="a.mp3" length="5" type="audio/mpeg"/></item></channel></rss>`))
			r.ok(err)
		})
		r.list("[@/page Page]", "[@/feed Feed]")
		r.pass()
		for _, w := range r.watches() {
			c := r.newCheck(queued(&w))
			old := must(c.loadBody(r.Context(), baselinePart))
			parse := func(url string) *document.Document {
				return must(filter.Extract(document.Page{URL: url, ContentType: old.ContentType, Body: old.body}, filter.Options{}))
			}
			const moved = "https://example.org/moved/"
			r.want(must(c.readBaseline(old, moved)), parse(moved))

			want := parse(w.Listing.URL)
			old.body = nil // so only the stored document can give the answer
			r.want(must(c.readBaseline(old, w.Listing.URL)), want)
		}
	})
}

func TestChecksWithNoNewsArePublishedTogether(t *testing.T) {
	simulate(t, func(r *rig) {
		woken := func() bool {
			select {
			case <-r.stored:
				return true
			default:
				return false
			}
		}
		check := func() hashstore.Outcome {
			r.ok(r.Check(r.Context(), r.watches(), nil))
			return r.watches()[0].Status.Outcome
		}
		r.set("/a", "Closed")
		r.list("[@/a Hall]")
		r.pass()
		woken()

		r.want(check(), hashstore.OutcomeUnchanged)
		r.want(woken(), false)
		time.Sleep(maxSleep + time.Second)
		r.want(woken(), true)

		r.set("/a", "Open")
		r.want(check(), hashstore.OutcomeChanged)
		r.want(woken(), true)
		r.handle("/a", status(http.StatusNotFound))
		r.want(check(), hashstore.OutcomeFailed)
		r.want(woken(), true)
		r.set("/a", "Open")
		r.want(check(), hashstore.OutcomeUnchanged) // the index no longer names it as troubled
		r.want(woken(), true)
	})
}
