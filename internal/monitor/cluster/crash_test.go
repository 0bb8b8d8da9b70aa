package cluster_test

import (
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/testenv"
)

var downloadTimeout = flag.String("download-timeout", "5s", "the --timeout of the crash test, on which the time to a rescue depends")

func TestAKilledWorkerAndARestartLoseAndDoubleNothing(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	const hosts, pages, perHost = 50, 5000, 3
	r := newRigAlone(t)
	var doomed atomic.Bool
	var victimsHosts sync.Map
	caught := make(chan struct{}, 1)
	w := newWeb(t, hosts, func(_ http.ResponseWriter, request *http.Request) bool {
		if !doomed.Load() || sender(request) != "victim" {
			return false
		}
		victimsHosts.Store(request.Host, true)
		// In the middle of a job, some of whose results are stored and some not yet.
		if request.URL.Path != "/60" {
			return false
		}
		select {
		case caught <- struct{}{}:
		default:
		}
		<-request.Context().Done()
		return true
	})
	w.delay.Store(int64(15 * time.Millisecond))
	r.write("watchlist.txt", w.list(pages/hosts)...)
	// The workers are not told the limit on a host: it comes with the jobs.
	victim := r.worker("victim", "--connections=12")
	survivors := []*process{r.worker("second", "--connections=12"), r.worker("third", "--connections=12")}
	run := r.run("run", "--checks=none", "--every=1y", "--timeout", *downloadTimeout, fmt.Sprint("--per-host=", perHost))

	// A reader follows the log throughout, as every output does.
	var log []hashstore.Entry
	readUpTo := func(n int) {
		for len(log) < n {
			var more []hashstore.Entry
			await(t, fmt.Sprint("entry ", len(log)+1), func() bool {
				more, _ = r.store.Entries(t.Context(), hashstore.EntryQuery{After: int64(len(log))}) // the server may be down
				return len(more) > 0
			})
			for _, entry := range more {
				if log = append(log, entry); entry.Seq != int64(len(log)) {
					t.Fatalf("the reader got entry %d in the place of %d", entry.Seq, len(log))
				}
			}
		}
	}
	readUpTo(pages)
	for _, name := range []string{"victim", "second", "third"} {
		if w.requestsFrom(name) == 0 {
			t.Errorf("the worker %s took no part", name)
		}
	}

	w.edition.Add(1)
	doomed.Store(true)
	r.makeDue()
	await(t, "the victim to be at work", func() bool { return len(caught) > 0 })
	victim.kill()
	killed := time.Now()

	readUpTo(pages + pages/2)
	w.delay.Store(int64(200 * time.Millisecond)) // so that the server goes while checks are under way
	r.server.Crash(t)
	await(t, "a worker to miss the server", func() bool {
		return strings.Contains(survivors[0].log()+survivors[1].log(), "could not be stored")
	})
	r.server.Start(t)
	w.delay.Store(int64(15 * time.Millisecond))

	readUpTo(2 * pages)
	var took time.Duration
	for _, entry := range log {
		if _, was := victimsHosts.Load(must(url.Parse(entry.Link)).Host); was {
			took = max(took, entry.Time.Sub(killed))
		}
	}
	t.Logf("with --timeout %s, the killed worker's checks were redone in %.0f s", *downloadTimeout, took.Seconds())
	if took <= 0 {
		t.Error("no check of the killed worker's hosts came after its death")
	}
	await(t, "the queue to empty", func() bool { return r.count(`SELECT count(*) FROM river_job WHERE finalized_at IS NULL`) == 0 })
	for _, p := range append(survivors, run) {
		p.stop()
	}

	if got := r.entries(); got != 2*pages {
		t.Errorf("the log has %d entries, want %d", got, 2*pages)
	}
	toldOnce(t, r, log)
	if got := w.mostAtOnce(); got != perHost {
		t.Errorf("the most requests that a host had at once was %d, want %d", got, perHost)
	}
}

// toldOnce checks that every watch has started and changed once, in the log and in its published feed.
func toldOnce(t *testing.T, r *rig, log []hashstore.Entry) {
	published := files(r.home + "/public/feeds")
	stories := map[int64][]string{}
	for _, entry := range log {
		stories[entry.WatchID] = append(stories[entry.WatchID], string(entry.Category))
		if n := strings.Count(published[entry.Feed+".xml"], "<id>"+entry.ID+"</id>"); n != 1 {
			t.Fatalf("entry %d is in its feed %d times", entry.Seq, n)
		}
	}
	for _, w := range must(r.openStore().Watches(t.Context(), hashstore.WatchQuery{})) {
		if !slices.Equal(stories[w.ID], []string{"started", "changed"}) || w.Status.Error != "" {
			t.Fatalf("%s has the entries %v and the error %q", w.Listing.URL, stories[w.ID], w.Status.Error)
		}
	}
}
