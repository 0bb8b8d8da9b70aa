package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/pressly/goose/v3"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"pagefeed/internal/plain"
)

// Memory is the location of a state that ends with the process.
const Memory = "memory:"

// Full syncs keep a power cut from taking back an entry that readers have seen.
const sqliteSettings = "?_txlock=immediate&_busy_timeout=120000&_foreign_keys=on&_journal_mode=WAL&_synchronous=FULL" +
	"&_pragma=journal_size_limit(16777216)"

// keywords matches PostgreSQL's other form of address. Taken for a file's name, its password would be in every message.
var keywords = plain.Pattern(`(^|\s)(host|dbname|password)\s*=`)

// IsFile reports whether location is the path of a SQLite file.
func IsFile(location string) bool {
	return location != Memory && !IsPostgres(location) && !strings.Contains(location, "://") && !keywords().MatchString(location) // Open refuses the last two
}

// Exists reports whether opening location would find a state rather than make a file.
func Exists(location string) bool {
	if !IsFile(location) {
		return true
	}
	_, err := os.Stat(location)
	return !errors.Is(err, fs.ErrNotExist)
}

func openSQLite(location string) (*DB, error) {
	db := &DB{Name: location, dialect: goose.DialectSQLite3, writers: make(chan struct{}, 1)}
	// Each connection to a database in memory would get one of its own.
	source, connections := ":memory:", 1
	db.locks = &memoryLocks{}
	if location != Memory {
		if scheme, _, found := strings.Cut(location, "://"); found || location == "" {
			return nil, fmt.Errorf("a state is a file, %s or postgres://…, not %q", Memory, scheme)
		}
		if keywords().MatchString(location) {
			return nil, errors.New("give a PostgreSQL state as a URL, postgres://user:password@host:5432/database, not as keywords")
		}
		if location == ":memory:" { // SQLite's own spelling, which would become a file of that name
			return nil, fmt.Errorf("a state in memory is written %q", Memory)
		}
		if info, err := os.Stat(location); err == nil && info.IsDir() {
			return nil, db.Explain(fmt.Errorf("it is a folder; name a file, such as %s", filepath.Join(location, "pagefeed.db")))
		}
		source, connections, db.file = sqliteSource(location), 4, location
		db.locks = fileLocks{dir: location + "-locks"}
	}
	db.DB = sql.OpenDB(sqliteConnector(source + sqliteSettings))
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func sqliteSource(path string) string { return "file:" + url.PathEscape(filepath.ToSlash(path)) }

const (
	whenDamaged    = "; the file is damaged, or is some other file. If it was the state, restore it from a backup, or move it away and pagefeed will read the published entries back"
	whenUnwritable = "; the file, any -wal and -shm files beside it, and its folder must be writable"
)

func sqliteRemedy(err error) string {
	switch {
	case errors.Is(err, errTruncated):
		return whenDamaged
	case errors.Is(err, fs.ErrPermission):
		return whenUnwritable
	}
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return ""
	}
	switch cause.Code() & 0xff {
	case codes.SQLITE_CORRUPT, codes.SQLITE_NOTADB:
		return whenDamaged
	case codes.SQLITE_FULL:
		return "; free some space and run again, and nothing will be lost"
	case codes.SQLITE_IOERR:
		return "; the disk may be full or failing"
	case codes.SQLITE_CANTOPEN, codes.SQLITE_READONLY:
		return whenUnwritable
	}
	return ""
}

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
	// A state may hold cookies and secret addresses. SQLite gives its other files the same mode.
	if err := os.WriteFile(draft, nil, 0o600); err != nil {
		return err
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

// CloseToOthers takes a SQLite state away from all but its owner and group, since
// earlier releases made it readable by everyone. Only the owner can do that.
func (db *DB) CloseToOthers() {
	if db.file == "" {
		return
	}
	for _, file := range []string{db.file, db.file + "-wal", db.file + "-shm"} {
		if info, err := os.Stat(file); err == nil && info.Mode()&0o007 != 0 {
			_ = os.Chmod(file, info.Mode()&^0o007)
		}
	}
}

// damage returns SQLite's error if the table of versions cannot be read, which goose takes for a missing table.
func (db *DB) damage(ctx context.Context) error {
	var versions int
	if err := db.QueryRowContext(ctx, `SELECT COUNT(*) FROM schema_versions`).Scan(&versions); sqliteRemedy(err) != "" {
		return err
	}
	return nil
}
