package database

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// errTruncated is damage that SQLite overlooks: it takes an empty file for a new database, and fills a short page with zeros.
var errTruncated = errors.New("it is empty or cut short")

// pageSize divides the length of every SQLite file that pagefeed makes.
const pageSize = 4096

// prepareFile makes a missing state, and refuses one that has lost its end. A new state is
// renamed into place whole, so that one which a crash interrupted never looks like a damaged one.
// The caller holds the schema's lock.
func (db *DB) prepareFile(ctx context.Context) error {
	info, err := os.Stat(db.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return makeFile(ctx, db.file)
	case err == nil && info.Mode().IsRegular() && info.Size() == 0:
		return errTruncated
	case err == nil && info.Mode().IsRegular() && info.Size()%pageSize != 0:
		// A full disk can cut a checkpoint short, and then the log still holds the pages.
		if log, err := os.Stat(db.file + "-wal"); err != nil || log.Size() == 0 {
			return errTruncated
		}
	}
	return err
}

func makeFile(ctx context.Context, path string) error {
	if target, err := os.Readlink(path); err == nil && filepath.IsAbs(target) {
		path = target
	} else if err == nil {
		path = filepath.Join(filepath.Dir(path), target)
	}
	draft := path + "-new"
	// SQLite would apply a log left from a deleted state to the new one.
	for _, leftover := range []string{draft, draft + "-journal", path + "-wal", path + "-shm"} {
		if err := os.Remove(leftover); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	empty, err := sql.Open("sqlite", sqliteSource(draft))
	if err != nil {
		return err
	}
	_, err = empty.ExecContext(ctx, `VACUUM`) // writes the first page
	if err := errors.Join(err, empty.Close()); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

// damage returns SQLite's error if the table of versions cannot be read, which goose takes for a missing table.
func (db *DB) damage(ctx context.Context) error {
	var versions int
	if err := db.QueryRowContext(ctx, `SELECT COUNT(*) FROM schema_versions`).Scan(&versions); sqliteRemedy(err) != "" {
		return err
	}
	return nil
}
