package monitor

import (
	"maps"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
)

// inFlight is the watches that are being checked.
type inFlight struct {
	mu  sync.Mutex
	ids map[int64]bool

	summary    Summary // of the checks since
	summarised time.Time
}

// claim returns those of the watches that are not in flight, and marks them. No
// watch is released while they are read, or one just checked could still seem due.
func (f *inFlight) claim(read func() ([]hashstore.Watch, error)) ([]hashstore.Watch, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	watches, err := read()
	watches = slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return f.ids[w.ID] })
	for _, w := range watches {
		f.ids[w.ID] = true
	}
	return watches, err
}

func (f *inFlight) release(ids map[int64]bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps.DeleteFunc(f.ids, func(id int64, _ bool) bool { return ids[id] })
}

// done releases a watch. Once in each interval, when no check is running, it returns a summary of the checks since the last.
func (f *inFlight) done(r Report, interval time.Duration) (summary Summary, ready bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.ids, r.Watch.ID)
	f.summary.add(r)
	if len(f.ids) > 0 || time.Since(f.summarised) < interval {
		return Summary{}, false
	}
	summary, f.summary, f.summarised = f.summary, Summary{}, time.Now()
	return summary, true
}
