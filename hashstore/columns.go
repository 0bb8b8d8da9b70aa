package hashstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// collect runs a query and reads each row into the fields that columns points at.
func collect[T any](ctx context.Context, s *Store, columns func(*T) []any, query string, args ...any) ([]T, error) {
	rows, err := s.db.QueryContext(ctx, query, args...)
	if err != nil {
		return nil, s.db.Explain(err)
	}
	defer rows.Close()
	// One slice that grew with a long list would be copied five times over.
	const chunkRows = 1024
	var chunks [][]T
	var last []T
	var row, zero T
	for fields := columns(&row); rows.Next(); row = zero {
		if err := rows.Scan(fields...); err != nil {
			return nil, s.db.Explain(err)
		}
		if last = append(last, row); len(last) == chunkRows {
			chunks, last = append(chunks, last), make([]T, 0, chunkRows)
		}
	}
	if chunks != nil {
		last = slices.Concat(append(chunks, last)...)
	}
	return last, s.db.Explain(rows.Err())
}

// execEach runs one statement for each item.
func execEach[T any](ctx context.Context, tx *sql.Tx, statement string, items []T, args func(*T) []any) error {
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

// inList spells ids out, since the databases share no way to pass a list.
func inList(ids []int64) string {
	list := []byte("(NULL")
	for _, id := range ids {
		list = strconv.AppendInt(append(list, ','), id, 10)
	}
	return string(list) + ")"
}

// text makes a string acceptable to PostgreSQL, which refuses NUL and bad UTF-8.
func text(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\ufffd"), "\x00", "")
}

// moment is a time as a column of microseconds, with 0 for the zero time.
type moment struct{ time *time.Time }

func (m moment) Value() (driver.Value, error) {
	if m.time.IsZero() {
		return int64(0), nil
	}
	return m.time.UnixMicro(), nil
}

func (m moment) Scan(column any) error {
	micros, ok := column.(int64)
	if !ok {
		return fmt.Errorf("damaged: a time is stored as %T", column)
	}
	if micros != 0 {
		*m.time = time.UnixMicro(micros).UTC()
	}
	return nil
}

// jsonColumn is a value as a column of JSON text, which can gain fields without a migration.
type jsonColumn[T any] struct{ value *T }

func asJSON[T any](value *T) jsonColumn[T] { return jsonColumn[T]{value} }

func (c jsonColumn[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

func (c jsonColumn[T]) Scan(column any) error {
	encoded, _ := column.(string)
	if encoded == "null" {
		return nil
	}
	if err := json.Unmarshal([]byte(encoded), c.value); err != nil {
		return fmt.Errorf("damaged: %w", err)
	}
	return nil
}
