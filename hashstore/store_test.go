package hashstore_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
	"pagefeed/internal/testenv"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

var suite = map[string]func(*testing.T, *hashstore.Store){
	"everything written is read back":         testRoundTrip,
	"a stale result is dropped whole":         testStaleResult,
	"an edit keeps the status":                testEditKeepsStatus,
	"queries pick entries":                    testEntryQueries,
	"pruning spares what a cursor needs":      testPruning,
	"a purge takes one feed and no number":    testPurge,
	"a reader beside writers misses nothing":  testCommitOrder,
	"cursors are found by prefix":             testCursors,
	"a lock has one holder":                   testLocks,
	"a long list yields its troubled watches": testTroubled,
	"private feeds are given only when asked": testPrivateFeeds,
	"due times and rests":                     testTimes,
}

func TestStore(t *testing.T) {
	run := func(t *testing.T, location func() string) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) { test(t, open(t, location())) })
		}
	}
	t.Run("memory", func(t *testing.T) { run(t, func() string { return "memory:" }) })
	t.Run("SQLite", func(t *testing.T) { run(t, func() string { return filepath.Join(t.TempDir(), "my state?.db") }) })
	t.Run("PostgreSQL", func(t *testing.T) { run(t, func() string { return testenv.Database(t) }) })
}

func open(t *testing.T, location string) *hashstore.Store {
	t.Helper()
	store, err := hashstore.Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { ok(t, store.Close()) })
	return store
}

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// arrange stores n feeds with one watch each, numbered from 1.
func arrange(t *testing.T, store *hashstore.Store, n int) {
	var edit hashstore.Arrangement
	for id := 1; id <= n; id++ {
		name := fmt.Sprint("feed", id)
		edit.Feeds = append(edit.Feeds, hashstore.Feed{ID: name, Name: name, Title: name, Created: noon})
		edit.Watches = append(edit.Watches, hashstore.Watch{ID: int64(id), Listing: hashstore.Listing{FeedID: name}})
	}
	ok(t, store.Arrange(t.Context(), edit))
}

func read(t *testing.T, store *hashstore.Store, id int64) hashstore.Watch {
	return must(store.Watches(t.Context(), hashstore.WatchQuery{IDs: []int64{id}}))[0]
}

func report(t *testing.T, store *hashstore.Store, id int64, keep int, entries ...hashstore.Entry) {
	must(store.Commit(t.Context(), hashstore.Batch{Keep: keep, Results: []hashstore.Result{{Watch: read(t, store, id), Entries: entries}}}))
}

func changed(title string, at time.Time) hashstore.Entry {
	return hashstore.Entry{Category: hashstore.Changed, Title: title, Time: at}
}

func titles(t *testing.T, store *hashstore.Store, query hashstore.EntryQuery) string {
	var all []string
	for _, entry := range must(store.Entries(t.Context(), query)) {
		all = append(all, entry.Title)
	}
	return strings.Join(all, " ")
}

func testTroubled(t *testing.T, store *hashstore.Store) {
	const count = 1100 // more than collect reads in one chunk
	arrange(t, store, count)
	all := must(store.Watches(t.Context(), hashstore.WatchQuery{}))
	same(t, []int64{int64(len(all)), all[0].ID, all[count-1].ID}, []int64{count, 1, count})

	all[0].Status.Error, all[1].Status.Ended, all[2].Status.MovedTo = "timed out", true, `https://example.org/?{"error":1}`
	must(store.Commit(t.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: all[0]}, {Watch: all[1]}, {Watch: all[2]}}}))
	all[3].Listing.Removed = noon
	ok(t, store.Arrange(t.Context(), hashstore.Arrangement{Watches: all[3:4]}))
	var ids []int64
	for _, w := range must(store.Watches(t.Context(), hashstore.WatchQuery{Troubled: true})) {
		ids = append(ids, w.ID)
	}
	same(t, ids, []int64{1, 2, 4})
}

// snapshot is all that can be read from a store.
type snapshot struct {
	Feeds    []hashstore.Feed
	Watches  []hashstore.Watch
	Entries  []hashstore.Entry
	Body     []byte
	Withheld []hashstore.Withheld
	Cursors  []hashstore.Cursor
	Rests    map[string]time.Time
	Head     int64
}

func take(t *testing.T, s *hashstore.Store) snapshot {
	ctx := t.Context()
	return snapshot{
		must(s.Feeds(ctx)), must(s.Watches(ctx, hashstore.WatchQuery{})), must(s.Entries(ctx, hashstore.EntryQuery{})),
		must(s.Part(ctx, 7, "body")), must(s.Withheld(ctx, 7)), must(s.Cursors(ctx, "")), must(s.Rests(ctx, noon)), must(s.Head(ctx)),
	}
}

