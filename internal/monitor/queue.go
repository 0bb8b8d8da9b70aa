package monitor

import "sync"

// A queue runs jobs in a fixed number of slots, a few to a host. A free slot
// goes to the host with the fewest, so slow hosts cannot take them all while
// others wait. A waiting job costs no goroutine.
type queue struct {
	mu    sync.Mutex
	free  int
	hosts map[string]*hostJobs
	// ready[n] lists the hosts that had n running jobs when they were added.
	ready [][]*hostJobs
}

type job struct {
	host string
	run  func()
}

type hostJobs struct {
	running int
	waiting []job
}

func newQueue(slots, perHost int) *queue {
	return &queue{free: slots, hosts: map[string]*hostJobs{}, ready: make([][]*hostJobs, min(slots, perHost))}
}

func (q *queue) add(jobs []job) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, j := range jobs {
		host := q.hosts[j.host]
		if host == nil {
			host = &hostJobs{}
			q.hosts[j.host] = host
		}
		if host.waiting = append(host.waiting, j); len(host.waiting) == 1 {
			q.markReady(host)
		}
	}
	for ; q.free > 0; q.free-- {
		j, ok := q.take()
		if !ok {
			return
		}
		go q.work(j)
	}
}

// work fills one slot for as long as there are jobs for it.
func (q *queue) work(j job) {
	for ok := true; ok; {
		j.run()
		q.mu.Lock()
		host := q.hosts[j.host]
		if host.running--; host.running == 0 && len(host.waiting) == 0 {
			delete(q.hosts, j.host)
		}
		q.markReady(host)
		if j, ok = q.take(); !ok {
			q.free++
		}
		q.mu.Unlock()
	}
}

func (q *queue) markReady(host *hostJobs) {
	if len(host.waiting) > 0 && host.running < len(q.ready) {
		q.ready[host.running] = append(q.ready[host.running], host)
	}
}

func (q *queue) take() (job, bool) {
	for running := range q.ready {
		for len(q.ready[running]) > 0 {
			host := q.ready[running][0]
			q.ready[running] = q.ready[running][1:]
			if host.running != running || len(host.waiting) == 0 {
				continue // its count has changed since it was added here
			}
			j := host.waiting[0]
			host.waiting[0], host.waiting = job{}, host.waiting[1:]
			host.running++
			q.markReady(host)
			return j, true
		}
	}
	return job{}, false
}
