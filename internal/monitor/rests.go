package monitor

import (
	"context"
	"maps"
	"sync"
	"time"

	"pagefeed/hashstore"
)

// rests are the hosts that sent Retry-After, with the time that each asked for.
type rests struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// load takes in the rests that earlier runs and other processes were asked for.
func (r *rests) load(ctx context.Context, store *hashstore.Store) error {
	now := time.Now()
	stored, err := store.Rests(ctx, now)
	if err != nil {
		return err
	}
	// No rest is longer than two days, so one that ends later dates from a wrong clock.
	maps.DeleteFunc(stored, func(_ string, until time.Time) bool { return until.Sub(now) > 2*day })
	r.mu.Lock()
	defer r.mu.Unlock()
	for host, until := range r.until {
		if until.After(now) && until.After(stored[host]) {
			stored[host] = until
		}
	}
	r.until = stored
	return nil
}

func (r *rests) begin(ctx context.Context, store *hashstore.Store, host string, wait time.Duration) error {
	until := time.Now().Add(wait)
	r.mu.Lock()
	r.until[host] = until
	r.mu.Unlock()
	return store.Rest(ctx, host, until)
}

func (r *rests) resting(host string) (until time.Time, ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	until = r.until[host]
	return until, until.After(time.Now())
}
