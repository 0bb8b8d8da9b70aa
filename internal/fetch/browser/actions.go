package browser

import (
	"cmp"
	"context"
	_ "embed" // for the scripts
	"fmt"
	"time"
)

const (
	maxClicks = 20
	// After a click or a scroll, a page has reactionTime to begin to change. It
	// is done when its text has not changed for stepQuietTime, and no request is open.
	reactionTime  = 1500 * time.Millisecond
	stepQuietTime = 300 * time.Millisecond
	minGrowth     = 40 // fewer characters may be a mere "Loading…"
)

var (
	//go:embed click.js
	clickScript string
	//go:embed scroll.js
	scrollScript string
	//go:embed scroll_back.js
	scrollBackScript string
)

// acted is the result of a script that acts on the page.
type acted struct{ Done, Invalid bool }

// act does the request's clicks, and then its scrolling.
func (t *tab) act(ctx context.Context) error {
	left := maxClicks
	t.settled = time.Now()
	for i, selector := range t.Clicks {
		// Each of the later selectors keeps one click.
		used, err := t.clickRepeatedly(ctx, selector, left-(len(t.Clicks)-1-i))
		if err != nil {
			return err
		}
		left -= used
	}
	return t.scroll(ctx)
}

// scroll scrolls for as long as that adds content. Of the two ways, it first tries the one that last did.
func (t *tab) scroll(ctx context.Context) error {
	way, other := scrollScript, scrollBackScript
	for range t.Scrolls {
		_, growth, err := t.step(ctx, way, "")
		if err == nil && growth <= 0 {
			way, other = other, way
			_, growth, err = t.step(ctx, way, "")
		}
		if err != nil || growth <= 0 {
			return err
		}
	}
	return nil
}

// clickRepeatedly clicks for as long as that adds content, and returns how often it did.
func (t *tab) clickRepeatedly(ctx context.Context, selector string, limit int) (clicks int, err error) {
	for clicks < limit {
		done, growth, err := t.step(ctx, clickScript, selector)
		// A button may come late, or be disabled for a moment after its click.
		if err == nil && !done && time.Since(t.settled) < reactionTime && pause(ctx) {
			continue
		}
		if err != nil || !done {
			return clicks, cmp.Or(err, ctx.Err())
		}
		if clicks++; growth < 0 && clicks == 2 && clicks < limit {
			// The button opens and closes a part of the page, so open that again.
			_, _, err = t.step(ctx, clickScript, selector)
			clicks++
		}
		if growth <= 0 {
			return clicks, err
		}
	}
	return clicks, nil
}

// step runs a script, waits for what it starts, and returns by how much the page's text has grown.
func (t *tab) step(ctx context.Context, script, selector string) (done bool, growth int, err error) {
	before := t.progress(ctx, "")
	background := t.relay.pending.Load() // requests that the page keeps open anyway
	result, err := evaluate[acted](ctx, t.frame, script, selector)
	if result.Invalid {
		return false, 0, fmt.Errorf("click=%q is not a CSS selector that the browser knows", selector)
	}
	// After an error the page is on its way to another address.
	if err == nil && !result.Done {
		return false, 0, nil
	}
	began := time.Now()
	last, changed, requested := before, began, began
	for pause(ctx) {
		seen, now := t.progress(ctx, ""), time.Now()
		if !seen.Parsed || t.relay.pending.Load() > background {
			changed, requested = now, now
		} else if seen.Length != last.Length {
			changed = now
		}
		last = seen
		grown := seen.Length-before.Length >= minGrowth && now.Sub(changed) >= stepQuietTime
		// A page may make requests, or change its text, for ever. A pause in either will do.
		nothingComes := now.Sub(began) >= reactionTime && now.Sub(changed) >= quietTime || now.Sub(requested) >= reactionTime
		if grown || nothingComes {
			t.settled = now
			return true, seen.Length - before.Length, nil
		}
	}
	return false, 0, ctx.Err()
}
