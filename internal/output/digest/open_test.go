package digest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"pagefeed/hashstore"
)

// newsroom is a state whose checks find whatever a test has queued.
// It watches kettle, in the group shopping, and blog.
type newsroom struct {
	*testing.T
	store   *hashstore.Store
	now     time.Time
	queued  map[int64][]hashstore.Entry
	errors  map[int64]string
	offline bool
	checks  []string
}

const kettle, blog = 1, 2

func zone(t *testing.T, name string) *time.Location {
	location, err := time.LoadLocation(name)
	if err != nil {
		t.Fatal(err)
	}
	return location
}

func newNewsroom(t *testing.T) *newsroom {
	store, err := hashstore.Open(t.Context(), "memory:")
	n := &newsroom{T: t, store: store, now: time.Date(2026, time.March, 2, 7, 0, 0, 0, zone(t, "Asia/Tokyo")),
		queued: map[int64][]hashstore.Entry{}, errors: map[int64]string{}}
	n.must(err)
	t.Cleanup(func() { n.must(store.Close()) })
	n.must(store.Arrange(t.Context(), hashstore.Arrangement{
		Feeds: []hashstore.Feed{{ID: "k", Name: "kettle", Title: "Kettle"}, {ID: "b", Name: "blog", Title: "Blog"}},
		Watches: []hashstore.Watch{
			{ID: kettle, Listing: hashstore.Listing{FeedID: "k", Title: "Kettle", Groups: []hashstore.Group{{Name: "shopping", Title: "Shopping"}}}},
			{ID: blog, Listing: hashstore.Listing{FeedID: "b", Title: "Blog"}},
		},
	}))
	return n
}

func (n *newsroom) must(err error) {
	n.Helper()
	if err != nil {
		n.Fatal(err)
	}
}

func (n *newsroom) queue(watchID int64, titles ...string) {
	for _, title := range titles {
		n.queued[watchID] = append(n.queued[watchID], hashstore.Entry{Category: hashstore.Item, Title: title})
	}
}

func (n *newsroom) check(ctx context.Context, failedOnly bool) (bool, error) {
	n.checks = append(n.checks, map[bool]string{false: "all", true: "failed"}[failedOnly])
	watches, err := n.store.Watches(ctx, hashstore.WatchQuery{})
	if err != nil || n.offline {
		return false, err
	}
	var batch hashstore.Batch
	for _, w := range watches {
		if failedOnly && w.Status.Error == "" {
			continue
		}
		w.Status = hashstore.Status{Checked: n.now, Error: n.errors[w.ID]}
		for i := range n.queued[w.ID] {
			n.queued[w.ID][i].Time = n.now
		}
		batch.Results = append(batch.Results, hashstore.Result{Watch: w, Entries: n.queued[w.ID]})
		delete(n.queued, w.ID)
	}
	_, err = n.store.Commit(ctx, batch)
	return true, err
}

func (n *newsroom) open(o Options) (*Edition, error) {
	o.Now, o.Check = n.now, n.check
	return Open(n.Context(), n.store, o)
}

// expect opens an edition and compares its headlines, and then its failures.
func (n *newsroom) expect(o Options, want ...string) {
	n.Helper()
	edition, err := n.open(o)
	n.must(err)
	got := headlines(edition)
	for _, failure := range edition.Failures {
		got = append(got, failure.Title+" fails: "+failure.Cause)
	}
	equal(n.T, got, want...)
}

func (n *newsroom) refuses(o Options, want string) {
	n.Helper()
	if _, err := n.open(o); err == nil || !strings.Contains(err.Error(), want) {
		n.Fatalf("got %v, want an error with %q", err, want)
	}
}

func (n *newsroom) wait(d time.Duration) { n.now = n.now.Add(d) }

func headlines(e *Edition) (all []string) {
	for _, section := range e.Sections {
		for _, feed := range section.Feeds {
			for _, article := range feed.Articles {
				all = append(all, article.Headline.Text)
			}
		}
	}
	return all
}

