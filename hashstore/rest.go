package hashstore

import (
	"context"
	"database/sql"
	"time"

	"pagefeed/internal/state/database"
)

// Rest records that host asked for no more requests until the given time.
func (s *Store) Rest(ctx context.Context, host string, until time.Time) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO rests (host, ends) VALUES ($1, $2)
			ON CONFLICT (host) DO UPDATE SET ends = $2`, database.Text(host), database.Time(&until))
		return err
	})
}

// Rests returns, by host, when each rest that lasts beyond now ends.
func (s *Store) Rests(ctx context.Context, now time.Time) (map[string]time.Time, error) {
	type rest struct {
		host string
		ends time.Time
	}
	rows, err := database.Collect(ctx, s.db, func(r *rest) []any { return []any{&r.host, database.Time(&r.ends)} },
		`SELECT host, ends FROM rests WHERE ends > $1`, database.Time(&now))
	rests := make(map[string]time.Time, len(rows))
	for _, row := range rows {
		rests[row.host] = row.ends
	}
	return rests, err
}
