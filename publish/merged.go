package publish

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
)

// siteID returns the site's id. It is made once, and a new state takes over the one that is published.
func siteID(ctx context.Context, store *hashstore.Store, dir string) (string, error) {
	id, found, err := values.Get(ctx, store, catalog.SiteIDKey)
	if err != nil || found {
		return string(id.Data), err
	}
	atom, _ := os.ReadFile(filepath.Join(dir, allStem+feedfile.AtomExt)) // without it, a new id will do
	all, _ := feedfile.Parse(atom)
	id.Data = []byte(cmp.Or(all.ID, hashstore.NewID()))
	return string(id.Data), values.Set(ctx, store, id)
}

// writeGroups also removes the groups that no watch is in any more. Their
// entries are still in the watches' own feeds.
func (s *site) writeGroups(ctx context.Context) {
	groups := catalog.Groups(s.id, s.feeds)
	wanted := map[string]bool{}
	for name := range groups {
		wanted[name+feedfile.AtomExt], wanted[name+feedfile.RSSExt] = true, true
	}
	s.fail(removeUnwanted(s.path(groupsDir), "*", wanted))
	for _, group := range groups {
		s.writeMerged(ctx, *group)
	}
}

// writeMerged writes a channel that holds the news of many feeds.
func (s *site) writeMerged(ctx context.Context, channel catalog.Channel) {
	var source stamp
	for _, feed := range channel.Feeds {
		source = source.with(s.stampsOf[feed.ID].entries).with(s.stampsOf[feed.ID].listed)
	}
	s.refresh(ctx, source, []string{channel.Path + feedfile.AtomExt, channel.Path + feedfile.RSSExt}, func() error {
		entries, _, err := s.recent(ctx, channel.Query)
		if err != nil {
			return err
		}
		return s.putFeed(channel.Path, feedfile.New(channel, s.BaseURL, entries))
	})
}
