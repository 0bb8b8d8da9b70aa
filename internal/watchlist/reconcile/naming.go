package reconcile

import (
	"cmp"
	"slices"
	"time"

	"pagefeed/hashstore"
)

// naming gives each name on the list its feed. A feed follows its watches
// through a change of name, and stays published at the names that it had.
type naming struct {
	byID   map[string]*hashstore.Feed  // every feed that remains
	byKey  map[feedKey]*hashstore.Feed // those on the list
	taken  map[*hashstore.Feed]bool    // the values of byKey
	merged map[string]*hashstore.Feed  // by the id of a feed that has become part of another
}

func nameFeeds(lines []line, stored []hashstore.Feed, now time.Time) naming {
	n := naming{map[string]*hashstore.Feed{}, map[feedKey]*hashstore.Feed{}, map[*hashstore.Feed]bool{}, map[string]*hashstore.Feed{}}
	named := map[feedKey]*hashstore.Feed{}
	for _, feed := range stored {
		feed.FormerNames = slices.Clone(feed.FormerNames)
		n.byID[feed.ID], named[keyOf(&feed)] = &feed, &feed
	}
	own := func(l line) *hashstore.Feed {
		if l.feed == nil {
			return nil
		}
		return n.byID[l.feed.ID]
	}
	// Each name takes the first of these that no other name has taken.
	n.assign(lines, func(l line) *hashstore.Feed {
		if feed := own(l); feed != nil && feed.Name == l.Feed {
			return feed
		}
		return nil
	})
	n.assign(lines, own)
	n.assign(lines, func(l line) *hashstore.Feed { return named[l.key()] })
	n.assign(lines, func(l line) *hashstore.Feed {
		return &hashstore.Feed{ID: hashstore.NewID(), Name: l.Feed, Created: now}
	})

	for _, l := range slices.Backward(lines) {
		feed := n.byKey[l.key()]
		feed.Title = l.Title
		n.merge(own(l), feed)
		n.merge(named[l.key()], feed)
		if l.absorbs != nil {
			n.merge(n.byID[l.absorbs.ID], feed)
		}
		feed.ForcedBy = cmp.Or(l.forcedBy, feed.ForcedBy)
	}
	for key, feed := range n.byKey {
		if key.private && feed.Secret == "" {
			feed.Secret = newSecret()
		}
	}
	for _, feed := range n.byID {
		feed.FormerNames = slices.DeleteFunc(feed.FormerNames, func(name string) bool {
			return n.byKey[feedKey{name, false}] != nil || n.byKey[feedKey{name, true}] != nil
		})
	}
	return n
}

// assign gives each name that has no feed yet the one that choose picks, if that is free.
func (n naming) assign(lines []line, choose func(line) *hashstore.Feed) {
	for _, l := range lines {
		if n.byKey[l.key()] != nil {
			continue
		}
		if feed := choose(l); feed != nil && !n.taken[feed] {
			feed.FormerNames = append(feed.FormerNames, feed.Name)
			feed.Name = l.Feed
			n.byID[feed.ID], n.byKey[l.key()], n.taken[feed] = feed, feed, true
		}
	}
}

// merge makes a feed that the list no longer names part of the one that took its watch or its name.
func (n naming) merge(old, into *hashstore.Feed) {
	if old == nil || n.taken[old] || n.merged[old.ID] != nil {
		return
	}
	into.FormerNames = slices.Concat(into.FormerNames, old.FormerNames, []string{old.Name})
	into.Secret, into.ForcedBy = cmp.Or(into.Secret, old.Secret), cmp.Or(into.ForcedBy, old.ForcedBy)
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
		same[old.ID] = feed != nil && feed.Name == old.Name && feed.Title == old.Title &&
			feed.Secret == old.Secret && feed.ForcedBy == old.ForcedBy && slices.Equal(feed.FormerNames, old.FormerNames)
	}
	var feeds []hashstore.Feed
	for id, feed := range n.byID {
		if !same[id] {
			feeds = append(feeds, *feed)
		}
	}
	return feeds
}
