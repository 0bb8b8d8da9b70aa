package publish

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/uuid"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
)

const siteCursor = "publish:site"

// siteID returns the id of all.xml, from which the groups' ids derive. It is
// made once, and a new state takes over the one that is published.
func siteID(ctx context.Context, store *hashstore.Store, dir string) (string, error) {
	cursor, found, err := store.Cursor(ctx, siteCursor)
	if err != nil || found {
		return string(cursor.Data), err
	}
	atom, _ := os.ReadFile(filepath.Join(dir, allStem+feedfile.AtomExt)) // without it, a new id will do
	all, _ := feedfile.Parse(atom)
	cursor.Data = []byte(cmp.Or(all.ID, hashstore.NewID()))
	return string(cursor.Data), store.SetCursors(ctx, cursor)
}

// merged is the news of many feeds in one.
type merged struct {
	feedfile.Feed
	watches []int64 // nil for all
	source  stamp
}

func (m *merged) include(feed feed) {
	m.source = m.source.with(feed.logged).with(feed.listed)
	if m.Created.IsZero() || feed.Created.Before(m.Created) {
		m.Created = feed.Created
	}
}

func (s *site) writeAll(ctx context.Context) {
	all := merged{Feed: feedfile.Feed{
		ID: s.id, Title: "pagefeed: all news", Subtitle: "What is new on every watched page",
		Link: cmp.Or(feedfile.Address(s.BaseURL, ""), indexFile),
	}}
	for _, feed := range s.feeds {
		all.include(feed)
	}
	s.writeMerged(ctx, allStem, &all)
}

// writeGroups also removes the groups that no watch is in any more. Their
// entries are still in the watches' own feeds.
func (s *site) writeGroups(ctx context.Context) {
	groups := map[string]*merged{}
	wanted := map[string]bool{}
	for _, feed := range s.feeds {
		for _, w := range feed.Watches {
			for _, group := range w.Listing.Groups {
				if groups[group.Name] == nil {
					groups[group.Name] = s.newGroup(group)
					wanted[group.Name+feedfile.AtomExt], wanted[group.Name+feedfile.RSSExt] = true, true
				}
				m := groups[group.Name]
				m.watches = append(m.watches, w.ID)
				m.include(feed)
			}
		}
	}
	s.fail(sweep(s.path(groupsDir), "*", wanted))
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		s.writeMerged(ctx, groupsDir+"/"+name, groups[name])
	}
}

func (s *site) newGroup(group hashstore.Group) *merged {
	title := cmp.Or(group.Title, group.Name)
	return &merged{Feed: feedfile.Feed{
		ID:    uuid.NewSHA1(uuid.NameSpaceURL, []byte(s.id+"/"+group.Name)).URN(),
		Title: title, Subtitle: "What is new on the pages in " + title,
		Link: cmp.Or(feedfile.Address(s.BaseURL, ""), "../"+indexFile),
	}}
}

func (s *site) writeMerged(ctx context.Context, stem string, m *merged) {
	s.refresh(ctx, m.source, []string{stem + feedfile.AtomExt, stem + feedfile.RSSExt}, func() (err error) {
		feed := m.Feed
		feed.Self = feedfile.Address(s.BaseURL, stem)
		if feed.Entries, _, err = s.recent(ctx, hashstore.EntryQuery{Watches: m.watches, NewsOnly: true}); err != nil {
			return err
		}
		return s.putFeed(stem, feed)
	})
}
