package notify

import (
	"context"
	"slices"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/output/digest"
)

const (
	pageSize      = 100 // entries read at once
	maxDigestSize = 500 // entries in one message

	// A rate limit this short is sat out. Otherwise each `check` would send only a service's first few messages.
	maxPause  = 10 * time.Second
	maxPauses = 3 // for one message
)

// courier delivers to one target.
type courier struct {
	route
	store   *hashstore.Store
	baseURL string
	log     zerolog.Logger
	wake    chan struct{}
}

// locked calls work with the target's outbox, unless another process is at work on it.
func (c *courier) locked(ctx context.Context, work func(*outbox) error) error {
	unlock, ok, err := c.store.TryLock(ctx, cursorPrefix+c.name)
	if !ok {
		return err
	}
	defer unlock()
	box, err := openOutbox(ctx, c.store, c.route)
	if err != nil {
		return err
	}
	return work(box)
}

// round sends what is due, oldest first, and stops at the first failure.
func (c *courier) round(ctx context.Context) error {
	return c.locked(ctx, func(box *outbox) error {
		if time.Now().Before(box.RetryAt) {
			return nil
		}
		head, err := c.store.Head(ctx)
		if err != nil {
			return err
		}
		for c.hours.Contains(time.Now()) {
			p, err := c.next(ctx, box, head)
			if p == nil || err != nil {
				return err
			}
			if err := c.deliver(ctx, box, *p); err != nil {
				return err
			}
			if err := box.save(ctx, c.store, c.name); err != nil || box.Failures > 0 {
				return err
			}
		}
		return nil
	})
}

// next returns the parcel to send now, or nil.
func (c *courier) next(ctx context.Context, box *outbox, head int64) (*parcel, error) {
	now := time.Now()
	switch {
	case len(box.Again) > 0:
		return &box.Again[0], nil
	case box.Digest != nil:
		return box.Digest, nil
	case c.period > 0 && now.Before(digest.Next(box.Digested.In(now.Location()), c.period)):
		return nil, nil
	case c.period == 0 && box.Seq >= head:
		return nil, nil
	}

	limit := 1
	if c.period > 0 {
		limit = maxDigestSize
	}
	entries, err := c.read(ctx, parcel{After: box.Seq, Through: head}, limit)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		box.Seq, box.Digested = max(box.Seq, head), now
		return nil, box.save(ctx, c.store, c.name)
	}
	p := &parcel{After: entries[0].Seq - 1, Through: entries[len(entries)-1].Seq}
	if c.period == 0 {
		return p, nil
	}
	p.Since, p.Made, box.Digest = box.Digested, now, p
	if len(entries) < limit { // or else the period has a second message
		box.Digested = now
	}
	return p, box.save(ctx, c.store, c.name)
}

// read returns the first entries of a parcel that the target wants.
func (c *courier) read(ctx context.Context, p parcel, limit int) ([]hashstore.Entry, error) {
	query := hashstore.EntryQuery{After: p.After, Through: p.Through, NewsOnly: true, Limit: pageSize}
	r := c.route
	if len(r.feeds) > 0 {
		feeds, err := c.store.Feeds(ctx)
		if err != nil {
			return nil, err
		}
		r = r.following(feeds)
	}
	var entries []hashstore.Entry
	for query.After < p.Through && len(entries) < limit {
		page, err := c.store.Entries(ctx, query)
		if err != nil || len(page) == 0 {
			return entries, err
		}
		query.After = page[len(page)-1].Seq
		entries = append(entries, slices.DeleteFunc(page, func(e hashstore.Entry) bool { return !r.wants(e.Feed, e.Groups) })...)
	}
	return entries[:min(limit, len(entries))], nil
}

// deliver sends a parcel and notes the outcome in the outbox.
func (c *courier) deliver(ctx context.Context, box *outbox, p parcel) error {
	m, err := c.message(ctx, p)
	if err != nil {
		return err
	} else if m == nil {
		box.pass(p)
		return nil
	}
	switch failure := c.sendPatiently(ctx, m); {
	case failure == nil:
		c.log.Debug().Str("subject", m.subject()).Msg("sent")
		box.delivered(p)
	case ctx.Err() != nil:
		return ctx.Err()
	case failure.refused && len(box.SetAside) < maxSetAside:
		c.log.Error().Err(failure).Str("subject", m.subject()).Msg("a message was refused and is set aside")
		box.refused(p)
	default:
		event := c.log.Warn().Err(failure)
		if wait := box.failed(failure.wait); wait > 0 {
			event.Stringer("wait", wait)
		}
		event.Msg("delivery failed and will be tried again")
	}
	return nil
}

func (c *courier) sendPatiently(ctx context.Context, m *message) *failure {
	for pauses := 0; ; pauses++ {
		failure := c.send(ctx, m)
		if failure == nil || failure.wait == 0 || failure.wait > maxPause || pauses == maxPauses {
			return failure
		}
		select {
		case <-time.After(failure.wait):
		case <-ctx.Done():
			return failure
		}
	}
}

// message returns what a parcel says, or nil if nothing is left of it.
func (c *courier) message(ctx context.Context, p parcel) (*message, error) {
	entries, err := c.read(ctx, p, maxDigestSize)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if p.Made.IsZero() {
		return newMessage(c.name, entries, nil, c.baseURL), nil
	}
	watches, err := c.watches(ctx)
	if err != nil {
		return nil, err
	}
	edition := digest.Compose(digest.Material{Made: p.Made.Local(), Since: p.Since, Entries: entries, Watches: watches, BaseURL: c.baseURL})
	return newMessage(c.name, entries, edition, c.baseURL), nil
}

func (c *courier) watches(ctx context.Context) ([]hashstore.Watch, error) {
	feeds, err := c.store.Feeds(ctx)
	if err != nil {
		return nil, err
	}
	r, names := c.following(feeds), map[string]string{}
	for _, feed := range feeds {
		names[feed.ID] = feed.Name
	}
	watches, err := c.store.Watches(ctx, hashstore.WatchQuery{})
	return slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return !r.wants(names[w.Listing.FeedID], w.Listing.Groups) }), err
}
