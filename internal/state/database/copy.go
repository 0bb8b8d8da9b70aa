package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
)

// tables lists every table of the state, each after those that it refers to.
var tables = []string{"feeds", "watches", "parts", "entries", "counter", "cursors", "rests", "key_values", "versions", "readings"}

const countFeeds = `SELECT COUNT(*) FROM feeds`

// Copy copies the state at one location, as it stands at one moment, into an
// empty state at another. It copies all of it or nothing.
func Copy(ctx context.Context, from, to string) (err error) {
	if !Exists(from) {
		return fmt.Errorf("there is no state at %s", from)
	}
	if from == Memory || to == Memory {
		return errors.New("a state in memory ends with the command, so it cannot be copied from or to")
	}
	source, err := Open(ctx, from)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	var feeds int
	if err := source.QueryRowContext(ctx, countFeeds).Scan(&feeds); err != nil {
		return source.Explain(err)
	} else if feeds == 0 {
		return source.Explain(errors.New("it holds no feeds, so there is nothing to copy"))
	}
	target, err := Open(ctx, to)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, target.Close()) }()

	// Whoever reads a watchlist into the target holds this lock, and would add its watches to the copied ones.
	release, err := target.Lock(ctx, "list")
	if err != nil {
		return target.Explain(err)
	}
	defer release()

	snapshot, err := source.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true})
	if err != nil {
		return source.Explain(err)
	}
	defer func() { _ = snapshot.Rollback() }() // it only read
	if IsPostgres(from) {
		// The snapshot waits for as long as the target takes.
		if _, err := snapshot.ExecContext(ctx, `SET LOCAL idle_in_transaction_session_timeout = 0`); err != nil {
			return source.Explain(err)
		}
	}
	return target.Write(ctx, func(tx *sql.Tx) error {
		if err := clearUnused(ctx, tx); err != nil {
			return err
		}
		for _, table := range tables {
			if err := copyTable(ctx, snapshot, tx, table); err != nil {
				return fmt.Errorf("copying %s from %s: %w", table, source.Name, err)
			}
		}
		return nil
	})
}

// clearUnused empties a state that has no feed, and refuses any other.
func clearUnused(ctx context.Context, tx *sql.Tx) error {
	var feeds int
	if err := tx.QueryRowContext(ctx, countFeeds).Scan(&feeds); err != nil {
		return err
	}
	if feeds > 0 {
		return errors.New("it already holds feeds; copy into an empty state")
	}
	_, err := tx.ExecContext(ctx, `DELETE FROM counter; DELETE FROM cursors; DELETE FROM rests; DELETE FROM key_values`)
	return err
}

func copyTable(ctx context.Context, from, to *sql.Tx, table string) error {
	rows, err := from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return err
	}
	defer rows.Close()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return err
	}
	names, marks, values := make([]string, len(columns)), make([]string, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		names[i], marks[i], values[i] = column.Name(), fmt.Sprint("$", i+1), scanTarget(column.DatabaseTypeName())
	}
	insert, err := to.PrepareContext(ctx, fmt.Sprintf(`INSERT INTO %s (%s) VALUES (%s)`, table, strings.Join(names, ", "), strings.Join(marks, ", ")))
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(values...); err != nil {
			return err
		}
		if _, err := insert.ExecContext(ctx, values...); err != nil {
			return err
		}
	}
	return rows.Err()
}

// scanTarget returns a pointer for a column's value, of a type that both databases read alike.
func scanTarget(columnType string) any {
	switch columnType {
	case "BOOL", "BOOLEAN":
		return new(bool)
	case "INT8", "BIGINT":
		return new(int64)
	case "BYTEA":
		return new([]byte)
	}
	return new(string)
}
