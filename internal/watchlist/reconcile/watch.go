package reconcile

import (
	"fmt"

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
func ParseAll(stored []hashstore.Watch) []Watch { return Lines{}.ParseAll(stored) }

// Lines are lines that have been parsed already, by the wikitext that a watch stores for them.
type Lines map[string]*watch.Watch

// ParseAll gives stored watches their lines, and parses only those that it lacks.
func (known Lines) ParseAll(stored []hashstore.Watch) []Watch {
	watches := make([]Watch, len(stored))
	for i := range stored {
		if line := known[stored[i].Listing.Link]; line != nil {
			watches[i] = Watch{Watch: &stored[i], Line: *line}
		} else {
			watches[i] = Parse(&stored[i])
		}
	}
	return watches
}

// Listed reports whether a watch is on the list, on a line with no error.
func Listed(w *hashstore.Watch) bool { return w.Listing.Removed.IsZero() && !w.Listing.Broken }
