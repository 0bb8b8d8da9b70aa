package hashstore

import (
	"context"
	"time"

	"pagefeed/internal/state/database"
)

// NewsTimes returns, by watch id, when these watches found changes and new items
// since the given time, oldest first.
func (s *Store) NewsTimes(ctx context.Context, watchIDs []int64, since time.Time) (map[int64][]time.Time, error) {
	rows, err := database.Collect(ctx, s.db, func(e *Entry) []any { return []any{&e.WatchID, database.Time(&e.Time)} },
		`SELECT watch_id, found FROM entries WHERE watch_id IN `+database.InList(watchIDs)+`
			AND found >= $1 AND category IN ('changed', 'item') AND NOT backlog ORDER BY seq`, database.Time(&since))
	times := map[int64][]time.Time{}
	for _, row := range rows {
		times[row.WatchID] = append(times[row.WatchID], row.Time)
	}
	return times, err
}
