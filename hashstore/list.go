package hashstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"time"

	"pagefeed/internal/state/database"
)

const (
	privateFeeds   = `SELECT id FROM feeds WHERE secret <> ''`
	privateWatches = `SELECT id FROM watches WHERE feed_id IN (` + privateFeeds + `)`
)

// Feeds returns every public feed, by name.
func (s *Store) Feeds(ctx context.Context) ([]Feed, error) {
	feeds, err := s.AllFeeds(ctx)
	return slices.DeleteFunc(feeds, func(f Feed) bool { return f.Secret != "" }), err
}

// AllFeeds returns the public and the private feeds, by name. If one of each has a name, the newer comes first.
func (s *Store) AllFeeds(ctx context.Context) ([]Feed, error) {
	feeds, err := database.Collect(ctx, s.db, func(f *Feed) []any {
		return []any{&f.ID, &f.Name, &f.Title, database.JSON(&f.FormerNames), database.Time(&f.Created), &f.Secret, &f.ForcedBy}
	}, `SELECT id, name, title, former_names, created, secret, forced_by FROM feeds`)
	// The databases disagree about the order of text.
	slices.SortFunc(feeds, func(a, b Feed) int { return cmp.Or(cmp.Compare(a.Name, b.Name), b.Created.Compare(a.Created)) })
	return feeds, err
}

// WatchQuery picks watches. Its zero value picks all those of public feeds,
// even if they have left the list.
type WatchQuery struct {
	IDs   []int64   // these only, public or private; nil for all
	DueBy time.Time // those due at this time or before
	// Troubled picks those that are off the list or ended, or whose last check failed.
	Troubled bool
	// Private picks those of private feeds too.
	Private bool
}

// Watches returns the watches that query picks, by id.
func (s *Store) Watches(ctx context.Context, query WatchQuery) ([]Watch, error) {
	statement := `SELECT id, version, feed_id, url, title, link, headings, broken, removed, status, due, newest,
		unselected, feed_id IN (` + privateFeeds + `) FROM watches WHERE TRUE`
	if query.IDs != nil {
		statement += ` AND id IN ` + database.InList(query.IDs)
	} else if !query.Private {
		statement += ` AND feed_id NOT IN (` + privateFeeds + `)`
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
			database.JSON(&w.Status), database.Time(&w.Due), &w.Newest, &l.Unselected, &l.Private}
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

// Arrange stores an edit of the watchlist. A feed that it leaves with no watch is
// dropped. It refuses an edit that would make a private watch public.
func (s *Store) Arrange(ctx context.Context, edit Arrangement) error {
	private, err := database.Collect(ctx, s.db, func(id *int64) []any { return []any{id} }, privateWatches)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *sql.Tx) error {
		err := database.ExecEach(ctx, tx, `INSERT INTO feeds (id, name, title, former_names, created, secret, forced_by) VALUES ($1, $2, $3, $4, $5, $6, $7)
			ON CONFLICT (id) DO UPDATE SET name = $2, title = $3, former_names = $4, secret = $6, forced_by = $7`, edit.Feeds, func(f *Feed) []any {
			return []any{f.ID, f.Name, database.Text(f.Title), database.JSON(&f.FormerNames), database.Time(&f.Created), f.Secret, database.Text(f.ForcedBy)}
		})
		if err != nil {
			return err
		}
		err = database.ExecEach(ctx, tx, `INSERT INTO watches (id, version, feed_id, url, title, link, headings, broken, removed, status, due, newest, unselected)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, 0, $12)
			ON CONFLICT (id) DO UPDATE SET version = watches.version + 1,
				feed_id = $3, url = $4, title = $5, link = $6, headings = $7, broken = $8, removed = $9, due = $11, unselected = $12`,
			slices.SortedStableFunc(slices.Values(edit.Watches), byID), func(w *Watch) []any {
				l := &w.Listing
				return []any{w.ID, w.Version, l.FeedID, database.Text(l.URL), database.Text(l.Title), database.Text(l.Link), database.JSON(&l.Groups), l.Broken, database.Time(&l.Removed),
					database.JSON(&w.Status), database.Time(&w.Due), l.Unselected}
			})
		if err != nil {
			return err
		}
		if err := stillPrivate(ctx, tx, private); err != nil {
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

func stillPrivate(ctx context.Context, tx *sql.Tx, watchIDs []int64) error {
	var count int
	err := tx.QueryRowContext(ctx, `SELECT COUNT(*) FROM watches WHERE id IN `+database.InList(watchIDs)+` AND feed_id IN (`+privateFeeds+`)`).Scan(&count)
	if err == nil && count < len(watchIDs) {
		err = errors.New("a private watch cannot become public")
	}
	return err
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
