//go:build linux

package e2e

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
)

// It runs alone, since a machine that is too busy would not stop in the time that SIGTERM allows.
func TestASignalStopsCleanly(t *testing.T) {
	for command, status := range map[string]int{"run": 0, "run --listen 127.0.0.1:0": 0, "check": 1} {
		for _, signal := range []os.Signal{syscall.SIGINT, syscall.SIGTERM} {
			t.Run(command+" "+signal.String(), func(t *testing.T) {
				h := newHome(t)
				h.page("/quick", "<p>Open on Mondays")
				h.handle("/stuck", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
				h.list("[@/quick Quick]", "[@/stuck Stuck]")
				p := h.start(append(strings.Fields(command), "--timeout", "1h", "--fail-after", "1", "--log-level", "debug")...)
				await(t, "the quick page's check", func() bool { return strings.Contains(p.log.String(), "Quick: started") })
				p.signal(signal).exits(status)

				h.wantEntries("quick", "started")
				h.wantEntries("stuck", "")
				h.wantWholeFiles()
				if _, err := os.Stat(h.path("pagefeed.db-wal")); err == nil {
					t.Error("the state was not closed")
				}
			})
		}
	}
}

func TestRunFollowsItsList(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	h.page("/hall", "<p>Open on Mondays")
	h.page("/shop", "<p>Bread and milk")
	h.list("[@/hall Hall]")
	run := h.start("run", "--min-every", "1s") // with hourly checks, only a reload explains a new entry
	logs := func(text string) {
		t.Helper()
		await(t, text, func() bool { return strings.Contains(run.log.String(), text) })
	}
	h.awaitEntries("hall", "started")
	id := h.feed("hall").ID

	h.list("[@/hall Hall]", "[@/shop Shop every=1s]", "[@/hall Broken mode=sideways]")
	h.awaitEntries("shop", "started")
	logs("line 3")

	ok(t, os.Remove(h.path("watchlist.txt")))
	logs("last good list")
	h.page("/shop", "<p>Bread and milk<p>Fresh eggs have come in")
	h.awaitEntries("shop", "started changed")

	h.write("watchlist.txt", "Caf\xe9\n")
	logs("line 1 is not UTF-8")
	h.list()
	logs("has no links")

	h.page("/hall", "<p>Open on Fridays")
	h.list("[@/hall Village hall]", "[@/shop Shop every=1s]")
	h.awaitEntries("village_hall", "started changed")
	run.signal(os.Interrupt).exits(0)
	h.wantEntries("hall", "started changed")
	h.wantEntries("shop", "started changed")
	if h.feed("village_hall").ID != id {
		t.Error("the renamed feed has a new id")
	}
}
