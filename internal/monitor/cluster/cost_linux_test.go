package cluster_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"pagefeed/internal/monitor"
	"pagefeed/internal/monitor/cluster"
)

// BenchmarkCost measures the processor time that one check takes from a worker,
// from run and from PostgreSQL, and the bytes that it adds to the server's log.
func BenchmarkCost(b *testing.B) {
	const pages = 1000
	for _, perHost := range []int{1, 100} {
		b.Run(fmt.Sprint("pages-per-host=", perHost), func(b *testing.B) {
			var edition atomic.Int64
			r, body := newRigAlone(b), article()
			w := newWeb(b, pages/perHost, func(out http.ResponseWriter, _ *http.Request) bool {
				fmt.Fprintf(out, "%s<p>The hall is %s.</p></main>", body, []string{"open to all", "closed for repairs", "let for a wedding"}[edition.Load()%3])
				return true
			})
			r.write("watchlist.txt", w.list(perHost)...)
			run, worker := r.run("run", "--checks=none", "--every=10y", "--log-level=warn"), r.worker("worker", "--log-level=info")
			r.awaitChecks()
			await(b, "run to publish", func() bool { return strings.Count(r.read("public/status.json"), `"outcome":"started"`) == pages })
			for changes, name := range []string{"unchanged", "changed"} {
				b.Run(name, func(b *testing.B) {
					used := func() map[string]float64 {
						return map[string]float64{
							"worker-ms/check": cpu(worker.Process.Pid), "run-ms/check": cpu(run.Process.Pid), "postgres-ms/check": r.serverCPU(),
							"wal-B/check": float64(r.count(`SELECT (pg_current_wal_lsn() - '0/0')::bigint`)),
						}
					}
					before, entries := used(), r.entries()
					for b.Loop() {
						edition.Add(int64(changes))
						r.round(w)
					}
					if got := r.entries() - entries; got != changes*pages*b.N {
						b.Fatalf("there are %d new entries", got)
					}
					b.ReportMetric(0, "ns/op")
					for unit, after := range used() {
						b.ReportMetric((after-before[unit])/float64(pages*b.N), unit)
					}
				})
			}
		})
	}
}

// BenchmarkDispatch measures the processor time, here and in the server, of a look for due checks when
// every watch is due: the first, which queues a job for each host, and a later one, which finds them queued.
func BenchmarkDispatch(b *testing.B) {
	for _, size := range []struct{ watches, hosts int }{{100_000, 10_000}, {1_000_000, 100}} {
		b.Run(fmt.Sprintf("watches=%d/hosts=%d", size.watches, size.hosts), func(b *testing.B) {
			r := newRigAlone(b)
			must(r.db.Exec(`INSERT INTO feeds (id, name, title, former_names, created) VALUES ('feed', 'feed', 'Feed', 'null', 1)`))
			must(r.db.Exec(`INSERT INTO watches
				SELECT id, 0, 'feed', url, 'Feed', '[' || url || ' Feed]', 'null', FALSE, 0, json_build_object('link', repeat('x', 400)), id, 0, FALSE
				FROM generate_series(1, $1::int) AS id, format('https://host%s.invalid/page/%s', id % $2, id) AS url`, size.watches, size.hosts))
			must(r.db.Exec(`VACUUM ANALYZE watches`))
			c := must(cluster.Open(b.Context(), cluster.Options{
				URL: r.state, Monitor: monitor.New(monitor.Options{Store: r.store}), Checks: cluster.NoChecks, Rules: cluster.Rules{PerHost: 6},
			}))
			defer c.Close()
			dispatch := func() float64 {
				before := cpu(os.Getpid()) + r.serverCPU()
				must(c.Dispatch(b.Context()))
				return cpu(os.Getpid()) + r.serverCPU() - before
			}
			var first, later float64
			for b.Loop() {
				must(r.db.Exec(`TRUNCATE river_job`))
				first += dispatch()
				later += dispatch()
			}
			if jobs := r.count(`SELECT count(*) FROM river_job`); jobs != size.hosts {
				b.Errorf("there are %d jobs", jobs)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(first/float64(b.N), "cpu-ms/first")
			b.ReportMetric(later/float64(b.N), "cpu-ms/later")
		})
	}
}

// article returns 100 kB of HTML with paragraphs and links, which compresses about as prose does.
func article() string {
	random := rand.New(rand.NewPCG(1, 0))
	words := make([]string, 2000)
	for i := range words {
		for range 2 + random.IntN(7) {
			words[i] += string(rune('a' + random.IntN(26)))
		}
	}
	common := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	var page strings.Builder
	page.WriteString("<!doctype html><meta charset=utf-8><title>Notices</title><main>")
	for page.Len() < 100_000 {
		page.WriteString(`<div class="notice"><p>`)
		for range 40 {
			page.WriteString(words[common.Uint64()] + " ")
		}
		fmt.Fprintf(&page, `<a href="/notices/%d">more</a></p></div>`, page.Len())
	}
	return page.String()
}

// stat returns the fields of a process's status from the third on, or none if it has ended.
func stat(pid int) []string {
	line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, fields, _ := strings.Cut(string(line), ") ")
	return strings.Fields(fields)
}

// cpu returns the milliseconds that a process and its ended children have run for.
func cpu(pid int) (ms float64) {
	const tick = 10 * time.Millisecond
	if fields := stat(pid); len(fields) > 0 {
		for _, ticks := range fields[11:15] {
			ms += float64(must(strconv.Atoi(ticks))) * float64(tick.Milliseconds())
		}
	}
	return ms
}

func (r *rig) serverCPU() float64 {
	var pids string
	ok(r.t, r.db.QueryRow(`SELECT string_agg(pid::text, ' ') FROM pg_stat_activity WHERE backend_type <> 'parallel worker'`).Scan(&pids))
	parent := stat(r.count(`SELECT pg_backend_pid()`))[1]
	var ms float64
	for pid := range strings.FieldsSeq(parent + " " + pids) {
		ms += cpu(must(strconv.Atoi(pid)))
	}
	return ms
}
