// Package archive stores the versions of each watched page.
//
// The newest version is stored whole, and an older one as its difference from
// the next. So adding a version reads only one other, and the oldest can be
// deleted without touching the rest.
package archive

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
)

const (
	// maxStored bounds the stored bytes of one watch. Its first and its newest version are kept whatever their size.
	maxStored = 32 << 20
	// wholeEvery is how often a version stays whole, starting with the first.
	// It bounds the time to read an old version, and how many one damaged version takes with it.
	wholeEvery = 100
)

// Why a version cannot be read.
var (
	ErrNotKept = errors.New("is not kept")
	ErrDamaged = errors.New("is damaged")
)

// Version describes one stored download.
type Version struct {
	Number      int       `json:"number"` // from 1; never reused
	Time        time.Time `json:"time"`   // when it was found
	Replaced    time.Time `json:"replaced,omitzero"`
	URL         string    `json:"url"` // after redirects
	ContentType string    `json:"content_type"`
	Size        int       `json:"size"`             // of the body, in bytes
	Cut         bool      `json:"cut,omitzero"`     // the page went on past the size limit
	Summary     string    `json:"summary,omitzero"` // what its check reported, if anything
}

// List returns a watch's versions, oldest first.
func List(ctx context.Context, store *hashstore.Store, watchID int64) ([]Version, error) {
	return database.Collect(ctx, store.DB(), (*Version).columns,
		`SELECT `+versionColumns+` FROM versions WHERE watch_id = $1 ORDER BY number`, watchID)
}

const versionColumns = `number, found, replaced, url, content_type, size, cut, summary`

func (v *Version) columns() []any {
	return []any{&v.Number, database.Time(&v.Time), database.Time(&v.Replaced), &v.URL, &v.ContentType, &v.Size, &v.Cut, &v.Summary}
}

// row is a version's body as it is stored.
type row struct {
	number, size int
	whole        bool
	data         []byte
}

const selectRows = `SELECT number, size, whole, data FROM versions WHERE watch_id = $1 `

func (r *row) columns() []any { return []any{&r.number, &r.size, &r.whole, &r.data} }

// Body returns the bytes of a version.
func Body(ctx context.Context, store *hashstore.Store, watchID int64, number int) ([]byte, error) {
	// One statement reads the whole chain, since a check may rewrite its end meanwhile.
	chain, err := database.Collect(ctx, store.DB(), (*row).columns, selectRows+`AND number >= $2
		AND number <= COALESCE((SELECT MIN(number) FROM versions WHERE watch_id = $1 AND number >= $2 AND whole), $2) ORDER BY number`, watchID, number)
	if err != nil {
		return nil, err
	}
	if len(chain) == 0 || chain[0].number != number {
		return nil, fmt.Errorf("version %d %w", number, ErrNotKept)
	}
	var body []byte
	for _, r := range slices.Backward(chain) {
		if body, err = r.unpack(body); err != nil && r.number == number {
			return nil, fmt.Errorf("version %d %w", number, ErrDamaged)
		} else if err != nil {
			return nil, fmt.Errorf("version %d is stored as a difference from version %d, which %w", number, r.number, ErrDamaged)
		}
	}
	return body, nil
}

// Add prepares the write that stores a watch's next version, and numbers it.
// The write leaves the first version and the newest keep others, or none if keep is zero.
// It belongs in a hashstore.Result, which is dropped if another check came first.
func Add(ctx context.Context, store *hashstore.Store, watchID int64, keep int, v Version, body []byte) (write database.Write, size int, err error) {
	if keep <= 0 {
		return func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM versions WHERE watch_id = $1`, watchID)
			return err
		}, 0, nil
	}
	newest, err := database.Collect(ctx, store.DB(), (*row).columns, selectRows+`ORDER BY number DESC LIMIT 1`, watchID)
	if err != nil {
		return nil, 0, err
	}
	var previous row
	if len(newest) > 0 {
		if previous = newest[0]; previous.number%wholeEvery != 1 {
			previous = previous.asDifferenceFrom(body)
		}
	}
	v.Number, v.Size = previous.number+1, len(body)
	latest := row{whole: true, data: pack(body)}
	return func(ctx context.Context, tx *sql.Tx) error {
		if v.Number == 1 {
			return insert(ctx, tx, watchID, v, latest)
		}
		// An UPDATE would leave each shrunken row alone on a page of SQLite's file.
		var old Version
		err := tx.QueryRowContext(ctx, `DELETE FROM versions WHERE watch_id = $1 AND number = $2 RETURNING `+versionColumns,
			watchID, previous.number).Scan(old.columns()...)
		if old.Replaced = v.Time; err == nil {
			err = insert(ctx, tx, watchID, old, previous)
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		if err := insert(ctx, tx, watchID, v, latest); err != nil {
			return err
		}
		return prune(ctx, tx, watchID, v.Number, keep, maxStored)
	}, len(latest.data) + len(previous.data), nil
}

func insert(ctx context.Context, tx *sql.Tx, watchID int64, v Version, r row) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO versions (watch_id, `+versionColumns+`, whole, data) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
		watchID, v.Number, database.Time(&v.Time), database.Time(&v.Replaced), database.Text(v.URL), database.Text(v.ContentType), v.Size, v.Cut,
		database.Text(v.Summary), r.whole, r.data)
	return err
}

// prune deletes the oldest versions after the first, until both their count and their size fit.
func prune(ctx context.Context, tx *sql.Tx, watchID int64, newest, keep, maxSize int) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM versions WHERE watch_id = $1 AND number > 1 AND number < $2 AND (number <= $3 OR number IN (
		SELECT number FROM (
			SELECT number, SUM(length(data)) OVER (ORDER BY number = 1 DESC, number DESC) AS total FROM versions WHERE watch_id = $1
		) AS sizes WHERE total > $4))`, watchID, newest, newest-keep, maxSize)
	return err
}
