package check

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	"pagefeed/internal/fetch"
)

// rests are the hosts that sent Retry-After, with the time that each asked for.
type rests struct {
	mu    sync.Mutex
	until map[string]time.Time
}

// LoadRests reads which hosts have asked earlier runs and other processes to wait. Call it before a round of checks.
func (k *Checker) LoadRests(ctx context.Context) error {
	r := &k.rests
	now := time.Now()
	stored, err := k.Store.Rests(ctx, now)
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

func (k *Checker) rest(ctx context.Context, host string, wait time.Duration) {
	until := time.Now().Add(wait)
	k.rests.mu.Lock()
	k.rests.until[host] = until
	k.rests.mu.Unlock()
	// The page's error is published, so the store's is only logged.
	if err := k.Store.Rest(ctx, host, until); err != nil {
		k.Log.Error().Err(err).Str("host", host).Msg("a host's Retry-After could not be stored, so only this process keeps it")
	}
}

func (r *rests) end(host string) time.Time {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.until[host]
}

// postponeIfResting marks the checks of one page as skipped if its host has asked us to wait.
func (k *Checker) postponeIfResting(checks []*check) bool {
	host := fetch.Host(checks[0].request.URL)
	until := k.rests.end(host)
	if !until.After(time.Now()) {
		return false
	}
	for _, c := range checks {
		c.skipped = fmt.Sprintf("%s asked to be left alone until %s", host, until.Local().Format(time.DateTime))
		c.Watch.Due = until
	}
	return true
}
