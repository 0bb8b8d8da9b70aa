package monitor

import (
	"net/http"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
)

func TestChecksWithNoNewsArePublishedTogether(t *testing.T) {
	simulate(t, func(r *rig) {
		woken := func() bool {
			select {
			case <-r.stored:
				return true
			default:
				return false
			}
		}
		check := func() hashstore.Outcome {
			r.ok(r.Check(r.Context(), reconcile.ParseAll(r.watches()), func(Report) {}))
			return r.watches()[0].Status.Outcome
		}
		r.set("/a", "Closed")
		r.list("[@/a Hall]")
		r.pass()
		woken()

		r.want(check(), hashstore.OutcomeUnchanged)
		r.want(woken(), false)
		time.Sleep(maxSleep + time.Second)
		r.want(woken(), true)

		r.set("/a", "Open")
		r.want(check(), hashstore.OutcomeChanged)
		r.want(woken(), true)
		r.handle("/a", status(http.StatusNotFound))
		r.want(check(), hashstore.OutcomeFailed)
		r.want(woken(), true)
		r.set("/a", "Open")
		r.want(check(), hashstore.OutcomeUnchanged) // the index no longer names it as troubled
		r.want(woken(), true)
	})
}
