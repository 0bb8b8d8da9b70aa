// Package hashstore keeps pagefeed's state: what each watch last saw, one
// append-only log of entries, and the cursors of those who read that log.
//
// Every write is one transaction. Several processes may share a state.
package hashstore

import (
	"context"
	"database/sql"
	"time"

	"pagefeed/internal/state/database"
)

// Store is an open state. It is safe for concurrent use.
type Store struct {
	db *database.DB
}

// Open opens the state at location: the path of a SQLite file, "memory:", or a
// postgres:// URL. It makes a missing state, migrates an older one, and refuses
// one that is damaged or newer than this package.
func Open(ctx context.Context, location string) (*Store, error) {
	db, err := database.Open(ctx, location)
	if err != nil {
		return nil, err
	}
	return &Store{db: db}, nil
}

// DB is for pagefeed's internal packages, which keep tables of their own in the state.
func (s *Store) DB() *database.DB { return s.db }

// Close closes the state.
func (s *Store) Close() error {
	return s.db.Explain(s.db.Close())
}

// Lock waits until no other holder, in any process, has the named lock.
// A process that dies gives up its locks at once.
func (s *Store) Lock(ctx context.Context, name string) (release func(), err error) {
	release, err = s.db.Lock(ctx, name)
	return release, s.db.Explain(err)
}

// TryLock is Lock without the wait: ok is false if the lock is taken.
func (s *Store) TryLock(ctx context.Context, name string) (release func(), ok bool, err error) {
	release, err = s.db.TryLock(ctx, name)
	return release, release != nil, s.db.Explain(err)
}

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
