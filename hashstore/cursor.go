package hashstore

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"pagefeed/internal/state/database"
)

// Cursor is how far one reader has come in the log.
type Cursor struct {
	Name  string
	Seq   int64     // the last entry that it has dealt with
	Used  time.Time // for the reader's own expiry
	Holds bool      // pruning keeps the entries after Seq for up to 90 days
	Data  []byte    // whatever else the reader must remember
}

const (
	selectCursors = `SELECT name, seq, used, holds, data FROM cursors WHERE `
	hasPrefix     = `substr(name, 1, length($1)) = $1`
)

func (c *Cursor) columns() []any {
	return []any{&c.Name, &c.Seq, database.Time(&c.Used), &c.Holds, &c.Data}
}

// Cursor returns the named cursor. If there is none, it returns one with only the name set.
func (s *Store) Cursor(ctx context.Context, name string) (cursor Cursor, found bool, err error) {
	cursors, err := database.Collect(ctx, s.db, (*Cursor).columns, selectCursors+`name = $1`, database.Text(name))
	if err != nil || len(cursors) == 0 {
		return Cursor{Name: name}, false, err
	}
	return cursors[0], true, nil
}

// Cursors returns the cursors whose names begin with prefix, by name.
func (s *Store) Cursors(ctx context.Context, prefix string) ([]Cursor, error) {
	cursors, err := database.Collect(ctx, s.db, (*Cursor).columns, selectCursors+hasPrefix, database.Text(prefix))
	slices.SortFunc(cursors, func(a, b Cursor) int { return cmp.Compare(a.Name, b.Name) })
	return cursors, err
}

// SetCursors stores all of the cursors, or none.
func (s *Store) SetCursors(ctx context.Context, cursors ...Cursor) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		return database.ExecEach(ctx, tx, `INSERT INTO cursors (name, seq, used, holds, data) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (name) DO UPDATE SET seq = $2, used = $3, holds = $4, data = excluded.data`, cursors, func(c *Cursor) []any {
			return []any{database.Text(c.Name), c.Seq, database.Time(&c.Used), c.Holds, c.Data}
		})
	})
}

// DeleteCursors deletes the cursors whose names begin with prefix.
func (s *Store) DeleteCursors(ctx context.Context, prefix string) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM cursors WHERE `+hasPrefix, database.Text(prefix))
		return err
	})
}
