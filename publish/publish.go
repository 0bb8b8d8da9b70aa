// Package publish turns a state into a directory of static files: Atom and RSS
// feeds, pages to read them in a browser, OPML and a status report.
//
// The files are a function of the state. Each is replaced whole, and only when
// its bytes differ, so a reader never sees half of one and a host's caches stay
// valid. The directory works under any path of any host, and from file://.
package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
)

const defaultEntries = 50

// The files at the top of the directory, and its folders.
const (
	indexFile  = "index.html"
	statusFile = "status.json"
	styleFile  = "pagefeed.css"
	allStem    = catalog.AllPath

	feedsDir   = catalog.FeedsDir
	groupsDir  = catalog.GroupsDir
	historyDir = catalog.HistoryDir
	privateDir = catalog.PrivateDir
)

// Options say where and how much to publish.
type Options struct {
	// Dir is made if it is missing.
	Dir string
	// BaseURL is where Dir is hosted. Without it there are no self links and no feeds.opml.
	BaseURL string
	// Entries is how many a feed file holds, 50 if zero. A file holds more
	// when more were found in the two days up to its newest.
	Entries int
}

// Write makes the directory match the store. It mends files that are missing
// or were altered, and costs little when there is nothing to do. Several
// processes may call it at once.
//
// A file that cannot be written does not keep the others from being published.
func Write(ctx context.Context, store *hashstore.Store, options Options) error {
	if options.Dir == "" {
		return errors.New("no directory to publish in: give one with --out")
	}
	if options.Entries <= 0 {
		options.Entries = defaultEntries
	}
	release, err := store.Lock(ctx, "publish")
	if err != nil {
		return err
	}
	defer release()
	if err := prepare(options.Dir); err != nil {
		return err
	}
	feeds, err := catalog.ReadAll(ctx, store)
	if err != nil {
		return err
	}
	s := &site{store: store, Options: options, feeds: feeds.Public, stampsOf: stampFeeds(slices.Concat(feeds.Public, feeds.Private))}
	if s.id, err = siteID(ctx, store, options.Dir); err != nil {
		return err
	}
	if err := s.loadStamps(ctx); err != nil {
		return err
	}

	// Whatever links to a file is written after it.
	s.writeStyle(ctx)
	s.writePrivate(ctx, feeds.Private)
	s.withdraw(feeds.Withdrawn)
	s.removePurged(ctx)
	s.writeFeeds(ctx, s.feeds)
	s.writeGroups(ctx)
	s.writeMerged(ctx, catalog.All(s.id, s.feeds))
	s.writeOPML(ctx)
	s.writeIndex(ctx)
	s.writeStatus()
	if s.failures > 1 {
		s.err = fmt.Errorf("%w (and %d more failures)", s.err, s.failures-1)
	}
	return cmp.Or(ctx.Err(), s.err, s.saveStamps(ctx))
}

// site is one call of Write.
type site struct {
	Options
	store    *hashstore.Store
	id       string
	feeds    []catalog.Feed        // the public ones
	stampsOf map[string]feedStamps // by feed id
	stamps

	mu       sync.Mutex // guards the failures and the current stamps
	err      error      // the first failure
	failures int
}

func (s *site) fail(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.err = cmp.Or(s.err, err)
		s.failures++
	}
}