// fill gives every column a value, and returns what should be read back.
func fill(t *testing.T, store *hashstore.Store) snapshot {
	ctx := t.Context()
	groups := []hashstore.Group{{Name: "küche", Title: "Küche"}}
	want := snapshot{
		Feeds: []hashstore.Feed{{ID: "urn:feed", Name: "kettle", Title: "It's a $1 kettle", FormerNames: []string{"pot"}, Created: noon}},
		Watches: []hashstore.Watch{{ID: 7, Due: noon, Listing: hashstore.Listing{
			FeedID: "urn:feed", URL: "https://example.org/", Title: "やかん", Link: "[https://example.org/]", Groups: groups, Broken: true, Removed: noon,
		}}},
		Entries: []hashstore.Entry{{
			Seq: 1, ID: "urn:entry", WatchID: 7, Category: hashstore.Item, Backlog: true, Time: noon, Published: noon.AddDate(-70, 0, 0),
			Title: "007", Link: "https://example.org/a", Author: "Desk", HTML: "<p>a</p>", Enclosures: []hashstore.Enclosure{{URL: "https://example.org/a.mp3", Length: 1 << 33}},
			Feed: "kettle", FeedTitle: "It's a $1 kettle", Groups: groups,
		}},
		Body:     []byte("\x00\xffbytes"),
		Withheld: []hashstore.Withheld{{Time: noon, Rule: "clock", Text: "12:00"}},
		Cursors:  []hashstore.Cursor{{Name: "a", Seq: 1, Used: noon, Holds: true, Data: []byte{0, 255}}, {Name: "b"}},
		Rests:    map[string]time.Time{"example.org": noon.Add(time.Hour)},
		Head:     1,
	}
	ok(t, store.Arrange(ctx, hashstore.Arrangement{Feeds: want.Feeds, Watches: want.Watches}))
	w := &want.Watches[0]
	w.Status = hashstore.Status{Checked: noon, Outcome: hashstore.OutcomeChanged, Seen: []byte(`{"etag":"v1"}`)}
	result := hashstore.Result{Watch: *w, Entries: want.Entries}
	result.Parts.Set("body", want.Body)
	ok(t, result.Parts.SetWithheld(want.Withheld))
	must(store.Commit(ctx, hashstore.Batch{Results: []hashstore.Result{result}}))
	w.Version, w.Newest = 1, 1
	ok(t, store.SetCursors(ctx, want.Cursors...))
	ok(t, store.Rest(ctx, "example.org", noon.Add(time.Hour)))
	return want
}

func testRoundTrip(t *testing.T, store *hashstore.Store) {
	want := fill(t, store)
	same(t, take(t, store), want)

	report(t, store, 7, 0, changed("nul\x00 bad\xff", noon))
	same(t, titles(t, store, hashstore.EntryQuery{After: 1}), "nul bad\ufffd")
}

func testStaleResult(t *testing.T, store *hashstore.Store) {
	arrange(t, store, 2)
	late := hashstore.Result{Watch: read(t, store, 1), Entries: []hashstore.Entry{changed("twice", noon)}}
	late.Parts.Set("body", []byte("late"))
	report(t, store, 1, 0, changed("once", noon))

	other := hashstore.Result{Watch: read(t, store, 2), Entries: []hashstore.Entry{changed("other", noon)}}
	same(t, must(store.Commit(t.Context(), hashstore.Batch{Results: []hashstore.Result{late, other}})), []int64{1})
	same(t, titles(t, store, hashstore.EntryQuery{}), "once other")
	same(t, must(store.Part(t.Context(), 1, "body")), nil)
}

func testEditKeepsStatus(t *testing.T, store *hashstore.Store) {
	before := fill(t, store).Watches[0]
	edit := hashstore.Watch{ID: before.ID, Listing: hashstore.Listing{FeedID: "urn:new", Title: "moved"}}
	ok(t, store.Arrange(t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{{ID: "urn:new", Name: "new"}}, Watches: []hashstore.Watch{edit}}))

	after := take(t, store)
	same(t, after.Watches, []hashstore.Watch{{ID: 7, Version: 2, Listing: edit.Listing, Status: before.Status, Newest: 1}})
	same(t, after.Feeds, []hashstore.Feed{{ID: "urn:new", Name: "new"}})
	same(t, after.Entries[0].Feed, "new")
}

func testEntryQueries(t *testing.T, store *hashstore.Store) {
	arrange(t, store, 2)
	report(t, store, 1, 0, hashstore.Entry{Category: hashstore.Started, Title: "a", Time: noon}, hashstore.Entry{Category: hashstore.Item, Backlog: true, Title: "b", Time: noon})
	report(t, store, 2, 0, changed("c", noon.Add(time.Hour)))
	report(t, store, 1, 0, changed("d", noon.Add(2*time.Hour)))
	for want, query := range map[string]hashstore.EntryQuery{
		"a b c d": {},
		"":        {Watches: []int64{}},
		"a b d":   {Watches: []int64{1}},
		"c":       {FeedID: "feed2"},
		"b c":     {After: 1, Through: 3},
		"d":       {Since: noon.Add(2 * time.Hour)},
		"c d":     {NewsOnly: true},
		"d c":     {NewestFirst: true, Limit: 2},
	} {
		same(t, titles(t, store, query), want)
	}
	same(t, must(store.Counts(t.Context())), map[int64]int{1: 3, 2: 1})
}

