package monitor

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
)

func TestAnEditedLineKeepsItsHistoryAndHidesNoChange(t *testing.T) {
	for name, edit := range map[string]struct{ line, feed string }{
		"description": {"[@/a Village Hall]", "village_hall"},
		"URL":         {"[@/b Hall]", "hall"},
		"options":     {"[@/a Hall select=p nolinks]", "hall"},
		"heading":     {"== Places every=2h ==\n[@/a Hall]", "hall"},
	} {
		for content, want := range map[string]string{"Open on Mondays": "", "Open on Fridays": edit.feed + ":changed"} {
			t.Run(name+"/"+content, func(t *testing.T) {
				simulate(t, func(r *rig) {
					r.set("/a", "Open on Mondays")
					r.list("[@/a Hall]")
					r.want(r.pass(), "hall:started")
					id := r.feeds()[0].ID

					r.set("/a", content)
					r.set("/b", content)
					r.list(edit.line)
					r.want(r.pass(), want)
					r.want(len(r.watches()), 1)
					r.contains(r.file("feeds/"+edit.feed+".xml"), id)
					r.contains(r.file("feeds/hall.xml"), r.newest().ID)
				})
			})
		}
	}
}

func TestWideningASelectionDoesNotReportOldChanges(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "<b>Open</b></p><p>Quiz night")
		r.list("[@/a Hall select=b]")
		r.pass()
		r.set("/a", "<b>Open</b></p><p>Film night")
		r.want(r.pass(), "")
		r.list("[@/a Hall]")
		r.want(r.pass(), "")
	})
}

func TestALineEditedToAnotherKindOfSourceStartsAgain(t *testing.T) {
	for kind, body := range map[string]string{
		"feed": `<rss version="2.0"><channel><title>Hall</title></channel></rss>`,
		"JSON": `{"open": true}`,
	} {
		t.Run(kind, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.handle("/source", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
				r.set("/a", "Open")
				r.list("[@/source Hall]")
				r.want(r.pass(), "hall:started")
				r.list("[@/a Hall]")
				r.want(r.pass(), "hall:started")
				r.want(len(r.watches()), 1)
			})
		})
	}
}

func TestASelectorThatTheOldBodyLacksStartsAgain(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.list("[@/a Hall]")
		r.pass()
		r.set("/a", "<b>Open</b>")
		r.list("[@/a Hall select=b]")
		r.want(r.pass(), "hall:started")
	})
}

func TestFeedsFollowTheirWatches(t *testing.T) {
	for name, test := range map[string]struct {
		lists []string
		want  []string // name, the name that its id first had, former names
	}{
		"renamed twice":         {[]string{"[@/1 a]", "[@/1 b]", "[@/1 c]"}, []string{"c a [a b]"}},
		"renamed back":          {[]string{"[@/1 a]", "[@/1 b]", "[@/1 a]"}, []string{"a a [b]"}},
		"names swapped":         {[]string{"[@/1 a] [@/2 b]", "[@/1 b] [@/2 a]"}, []string{"a b []", "b a []"}},
		"old name taken":        {[]string{"[@/1 a]", "[@/1 b]", "[@/1 b] [@/2 a]"}, []string{"a new []", "b a []"}},
		"merged":                {[]string{"[@/1 a] [@/2 b]", "[@/1 b] [@/2 b]"}, []string{"b b [a]"}},
		"split":                 {[]string{"[@/1 a] [@/2 a]", "[@/1 b] [@/2 a]"}, []string{"a a []", "b new []"}},
		"takes a removed name":  {[]string{"[@/1 a] [@/2 b]", "[@/1 a]", "[@/1 b]"}, []string{"b a [a]"}},
		"all of a feed changes": {[]string{"[@/1 a] [@/2 a]", "[@/3 a] [@/4 a]"}, []string{"a a []"}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				born := map[string]string{}
				var got []string
				for i, list := range test.lists {
					r.list(list)
					r.ok(r.Reload(r.Context()))
					got = nil
					for _, feed := range r.feeds() {
						if i == 0 {
							born[feed.ID] = feed.Name
						} else if born[feed.ID] == "" {
							born[feed.ID] = "new"
						}
						got = append(got, fmt.Sprint(feed.Name, " ", born[feed.ID], " ", feed.FormerNames))
					}
				}
				r.want(got, test.want)
			})
		})
	}
}

