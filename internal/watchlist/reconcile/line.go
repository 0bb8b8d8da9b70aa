package reconcile

import (
	"fmt"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/watch"
)

// Watch is a stored watch with its line parsed. Checks and schedules work from
// it and never from the list, so a worker on another machine needs only the store.
type Watch struct {
	*hashstore.Watch
	Line      watch.Watch // only its URL is set if there is a LineError
	LineError error
}

// Parse parses the line of a stored watch.
func Parse(stored *hashstore.Watch) Watch {
	w := Watch{Watch: stored}
	if list := watch.Parse(stored.Listing.Link, watch.ParseOptions{}); len(list.Watches) == 1 {
		w.Line = list.Watches[0]
	} else {
		w.LineError = fmt.Errorf("this version of pagefeed cannot read the stored line %s", stored.Listing.Link)
	}
	w.Line.URL = stored.Listing.URL
	return w
}

// ParseAll parses the lines of stored watches.
func ParseAll(stored []hashstore.Watch) []Watch {
	watches := make([]Watch, len(stored))
	for i := range stored {
		watches[i] = Parse(&stored[i])
	}
	return watches
}

// Listed reports whether a watch is on the list, on a line with no error.
func Listed(w *hashstore.Watch) bool { return w.Listing.Removed.IsZero() && !w.Listing.Broken }

// InGroups reports whether a watch is in one of the named groups. With no names, every watch is.
func InGroups(w *hashstore.Watch, names []string) bool {
	return len(names) == 0 || slices.ContainsFunc(w.Listing.Groups, func(g hashstore.Group) bool { return slices.Contains(names, g.Name) })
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
