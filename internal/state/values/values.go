// Package values stores bytes by key, for small things that need no table of
// their own. Each user starts its keys with its own prefix, such as "client:".
package values

import (
	"context"
	"database/sql"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
)

// Value is what is stored under one key.
type Value struct {
	Key     string
	Data    []byte
	Updated time.Time // set by the caller, for its own expiry
}

const selectValues = `SELECT name, data, updated FROM key_values WHERE `

func (v *Value) columns() []any { return []any{&v.Key, &v.Data, database.Time(&v.Updated)} }

// Get returns the value of a key. If there is none, it returns one with only the key set.
func Get(ctx context.Context, store *hashstore.Store, key string) (value Value, found bool, err error) {
	rows, err := database.Collect(ctx, store.DB(), (*Value).columns, selectValues+`name = $1`, database.Text(key))
	if err != nil || len(rows) == 0 {
		return Value{Key: key}, false, err
	}
	return rows[0], true, nil
}

// List returns the values whose keys begin with prefix, in no particular order.
func List(ctx context.Context, store *hashstore.Store, prefix string) ([]Value, error) {
	return database.Collect(ctx, store.DB(), (*Value).columns, selectValues+`substr(name, 1, length($1)) = $1`, database.Text(prefix))
}

// Set stores all of the values, or none.
func Set(ctx context.Context, store *hashstore.Store, values ...Value) error {
	return store.DB().Write(ctx, func(tx *sql.Tx) error { return Put(values...)(ctx, tx) })
}

// Put is Set as a part of another transaction, such as a check's.
func Put(values ...Value) database.Write {
	return func(ctx context.Context, tx *sql.Tx) error {
		return database.ExecEach(ctx, tx, `INSERT INTO key_values (name, data, updated) VALUES ($1, $2, $3)
			ON CONFLICT (name) DO UPDATE SET data = excluded.data, updated = excluded.updated`, values, func(v *Value) []any {
			return []any{database.Text(v.Key), v.Data, database.Time(&v.Updated)}
		})
	}
}

// Delete deletes the values of these keys.
func Delete(ctx context.Context, store *hashstore.Store, keys ...string) error {
	return store.DB().Write(ctx, func(tx *sql.Tx) error {
		return database.ExecEach(ctx, tx, `DELETE FROM key_values WHERE name = $1`, keys, func(key *string) []any {
			return []any{database.Text(*key)}
		})
	})
}
