package notify

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"pagefeed/hashstore"
)

const (
	cursorPrefix = "notify/"

	// maxAbsence is how long a target may be missing from the settings and still go on where it stopped.
	maxAbsence = 48 * time.Hour

	// The first retries go with the next delivery. Later ones wait twice as long each time.
	immediateRetries    = 2
	firstWait, lastWait = 30 * time.Second, time.Hour

	// manyRefusals is how many refusals in a row suggest that the target is at fault, not the messages.
	manyRefusals = 3

	// maxDeferrals lets one recipient defer a mail for about six days, as the wait doubles from a minute.
	maxDeferrals = 13

	maxSetAside = 1000
)

// outbox is a target's place in the log, and what it remembers between deliveries.
type outbox struct {
	Seq      int64     `json:"-"`
	Settings string    `json:"settings"` // a short hash, to notice an edit
	Digested time.Time `json:"digested"` // when the period of the next digest began

	Failures int       `json:"failures,omitzero"` // in a row
	RetryAt  time.Time `json:"retry_at,omitzero"`

	// Digest is the digest under way. It is stored before it is sent, so that a retry is the same message.
	Digest *batch `json:"digest,omitzero"`
	// SetAside were refused since the target last took a message.
	SetAside []batch `json:"set_aside,omitzero"`
	// Again were set aside, and get another try.
	Again []batch `json:"again,omitzero"`
	// Deferred are mails that some recipients could not take yet. They hold up no other mail.
	Deferred []batch `json:"deferred,omitzero"`
}

// batch is the range of the log that one message covers.
type batch struct {
	After   int64     `json:"after"`
	Through int64     `json:"through"`
	Since   time.Time `json:"since,omitzero"` // of a digest
	Made    time.Time `json:"made,omitzero"`  // of a digest
	LastTry bool      `json:"last_try,omitzero"`

	// Of a deferred mail:
	To        []string  `json:"to,omitzero"`
	Deferrals int       `json:"deferrals,omitzero"`
	RetryAt   time.Time `json:"retry_at,omitzero"`
}

// openOutbox reads a target's outbox. That of a new target starts at the log's head.
func openOutbox(ctx context.Context, store *hashstore.Store, r route) (*outbox, error) {
	cursor, found, err := store.Cursor(ctx, cursorPrefix+r.name)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	box := &outbox{Seq: cursor.Seq, Digested: now}
	if !found || (!cursor.Holds && now.Sub(cursor.Used) > maxAbsence) {
		if box.Seq, err = store.Head(ctx); err != nil {
			return nil, err
		}
	} else if err := json.Unmarshal(cursor.Data, box); err != nil {
		return nil, fmt.Errorf("the stored outbox of %s is damaged: %w", r.name, err)
	}

	// Times from before the clock was set back could keep the target waiting for years.
	setBack := cursor.Used.Sub(now) > time.Hour
	if setBack {
		box.Digested = now
	}

	// The hash is too short to reveal a password.
	settings := fmt.Sprintf("%.3x", sha256.Sum256([]byte(r.settings)))
	if cursor.Holds && box.Settings == settings && !setBack {
		return box, nil
	}
	// The edit, or the corrected clock, may have ended the failure, so try again now.
	box.Settings, box.Failures, box.RetryAt = settings, 0, time.Time{}
	box.Again, box.SetAside = append(box.SetAside, box.Again...), nil
	return box, box.save(ctx, store, r.name)
}

func (o *outbox) save(ctx context.Context, store *hashstore.Store, target string) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	// A message that has gone is recorded even during shutdown, or it would go twice.
	return store.SetCursors(context.WithoutCancel(ctx),
		hashstore.Cursor{Name: cursorPrefix + target, Seq: o.Seq, Used: time.Now(), Holds: true, Data: data})
}

// advance moves past the batch that was next.
func (o *outbox) advance(b batch) {
	o.Failures, o.RetryAt = 0, time.Time{}
	if len(o.Again) > 0 {
		o.Again = o.Again[1:]
	} else {
		o.Seq, o.Digest = b.Through, nil
	}
}

// delivered records that the target works. If it had refused everything for a
// while, the fault was probably its own, and those messages get one more try.
func (o *outbox) delivered(b batch) {
	o.advance(b)
	if len(o.SetAside) >= manyRefusals {
		for _, refused := range o.SetAside {
			refused.LastTry = true
			o.Again = append(o.Again, refused)
		}
	}
	o.SetAside = nil
}

func (o *outbox) refused(b batch) {
	o.advance(b)
	if !b.LastTry {
		o.SetAside = append(o.SetAside, b)
	}
}

// deferRest records that a mail went, except to these recipients. It reports whether they get another try.
func (o *outbox) deferRest(b batch, recipients []string) bool {
	o.delivered(b)
	if len(recipients) == 0 || b.Deferrals == maxDeferrals || len(o.Deferred) == maxSetAside {
		return false
	}
	b.To, b.RetryAt, b.Deferrals = recipients, time.Now().Add(time.Minute<<b.Deferrals), b.Deferrals+1
	o.Deferred = append(o.Deferred, b)
	return true
}

// resumeDeferred makes the deferred mails that are due the next to go.
func (o *outbox) resumeDeferred() {
	var waiting []batch
	for _, b := range o.Deferred {
		if time.Now().Before(b.RetryAt) {
			waiting = append(waiting, b)
		} else {
			o.Again = append(o.Again, b)
		}
	}
	o.Deferred = waiting
}

// failed delays the next try, by no less than the target asked for.
func (o *outbox) failed(asked time.Duration) (wait time.Duration) {
	o.Failures++
	if doublings := o.Failures - immediateRetries - 1; doublings >= 0 {
		wait = min(firstWait<<min(doublings, 16), lastWait)
	}
	wait = max(wait, asked)
	o.RetryAt = time.Now().Add(wait)
	return wait
}

// releaseRemoved stops the cursors of targets that have left the settings from holding entries back.
func releaseRemoved(ctx context.Context, store *hashstore.Store, targets map[string]Target) error {
	cursors, err := store.Cursors(ctx, cursorPrefix)
	if err != nil {
		return err
	}
	for _, cursor := range cursors {
		if _, configured := targets[strings.TrimPrefix(cursor.Name, cursorPrefix)]; cursor.Holds && !configured {
			if err := release(ctx, store, cursor.Name); err != nil {
				return err
			}
		}
	}
	return nil
}

func release(ctx context.Context, store *hashstore.Store, name string) error {
	unlock, ok, err := store.TryLock(ctx, name)
	if !ok {
		return err // another process still has this target
	}
	defer unlock()
	cursor, _, err := store.Cursor(ctx, name)
	if err != nil {
		return err
	}
	cursor.Holds, cursor.Used = false, time.Now()
	return store.SetCursors(ctx, cursor)
}
