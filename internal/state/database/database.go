// Package database opens the SQL database behind a state, on SQLite or
// PostgreSQL, and gives both the same schema, transactions and locks.
package database

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// DB is an open state.
type DB struct {
	*sql.DB
	Name string // for messages; never holds a password

	dialect goose.Dialect
	locks   locker
	hosts   *hostLocks // nil on SQLite
	file    string     // the path of a SQLite state, and else empty
	// writers queues this process's transactions on SQLite, where the
	// alternative is to poll. It is nil on PostgreSQL.
	writers chan struct{}
}

// Open opens a SQLite file, "memory:" or a postgres:// URL, and brings its schema up to date.
func Open(ctx context.Context, location string) (*DB, error) {
	open := openSQLite
	if IsPostgres(location) {
		open = openPostgres
	}
	db, err := open(location)
	if err != nil {
		return nil, err
	}
	if err := db.migrate(ctx); err != nil {
		return nil, errors.Join(db.Explain(err), db.Close())
	}
	return db, nil
}

func (db *DB) migrate(ctx context.Context) error {
	release, err := db.Lock(ctx, "schema")
	if err != nil {
		return err
	}
	defer release()
	if db.file != "" {
		if err := db.prepareFile(ctx); err != nil {
			return err
		}
	}
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(db.dialect, db.DB, files, goose.WithTableName("schema_versions"), goose.WithGoMigrations(migration3()))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	switch {
	case err != nil:
		return cmp.Or(db.damage(ctx), err)
	case stored > known:
		return fmt.Errorf("a newer pagefeed wrote it (format %d; this one reads up to %d): upgrade pagefeed", stored, known)
	case stored < known:
		_, err = provider.Up(ctx)
	}
	return err
}

// Close closes the database.
func (db *DB) Close() error {
	if db.hosts != nil {
		db.hosts.close()
	}
	return errors.Join(db.DB.Close(), db.locks.close())
}

// Write is a change to the state that becomes part of someone else's transaction.
type Write func(context.Context, *sql.Tx) error

// Write runs change in one transaction, which commits unless change fails.
func (db *DB) Write(ctx context.Context, change func(*sql.Tx) error) error {
	if db.writers != nil {
		select {
		case db.writers <- struct{}{}:
			defer func() { <-db.writers }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	if err := db.locks.verify(ctx); err != nil {
		return db.Explain(err)
	}
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return db.Explain(err)
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // after most failures the database has already done so
		return db.Explain(err)
	}
	return db.Explain(tx.Commit())
}

// Explain adds to a database error which state it concerns and, where there is one, the remedy.
func (db *DB) Explain(err error) error {
	if err == nil {
		return nil
	}
	err = connectionCause(err)
	return fmt.Errorf("state %s: %w%s", db.Name, err, cmp.Or(sqliteRemedy(err), postgresRemedy(err)))
}
