package cluster_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/testenv"
)

func TestRunNeedsNoWorker(t *testing.T) {
	t.Parallel()
	r, w := newRig(t), newWeb(t, 2, nil)
	r.write("watchlist.txt", w.list(1)...)
	run := r.run("run")
	run.says("this process does the checks")
	await(t, "both feeds", func() bool { return strings.Count(r.read("public/status.json"), `"outcome":"started"`) == 2 })
	run.stop()
}

func TestAWorkerNeedsNeitherListNorOut(t *testing.T) {
	t.Parallel()
	r, w := newRig(t), newWeb(t, 1, nil)
	r.write("watchlist.txt", w.list(1)...)
	run := r.run("run", "--checks=none", "--every=1s")
	run.says("plain checks are due and no process takes them")
	worker := r.worker("worker")
	await(t, "the first check", func() bool { return r.entries() == 1 })
	// The worker's own interval is an hour.
	w.edition.Add(1)
	await(t, "the change", func() bool { return strings.Contains(r.read("public/feeds/host_0.xml"), `term="changed"`) })
	worker.stop()
	if left := must(os.ReadDir(worker.Dir)); len(left) > 0 || w.requestsFrom("run") > 0 {
		t.Errorf("the worker left %v, and run made %d requests", left, w.requestsFrom("run"))
	}
	if n := strings.Count(run.log(), "no process takes them"); n != 1 {
		t.Errorf("run warned %d times", n)
	}
}

func TestAJobOfTheLastReleaseDeletesNoVersion(t *testing.T) {
	t.Parallel()
	r, w := newRig(t), newWeb(t, 1, nil)
	r.write("watchlist.txt", w.list(1)...)
	for range 2 {
		r.exits(0, "check")
		w.edition.Add(1)
	}
	run := r.run("run", "--checks=none", "--every=1s")
	await(t, "the job", func() bool { return r.count(`SELECT count(*) FROM river_job`) == 1 })
	run.stop()
	must(r.db.Exec(`UPDATE river_job SET args = args #- '{rules,keep_versions}'`))
	r.worker("worker")
	await(t, "the change", func() bool { return r.entries() == 3 })
	if n := r.count(`SELECT count(*) FROM versions`); n != 3 {
		t.Errorf("%d versions are kept, want 3", n)
	}
}

func TestAStoppedWorkerHandsBackItsChecks(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	w := newWeb(t, 1, func(_ http.ResponseWriter, request *http.Request) bool {
		if sender(request) == "first" {
			<-request.Context().Done()
		}
		return false
	})
	r.write("watchlist.txt", w.list(10)...)
	r.run("run", "--checks=none", "--timeout=1h") // no rescue would come in time
	first := r.worker("first")
	await(t, "a request", func() bool { return w.requestsFrom("first") > 0 })
	first.stop()
	r.worker("second")
	await(t, "every check", func() bool { return r.entries() == 10 })
}

func TestACheckByHandTakesTurnsWithTheQueue(t *testing.T) {
	t.Parallel()
	r, w := newRig(t), newWeb(t, 1, nil)
	w.delay.Store(int64(100 * time.Millisecond))
	r.write("watchlist.txt", w.list(20)...)
	run := r.run("run", "--per-host=2")
	await(t, "a request", func() bool { return w.requestsFrom("run") > 0 })
	r.exits(0, "check", "--per-host=2")
	run.stop()
	if byHand, most := w.allRequests()-w.requestsFrom("run"), w.mostAtOnce(); byHand < 20 || most > 2 {
		t.Errorf("check made %d requests, and the host had %d at once", byHand, most)
	}
}

