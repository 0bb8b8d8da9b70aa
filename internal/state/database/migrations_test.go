package database

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"pagefeed/internal/testenv"
)

// upgraded makes a state of the first format, runs the statements in it, and opens it with today's migrations.
func upgraded(t *testing.T, location, statements string) *DB {
	t.Helper()
	connect := openSQLite
	if IsPostgres(location) {
		connect = openPostgres
	}
	old, err := connect(location)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = old.Close() }()
	provider, err := goose.NewProvider(old.dialect, old.DB, os.DirFS("migrations"), goose.WithTableName("schema_versions"))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := provider.UpTo(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	if _, err := old.Exec(statements); err != nil {
		t.Fatal(err)
	}
	return open(t, location)
}

func onBothDatabases(t *testing.T, test func(t *testing.T, location string)) {
	t.Run("SQLite", func(t *testing.T) { test(t, filepath.Join(t.TempDir(), "state.db")) })
	t.Run("PostgreSQL", func(t *testing.T) { test(t, testenv.Database(t)) })
}

func TestAnUpgradeMovesWhatIsNotACursor(t *testing.T) {
	want := map[string][]string{
		`key_values WHERE updated = 7`: {"client:abcd1234", "digest//1", "digest/a,b/99", "publish:site", "publish:stamps", "publish:stamps:3"},
		`cursors WHERE used = 7`:       {"client-feed:abcd1234:urn:x", "client:mine", "digest//", "digest/a,b/", "digest/mine", "notify/phone", "publish:mine"},
	}
	var rows []string
	for _, names := range want {
		for _, name := range names {
			rows = append(rows, `('`+name+`', 3, 7, FALSE, 'kept')`)
		}
	}
	onBothDatabases(t, func(t *testing.T, location string) {
		db := upgraded(t, location, `INSERT INTO cursors VALUES `+strings.Join(rows, ", "))
		for table, names := range want {
			got, err := Collect(t.Context(), db, func(name *string) []any { return []any{name} }, `SELECT name FROM `+table+` AND data = 'kept'`)
			if slices.Sort(got); err != nil || !slices.Equal(got, names) {
				t.Errorf("%s: got %q (%v), want %q", table, got, err, names)
			}
		}
	})
}
