package values_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
	"pagefeed/internal/state/values"
	"pagefeed/internal/testenv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, location string) *hashstore.Store {
	store := must(hashstore.Open(t.Context(), location))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func want(t *testing.T, store *hashstore.Store, prefix string, want ...values.Value) {
	t.Helper()
	got := must(values.List(t.Context(), store, prefix))
	slices.SortFunc(got, func(a, b values.Value) int { return strings.Compare(a.Key, b.Key) })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("under %q (-want +got)\n%s", prefix, diff)
	}
}

func TestValues(t *testing.T) {
	t.Run("SQLite", func(t *testing.T) { testValues(t, filepath.Join(t.TempDir(), "state.db")) })
	t.Run("PostgreSQL", func(t *testing.T) { testValues(t, testenv.Database(t)) })
}

func testValues(t *testing.T, location string) {
	ctx, store := t.Context(), open(t, location)
	first := values.Value{Key: "a:1", Data: []byte{0, 0xff}, Updated: time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)}
	second := values.Value{Key: "a:2", Data: []byte("2")}
	must(0, values.Set(ctx, store, values.Value{Key: "a:1"}, first, values.Value{Key: "a:3"}, values.Value{Key: "b"}))
	must(0, values.Delete(ctx, store, "a:3", "a:"))
	want(t, store, "a:", first)
	if got, found, err := values.Get(ctx, store, "a:3"); found || err != nil || got.Key != "a:3" {
		t.Errorf("a deleted key gave %v, %v, %v", got, found, err)
	}

	// The second result is stale, since the first has moved the watch on.
	watch := hashstore.Watch{ID: 1, Listing: hashstore.Listing{FeedID: "f"}}
	must(0, store.Arrange(ctx, hashstore.Arrangement{Feeds: []hashstore.Feed{{ID: "f"}}, Watches: []hashstore.Watch{watch}}))
	for _, value := range []values.Value{second, {Key: "a:stale"}} {
		must(store.Commit(ctx, hashstore.Batch{Results: []hashstore.Result{{Watch: watch, Writes: []database.Write{values.Put(value)}}}}))
	}
	want(t, store, "a:", first, second)

	copied := filepath.Join(t.TempDir(), "copy.db")
	must(0, database.Copy(ctx, location, copied))
	want(t, open(t, copied), "a:", first, second)
}
