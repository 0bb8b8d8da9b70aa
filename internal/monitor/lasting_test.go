package monitor

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"runtime"
	"testing"
	"testing/synctest"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/database"
	"pagefeed/internal/testenv"
)

var days = flag.Int("days", testenv.Rounds(3, 10), "how many days of hourly checks to simulate; a year takes minutes")

// noisyTown serves a page and a feed that differ in every response, and have one piece of news a day.
func noisyTown(r *rig, today int) {
	began := time.Now()
	word := func(random *rand.Rand) (word string) {
		for range 4 {
			word += string("bdfgklmnprst"[random.IntN(12)]) + string("aeiou"[random.IntN(5)])
		}
		return word
	}
	news := func(day int) string { return "Notice " + word(rand.New(rand.NewPCG(uint64(day), 1))) }
	pages, feeds := rand.New(rand.NewPCG(uint64(began.Unix()), 2)), 0
	r.handle("/page", func(w http.ResponseWriter, _ *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		fmt.Fprint(w, page(fmt.Sprintf("%s</p><p>Our sponsors</p><div class=ad>%s %s</div><p>Thanks for calling</p><p>%d views</p><p>Request ID: %016x</p>",
			news(today), word(pages), word(pages), pages.IntN(1e6), pages.Uint64())))
	})
	r.handle("/feed", func(w http.ResponseWriter, _ *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		feeds++
		fmt.Fprint(w, `<rss version="2.0"><channel><title>Town</title>`)
		for day := today; day > today-5; day-- {
			fmt.Fprintf(w, "<item><guid>%d-%d-%d</guid><title>%s</title><link>https://town.example/%[3]d</link></item>", today, feeds, day, news(day))
		}
		fmt.Fprint(w, "<item><guid>pinned</guid><title>Listed all year</title></item></channel></rss>")
	})
}

type footprint struct{ state, published, heap, goroutines int }

func (r *rig) footprint(statePath string) (f footprint) {
	db := must(database.Open(r.Context(), statePath)) // the file's own length lags behind its log
	r.ok(db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&f.state))
	r.ok(db.Close())
	r.ok(filepath.WalkDir(r.Publish.Dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil {
			f.published += int(must(entry.Info()).Size())
		}
		return err
	}))
	synctest.Wait()
	r.seen()
	r.log.Reset()
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	f.heap, f.goroutines = int(memory.HeapAlloc), runtime.NumGoroutine()
	return f
}

func TestLastingNoiseLeavesEverythingBounded(t *testing.T) {
	simulate(t, func(r *rig) {
		path := filepath.Join(r.TempDir(), "state.db")
		store := must(hashstore.Open(r.Context(), path))
		r.Cleanup(func() { r.ok(store.Close()) })
		r.Store, r.Keep, r.Publish.Entries = store, 5, 5
		r.restart()
		r.list("[@/page Page]", "[@/feed Feed]")
		noisyTown(r, 10)
		r.start()
		r.news()

		var early footprint
		for today := 1; today <= *days; today++ {
			noisyTown(r, 10+today)
			r.wait(day)
			if news := r.news(); news != "feed:item page:changed" && news != "page:changed feed:item" {
				r.Fatalf("day %d gave %q", today, news)
			}
			if today%30 == 0 {
				r.Logf("day %d: %+v", today, r.footprint(path))
			}
			if today == *days/2 {
				early = r.footprint(path)
			}
		}
		late := r.footprint(path)
		r.Logf("halfway %+v, at the end %+v", early, late)
		if late.state > early.state+32<<10 || late.published > early.published*5/4 || late.heap > early.heap+256<<10 || late.goroutines > early.goroutines+2 {
			r.Error("something grows")
		}
	})
}
