package monitor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"pagefeed/hashstore"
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
	feeds, err := m.Store.Feeds(ctx)
	if err != nil {
		return nil, err
	}
	list, err := m.Source.Read(ctx)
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
	m.warn(m.faults(list)...)

	stored, err := m.Store.Watches(ctx, hashstore.WatchQuery{})
	if err != nil {
		return nil, err
	}
	edit, err := m.arrange(ctx, list, feeds, stored)
	if err != nil {
		return nil, err
	}
	if len(edit.Feeds)+len(edit.Watches) == 0 {
		return stored, nil
	}
	defer m.stored.send()
	return nil, m.Store.Arrange(ctx, edit)
}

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

// arrange works out how the store differs from the list.
func (m *Monitor) arrange(ctx context.Context, list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) (hashstore.Arrangement, error) {
	now := time.Now()
	if len(feeds) > 0 {
		return m.difference(list, feeds, stored, now), nil
	}
	found, err := m.readBack(ctx, list, now)
	if err != nil {
		return found, err
	}
	edit := m.difference(list, found.Feeds, found.Watches, now)
	// Later rows overwrite earlier ones.
	found.Feeds = append(found.Feeds, edit.Feeds...)
	found.Watches = append(found.Watches, edit.Watches...)
	return found, nil
}

func (m *Monitor) difference(list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch, now time.Time) hashstore.Arrangement {
	lines, matches := matchAll(list, feeds, stored)
	names := nameFeeds(lines, matches, feeds, now)
	edit := hashstore.Arrangement{Feeds: names.changed(feeds)}
	note := func(old, w *hashstore.Watch) {
		sameTurn := old.Due.Equal(w.Due) || (!old.Due.IsZero() && !w.Due.IsZero() && !old.Due.After(now) && !w.Due.After(now))
		if !sameTurn || !sameListing(old.Listing, w.Listing) {
			edit.Watches = append(edit.Watches, *w)
		}
	}

	// Ids start from the clock, so that one of a purged watch is not given again.
	nextID := now.UnixMicro()
	if len(stored) > 0 {
		nextID = max(nextID, stored[len(stored)-1].ID+1)
	}
	onList := make(map[int64]bool, len(stored))
	for i, line := range lines {
		old := matches[i]
		if old == nil {
			old = &hashstore.Watch{ID: nextID}
			nextID++
		}
		w := *old
		if i < len(list.Watches) {
			w.Listing = listing(line)
		} else {
			w.Listing.Broken, w.Listing.Removed = true, time.Time{}
		}
		w.Listing.FeedID = names.byName[line.Feed].ID
		w.Due = m.nextCheck(&w, line.Schedules, now)
		onList[w.ID] = true
		note(old, &w)
	}
	for i, w := range stored {
		if onList[w.ID] {
			continue
		}
		if w.Listing.Removed.IsZero() {
			w.Listing.Removed = now
		}
		w.Listing.FeedID, w.Listing.Broken, w.Due = names.home(w.Listing.FeedID), false, time.Time{}
		note(&stored[i], &w)
	}
	return edit
}

// matchAll returns the list's watches and then its bad lines that continue a
// stored watch, each with its match. A bad line keeps its feed as it is.
func matchAll(list watch.List, feeds []hashstore.Feed, stored []hashstore.Watch) ([]watch.Watch, []*hashstore.Watch) {
	lines := slices.Clip(list.Watches)
	for _, problem := range list.Problems {
		if !problem.Warning && (problem.URL != "" || problem.Feed != "") {
			lines = append(lines, watch.Watch{URL: problem.URL, Feed: problem.Feed})
		}
	}
	matches := match(lines, feeds, stored)
	byID := make(map[string]*hashstore.Feed, len(feeds))
	for i := range feeds {
		byID[feeds[i].ID] = &feeds[i]
	}
	kept := len(list.Watches)
	for _, w := range matches[kept:] {
		if w != nil {
			feed := byID[w.Listing.FeedID]
			lines[kept], matches[kept] = watch.Watch{Feed: feed.Name, Title: feed.Title}, w
			kept++
		}
	}
	return lines[:kept], matches[:kept]
}

func listing(line watch.Watch) hashstore.Listing {
	l := hashstore.Listing{URL: line.URL, Title: line.Title, Link: line.String()}
	for _, group := range line.Groups {
		l.Groups = append(l.Groups, hashstore.Group(group))
	}
	return l
}

func sameListing(a, b hashstore.Listing) bool {
	return a.FeedID == b.FeedID && a.Link == b.Link && a.Broken == b.Broken && a.Removed.Equal(b.Removed) && slices.Equal(a.Groups, b.Groups)
}

// parseLink reads a stored line back.
func parseLink(link string) (watch.Watch, error) {
	list := watch.Parse(link, watch.ParseOptions{})
	if len(list.Watches) != 1 {
		return watch.Watch{}, fmt.Errorf("this version of pagefeed cannot read the stored line %s", link)
	}
	return list.Watches[0], nil
}
