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

	// A rate limit this short is waited for. Otherwise each `check` would send only a service's first few messages.
	maxPause = 10 * time.Second
)

// pauses come before the further tries of one message within a delivery.
var pauses = [...]time.Duration{50 * time.Millisecond, 200 * time.Millisecond, 800 * time.Millisecond}

// deliverer delivers to one target.
type deliverer struct {
	route
	store   *hashstore.Store
	baseURL string
	log     zerolog.Logger
	wake    chan struct{}
}

// locked calls work with the target's outbox, unless another process is at work on it.
func (d *deliverer) locked(ctx context.Context, work func(*outbox) error) error {
	unlock, ok, err := d.store.TryLock(ctx, cursorPrefix+d.name)
	if !ok {
		return err
	}
	defer unlock()
	box, err := openOutbox(ctx, d.store, d.route)
	if err != nil {
		return err
	}
	return work(box)
}

// deliverDue sends what is due, oldest first, and stops at the first failure.
func (d *deliverer) deliverDue(ctx context.Context) error {
	return d.locked(ctx, func(box *outbox) error {
		if time.Now().Before(box.RetryAt) {
			return nil
		}
		head, err := d.store.Head(ctx)
		if err != nil {
			return err
		}
		box.resumeDeferred()
		for d.hours.Contains(time.Now()) {
			b, err := d.next(ctx, box, head)
			if b == nil || err != nil {
				return err
			}
			if err := d.deliver(ctx, box, *b); err != nil {
				return err
			}
			if err := box.save(ctx, d.store, d.name); err != nil || box.Failures > 0 {
				return err
			}
		}
		return nil
	})
}

// next returns the batch to send now, or nil.
func (d *deliverer) next(ctx context.Context, box *outbox, head int64) (*batch, error) {
	now := time.Now()
	switch {
	case len(box.Again) > 0:
		return &box.Again[0], nil
	case box.Digest != nil:
		return box.Digest, nil
	case d.period > 0 && now.Before(digest.Next(box.Digested.In(now.Location()), d.period)):
		return nil, nil
	case d.period == 0 && box.Seq >= head:
		return nil, nil
	}

	limit := 1
	if d.period > 0 {
		limit = maxDigestSize
	}
	entries, err := d.read(ctx, batch{After: box.Seq, Through: head}, limit)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 {
		box.Seq, box.Digested = max(box.Seq, head), now
		return nil, box.save(ctx, d.store, d.name)
	}
	b := &batch{After: entries[0].Seq - 1, Through: entries[len(entries)-1].Seq}
	if d.period == 0 {
		return b, nil
	}
	b.Since, b.Made, box.Digest = box.Digested, now, b
	if len(entries) < limit { // or else the period has a second message
		box.Digested = now
	}
	return b, box.save(ctx, d.store, d.name)
}

// read returns the first entries of a batch that the target wants.
func (d *deliverer) read(ctx context.Context, b batch, limit int) ([]hashstore.Entry, error) {
	query := hashstore.EntryQuery{After: b.After, Through: b.Through, NewsOnly: true, Private: d.private, Limit: pageSize}
	r := d.route
	if len(r.feeds) > 0 {
		feeds, err := d.store.AllFeeds(ctx)
		if err != nil {
			return nil, err
		}
		r = r.withRenamed(feeds)
	}
	var entries []hashstore.Entry
	for query.After < b.Through && len(entries) < limit {
		page, err := d.store.Entries(ctx, query)
		if err != nil || len(page) == 0 {
			return entries, err
		}
		query.After = page[len(page)-1].Seq
		entries = append(entries, slices.DeleteFunc(page, func(e hashstore.Entry) bool { return !r.wants(e.Feed, e.Groups) })...)
	}
	return entries[:min(limit, len(entries))], nil
}

// deliver sends a batch and notes the outcome in the outbox.
func (d *deliverer) deliver(ctx context.Context, box *outbox, b batch) error {
	m, err := d.message(ctx, b)
	if err != nil {
		return err
	} else if m == nil {
		box.advance(b)
		return nil
	}
	m.onlyTo = b.To
	switch failure := d.sendWithPauses(ctx, m, box.Failures == 0); {
	case failure == nil:
		d.log.Debug().Str("subject", m.subject()).Msg("sent")
		box.delivered(b)
	case failure.partial:
		again := box.deferRest(b, failure.deferred)
		d.log.Warn().Err(failure).Str("subject", m.subject()).Bool("again", again).Msg("a message did not reach every recipient")
	case ctx.Err() != nil:
		return ctx.Err()
	case failure.refused && len(box.SetAside) < maxSetAside:
		d.log.Error().Err(failure).Str("subject", m.subject()).Msg("a message was refused and is set aside")
		box.refused(b)
	default:
		event := d.log.Warn().Err(failure)
		if wait := box.failed(failure.wait); wait > 0 {
			event.Stringer("wait", wait)
		}
		event.Msg("delivery failed and will be tried again")
	}
	return nil
}

// sendWithPauses tries again after a short rate limit, and after a temporary failure of a target that was working.
func (d *deliverer) sendWithPauses(ctx context.Context, m *message, wasWorking bool) *failure {
	failure := d.send(ctx, m)
	for _, pause := range pauses {
		if failure == nil || failure.wait > maxPause || failure.wait == 0 && (!failure.temporary || !wasWorking) {
			break
		}
		select {
		case <-time.After(max(pause, failure.wait)):
			failure = d.send(ctx, m)
		case <-ctx.Done():
			return failure
		}
	}
	return failure
}

// message returns the message for a batch, or nil if its entries are gone.
func (d *deliverer) message(ctx context.Context, b batch) (*message, error) {
	entries, err := d.read(ctx, b, maxDigestSize)
	if err != nil || len(entries) == 0 {
		return nil, err
	}
	if b.Made.IsZero() {
		return newMessage(d.name, entries, nil, d.baseURL), nil
	}
	watches, err := d.watches(ctx)
	if err != nil {
		return nil, err
	}
	edition := digest.Compose(digest.Material{Made: b.Made.Local(), Since: b.Since, Entries: entries, Watches: watches, BaseURL: d.baseURL})
	return newMessage(d.name, entries, edition, d.baseURL), nil
}

func (d *deliverer) watches(ctx context.Context) ([]hashstore.Watch, error) {
	feeds, err := d.store.AllFeeds(ctx)
	if err != nil {
		return nil, err
	}
	r, names := d.withRenamed(feeds), map[string]string{}
	for _, feed := range feeds {
		names[feed.ID] = feed.Name
	}
	watches, err := d.store.Watches(ctx, hashstore.WatchQuery{Private: d.private})
	return slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return !r.wants(names[w.Listing.FeedID], w.Listing.Groups) }), err
}
