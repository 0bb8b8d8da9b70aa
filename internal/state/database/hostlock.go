package database

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"sync"
	"time"
)

const (
	hostRetry = 100 * time.Millisecond
	// hostPatience outlasts a worker's job on a host that answers. It keeps a frozen process from blocking a host.
	hostPatience = 20 * time.Second
)

// LockHost waits a while for other processes to finish their checks of a host, and keeps them waiting until
// release. The callers in one process share the lock. On SQLite, which one machine uses, it does nothing.
func (db *DB) LockHost(ctx context.Context, host string) (release func(), err error) {
	if db.hosts == nil {
		return func() {}, nil
	}
	for began := time.Now(); ctx.Err() == nil; {
		if db.hosts.take(ctx, host, time.Since(began) > hostPatience) {
			return func() { db.hosts.release(ctx, host) }, nil
		}
		select {
		case <-time.After(hostRetry):
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// hostLocks are advisory locks that share one session, since a process may hold many. They only
// spare a host some requests, so for a while after the session fails, the work goes on without them.
type hostLocks struct {
	pool *sql.DB // of the other advisory locks

	mu      sync.Mutex
	session *sql.Conn      // nil until it is needed
	failed  time.Time      // when the last session did
	holders map[string]int // by host
}

func (l *hostLocks) take(ctx context.Context, host string, anyway bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holders[host] == 0 && l.isRefused(ctx, "pg_try_advisory_lock", host) && !anyway {
		return false
	}
	l.holders[host]++
	return true
}

func (l *hostLocks) release(ctx context.Context, host string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.holders[host]--; l.holders[host] == 0 {
		delete(l.holders, host)
		l.isRefused(ctx, "pg_advisory_unlock", host) // it is, if the lock was not held
	}
}

// isRefused calls one of PostgreSQL's functions on a host's lock, and reports whether that answered no.
func (l *hostLocks) isRefused(ctx context.Context, function, host string) bool {
	if time.Since(l.failed) < hostPatience {
		return false
	}
	// A query that is cancelled would end the session.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), serverTimeout)
	defer cancel()
	var done bool
	var err error
	if l.session == nil {
		l.session, err = l.pool.Conn(ctx)
	}
	if err == nil {
		err = l.session.QueryRowContext(ctx, `SELECT `+function+`(`+lockKey+`)`, Text("host/"+host)).Scan(&done)
	}
	if err != nil {
		l.endSession()
		l.failed = time.Now()
	}
	return err == nil && !done
}

// endSession keeps the session from going back to the pool, where it would hold its locks for good.
func (l *hostLocks) endSession() {
	if l.session != nil {
		_ = l.session.Raw(func(any) error { return driver.ErrBadConn })
		l.session = nil
	}
}

func (l *hostLocks) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.endSession()
}
