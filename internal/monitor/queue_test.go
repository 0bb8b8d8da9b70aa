package monitor

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestQueueKeepsItsLimitsAndSlowHostsHoldNobodyUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const slots, perHost = 50, 6
		var mu sync.Mutex
		running, most := map[string]int{}, map[string]int{}
		count := func(host string, step int) {
			mu.Lock()
			defer mu.Unlock()
			for _, key := range []string{host, "all"} {
				running[key] += step
				most[key] = max(most[key], running[key])
			}
		}
		var slow, quick sync.WaitGroup
		var jobs []job
		add := func(host string, n int, takes time.Duration, done *sync.WaitGroup) {
			done.Add(n)
			for range n {
				jobs = append(jobs, job{host: host, run: func() {
					count(host, 1)
					time.Sleep(takes)
					count(host, -1)
					done.Done()
				}})
			}
		}
		for i := range 20 {
			add(fmt.Sprint("slow", i), 30, 30*time.Second, &slow)
		}
		add("quick", 100, 10*time.Millisecond, &quick)
		add("last", 200, 30*time.Second, &slow)

		began := time.Now()
		q := newQueue(slots, perHost)
		q.add(jobs)
		quick.Wait()
		if took := time.Since(began); took > time.Second {
			t.Errorf("the quick host took %s", took)
		}
		slow.Wait()
		synctest.Wait()
		for host, n := range most {
			if host != "all" && n > perHost {
				t.Errorf("%s had %d at once", host, n)
			}
		}
		if most["all"] != slots || most["last"] != perHost || q.free != slots || len(q.hosts) != 0 {
			t.Errorf("%d at once, %d of one host; left with %d slots and %d hosts", most["all"], most["last"], q.free, len(q.hosts))
		}
	})
}
