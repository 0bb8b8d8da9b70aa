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
	_, _, err := m.reload(ctx)
	return err
}

// A snapshot is all the stored feeds and watches.
type snapshot struct {
	feeds   []hashstore.Feed
	watches []hashstore.Watch
	lines   reconcile.Lines // those that the list has just given
}

func (s *snapshot) read(ctx context.Context, store *hashstore.Store) (err error) {
	if s.feeds, err = store.AllFeeds(ctx); err == nil {
		s.watches, err = store.Watches(ctx, hashstore.WatchQuery{Private: true})
	}
	return err
}

// reload returns what was stored before it, and whether it has changed that.
func (m *Monitor) reload(ctx context.Context) (stored snapshot, edited bool, err error) {
	// The list is read under the lock, so that an older text never overwrites a newer one.
	release, err := m.Store.Lock(ctx, "list")
	if err != nil {
		return stored, false, err
	}
	defer release()
	defer m.rescheduled.send() // even with nothing to store, as when another process came first
	read := m.Source.Read
	if m.ReadList != nil {
		read = m.ReadList
	}
	list, listErr := read(ctx)
	switch err := stored.read(ctx, m.Store); {
	case err != nil:
		return stored, false, err
	case listErr == nil:
	case len(stored.feeds) > 0 && ctx.Err() == nil:
		m.warn(fmt.Sprintf("going on with the last good list: %v", listErr))
		return stored, false, nil
	case errors.Is(listErr, fs.ErrNotExist):
		return stored, false, fmt.Errorf("%w at %s", ErrNoList, m.Source.Location)
	default:
		return stored, false, listErr
	}
	reconciler := reconcile.Reconciler{Store: m.Store, Dir: m.Publish.Dir, Log: m.Log, Groups: m.Groups, Auth: m.Client.Sections(), NextCheck: m.nextCheck}
	plan, err := reconciler.Plan(ctx, list, stored.feeds, stored.watches)
	if err != nil {
		return stored, false, err
	}
	stored.lines, list.Problems = plan.Lines, append(list.Problems, plan.Problems...)
	m.warn(m.faults(list)...)
	edited, err = m.arrange(ctx, stored.feeds, plan.Edit)
	return stored, edited, err
}

// arrange stores an edit of the feeds, and reports whether there was any.
func (m *Monitor) arrange(ctx context.Context, feeds []hashstore.Feed, edit hashstore.Arrangement) (bool, error) {
	hasPrivate := slices.ContainsFunc(feeds, isPrivate) || slices.ContainsFunc(edit.Feeds, isPrivate)
	if m.PublicState && hasPrivate {
		return false, errors.New("the state is public (--public-state), so it cannot hold a private feed: take the lines with private=yes off the list")
	}
	if len(edit.Feeds)+len(edit.Watches) == 0 {
		return false, nil
	}
	defer m.stored.send()
	if hasPrivate {
		// A publisher that has read a watch as public must finish before the watch can become private.
		release, err := m.Store.Lock(ctx, "publish")
		if err != nil {
			return false, err
		}
		defer release()
	}
	return true, m.Store.Arrange(ctx, edit)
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