func TestRetryAfterHoldsForEveryWorker(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	var refusals atomic.Int64
	busy := newWeb(t, 1, func(out http.ResponseWriter, _ *http.Request) bool {
		refusals.Add(1)
		out.Header().Set("Retry-After", "3600")
		out.WriteHeader(http.StatusTooManyRequests)
		return true
	})
	calm := newWeb(t, 1, nil)
	r.write("watchlist.txt", append(busy.list(5), calm.list(1)...)...)
	r.run("run", "--checks=none", "--every=1s", "--per-host=1")
	allRest := func() bool {
		return r.count(fmt.Sprint(`SELECT count(*) FROM watches WHERE due > `, time.Now().Add(50*time.Minute).UnixMicro())) == 5
	}
	first := r.worker("first")
	await(t, "the host's watches to be put off", allRest)
	first.stop()

	// This one was never told, and is handed every watch of the host.
	r.worker("second")
	r.makeDue()
	await(t, "them to be put off again", allRest)
	await(t, "the other host to be checked", func() bool { return calm.requestsFrom("second") > 0 })
	if refusals.Load() != 1 {
		t.Errorf("the host had %d requests, want 1", refusals.Load())
	}
}

func TestARestThatCannotBeStoredIsNotThePagesError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.write("watchlist.txt", newWeb(t, 1, func(out http.ResponseWriter, _ *http.Request) bool {
		out.Header().Set("Retry-After", "3600")
		out.WriteHeader(http.StatusTooManyRequests)
		return true
	}).list(1)...)
	must(r.db.Exec(`ALTER TABLE rests ADD CHECK (FALSE)`))
	contains(t, r.exits(0, "check"), "could not be stored")
	if status := r.read("public/status.json"); !strings.Contains(status, `"outcome":"failed"`) || strings.Contains(status, "postgres") {
		t.Errorf("the published status is %s", status)
	}
}

func TestBrowserChecksHaveTheirOwnQueue(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "chromium")
	r, plain := newRig(t), newWeb(t, 1, nil)
	scripted := newWeb(t, 1, func(out http.ResponseWriter, _ *http.Request) bool {
		fmt.Fprint(out, `<!doctype html><body><script>document.body.innerHTML = "<p>Written by a script.</p>"</script>`)
		return true
	})
	r.write("watchlist.txt", append(plain.list(1), "["+scripted.hosts[0]+"/ App select=p render=browser]")...)
	run := r.run("run", "--checks=plain", "--every=1s", "--timeout=2m")
	run.says("browser checks are due and no process takes them")
	await(t, "plain checks to go on", func() bool { return plain.requestsFrom("run") > 1 })

	worker := r.worker("worker", "--checks=browser")
	await(t, "the rendered page", func() bool { return strings.Contains(r.read("public/feeds/app.xml"), "Written by a script.") })
	worker.stop()
	if scripted.requestsFrom("run") > 0 || plain.requestsFrom("worker") > 0 {
		t.Error("a process took the other kind of check")
	}
}

func TestASecondRunStandsByAndTakesOver(t *testing.T) {
	t.Parallel()
	const pages = 10
	r, w := newRig(t), newWeb(t, pages, nil)
	var mu sync.Mutex
	var notified []string
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		var entry struct{ ID string }
		_ = json.Unmarshal(must(io.ReadAll(request.Body)), &entry) // a missing id fails the comparison below
		mu.Lock()
		defer mu.Unlock()
		notified = append(notified, entry.ID)
	}))
	t.Cleanup(hook.Close)
	r.write("pagefeed.toml", "[notify.hook]", fmt.Sprintf("webhook = %q", hook.URL))
	r.write("watchlist.txt", w.list(1)...)
	r.worker("worker")
	first := r.run("first", "--checks=none", "--every=1s", "--out=first")
	second := r.run("second", "--checks=none", "--every=1s", "--out=second")
	await(t, "the first checks", func() bool { return r.entries() == pages })

	change := func(outs ...string) {
		changes := int(w.edition.Add(1)) * pages
		for _, out := range outs {
			await(t, "the changes in "+out, func() bool { return strings.Count(r.read(out+"/all.xml"), "<entry>") == changes })
		}
		await(t, "the messages", func() bool { return r.count(`SELECT min(seq) FROM cursors WHERE holds`) == pages+changes })
	}
	change("first", "second")
	first.kill()
	change("second")
	second.stop()

	var want []string
	for _, entry := range must(r.store.Entries(t.Context(), hashstore.EntryQuery{NewsOnly: true})) {
		want = append(want, entry.ID)
	}
	mu.Lock()
	defer mu.Unlock()
	if len(want) != 2*pages || !slices.Equal(notified, want) {
		t.Errorf("the changes are\n%v\nand the messages\n%v", want, notified)
	}
}
