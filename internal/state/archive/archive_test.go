package archive

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
	"pagefeed/internal/testenv"
)

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is a state with one watch.
type rig struct {
	*testing.T
	location string
	store    *hashstore.Store
	bodies   [][]byte // by number, from 1
}

func open(t *testing.T, location string) *rig {
	r := &rig{T: t, location: location, store: must(hashstore.Open(t.Context(), location)), bodies: [][]byte{nil}}
	t.Cleanup(func() { _ = r.store.Close() })
	return r
}

func (r *rig) arrange() {
	must(0, r.store.Arrange(r.Context(), hashstore.Arrangement{
		Feeds: []hashstore.Feed{{ID: "feed"}}, Watches: []hashstore.Watch{{ID: 1, Listing: hashstore.Listing{FeedID: "feed"}}},
	}))
}

func (r *rig) add(keep int, bodies ...[]byte) {
	for _, body := range bodies {
		v := Version{Time: noon.Add(time.Duration(len(r.bodies)) * time.Hour), Summary: "a\x00b"}
		added := must(Add(r.Context(), r.store, 1, keep, v, body, false))
		w := must(r.store.Watches(r.Context(), hashstore.WatchQuery{}))[0]
		must(r.store.Commit(r.Context(), hashstore.Batch{Results: []hashstore.Result{{Watch: w, Writes: []database.Write{added.Write}}}}))
		r.bodies = append(r.bodies, body)
	}
}

// want checks which versions are kept, and that each comes back byte for byte.
func (r *rig) want(numbers ...int) {
	r.Helper()
	var got []int
	for _, v := range must(List(r.Context(), r.store, 1)) {
		got = append(got, v.Number)
		if body, err := Body(r.Context(), r.store, 1, v.Number); err != nil || !bytes.Equal(body, r.bodies[v.Number]) || v.Size != len(body) {
			r.Errorf("version %d came back with %d bytes of %d: %v", v.Number, len(body), len(r.bodies[v.Number]), err)
		}
	}
	if !slices.Equal(got, numbers) {
		r.Errorf("kept %v, want %v", got, numbers)
	}
}

// edited returns n versions of a page, each with one more word changed.
func edited(size, n int) (pages [][]byte) {
	random := rand.New(rand.NewPCG(1, 2))
	var page []byte
	for len(page) < size {
		page = fmt.Appendf(page, "<p class=\"line\">word%d and word%d</p>\n", random.IntN(9999), random.IntN(9999))
	}
	for i := range n {
		at := random.IntN(len(page))
		page = slices.Concat(page[:at], fmt.Appendf(nil, "edit %d", i), page[at:])
		pages = append(pages, page)
	}
	return pages
}

