package hashstore

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strconv"
	"time"

	"pagefeed/internal/state/database"
)

// Feeds returns every feed, by name.
func (s *Store) Feeds(ctx context.Context) ([]Feed, error) {
	feeds, err := database.Collect(ctx, s.db, func(f *Feed) []any {
		return []any{&f.ID, &f.Name, &f.Title, database.JSON(&f.FormerNames), database.Time(&f.Created)}
	}, `SELECT id, name, title, former_names, created FROM feeds`)
	// The databases disagree about the order of text.
	slices.SortFunc(feeds, func(a, b Feed) int { return cmp.Compare(a.Name, b.Name) })
	return feeds, err
}

// WatchQuery picks watches. Its zero value picks all of them, those that have
// left the list included.
type WatchQuery struct {
	IDs   []int64   // these only; nil for all
	DueBy time.Time // those due at this time or before
	// Troubled picks those that are off the list or ended, or whose last check failed.
	Troubled bool
}

// Watches returns the watches that query picks, by id.
func (s *Store) Watches(ctx context.Context, query WatchQuery) ([]Watch, error) {
	statement := `SELECT id, version, feed_id, url, title, link, headings, broken, removed, status, due, newest FROM watches WHERE TRUE`
	if query.IDs != nil {
		statement += ` AND id IN ` + database.InList(query.IDs)
	}
	if !query.DueBy.IsZero() {
		statement += ` AND due BETWEEN 1 AND ` + strconv.FormatInt(query.DueBy.UnixMicro(), 10)
	}
	if query.Troubled {
		// The databases share no JSON functions. In a value, the quotes would be escaped.
		statement += ` AND (removed <> 0 OR status LIKE '%"error":%' OR status LIKE '%"ended":%')`
	}
	watches, err := database.Collect(ctx, s.db, func(w *Watch) []any {
		l := &w.Listing
		return []any{&w.ID, &w.Version, &l.FeedID, &l.URL, &l.Title, &l.Link, database.JSON(&l.Groups), &l.Broken, database.Time(&l.Removed),
			database.JSON(&w.Status), database.Time(&w.Due), &w.Newest}
	}, statement)
	slices.SortFunc(watches, byID)
	return watches, err
}

func byID(a, b Watch) int { return cmp.Compare(a.ID, b.ID) }

// NextDue returns the first time after the given one at which a watch is due, or the zero time.
func (s *Store) NextDue(ctx context.Context, after time.Time) (time.Time, error) {
	var next time.Time
	err := s.db.QueryRowContext(ctx, `SELECT COALESCE(MIN(due), 0) FROM watches WHERE due > $1`, database.Time(&after)).Scan(database.Time(&next))
	return next, s.db.Explain(err)
}

// Arrangement is how the watchlist differs from what is stored.
type Arrangement struct {
	Feeds []Feed // added or changed
	// Watches are added or changed. Of a stored watch only Listing and Due are written.
	Watches []Watch
	// Entries were published from an earlier state, so every cursor moves past
	// them. Each names its watch.
	Entries []Entry
}

// Arrange stores an edit of the watchlist. A feed that it leaves with no watch is dropped.
func (s *Store) Arrange(ctx context.Context, edit Arrangement) error {
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		err := database.ExecEach(ctx, tx, `INSERT INTO feeds (id, name, title, former_names, created) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (id) DO UPDATE SET name = $2, title = $3, former_names = $4`, edit.Feeds, func(f *Feed) []any {
			return []any{f.ID, f.Name, database.Text(f.Title), database.JSON(&f.FormerNames), database.Time(&f.Created)}
		})
		if err != nil {
			return err
		}
		err = database.ExecEach(ctx, tx, `INSERT INTO watches (id, version, feed_id, url, title, link, headings, broken, removed, status, due, newest)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0)
			ON CONFLICT (id) DO UPDATE SET version = watches.version + 1,
				feed_id = $3, url = $4, title = $5, link = $6, headings = $7, broken = $8, removed = $9, due = $11`,
			slices.SortedStableFunc(slices.Values(edit.Watches), byID), func(w *Watch) []any {
				l := &w.Listing
				return []any{w.ID, w.Version, l.FeedID, database.Text(l.URL), database.Text(l.Title), database.Text(l.Link), database.JSON(&l.Groups), l.Broken, database.Time(&l.Removed),
					database.JSON(&w.Status), database.Time(&w.Due)}
			})
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM feeds WHERE NOT EXISTS (SELECT 1 FROM watches WHERE feed_id = feeds.id)`); err != nil {
			return err
		}
		if len(edit.Entries) == 0 {
			return nil
		}
		if err := appendEntries(ctx, tx, edit.Entries); err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `UPDATE cursors SET seq = (SELECT seq FROM counter)`)
		return err
	})
}

// Purge deletes the feeds with these ids, with their watches and entries.
func (s *Store) Purge(ctx context.Context, feedIDs ...string) error {
	id := func(id *string) []any { return []any{*id} }
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		if err := database.ExecEach(ctx, tx, `DELETE FROM watches WHERE feed_id = $1`, feedIDs, id); err != nil {
			return err
		}
		return database.ExecEach(ctx, tx, `DELETE FROM feeds WHERE id = $1`, feedIDs, id)
	})
}
