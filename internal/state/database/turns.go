package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"sync"
	"time"
)

const turnRetry = 100 * time.Millisecond

// TakeTurn waits until no other process is downloading from a host, and keeps them waiting until release.
// The callers in one process share a turn. On SQLite, which one machine uses, it does nothing.
func (db *DB) TakeTurn(ctx context.Context, host string) (release func(), err error) {
	if db.turns == nil {
		return func() {}, nil
	}
	for ctx.Err() == nil {
		if db.turns.take(ctx, host) {
			return func() { db.turns.release(ctx, host) }, nil
		}
		select {
		case <-time.After(turnRetry):
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// turns are advisory locks that share one session, since a process may hold many. They only
// spare a host some requests, so when the session fails, the work goes on without them.
type turns struct {
	pool *sql.DB // of the other advisory locks

	mu      sync.Mutex
	session *sql.Conn      // nil until it is needed
	holders map[string]int // by host
}

func (t *turns) take(ctx context.Context, host string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holders[host] == 0 {
		if taken, err := t.call(ctx, "pg_try_advisory_lock", host); err == nil && !taken {
			return false
		}
	}
	t.holders[host]++
	return true
}

func (t *turns) release(ctx context.Context, host string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.holders[host]--; t.holders[host] == 0 {
		delete(t.holders, host)
		_, _ = t.call(ctx, "pg_advisory_unlock", host) // a failure ends the session, and its locks with it
	}
}

func (t *turns) call(ctx context.Context, function, host string) (result bool, err error) {
	// A query that is cancelled would end the session.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), serverTimeout)
	defer cancel()
	if t.session == nil {
		if t.session, err = t.pool.Conn(ctx); err != nil {
			return false, err
		}
	}
	err = t.session.QueryRowContext(ctx, `SELECT `+function+`(hashtextextended(current_schema() || '/host/' || $1::text, 0))`, Text(host)).Scan(&result)
	if err != nil {
		t.endSession()
	}
	return result, err
}

// endSession keeps the session from going back to the pool, where it would hold its locks for good.
func (t *turns) endSession() {
	if t.session != nil {
		_ = t.session.Raw(func(any) error { return driver.ErrBadConn })
		t.session = nil
	}
}

func (t *turns) close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endSession()
}
