package hashstore

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"pagefeed/internal/state/database"
)

// spareFor is how long pruning keeps an entry that a cursor with Holds has not read.
const spareFor = 90 * 24 * time.Hour

const ofFeed = `watch_id IN (SELECT id FROM watches WHERE feed_id = $1)`

// NewID returns an id for a feed or an entry: a random UUID as a URN.
func NewID() string { return uuid.New().URN() }

// Head returns the Seq of the last entry ever added.
func (s *Store) Head(ctx context.Context) (int64, error) {
	var head int64
	err := s.db.QueryRowContext(ctx, `SELECT seq FROM counter`).Scan(&head)
	return head, s.db.Explain(err)
}

// Entries returns the entries that query picks.
func (s *Store) Entries(ctx context.Context, query EntryQuery) ([]Entry, error) {
	picked := fmt.Sprintf(`SELECT seq FROM entries WHERE seq > %d`, query.After)
	if query.Watches != nil {
		picked += ` AND watch_id IN ` + database.InList(query.Watches)
	}
	var args []any
	if query.FeedID != "" {
		picked += ` AND ` + ofFeed
		args = append(args, query.FeedID)
	}
	if query.Through > 0 {
		picked += fmt.Sprintf(` AND seq <= %d`, query.Through)
	}
	if !query.Since.IsZero() {
		picked += fmt.Sprintf(` AND found >= %d`, query.Since.UnixMicro())
	}
	if !query.BacklogSince.IsZero() {
		picked += fmt.Sprintf(` AND (NOT backlog OR published >= %d)`, query.BacklogSince.UnixMicro())
	}
	if query.NewsOnly {
		picked += ` AND category <> 'started' AND NOT backlog`
	}
	if !query.Private {
		picked += ` AND NOT EXISTS (SELECT 1 FROM watches JOIN feeds ON feeds.id = feed_id WHERE watches.id = entries.watch_id AND secret <> '')`
	}
	order := ` ORDER BY seq`
	if query.NewestFirst {
		order += ` DESC`
	}
	if query.Limit > 0 {
		picked += fmt.Sprintf(`%s LIMIT %d`, order, query.Limit)
	}
	// Numbers are picked first so that only the entries wanted have their bodies read.
	return database.Collect(ctx, s.db, func(e *Entry) []any {
		return []any{&e.Seq, &e.ID, &e.WatchID, &e.Category, &e.Backlog, database.Time(&e.Time), database.Time(&e.Published),
			&e.Title, &e.Link, &e.Author, database.JSON(&e.Enclosures), &e.HTML, &e.Feed, &e.FeedTitle, database.JSON(&e.Groups), &e.Secret}
	}, `SELECT seq, e.id, watch_id, category, backlog, found, published, e.title, e.link, author, enclosures, html, f.name, f.title, w.headings, f.secret
		FROM entries e JOIN watches w ON w.id = e.watch_id JOIN feeds f ON f.id = w.feed_id WHERE seq IN (`+picked+`)`+order, args...)
}

// Counts returns the number of stored entries by watch id.
func (s *Store) Counts(ctx context.Context) (map[int64]int, error) {
	type count struct {
		watchID int64
		entries int
	}
	rows, err := database.Collect(ctx, s.db, func(c *count) []any { return []any{&c.watchID, &c.entries} },
		`SELECT watch_id, COUNT(*) FROM entries GROUP BY watch_id`)
	counts := make(map[int64]int, len(rows))
	for _, row := range rows {
		counts[row.watchID] = row.entries
	}
	return counts, err
}

// appendEntries numbers the entries and adds them to the log. The counter's row
// stays locked until the transaction ends, so it is always taken after the watches'.
func appendEntries(ctx context.Context, tx *sql.Tx, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	var seq int64
	if err := tx.QueryRowContext(ctx, `UPDATE counter SET seq = seq + $1 RETURNING seq`, len(entries)).Scan(&seq); err != nil {
		return err
	}
	seq -= int64(len(entries))
	first := seq + 1
	newest := map[int64]int64{}
	err := database.ExecEach(ctx, tx, `INSERT INTO entries (seq, id, watch_id, category, backlog, found, published, title, link, author, enclosures, html)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`, entries, func(e *Entry) []any {
		seq++
		newest[e.WatchID] = seq
		id := e.ID
		if id == "" {
			id = NewID()
		}
		return []any{seq, database.Text(id), e.WatchID, string(e.Category), e.Backlog, database.Time(&e.Time), database.Time(&e.Published),
			database.Text(e.Title), database.Text(e.Link), database.Text(e.Author), database.JSON(&e.Enclosures), database.Text(e.HTML)}
	})
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE counter SET public_entries = public_entries + (SELECT COUNT(*) FROM entries e
		JOIN watches w ON w.id = e.watch_id JOIN feeds f ON f.id = w.feed_id WHERE e.seq BETWEEN $1 AND $2 AND f.secret = '')`, first, seq)
	if err != nil {
		return err
	}
	return database.ExecEach(ctx, tx, `UPDATE watches SET newest = $2 WHERE id = $1`, slices.Collect(maps.Keys(newest)),
		func(id *int64) []any { return []any{*id, newest[*id]} })
}

// prune deletes all but the newest keep entries of each feed that has just
// gained some. It keeps those that a cursor with Holds has not read, and those
// that have just been added.
func prune(ctx context.Context, tx *sql.Tx, gained []*Result, keep int) error {
	if len(gained) == 0 || keep <= 0 {
		return nil
	}
	var taken int64
	err := tx.QueryRowContext(ctx, `SELECT COALESCE((SELECT MIN(seq) FROM cursors WHERE holds), seq) FROM counter`).Scan(&taken)
	if err != nil {
		return err
	}
	type gain struct {
		feedID  string
		entries int // of the result that has most
		time    time.Time
	}
	gains := map[string]gain{}
	for _, r := range gained {
		id := r.Watch.Listing.FeedID
		gains[id] = gain{feedID: id, entries: max(gains[id].entries, len(r.Entries)), time: r.Entries[0].Time}
	}
	return database.ExecEach(ctx, tx, `DELETE FROM entries WHERE `+ofFeed+`
		AND seq <= (SELECT seq FROM entries WHERE `+ofFeed+` ORDER BY seq DESC LIMIT 1 OFFSET $2)
		AND (seq <= $3 OR found < $4)`, slices.Collect(maps.Values(gains)), func(g *gain) []any {
		return []any{g.feedID, max(keep, g.entries), taken, g.time.Add(-spareFor).UnixMicro()}
	})
}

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
