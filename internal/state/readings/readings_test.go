package readings

import (
	"database/sql"
	"path/filepath"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/testenv"
)

func TestOnlyTheNewestAreKept(t *testing.T) {
	for name, location := range map[string]func(*testing.T) string{
		"sqlite":   func(t *testing.T) string { return filepath.Join(t.TempDir(), "state.db") },
		"postgres": func(t *testing.T) string { return testenv.Database(t) },
	} {
		t.Run(name, func(t *testing.T) {
			ctx := t.Context()
			store, err := hashstore.Open(ctx, location(t))
			if err != nil {
				t.Fatal(err)
			}
			defer store.Close() //nolint:errcheck // the test is over
			const id = 1
			watches := []hashstore.Watch{{ID: id, Listing: hashstore.Listing{FeedID: "feed"}}}
			if err := store.Arrange(ctx, hashstore.Arrangement{Feeds: []hashstore.Feed{{ID: "feed"}}, Watches: watches}); err != nil {
				t.Fatal(err)
			}
			price, _ := amount.First("44,90 €", amount.Hints{})
			newest := document.Reading{Time: time.Unix(1e9, 0), Amount: &price, Stock: document.InStock}
			err = store.DB().Write(ctx, func(tx *sql.Tx) error {
				_, err := tx.ExecContext(ctx, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $2)
					INSERT INTO readings SELECT CAST($1 AS BIGINT), i, '', '', '', 'out of stock' FROM n`, id, mostKept)
				if err != nil {
					return err
				}
				return Add(id, newest)(ctx, tx)
			})
			if err != nil {
				t.Fatal(err)
			}
			all, err := List(ctx, store, id)
			if err != nil || len(all) != mostKept {
				t.Fatalf("got %d readings, %v", len(all), err)
			}
			if first, last := all[0], all[mostKept-1]; first.Time.UnixMicro() != 2 || first.String() != "out of stock" || last.String() != "€44.90" || !last.Equal(newest) {
				t.Errorf("they run from %v to %v", first, last)
			}
		})
	}
}