func TestAnUnchangedListWritesNothing(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.list("== A ==", "[@/a Hall]", `[@/a Night during="22:00-06:00"]`, `[@/a Day during="12:00-13:00"]`, "[@/gone Gone]")
		r.pass()
		time.Sleep(time.Second)
		before := r.watches()
		r.ok(r.Reload(r.Context()))
		r.want(r.watches(), before)
	})
}

func TestABlankedListThatIsRestoredGoesUnnoticed(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open on Mondays")
		r.list("[@/a Hall]")
		r.pass()
		before := r.file("feeds/hall.xml")

		r.list("lol")
		r.want(r.pass(), "")
		time.Sleep(23 * time.Hour)
		r.want(r.pass(), "")
		r.want(r.file("feeds/hall.xml"), before)

		r.set("/a", "Open on Fridays")
		r.list("[@/a Hall]")
		r.want(r.pass(), "hall:changed")
	})
}

func TestAWatchEndsADayAfterLeavingTheListAndCanReturn(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open on Mondays")
		r.list("[@/a Hall]")
		r.pass()
		r.list()
		r.pass()
		time.Sleep(day)
		r.want(r.pass(), "hall:ended")
		r.want(r.pass(), "")

		r.set("/a", "Open on Fridays")
		r.list("[@/a Hall]")
		r.want(r.pass(), "hall:changed")
	})
}

func TestNeitherABadLineNorAGroupTakesAWatchOffTheList(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.list("== One ==", "[@/a Hall]", "== Two ==", "[@/a Shop]", "[@/a Pub]")
		r.pass()
		r.seen()
		r.Groups = []string{"two"}
		r.list("== One ==", "[@/a Hall]", "== Two ==", `[@/a Shop select="p["]`, "[@/a Pub]")
		r.pass()
		time.Sleep(2 * day)
		r.want(r.pass(), "")

		var checked []bool
		for _, w := range r.watches() {
			r.want(w.Listing.Removed, time.Time{})
			checked = append(checked, w.Status.Checked.Equal(time.Now()))
		}
		r.want(checked, []bool{false, false, true})
		r.want(strings.Count(r.log.String(), "watchlist line 5"), 1)
	})
}

func TestTheLastGoodListOutlastsARestart(t *testing.T) {
	for name, wiki := range map[string]http.HandlerFunc{
		"down": status(http.StatusBadGateway),
		"login page": func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprint(w, `<!DOCTYPE html><html><form><input type=password></form></html>`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.set("/a", "Open on Mondays")
				r.list("[@/a Hall]")
				r.pass()
				r.handle("/list", wiki)
				r.set("/a", "Open on Fridays")
				r.restart()
				r.want(r.pass(), "hall:changed")
				r.contains(r.log.String(), "last good list")
			})
		})
	}
}

func TestALostStateReadsItsFeedsBack(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open on Mondays")
		r.set("/news", `<ul><li><a href=/1>Quiz night returns</a><li><a href=/2>Roof is mended</a></ul>`)
		r.list("[@/a Hall]", "[@/news News item=li]", "[@/a Old]")
		r.pass()
		r.set("/a", "Open on Fridays")
		r.pass()
		ids := func() (ids []string) {
			for _, feed := range r.feeds() {
				ids = append(ids, feed.ID)
			}
			for _, entry := range must(r.Store.Entries(r.Context(), hashstore.EntryQuery{})) {
				ids = append(ids, entry.ID)
			}
			return slices.Sorted(slices.Values(ids))
		}
		before := ids()

		r.loseState()
		r.ok(r.Store.SetCursors(r.Context(), hashstore.Cursor{Name: "target"}))
		r.list("[@/a Hall]", "[@/news News item=li]")
		r.ok(r.Reload(r.Context()))
		r.want(ids(), before)
		r.contains(r.log.String(), "may have been missed")

		r.taken = must(r.Store.Cursors(r.Context(), "target"))[0].Seq
		r.want(r.pass(), "hall:started news:started")
	})
}

func TestPurgeStartsAFeedAfresh(t *testing.T) {
	simulate(t, func(r *rig) {
		r.set("/a", "Open")
		r.list("[@/a Hall]", "[@/a Shop]")
		r.pass()
		r.want(must(reconcile.Purge(r.Context(), r.Store, r.Publish, []string{"Hall"}, nil)), 1)
		r.want(strings.Contains(r.file("all.xml")+r.file("index.html"), "Hall"), false)
		r.want(r.pass(), "hall:started")
		r.want(must(reconcile.Purge(r.Context(), r.Store, r.Publish, nil, nil)), 2)
		r.want(r.pass(), "hall:started shop:started")
	})
}
