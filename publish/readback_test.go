package publish_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/publish"
)

func TestALostStateCarriesOn(t *testing.T) {
	lost := sampleSite(t)
	lost.rename("kettle", "jug")
	lost.rename("jug", "pot")
	lost.write()
	lost.put("feeds/mine.xml", `<feed xmlns="http://www.w3.org/2005/Atom"><id>urn:x:mine</id></feed>`)
	found, err := publish.ReadBack(lost.Dir)
	must(t, err)

	var edit hashstore.Arrangement
	for _, f := range found {
		id := map[string]int64{"pot": 1, "blog": 2, "timetable": 3}[f.Feed.Name]
		same(t, "URL", f.URL, lost.watch(id).Listing.URL)
		edit.Feeds, edit.Watches = append(edit.Feeds, f.Feed), append(edit.Watches, lost.watch(id))
		for _, e := range f.Entries {
			e.WatchID = id
			edit.Entries = append(edit.Entries, e)
		}
	}
	slices.SortStableFunc(edit.Entries, func(a, b hashstore.Entry) int { return a.Time.Compare(b.Time) })
	feeds, err := lost.store.Feeds(t.Context())
	must(t, err)
	slices.Sort(feeds[1].FormerNames)
	same(t, "feeds", edit.Feeds, feeds)

	fresh := openSite(t, "memory:", lost.Dir)
	must(t, fresh.store.Arrange(t.Context(), edit))
	same(t, "rewritten by the new state", fresh.write(), nil)
}

func TestReadBackOfNothing(t *testing.T) {
	found, err := publish.ReadBack(newSite(t).Dir)
	must(t, err)
	same(t, "feeds found", len(found), 0)
}

func TestReadBackOfADamagedFile(t *testing.T) {
	s := sampleSite(t)
	s.write()
	before, _, _ := strings.Cut(s.read("feeds/kettle.xml"), "Now watching")
	s.put("feeds/kettle.xml", before)
	s.put("feeds/blog.xml", "")
	found, err := publish.ReadBack(s.Dir)
	must(t, err)
	same(t, "feeds found", len(found), 2)
	same(t, "id", found[0].Feed.ID, urn(1, 1))
	same(t, "entries", len(found[0].Entries), 1)
	same(t, "content", found[0].Entries[0].HTML, priceDrop)
}

func TestReadBackAfterACrashInARename(t *testing.T) {
	s := sampleSite(t)
	s.write()
	stale := s.read("feeds/kettle.xml")
	s.rename("kettle", "pot")
	s.write()
	s.put("feeds/kettle.xml", stale)
	must(t, os.Chtimes(s.path("feeds/kettle.xml"), time.Time{}, time.Unix(1e9, 0)))
	found, err := publish.ReadBack(s.Dir)
	must(t, err)
	same(t, "feed", found[1].Feed, s.feed("pot"))
}
