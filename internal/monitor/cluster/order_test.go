package cluster_test

import (
	"context"
	"slices"
	"testing"

	"pagefeed/hashstore"
)

// Each case stops the transaction that began first, lets a later one go as far
// as it can, and moves a cursor over what shows before it lets the first go on.
func TestNoCursorSkipsWhenTransactionsOvertake(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("watchlist.txt", newWeb(t, 1, nil).list(2)...)
	r.exits(0, "check")
	must(r.db.Exec(`CREATE FUNCTION gate() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
			PERFORM pg_advisory_xact_lock(1);
			IF NEW.title = 'doomed' THEN RAISE 'rolled back'; END IF;
			RETURN NEW;
		END $$;
		CREATE TRIGGER gate AFTER INSERT ON entries FOR EACH ROW WHEN (NEW.title <> 'later') EXECUTE FUNCTION gate()`))
	const atItsWatch, withItsNumber = `SELECT FROM watches ORDER BY id LIMIT 1 FOR UPDATE`, `SELECT pg_advisory_xact_lock(1)`
	for _, c := range []struct {
		name, stop, title string
		laterWatch        int
		want              []string
	}{
		{"stopped before it has a number", atItsWatch, "first", 1, []string{"later", "first"}},
		{"stopped with its number", withItsNumber, "first", 1, []string{"first", "later"}},
		{"rolled back with its number", withItsNumber, "doomed", 1, []string{"later"}},
		{"both checked one watch", withItsNumber, "first", 0, []string{"first"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			watches := must(r.store.Watches(t.Context(), hashstore.WatchQuery{}))
			cursor := must(r.store.Head(t.Context()))
			var got []string
			read := func() {
				for _, entry := range must(r.store.Entries(t.Context(), hashstore.EntryQuery{After: cursor})) {
					if got, cursor = append(got, entry.Title), cursor+1; entry.Seq != cursor {
						t.Fatalf("entry %d came in the place of %d", entry.Seq, cursor)
					}
				}
			}
			waiting := func() int { return r.count(`SELECT count(*) FROM pg_locks WHERE NOT granted`) }

			gate := must(r.db.Begin())
			defer gate.Rollback() //nolint:errcheck // only after a failure is there anything to undo
			must(gate.Exec(c.stop))
			first := commit(t.Context(), r.openStore(), watches[0], c.title)
			await(t, "the first to stop", func() bool { return waiting() == 1 })
			later := commit(t.Context(), r.openStore(), watches[c.laterWatch], "later")
			await(t, "the later to commit or wait", func() bool { return len(later) > 0 || waiting() == 2 })
			read()
			ok(t, gate.Commit())
			if err := <-first; (err != nil) != (c.title == "doomed") {
				t.Fatalf("the first gave %v", err)
			}
			ok(t, <-later)
			if read(); !slices.Equal(got, c.want) {
				t.Errorf("the cursor passed %v, want %v", got, c.want)
			}
		})
	}
}

func commit(ctx context.Context, store *hashstore.Store, w hashstore.Watch, title string) <-chan error {
	done := make(chan error, 1)
	go func() {
		_, err := store.Commit(ctx, hashstore.Batch{Results: []hashstore.Result{{Watch: w, Entries: []hashstore.Entry{{Category: "changed", Title: title}}}}})
		done <- err
	}()
	return done
}