func testPruning(t *testing.T, store *hashstore.Store) {
	arrange(t, store, 2)
	report(t, store, 2, 2, changed("quiet", noon))
	ok(t, store.SetCursors(t.Context(), hashstore.Cursor{Name: "mail", Seq: 2, Holds: true}, hashstore.Cursor{Name: "client"}))
	for _, title := range []string{"a", "b", "c", "d"} {
		report(t, store, 1, 2, changed(title, noon))
	}
	same(t, titles(t, store, hashstore.EntryQuery{}), "quiet b c d")

	report(t, store, 1, 2, changed("e", noon.AddDate(0, 0, 91)))
	same(t, titles(t, store, hashstore.EntryQuery{}), "quiet d e")
}

func testPurge(t *testing.T, store *hashstore.Store) {
	fill(t, store)
	arrange(t, store, 1)
	ok(t, store.Purge(t.Context(), "urn:feed"))
	report(t, store, 1, 0, changed("next", noon))

	left := take(t, store)
	same(t, []int{len(left.Feeds), len(left.Watches), len(left.Entries), len(left.Body)}, []int{1, 1, 1, 0})
	same(t, left.Entries[0].Seq, 2)
}

func testCommitOrder(t *testing.T, store *hashstore.Store) {
	const writers, each = 4, 15
	arrange(t, store, writers)
	var group sync.WaitGroup
	defer group.Wait()
	for id := range int64(writers) {
		group.Go(func() {
			for range each {
				report(t, store, id+1, 0, changed("x", noon))
			}
		})
	}
	for cursor := int64(0); cursor < writers*each; {
		for _, entry := range must(store.Entries(t.Context(), hashstore.EntryQuery{After: cursor})) {
			if cursor++; entry.Seq != cursor {
				t.Fatalf("entry %d came before entry %d", entry.Seq, cursor)
			}
		}
	}
}

func testCursors(t *testing.T, store *hashstore.Store) {
	ctx := t.Context()
	ok(t, store.SetCursors(ctx, hashstore.Cursor{Name: "é_/1"}, hashstore.Cursor{Name: "éx/1"}, hashstore.Cursor{Name: "é_/1", Seq: 5}))
	same(t, must(store.Cursors(ctx, "é_/")), []hashstore.Cursor{{Name: "é_/1", Seq: 5}})
	ok(t, store.DeleteCursors(ctx, "é_/"))
	for name, want := range map[string]bool{"é_/1": false, "éx/1": true} {
		_, found, err := store.Cursor(ctx, name)
		ok(t, err)
		same(t, found, want)
	}
}

func testLocks(t *testing.T, store *hashstore.Store) {
	free := func(name string) bool {
		release, taken, err := store.TryLock(t.Context(), name)
		ok(t, err)
		if taken {
			release()
		}
		return taken
	}
	release := must(store.Lock(t.Context(), "notify/../a"))
	same(t, []bool{free("notify/../a"), free("a")}, []bool{false, true})
	release()
	same(t, free("notify/../a"), true)
}

func testTimes(t *testing.T, store *hashstore.Store) {
	ctx := t.Context()
	arrange(t, store, 3)
	first, second := read(t, store, 1), read(t, store, 2)
	first.Due, second.Due = noon, noon.Add(time.Hour)
	ok(t, store.Arrange(ctx, hashstore.Arrangement{Watches: []hashstore.Watch{first, second}}))
	same(t, must(store.Watches(ctx, hashstore.WatchQuery{DueBy: noon})), []hashstore.Watch{read(t, store, 1)})
	same(t, must(store.NextDue(ctx, noon)), second.Due)
	same(t, must(store.NextDue(ctx, second.Due)), time.Time{})

	ok(t, store.Rest(ctx, "over.example", noon))
	same(t, must(store.Rests(ctx, noon)), map[string]time.Time{})
}

func TestCopyThereAndBack(t *testing.T) {
	first, last := filepath.Join(t.TempDir(), "first.db"), filepath.Join(t.TempDir(), "last.db")
	postgres := testenv.Database(t)
	want := fill(t, open(t, first))
	for _, step := range [][2]string{{first, postgres}, {postgres, last}} {
		ok(t, database.Copy(t.Context(), step[0], step[1]))
		same(t, take(t, open(t, step[1])), want)
	}
	if err := database.Copy(t.Context(), last, first); err == nil || !strings.Contains(err.Error(), "already holds feeds") {
		t.Errorf("copying over a state gave %v", err)
	}
}

func TestRefusesWhatItCannotRead(t *testing.T) {
	for want, spoil := range map[string]func(path string){
		"the file is damaged": func(path string) { ok(t, os.WriteFile(path, slices.Repeat([]byte("not a database "), 500), 0o644)) },
		"upgrade pagefeed": func(path string) {
			db := must(database.Open(t.Context(), path))
			must(db.Exec(`INSERT INTO schema_versions (version_id, is_applied) VALUES (9999, TRUE)`))
			ok(t, db.Close())
		},
	} {
		t.Run(want, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "pagefeed.db")
			spoil(path)
			before := must(os.ReadFile(path))
			if _, err := hashstore.Open(t.Context(), path); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			same(t, must(os.ReadFile(path)), before)
		})
	}
}
