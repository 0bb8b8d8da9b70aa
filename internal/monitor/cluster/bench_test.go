package cluster_test

import (
	"fmt"
	"testing"
	"time"
)

// round has every watch checked once, and returns the time from the first
// request to the last stored result.
func (r *rig) round(w *web) time.Duration {
	before := w.allRequests()
	r.makeDue()
	await(r.t, "a request", func() bool { return w.allRequests() > before })
	began := time.Now()
	r.awaitChecks()
	return time.Since(began)
}

// awaitChecks asks seldom, and cheaply, since the server's time is being measured.
func (r *rig) awaitChecks() {
	for r.count(`SELECT count(*) FROM (SELECT min(due) FROM watches) AS first WHERE min > extract(epoch FROM now()) * 1e6`) != 1 {
		time.Sleep(100 * time.Millisecond)
	}
	if failed := r.count(`SELECT count(*) FROM watches WHERE status LIKE '%"error"%'`); failed != 0 {
		r.t.Fatalf("%d checks failed", failed)
	}
}

// BenchmarkWorkers compares one worker with four, on pages that take a second.
func BenchmarkWorkers(b *testing.B) {
	const pages = 2400
	for _, perHost := range []int{1, 12} {
		b.Run(fmt.Sprint("pages-per-host=", perHost), func(b *testing.B) {
			r, w := newRigAlone(b), newWeb(b, pages/perHost, nil)
			r.write("watchlist.txt", w.list(perHost)...)
			r.run("run", "--checks=none", "--every=10y")
			r.worker("first")
			r.awaitChecks()
			w.delay.Store(int64(time.Second))
			var one, four time.Duration
			for b.Loop() {
				one += r.round(w)
				more := []*process{r.worker("second"), r.worker("third"), r.worker("fourth")}
				four += r.round(w)
				for _, p := range more {
					p.stop()
				}
			}
			ratio := one.Seconds() / four.Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(b.N*pages)/one.Seconds(), "checks/s-with-1")
			b.ReportMetric(float64(b.N*pages)/four.Seconds(), "checks/s-with-4")
			b.ReportMetric(ratio, "times")
			if ratio < 3 {
				b.Errorf("four workers reach %.2f times the throughput of one, want 3", ratio)
			}
		})
	}
}
