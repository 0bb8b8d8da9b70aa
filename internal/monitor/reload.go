package monitor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"pagefeed/hashstore"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// ErrNoList says that there is no watchlist, and no earlier one in the store.
var ErrNoList = errors.New("there is no watchlist")

// Reload reads the list and brings the stored watches in line with it. While
// the list cannot be read they stand as they are, as the last good list.
func (m *Monitor) Reload(ctx context.Context) error {
	_, err := m.reload(ctx)
	return err
}

// reload returns the stored watches if it has read them and left them as they are, and else nil.
func (m *Monitor) reload(ctx context.Context) ([]hashstore.Watch, error) {
	// The list is read under the lock, so that an older text never overwrites a newer one.
	release, err := m.Store.Lock(ctx, "list")
	if err != nil {
		return nil, err
	}
	defer release()
	defer m.rescheduled.send() // even with nothing to store, as when another process came first
	feeds, err := m.Store.AllFeeds(ctx)
	if err != nil {
		return nil, err
	}
	read := m.Source.Read
	if m.ReadList != nil {
		read = m.ReadList
	}
	list, err := read(ctx)
	switch {
	case err == nil:
	case len(feeds) > 0 && ctx.Err() == nil:
		m.warn(fmt.Sprintf("going on with the last good list: %v", err))
		return nil, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%w at %s", ErrNoList, m.Source.Location)
	default:
		return nil, err
	}
	stored, err := m.Store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if err != nil {
		return nil, err
	}
	reconciler := reconcile.Reconciler{Store: m.Store, Dir: m.Publish.Dir, Log: m.Log, Groups: m.Groups, Auth: m.Client.Sections(), NextCheck: m.nextCheck}
	edit, problems, err := reconciler.Arrange(ctx, list, feeds, stored)
	if err != nil {
		return nil, err
	}
	list.Problems = append(list.Problems, problems...)
	m.warn(m.faults(list)...)
	if m.PublicState && (slices.ContainsFunc(feeds, isPrivate) || slices.ContainsFunc(edit.Feeds, isPrivate)) {
		return nil, errors.New("the state is public (--public-state), so it cannot hold a private feed: take the lines with private=yes off the list")
	}
	if len(edit.Feeds)+len(edit.Watches) == 0 {
		return stored, nil
	}
	defer m.stored.send()
	if slices.ContainsFunc(feeds, isPrivate) || slices.ContainsFunc(edit.Feeds, isPrivate) {
		// A publisher that has read a watch as public must finish before the watch can become private.
		release, err := m.Store.Lock(ctx, "publish")
		if err != nil {
			return nil, err
		}
		defer release()
	}
	return nil, m.Store.Arrange(ctx, edit)
}

func isPrivate(feed hashstore.Feed) bool { return feed.Secret != "" }

func (m *Monitor) faults(list watch.List) []string {
	var faults []string
	for _, problem := range list.Problems {
		faults = append(faults, fmt.Sprintf("watchlist line %d: %s", problem.Line, problem.Message))
	}
	if len(list.Watches) == 0 {
		faults = append(faults, "the watchlist has no links; one looks like [https://example.org My Page]")
	}
	if m.Lint != nil {
		faults = append(faults, m.Lint(list)...)
	}
	return faults
}

// warnings are what was last said about the list.
type warnings struct {
	mu   sync.Mutex
	last []string
}

// warn logs what is wrong with the list, unless it said the same the last time.
func (m *Monitor) warn(messages ...string) {
	m.warned.mu.Lock()
	defer m.warned.mu.Unlock()
	if !slices.Equal(messages, m.warned.last) {
		for _, message := range messages {
			m.Log.Warn().Msg(message)
		}
	}
	m.warned.last = messages
}