func equal(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestAnEditionLastsUntilLocalMidnight(t *testing.T) {
	n := newNewsroom(t)
	n.queue(blog, "monday")
	n.expect(Options{}, "monday")

	n.queue(blog, "found by another pass")
	_, err := n.check(t.Context(), false)
	n.must(err)
	n.checks = nil
	n.wait(17*time.Hour - time.Second)
	n.expect(Options{}, "monday")
	equal(t, n.checks)

	n.wait(time.Second)
	n.queue(blog, "tuesday")
	n.expect(Options{}, "found by another pass", "tuesday")
	n.wait(day)
	n.expect(Options{})
	equal(t, n.checks, "all", "all")
}

func TestCallsAtOnceMakeOneEdition(t *testing.T) {
	n := newNewsroom(t)
	n.queue(blog, "a")
	var calls sync.WaitGroup
	for range 3 {
		calls.Go(func() {
			if edition, err := n.open(Options{}); err != nil || len(headlines(edition)) != 1 {
				t.Errorf("got %v, %v", edition, err)
			}
		})
	}
	calls.Wait()
	equal(t, n.checks, "all")
}

func TestALongerPeriod(t *testing.T) {
	n, o := newNewsroom(t), Options{Period: 3 * day}
	n.queue(blog, "a")
	n.expect(o, "a")
	n.queue(blog, "b")
	n.wait(2 * day)
	n.expect(o, "a")
	n.refuses(Options{Previous: 1}, "0 earlier editions")
	n.wait(17 * time.Hour)
	n.expect(o, "b")
}

func TestPreviousEditions(t *testing.T) {
	n := newNewsroom(t)
	n.refuses(Options{Previous: 1}, "0 earlier editions")
	for i := 1; i <= keptEditions+2; i++ {
		n.wait(day)
		n.queue(blog, fmt.Sprint(i))
		n.expect(Options{}, fmt.Sprint(i))
	}
	n.checks = nil
	n.expect(Options{Previous: 1}, "101")
	n.expect(Options{Previous: 99}, "3")
	n.refuses(Options{Previous: 100}, "99 earlier editions")
	n.wait(day)
	n.expect(Options{Previous: 1}, "102") // before today's has been made
	n.refuses(Options{Previous: 1, Refresh: true}, "only the current edition")
	equal(t, n.checks)
}

func TestAGroupHasItsOwnEditions(t *testing.T) {
	n := newNewsroom(t)
	n.queue(kettle, "cheaper")
	n.queue(blog, "a post")
	n.errors[blog] = "502"
	n.expect(Options{Groups: []string{"Shopping"}}, "cheaper")
	n.expect(Options{Groups: []string{"shopping", "SHOPPING"}}, "cheaper")
	n.expect(Options{}, "a post", "cheaper", "Blog fails: 502")
	equal(t, n.checks, "all", "all")
	n.refuses(Options{Groups: []string{"shoping"}}, "no watch is in the group shoping")
}

func TestNoEditionIsMadeOffline(t *testing.T) {
	n := newNewsroom(t)
	n.queue(blog, "a")
	n.offline = true
	if _, err := n.open(Options{}); !errors.Is(err, errOffline) {
		t.Fatalf("got %v", err)
	}
	n.offline = false
	n.expect(Options{}, "a")
	n.offline = true
	n.expect(Options{Refresh: true}, "a")
}

func TestRefreshRetriesFailedWatchesIntoTheEdition(t *testing.T) {
	n := newNewsroom(t)
	n.queue(blog, "a post")
	n.errors[kettle] = "502"
	n.expect(Options{}, "a post", "Kettle fails: 502")
	clear(n.errors)
	n.queue(kettle, "cheaper")
	n.queue(blog, "tomorrow's")
	n.expect(Options{Refresh: true}, "a post", "cheaper")
	n.expect(Options{}, "a post", "cheaper")
	equal(t, n.checks, "all", "failed")
	n.wait(day)
	n.errors[blog] = "404"
	n.expect(Options{}, "tomorrow's", "Blog fails: 404")
	n.expect(Options{Previous: 1}, "a post", "cheaper")
}

func TestTheFirstEditionGoesBackOnePeriod(t *testing.T) {
	n := newNewsroom(t)
	n.queue(blog, "found long ago")
	_, err := n.check(t.Context(), false)
	n.must(err)
	n.wait(30 * day)
	for title, date := range map[string]time.Time{
		"recent backlog": n.now.Add(-2 * day), "old backlog": n.now.Add(-4 * day), "undated backlog": {}, "a coming event": n.now.Add(9 * day),
	} {
		n.queued[blog] = append(n.queued[blog], hashstore.Entry{Category: hashstore.Item, Backlog: true, Title: title, Published: date})
	}
	n.expect(Options{Period: 3 * day}, "recent backlog")
}

func TestAnEditionOfManyEntriesIsWhole(t *testing.T) {
	n := newNewsroom(t)
	titles := slices.Repeat([]string{"a"}, pageSize+1)
	n.queue(blog, titles...)
	n.expect(Options{}, titles...)
}

func TestNext(t *testing.T) {
	for _, c := range []struct {
		name, zone, last string
		period           time.Duration
		want             string
	}{
		{"a short day", "Europe/Berlin", "2026-03-29 01:00", day, "2026-03-30 00:00"},
		{"a long day", "Europe/Berlin", "2026-10-25 00:30", day, "2026-10-26 00:00"},
		{"a day with no midnight", "America/Sao_Paulo", "2017-10-14 12:00", day, "2017-10-15 01:00"},
		{"a week", "UTC", "2026-01-01 23:59", 7 * day, "2026-01-08 00:00"},
		{"part of a day", "Asia/Kolkata", "2026-01-01 07:10", 6 * time.Hour, "2026-01-01 12:00"},
		{"an odd period", "UTC", "2026-01-01 07:10", 36 * time.Hour, "2026-01-02 19:10"},
	} {
		t.Run(c.name, func(t *testing.T) {
			const layout = "2006-01-02 15:04"
			last, _ := time.ParseInLocation(layout, c.last, zone(t, c.zone))
			equal(t, []string{Next(last, c.period).Format(layout)}, c.want)
		})
	}
}
