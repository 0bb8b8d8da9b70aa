package database

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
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

func TestAnUpgradeMakesEachBaselineAVersion(t *testing.T) {
	encoder, _ := zstd.NewWriter(nil)
	decoder, _ := zstd.NewReader(nil)
	defer decoder.Close()
	baseline := encoder.EncodeAll([]byte(`{"type":"text/html","cut":true,"document":3}`+"\n<p>Open\nGOB"), nil)
	onBothDatabases(t, func(t *testing.T, location string) {
		literal := "x'%x'"
		if IsPostgres(location) {
			literal = `'\x%x'`
		}
		statements := `INSERT INTO feeds VALUES ('f', 'f', 'F', 'null', 1);`
		for i, data := range [][]byte{baseline[:len(baseline)-1], baseline} {
			statements += fmt.Sprintf(`INSERT INTO watches VALUES (%[1]d, 1, 'f', 'http://a.example/', '', '', 'null', FALSE, 0,
				'{"started":"1970-01-01T00:00:01Z","changed":"1970-01-01T00:00:02Z"}', 0, 0);
				INSERT INTO parts VALUES (%[1]d, 'baseline', %[2]s);`, i+1, fmt.Sprintf(literal, data))
		}
		var count, id, found int
		var contentType string
		var cut bool
		var data []byte
		err := upgraded(t, location, statements).QueryRow(`SELECT COUNT(*) OVER (), watch_id, found, content_type, cut, data FROM versions`).
			Scan(&count, &id, &found, &contentType, &cut, &data)
		body, _ := decoder.DecodeAll(data, nil)
		if got, want := fmt.Sprintln(count, id, found, contentType, cut, string(body), err), "1 2 2000000 text/html true <p>Open\n <nil>\n"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAnUpgradeMarksTheWatchesThatWereNeverChecked(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, location string) {
		db := upgraded(t, location, `INSERT INTO feeds VALUES ('f', 'f', 'F', 'null', 1);
			INSERT INTO watches VALUES (1, 0, 'f', '', '', '', 'null', FALSE, 0, '{}', 0, 0),
				(2, 0, 'f', '', '', '', 'null', FALSE, 0, '{"checked":"2026-01-01T00:00:00Z"}', 0, 0),
				(3, 0, 'f', '', '', '', 'null', FALSE, 0, '{}', 0, 7)`)
		got, err := Collect(t.Context(), db, func(id *int64) []any { return []any{id} }, `SELECT id FROM watches WHERE unselected`)
		if err != nil || !slices.Equal(got, []int64{1}) {
			t.Errorf("got %v (%v)", got, err)
		}
	})
}
