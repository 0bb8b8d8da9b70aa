package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Collect runs a query and reads each row into the fields that columns points at.
func Collect[T any](ctx context.Context, db *DB, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, db.Explain(err)
	}
	defer rows.Close()
	// Rows are gathered in chunks, because growing one long slice copies it many times.
	const chunkRows = 1024
	var chunks [][]T
	var last []T
	var row, zero T
	for fields := columns(&row); rows.Next(); row = zero {
		if err := rows.Scan(fields...); err != nil {
			return nil, db.Explain(err)
		}
		if last = append(last, row); len(last) == chunkRows {
			chunks, last = append(chunks, last), make([]T, 0, chunkRows)
		}
	}
	if chunks != nil {
		last = slices.Concat(append(chunks, last)...)
	}
	return last, db.Explain(rows.Err())
}

// ExecEach runs one statement for each item.
func ExecEach[T any](ctx context.Context, tx *sql.Tx, statement string, items []T, args func(*T) []any) error {
	if len(items) == 0 {
		return nil
	}
	prepared, err := tx.PrepareContext(ctx, statement)
	if err != nil {
		return err
	}
	// The transaction closes its statements as it ends.
	for i := range items {
		if _, err := prepared.ExecContext(ctx, args(&items[i])...); err != nil {
			return err
		}
	}
	return nil
}

// InList writes ids as a SQL list. The two databases have no common way to pass one as an argument.
func InList(ids []int64) string {
	list := []byte("(NULL")
	for _, id := range ids {
		list = strconv.AppendInt(append(list, ','), id, 10)
	}
	return string(list) + ")"
}

// Text makes a string acceptable to PostgreSQL, which refuses NUL and bad UTF-8.
func Text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\ufffd"), "\x00", "")
}

// Column is a Go value as both an argument of a statement and a destination of Scan.
type Column interface {
	driver.Valuer
	sql.Scanner
}

// Time stores a time as microseconds, with 0 for the zero time.
func Time(t *time.Time) Column { return timeColumn{t} }

type timeColumn struct{ time *time.Time }

func (c timeColumn) Value() (driver.Value, error) {
	if c.time.IsZero() {
		return int64(0), nil
	}
	return c.time.UnixMicro(), nil
}

func (c timeColumn) Scan(column any) error {
	micros, ok := column.(int64)
	if !ok {
		return fmt.Errorf("damaged: a time is stored as %T", column)
	}
	if micros != 0 {
		*c.time = time.UnixMicro(micros).UTC()
	}
	return nil
}

// JSON stores a value as JSON text, which can gain fields without a migration.
func JSON[T any](value *T) Column { return jsonColumn[T]{value} }

type jsonColumn[T any] struct{ value *T }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	encoded, err := EncodeJSON(c.value)
	return string(encoded), err
}

func (c jsonColumn[T]) Scan(column any) error {
	encoded, _ := column.(string)
	if encoded == "null" {
		return nil
	}
	if err := DecodeJSON([]byte(encoded), c.value); err != nil {
		return fmt.Errorf("damaged: %w", err)
	}
	return nil
}
