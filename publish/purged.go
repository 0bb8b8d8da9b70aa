package publish

import (
	"context"
	"strings"

	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
)

// removePurged removes the feeds that were purged through another directory of the state.
// Any other feed that the state does not know stays, since it may be all that is left of a lost state.
func (s *site) removePurged(ctx context.Context) {
	purged, err := catalog.Purged(ctx, s.store)
	if s.fail(err); len(purged) == 0 {
		return
	}
	published := map[string]bool{}
	for _, feed := range s.feeds {
		for _, name := range feed.Names {
			published[name] = true
		}
	}
	files, err := list(s.path(feedsDir), "*"+feedfile.AtomExt)
	s.fail(err)
	for _, file := range files {
		name := strings.TrimSuffix(file, feedfile.AtomExt)
		if published[name] {
			continue
		}
		// A file that cannot be read may well be someone else's.
		if feed, ok, _ := readPublished(s.Dir, catalog.Place{Name: name}); ok && purged[feed.ID] {
			s.withdraw([]string{name})
		}
	}
}