var suite = map[string]func(*rig){
	"a hundred edits take little room": func(r *rig) {
		r.add(200, edited(30_000, 103)...)
		var stored int
		must(0, r.store.DB().QueryRow(`SELECT SUM(length(data) + COALESCE(length(spare), 0)) FROM versions`).Scan(&stored))
		if whole := len(database.Pack(r.bodies[1])); stored > 3*whole+100*200 {
			r.Errorf("they take %d bytes, and one whole version %d", stored, whole)
		}
		for _, number := range []int{1, 2, 50, 100, 101, 102, 103} {
			if !bytes.Equal(must(Body(r.Context(), r.store, 1, number)), r.bodies[number]) {
				r.Errorf("version %d differs", number)
			}
		}
	},
	"odd bodies come back": func(r *rig) {
		page := edited(500, 1)[0]
		r.add(100, page, nil, []byte("a"), page, page, bytes.Repeat([]byte{0, 0xff}, 999), page, nil)
		r.want(1, 2, 3, 4, 5, 6, 7, 8)
	},
	"the first and the newest are kept": func(r *rig) {
		r.add(3, edited(2000, 7)...)
		r.want(1, 5, 6, 7)
		if _, err := Body(r.Context(), r.store, 1, 4); !errors.Is(err, ErrNotKept) {
			r.Errorf("a pruned version gave %v", err)
		}
		if first := must(List(r.Context(), r.store, 1))[0]; !first.Replaced.Equal(first.Time.Add(time.Hour)) {
			r.Errorf("the first version held from %v to %v", first.Time, first.Replaced)
		}
		r.add(0, []byte("more"))
		r.want()
	},
	"the size is bounded": func(r *rig) {
		noise := rand.NewChaCha8([32]byte{})
		for range 6 {
			body := make([]byte, 1000)
			must(noise.Read(body))
			r.add(100, body)
		}
		limit := func(size int) {
			must(0, r.store.DB().Write(r.Context(), func(tx *sql.Tx) error { return prune(r.Context(), tx, 1, 6, 100, size) }))
		}
		limit(3500)
		r.want(1, 5, 6)
		limit(10)
		r.want(1, 6)
	},
	"damage stops no check, and is never taken for a page": func(r *rig) {
		pages := edited(2000, 6)
		r.add(100, pages[:4]...)
		data := database.Pack(pages[3])
		data[len(data)/2] ^= 1
		must(r.store.DB().Exec(`UPDATE versions SET data = $1 WHERE number = 4`, data))
		r.add(100, pages[4:]...)
		for number, want := range map[int]error{1: nil, 2: ErrDamaged, 4: ErrDamaged, 5: nil, 6: nil} {
			if body, err := Body(r.Context(), r.store, 1, number); !errors.Is(err, want) || err == nil && !bytes.Equal(body, pages[number-1]) {
				r.Errorf("version %d gave %v, want %v", number, err, want)
			}
		}
	},
	"a damaged version takes at most nine others with it": func(r *rig) {
		r.add(100, edited(5000, 35)...)
		for damaged, want := range map[int][]int{1: {1}, 13: {12, 13}, 21: nil, 30: {22, 23, 24, 25, 26, 27, 28, 29, 30}, 35: {32, 33, 34, 35}} {
			var data []byte
			must(0, r.store.DB().QueryRow(`SELECT data FROM versions WHERE number = $1`, damaged).Scan(&data))
			must(r.store.DB().Exec(`UPDATE versions SET data = $1 WHERE number = $2`, data[:len(data)/2], damaged))
			var lost []int
			for number := 1; number <= 35; number++ {
				if body, _ := Body(r.Context(), r.store, 1, number); !bytes.Equal(body, r.bodies[number]) {
					lost = append(lost, number)
				}
			}
			if !slices.Equal(lost, want) {
				r.Errorf("damage to version %d lost %v, want %v", damaged, lost, want)
			}
			must(r.store.DB().Exec(`UPDATE versions SET data = $1 WHERE number = $2`, data, damaged))
		}
	},
	"a copy has the versions, and a purge takes them": func(r *rig) {
		r.add(100, edited(2000, 3)...)
		location := filepath.Join(r.TempDir(), "copy.db")
		must(0, database.Copy(r.Context(), r.location, location))
		copied := open(r.T, location)
		copied.bodies = r.bodies
		copied.want(1, 2, 3)
		must(0, r.store.Purge(r.Context(), "feed"))
		r.want()
	},
}

func TestArchive(t *testing.T) {
	run := func(t *testing.T, location func(testing.TB) string) {
		for name, test := range suite {
			t.Run(name, func(t *testing.T) {
				r := open(t, location(t))
				r.arrange()
				test(r)
			})
		}
	}
	t.Run("SQLite", func(t *testing.T) {
		run(t, func(t testing.TB) string { return filepath.Join(t.TempDir(), "state.db") })
	})
	t.Run("PostgreSQL", func(t *testing.T) { run(t, testenv.Database) })
}

func TestTheDifferenceOfALargePageIsSmall(t *testing.T) {
	for _, size := range []int{400_000, 3 << 20} {
		pages := edited(size, 2)
		whole := row{size: len(pages[0]), whole: true, data: database.Pack(pages[0])}
		if got := whole.asDifferenceFrom(pages[1]); len(got.data) > len(whole.data)/50 {
			t.Errorf("one edit of %d bytes takes %d, and the whole page %d", size, len(got.data), len(whole.data))
		}
	}
}

// How much of a large row SQLite keeps on the table's own page depends on the row's size, so several are tried.
func TestSQLitesFileGrowsByLittleMoreThanTheData(t *testing.T) {
	for size := 20_000; size < 40_000; size += 4000 {
		r := open(t, database.Memory)
		r.arrange()
		pages := edited(size, 40)
		r.add(100, pages[:2]...)
		var before, after int
		must(0, r.store.DB().QueryRow(`PRAGMA page_count`).Scan(&before))
		r.add(100, pages[2:]...)
		must(0, r.store.DB().QueryRow(`PRAGMA page_count`).Scan(&after))
		if after-before > 8 {
			t.Errorf("38 small edits of %d bytes took %d pages", size, after-before)
		}
	}
}
