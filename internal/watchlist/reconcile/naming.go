package reconcile

import (
	"cmp"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// naming gives each name on the list its feed. A feed follows its watches
// through a change of name, and stays published at the names that it had.
type naming struct {
	byID   map[string]*hashstore.Feed // every feed that remains
	byName map[string]*hashstore.Feed // those on the list
	merged map[string]*hashstore.Feed // by the id of a feed that has become part of another
}

func nameFeeds(lines []watch.Watch, matches []*hashstore.Watch, stored []hashstore.Feed, now time.Time) naming {
	n := naming{byID: map[string]*hashstore.Feed{}, byName: map[string]*hashstore.Feed{}, merged: map[string]*hashstore.Feed{}}
	named := map[string]*hashstore.Feed{}
	for _, feed := range stored {
		feed.FormerNames = slices.Clone(feed.FormerNames)
		n.byID[feed.ID], named[feed.Name] = &feed, &feed
	}
	own := func(i int) *hashstore.Feed {
		if matches[i] == nil {
			return nil
		}
		return n.byID[matches[i].Listing.FeedID]
	}
	// Each name takes the first of these that no other name has taken.
	choices := []func(line int) *hashstore.Feed{
		func(i int) *hashstore.Feed {
			if feed := own(i); feed != nil && feed.Name == lines[i].Feed {
				return feed
			}
			return nil
		},
		own,
		func(i int) *hashstore.Feed { return named[lines[i].Feed] },
		func(i int) *hashstore.Feed {
			return &hashstore.Feed{ID: hashstore.NewID(), Name: lines[i].Feed, Created: now}
		},
	}
	for _, choice := range choices {
		for i, line := range lines {
			if n.byName[line.Feed] != nil {
				continue
			}
			if feed := choice(i); feed != nil && n.byName[feed.Name] != feed {
				feed.FormerNames = append(feed.FormerNames, feed.Name)
				feed.Name = line.Feed
				n.byID[feed.ID], n.byName[feed.Name] = feed, feed
			}
		}
	}
	for i, line := range slices.Backward(lines) {
		feed := n.byName[line.Feed]
		feed.Title = line.Title
		n.merge(own(i), feed)
		n.merge(named[line.Feed], feed)
	}
	for _, feed := range n.byID {
		feed.FormerNames = slices.DeleteFunc(feed.FormerNames, func(name string) bool { return n.byName[name] != nil })
	}
	return n
}

// merge makes a feed that the list no longer names part of the one that took its watch or its name.
func (n naming) merge(old, into *hashstore.Feed) {
	if old == nil || n.byName[old.Name] == old || n.merged[old.ID] != nil {
		return
	}
	into.FormerNames = slices.Concat(into.FormerNames, old.FormerNames, []string{old.Name})
	n.merged[old.ID] = into
	delete(n.byID, old.ID)
}

// current returns the id of the feed for a watch that has no line.
func (n naming) current(feedID string) string {
	return cmp.Or(n.merged[feedID], n.byID[feedID]).ID
}

// changed returns the feeds that differ from the stored ones.
func (n naming) changed(stored []hashstore.Feed) []hashstore.Feed {
	same := map[string]bool{}
	for _, old := range stored {
		feed := n.byID[old.ID]
		same[old.ID] = feed != nil && feed.Name == old.Name && feed.Title == old.Title && slices.Equal(feed.FormerNames, old.FormerNames)
	}
	var feeds []hashstore.Feed
	for id, feed := range n.byID {
		if !same[id] {
			feeds = append(feeds, *feed)
		}
	}
	return feeds
}
