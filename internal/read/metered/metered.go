// Package metered runs the regular expressions and CSS selectors of a list that
// anyone may edit. Their libraries cannot be interrupted, and a few characters
// can keep either busy for years, so here they run in small steps with a time limit.
package metered

import (
	"cmp"
	"fmt"
	"runtime/metrics"
	"time"
)

const defaultLimit = 10 * time.Second

// An Allowance is the time that some patterns and selectors may take in all.
// Once it is spent they match nothing, so ask Err before trusting a result.
// The zero value is ready, for use by one goroutine.
type Allowance struct {
	limit   time.Duration
	spent   time.Duration
	began   time.Time // of the search under way
	running string    // its expression
	err     error
}

// Err names the expression that used the allowance up, if one did.
func (a *Allowance) Err() error { return a.err }

func (a *Allowance) start(expression string) { a.began, a.running = time.Now(), expression }

func (a *Allowance) stop() { a.spent += time.Since(a.began) }

// hasTime reports whether the search under way may go on.
func (a *Allowance) hasTime() bool {
	if a.err == nil && a.spent+time.Since(a.began) > cmp.Or(a.limit, defaultLimit) {
		a.err = fmt.Errorf("%.80q takes too much time on this page; simplify it", a.running)
	}
	return a.err == nil
}

// LiveHeap returns the bytes in use after the last garbage collection.
func LiveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
