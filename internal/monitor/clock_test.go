package monitor

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
)

// Simulated time only runs forwards, but each simulation starts in 2000. So a second one on the same files finds the clock set back.
func TestAClockThatJumpsAheadAndBackLosesNothing(t *testing.T) {
	dir := t.TempDir()
	open := func(r *rig) {
		store := must(hashstore.Open(r.Context(), filepath.Join(dir, "state.db")))
		r.Cleanup(func() { r.ok(store.Close()) })
		r.Store, r.Publish.Dir = store, filepath.Join(dir, "public")
		r.restart()
		r.news()
	}
	s := newSite(t)
	simulateOn(t, s, func(r *rig) {
		open(r)
		r.set("/hall", "Open on Mondays")
		r.set("/play", "Tickets for the play</p><p>Sold out")
		r.list("[@/hall Hall]", "[@/play Play]", "[@/busy Busy]")
		r.set("/busy", "Open")
		r.pass()

		time.Sleep(10 * 365 * day)
		r.want(r.passOver(Selection{Due: true}), "")
		r.contains(r.file("feeds/hall.xml"), "now watching")
		r.set("/hall", "Open on Fridays")
		r.set("/play", "Tickets for the play")
		r.want(r.pass(), "hall:changed") // the removal is held
		r.handle("/busy", status(http.StatusTooManyRequests, "Retry-After", "3600"))
		r.pass()
	})
	simulateOn(t, s, func(r *rig) {
		open(r)
		r.set("/hall", "Open on Sundays")
		r.set("/busy", "Closed")
		r.start()
		r.wait(3 * time.Hour)
		for name, want := range map[string]int{"hall": 2, "play": 1, "busy": 1} {
			r.want(strings.Count(r.file("feeds/"+name+".xml"), `term="changed"`), want)
		}
		hall := r.file("feeds/hall.xml")
		r.want(strings.Index(hall, "Sundays") < strings.Index(hall, "Mondays"), true)
	})
}

// A machine with no battery starts decades behind, when no certificate is valid yet.
func TestAClockThatJumpsAheadGivesNoWatchUp(t *testing.T) {
	simulate(t, func(r *rig) {
		r.FailAfter = 1
		r.restart()
		r.list("[@/missing Hall]")
		r.want(r.pass(), "hall:failing")
		time.Sleep(25 * 365 * day)
		r.want(r.pass(), "")
	})
}
