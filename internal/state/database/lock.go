package database

import (
	"context"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 25 * time.Millisecond

// A locker hands out named locks that a dead process gives up at once.
type locker interface {
	// try returns a nil release if the lock is taken.
	try(ctx context.Context, name string) (release func(), err error)
	// verify fails if a lock that this process believes it holds has been taken from it.
	verify(ctx context.Context) error
	close() error
}

// TryLock takes the named lock if it is free, and else returns a nil release.
func (db *DB) TryLock(ctx context.Context, name string) (release func(), err error) {
	return db.locks.try(ctx, name)
}

// Lock waits for the named lock.
func (db *DB) Lock(ctx context.Context, name string) (release func(), err error) {
	for {
		if release, err := db.locks.try(ctx, name); release != nil || err != nil {
			return release, err
		}
		select {
		case <-time.After(lockRetry):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// fileLocks keeps an empty file for each lock in a folder beside the state.
type fileLocks struct{ dir string }

func (l fileLocks) try(_ context.Context, name string) (func(), error) {
	if err := os.MkdirAll(l.dir, 0o777); err != nil {
		return nil, err
	}
	file := flock.New(filepath.Join(l.dir, url.QueryEscape(name)), flock.SetPermissions(0o666))
	if taken, err := file.TryLock(); err != nil || !taken {
		return nil, err
	}
	return func() { _ = file.Close() }, nil // nothing was written, so nothing can be lost
}

func (fileLocks) verify(context.Context) error { return nil }

func (fileLocks) close() error { return nil }

type memoryLocks struct{ held sync.Map }

func (l *memoryLocks) try(_ context.Context, name string) (func(), error) {
	if _, taken := l.held.LoadOrStore(name, true); taken {
		return nil, nil
	}
	return sync.OnceFunc(func() { l.held.Delete(name) }), nil
}

func (*memoryLocks) verify(context.Context) error { return nil }

func (*memoryLocks) close() error { return nil }
