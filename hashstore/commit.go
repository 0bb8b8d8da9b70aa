package hashstore

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"pagefeed/internal/state/database"
)

// Result is what one check of a watch changes.
type Result struct {
	// Watch is the watch as the check read it, with its new Status and Due.
	Watch   Watch
	Parts   Parts   // those to replace
	Entries []Entry // oldest first; the store fills in Seq, WatchID and an empty ID

	// Writes are for the tables of pagefeed's internal packages. They run in the result's transaction.
	Writes []database.Write
}

// Batch is the results that share a transaction.
type Batch struct {
	Results []Result
	Keep    int // entries to keep of each feed; zero for all
}

// Commit stores each result whole, unless its watch has been written since the
// check read it. It returns the ids of those watches, whose results it drops,
// so that two processes never report one change twice.
func (s *Store) Commit(ctx context.Context, batch Batch) (stale []int64, err error) {
	// Taking rows in one order keeps concurrent batches from deadlocking.
	results := make([]*Result, len(batch.Results))
	for i := range results {
		results[i] = &batch.Results[i]
	}
	slices.SortStableFunc(results, func(a, b *Result) int { return cmp.Compare(a.Watch.ID, b.Watch.ID) })
	err = s.db.Write(ctx, func(tx *sql.Tx) error {
		update, err := tx.PrepareContext(ctx, `UPDATE watches SET version = version + 1, status = $3, due = $4 WHERE id = $1 AND version = $2`)
		if err != nil {
			return err
		}
		var entries []Entry
		var gained []*Result
		for _, result := range results {
			w := &result.Watch
			if updated, err := rowsAffected(update.ExecContext(ctx, w.ID, w.Version, database.JSON(&w.Status), database.Time(&w.Due))); err != nil {
				return err
			} else if updated == 0 {
				stale = append(stale, w.ID)
				continue
			}
			if err := result.write(ctx, tx); err != nil {
				return err
			}
			for _, entry := range result.Entries {
				entry.WatchID = w.ID
				entries = append(entries, entry)
			}
			if len(result.Entries) > 0 {
				gained = append(gained, result)
			}
		}
		if err := appendEntries(ctx, tx, entries); err != nil {
			return err
		}
		return prune(ctx, tx, gained, batch.Keep)
	})
	return stale, err
}

func (r *Result) write(ctx context.Context, tx *sql.Tx) error {
	for _, write := range r.Writes {
		if err := write(ctx, tx); err != nil {
			return err
		}
	}
	return r.Parts.write(ctx, tx, r.Watch.ID)
}

func rowsAffected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
