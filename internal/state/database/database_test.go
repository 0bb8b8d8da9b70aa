package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/testenv"
)

func open(t *testing.T, location string) *DB {
	t.Helper()
	db, err := Open(t.Context(), location)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestCopyKnowsEveryTable(t *testing.T) {
	var names string
	err := open(t, Memory).QueryRow(`SELECT group_concat(name, ' ' ORDER BY name) FROM sqlite_schema
		WHERE type = 'table' AND name NOT IN ('schema_versions', 'sqlite_sequence')`).Scan(&names)
	if want := strings.Join(slices.Sorted(slices.Values(tables)), " "); err != nil || names != want {
		t.Errorf("the schema has %s, and Copy copies %s (%v)", names, want, err)
	}
}

func TestCopyRefusesAnEmptySourceAndWaitsForTheTargetsList(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "from.db"), filepath.Join(t.TempDir(), "to.db")
	source := open(t, from)
	if err := Copy(t.Context(), from, to); err == nil || !strings.Contains(err.Error(), "nothing to copy") || Exists(to) {
		t.Errorf("copying an empty state gave %v", err)
	}
	if _, err := source.Exec(`INSERT INTO feeds (id, name, title, former_names, created) VALUES ('id', 'name', 'Name', 'null', 1)`); err != nil {
		t.Fatal(err)
	}
	release, err := open(t, to).Lock(t.Context(), "list")
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	if err := Copy(ctx, from, to); err == nil {
		t.Error("it copied into a state that was taking in a list")
	}
	release()
	if err := Copy(t.Context(), from, to); err != nil {
		t.Error(err)
	}
}

func TestNoErrorShowsThePassword(t *testing.T) {
	t.Chdir(t.TempDir())
	closed := fmt.Sprint("127.0.0.1:", testenv.FreePort(t))
	for _, location := range []string{
		"postgres://me:sesame@" + closed + "/db",
		"postgres://" + closed + "/db?password=sesame",
		"postgres://me:sesame@" + closed + "/db?sslmode=sometimes",
		"postgres://me:sesame@" + closed + "/db?sslrootcert=missing.pem&sslmode=verify-full",
		"postgres://me:sesame@127.0.0.1:port/db",
		"postgres://me:%sesame@" + closed + "/db",
		"postgres://127.0.0.1:1/sesame@" + closed + "/db",
		"postgres://127.0.0.1:1?sesame@" + closed + "/db",
		"postgres://127.0.0.1:1#sesame@" + closed + "/db",
		"postgres://me:open@sesame@" + closed + "/db",
		"postgres:/me:sesame@" + closed + "/db",
		"Postgres://me:sesame@" + closed + "/db",
		"postgre://me:sesame@" + closed + "/db",
		"host=127.0.0.1 password=sesame",
	} {
		if _, err := Open(t.Context(), location); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("opening %s gave %v", location, err)
		}
		if err := Copy(t.Context(), location, "copy.db"); err == nil || strings.Contains(err.Error(), "sesame") {
			t.Errorf("copying %s gave %v", location, err)
		}
	}
}

func TestAMistakenPathLeavesNothingBehind(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Mkdir("data", 0o755); err != nil {
		t.Fatal(err)
	}
	for location, want := range map[string]string{":memory:": `written "memory:"`, "data": "it is a folder"} {
		if _, err := Open(t.Context(), location); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("opening %s gave %v", location, err)
		}
	}
	if left, _ := filepath.Glob("*"); !slices.Equal(left, []string{"data"}) {
		t.Errorf("the folder holds %q", left)
	}
}

func TestAFailureToOpenPostgresGivesOneCause(t *testing.T) {
	location := testenv.Database(t)
	if _, err := open(t, location).Exec(`CREATE USER guest PASSWORD '` + testenv.PostgresPassword + `'`); err != nil {
		t.Fatal(err)
	}
	// The server has no TLS, so the driver makes two attempts.
	location = strings.Replace(location, "sslmode=disable", "sslmode=prefer", 1)
	for want, location := range map[string]string{
		"password authentication failed": strings.Replace(location, testenv.PostgresPassword, "wrong", 1),
		"with createdb":                  strings.Replace(location, "?", "_missing?", 1),
		"should own the database":        strings.Replace(location, "//pagefeed:", "//guest:", 1),
		"cannot connect as me: ":         fmt.Sprintf("postgres://me@127.0.0.1:%d/db?sslmode=prefer", testenv.FreePort(t)),
	} {
		_, err := Open(t.Context(), location)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "TLS") || strings.Contains(err.Error(), "\n") {
			t.Errorf("got %v, want one line with %q", err, want)
		}
	}
	if _, err := Open(t.Context(), strings.Replace(location, "=prefer", "=require", 1)); err == nil || !strings.Contains(err.Error(), "TLS") {
		t.Errorf("requiring TLS gave %v", err)
	}
}

func TestALockLostInARestartStopsItsHoldersWrites(t *testing.T) {
	server := testenv.StartPostgres(t)
	location := server.NewDatabase(t)
	holder := open(t, location)
	release, err := holder.Lock(t.Context(), "outbox")
	if err != nil {
		t.Fatal(err)
	}
	if taken, err := open(t, location).TryLock(t.Context(), "outbox"); taken != nil || err != nil {
		t.Fatalf("the lock was given twice (%v)", err)
	}
	server.Crash(t)
	server.Start(t)
	releaseOther, err := open(t, location).Lock(t.Context(), "outbox")
	if err != nil {
		t.Fatal(err)
	}
	defer releaseOther()

	errWrote := errors.New("wrote")
	write := func(*sql.Tx) error { return errWrote }
	if err := holder.Write(t.Context(), write); err == nil || !strings.Contains(err.Error(), `the lock "outbox" was lost`) {
		t.Errorf("a write under the lost lock gave %v", err)
	}
	release()
	// Each connection from before the restart may fail once.
	for range postgresConnections + 1 {
		if err = holder.Write(t.Context(), write); errors.Is(err, errWrote) {
			return
		}
	}
	t.Errorf("after the release a write gave %v", err)
}
