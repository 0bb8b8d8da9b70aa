package catalog

import (
	"cmp"
	"context"
	"path"
	"slices"
	"time"

	"github.com/google/uuid"

	"pagefeed/hashstore"
	"pagefeed/internal/state/values"
)

// The places of channels in the published directory.
const (
	FeedsDir  = "feeds"
	GroupsDir = "groups"
	AllPath   = "all"
)

// SiteIDKey is the key of the site's id, which is the id of All. The groups' ids derive from it.
const SiteIDKey = "publish:site"

// Channel is what a reader subscribes to: one feed, the news of a group, or all news.
type Channel struct {
	ID      string
	Path    string // in the published directory, without an extension
	Title   string
	Created time.Time
	Feeds   []*Feed              // those that its entries come from
	Query   hashstore.EntryQuery // picks its entries
}

func (c *Channel) include(feed *Feed) {
	if c.Created.IsZero() || feed.Created.Before(c.Created) {
		c.Created = feed.Created
	}
	c.Feeds = append(c.Feeds, feed)
}

// Channel returns the feed's own channel.
func (f Feed) Channel() Channel {
	channel := Channel{ID: f.ID, Path: f.Place().Stem(), Title: f.Title, Query: hashstore.EntryQuery{FeedID: f.ID, Private: f.Secret != ""}}
	channel.include(&f)
	return channel
}

// All returns the channel with the news of every feed.
func All(siteID string, feeds []Feed) Channel {
	all := Channel{ID: siteID, Path: AllPath, Title: "pagefeed: all news", Query: hashstore.EntryQuery{NewsOnly: true}}
	for i := range feeds {
		all.include(&feeds[i])
	}
	return all
}

// Groups returns the channel of each group, by the group's name.
func Groups(siteID string, feeds []Feed) map[string]*Channel {
	groups := map[string]*Channel{}
	for i, feed := range feeds {
		for _, w := range feed.Watches {
			for _, group := range withFormerNames(w.Listing.Groups) {
				channel := groups[group.Name]
				if channel == nil {
					channel = &Channel{
						ID:   uuid.NewSHA1(uuid.NameSpaceURL, []byte(siteID+"/"+group.Name)).URN(),
						Path: GroupsDir + "/" + group.Name, Title: cmp.Or(group.Title, group.Name), Query: hashstore.EntryQuery{NewsOnly: true},
					}
					groups[group.Name] = channel
				}
				channel.include(&feeds[i])
				channel.Query.Watches = append(channel.Query.Watches, w.ID)
			}
		}
	}
	return groups
}

// withFormerNames adds a group for each former name, so that its address goes on.
func withFormerNames(groups []hashstore.Group) []hashstore.Group {
	for _, group := range groups {
		if group.FormerName != "" && !slices.ContainsFunc(groups, func(g hashstore.Group) bool { return g.Name == group.FormerName }) {
			groups = append(slices.Clip(groups), hashstore.Group{Name: group.FormerName, Title: group.Title})
		}
	}
	return groups
}

// Find returns the channel that is published at a path, which may be a feed's former one.
func Find(ctx context.Context, store *hashstore.Store, at string) (channel Channel, found bool, err error) {
	site, published, err := values.Get(ctx, store, SiteIDKey)
	if !published {
		return Channel{}, false, err
	}
	feeds, err := Read(ctx, store)
	if err != nil {
		return Channel{}, false, err
	}
	switch folder, name := path.Dir(at), path.Base(at); {
	case at == AllPath:
		return All(string(site.Data), feeds), true, nil
	case folder == GroupsDir:
		if group := Groups(string(site.Data), feeds)[name]; group != nil {
			return *group, true, nil
		}
	case folder == FeedsDir:
		if i := slices.IndexFunc(feeds, func(f Feed) bool { return slices.Contains(f.Names, name) }); i >= 0 {
			return feeds[i].Channel(), true, nil
		}
	}
	return Channel{}, false, nil
}
