// Package archive stores the versions of each watched page.
//
// The newest version is stored whole, and an older one as its difference from
// the next. So adding a version reads only one other, and the oldest can be
// deleted without touching the rest. Every tenth has a spare copy, its difference
// from the first version, so that damage to one version takes at most nine others with it.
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
	// wholeEvery is how often a version stays whole, starting with the first. It bounds the time to read an old version.
	wholeEvery = 100
	spareEvery = 10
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
	spare        []byte // the body again, as its difference from the first version
}

const selectRows = `SELECT number, size, whole, data, spare FROM versions WHERE watch_id = $1 `

func (r *row) columns() []any { return []any{&r.number, &r.size, &r.whole, &r.data, &r.spare} }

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
	damaged := 0 // the version at which the chain is broken
	for _, r := range slices.Backward(chain) {
		if body, err = r.unpack(body); err != nil && len(r.spare) > 0 {
			first, readErr := firstBody(ctx, store, watchID)
			if readErr != nil {
				return nil, readErr
			}
			body, err = row{size: r.size, data: r.spare}.unpack(first)
		}
		if err == nil {
			damaged = 0
		} else if damaged == 0 {
			damaged = r.number
		}
	}
	switch damaged {
	case 0:
		return body, nil
	case number:
		return nil, fmt.Errorf("version %d %w", number, ErrDamaged)
	}
	return nil, fmt.Errorf("version %d is stored as a difference from version %d, which %w", number, damaged, ErrDamaged)
}

// firstBody returns the bytes of the first version, or none if it is damaged.
func firstBody(ctx context.Context, store *hashstore.Store, watchID int64) ([]byte, error) {
	rows, err := database.Collect(ctx, store.DB(), (*row).columns, selectRows+`AND number = 1`, watchID)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	body, _ := rows[0].unpack(nil)
	return body, nil
}

// shrinkNewest returns the newest row, if any, as it is stored once there is a next version.
func shrinkNewest(ctx context.Context, store *hashstore.Store, watchID int64, next []byte) (row, error) {
	rows, err := database.Collect(ctx, store.DB(), (*row).columns, selectRows+`ORDER BY number DESC LIMIT 1`, watchID)
	if err != nil || len(rows) == 0 {
		return row{}, err
	}
	newest := rows[0]
	if newest.number%wholeEvery == 1 {
		return newest, nil
	}
	difference := newest.asDifferenceFrom(next)
	if difference.whole || newest.number%spareEvery != 1 {
		return difference, nil
	}
	first, err := firstBody(ctx, store, watchID)
	difference.spare = newest.asDifferenceFrom(first).data
	if len(difference.data)+len(difference.spare) >= len(newest.data) {
		return newest, err // a whole version ends the chain too
	}
	return difference, err
}

// An Addition is a version that is ready to be stored.
type Addition struct {
	Number int // zero if no version is kept
	// Write belongs in a hashstore.Result, which is dropped if another check came first.
	Write database.Write
	Size  int // of the memory that Write holds
}

// Add prepares a watch's next version. Its write leaves the first version and the newest keep others, or none if keep is zero.
// isFirst spares the search for an earlier one.
func Add(ctx context.Context, store *hashstore.Store, watchID int64, keep int, v Version, body []byte, isFirst bool) (Addition, error) {
	if keep <= 0 {
		return Addition{Write: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, `DELETE FROM versions WHERE watch_id = $1`, watchID)
			return err
		}}, nil
	}
	var previous row
	if !isFirst {
		var err error
		if previous, err = shrinkNewest(ctx, store, watchID, body); err != nil {
			return Addition{}, err
		}
	}
	v.Number, v.Size = previous.number+1, len(body)
	latest := row{whole: true, data: database.Pack(body)}
	write := func(ctx context.Context, tx *sql.Tx) error {
		if v.Number == 1 {
			return insert(ctx, tx, watchID, v, latest)
		}
		if err := replace(ctx, tx, watchID, previous, v.Time); err != nil {
			return err
		}
		if err := insert(ctx, tx, watchID, v, latest); err != nil {
			return err
		}
		return prune(ctx, tx, watchID, v.Number, keep, maxStored)
	}
	return Addition{Number: v.Number, Write: write, Size: len(latest.data) + len(previous.data) + len(previous.spare)}, nil
}

// replace stores the version that was the newest as r. An UPDATE would leave each shrunken row alone on a page of SQLite's file.
func replace(ctx context.Context, tx *sql.Tx, watchID int64, r row, replaced time.Time) error {
	var v Version
	err := tx.QueryRowContext(ctx, `DELETE FROM versions WHERE watch_id = $1 AND number = $2 RETURNING `+versionColumns, watchID, r.number).Scan(v.columns()...)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	v.Replaced = replaced
	return insert(ctx, tx, watchID, v, r)
}

func insert(ctx context.Context, tx *sql.Tx, watchID int64, v Version, r row) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO versions (watch_id, `+versionColumns+`, whole, data, spare) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)`,
		watchID, v.Number, database.Time(&v.Time), database.Time(&v.Replaced), database.Text(v.URL), database.Text(v.ContentType), v.Size, v.Cut,
		database.Text(v.Summary), r.whole, r.data, r.spare)
	return err
}

// prune deletes the oldest versions after the first, until both their count and their size fit.
func prune(ctx context.Context, tx *sql.Tx, watchID int64, newest, keep, maxSize int) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM versions WHERE watch_id = $1 AND number > 1 AND number < $2 AND (number <= $3 OR number IN (
		SELECT number FROM (
			SELECT number, SUM(length(data) + COALESCE(length(spare), 0)) OVER (ORDER BY number = 1 DESC, number DESC) AS total FROM versions WHERE watch_id = $1
		) AS sizes WHERE total > $4))`, watchID, newest, newest-keep, maxSize)
	return err
}
