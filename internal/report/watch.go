// Package report has the JSON forms that the command line and the API share. Scripts depend on their fields.
package report

import (
	"cmp"
	"context"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/watch"
)

// Watch is a line of the list with what its checks have found.
type Watch struct {
	Feed    string         `json:"feed"`
	Title   string         `json:"title"`
	URL     string         `json:"url"`
	Groups  []string       `json:"groups"`
	Tags    []string       `json:"tags"`
	Health  catalog.Health `json:"health"`
	Entries int            `json:"entries"`
	Checked time.Time      `json:"checked,omitzero"`
	Changed time.Time      `json:"changed,omitzero"`
	Error   string         `json:"error,omitzero"`
	MovedTo string         `json:"moved_to,omitzero"`
	Offers  string         `json:"offers,omitzero"`
	Address string         `json:"address,omitzero"` // of the Atom file, under --out; empty until it is known whether the feed is private
	Price
	Unmet   string `json:"unmet,omitzero"` // why below= or above= holds changes back
	Reading string `json:"-"`              // the price in words
}

// Watches describes the lines. Each has its stored watch at the same index, or nil.
func Watches(ctx context.Context, store *hashstore.Store, lines []watch.Watch, stored []*hashstore.Watch) ([]Watch, error) {
	counts, err := store.Counts(ctx)
	if err != nil {
		return nil, err
	}
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return nil, err
	}
	places := make(map[string]catalog.Place, len(feeds))
	for _, feed := range feeds {
		places[feed.ID] = catalog.Place{Name: feed.Name, Secret: feed.Secret}
	}
	rows := make([]Watch, len(lines))
	for i, line := range lines {
		w := cmp.Or(stored[i], &hashstore.Watch{})
		rows[i] = newWatch(line, w, counts[w.ID])
		if place, known := places[w.Listing.FeedID]; known || !line.Options.Private && line.Options.Auth == "" {
			rows[i].Address = cmp.Or(place, catalog.Place{Name: line.Feed}).Stem() + feedfile.AtomExt
		}
	}
	return rows, nil
}

func newWatch(line watch.Watch, stored *hashstore.Watch, entries int) Watch {
	status := stored.Status
	row := Watch{
		Feed: line.Feed, Title: line.Title, URL: line.URL, Groups: []string{}, Tags: line.Options.Tags(), Health: catalog.HealthOf(stored), Entries: entries,
		Checked: status.Checked, Changed: status.Changed, Error: status.Error, MovedTo: status.MovedTo, Offers: status.Offers,
	}
	if followed := document.DecodeFollowed(status.Followed); followed != nil {
		row.Price, row.Unmet, row.Reading = newPrice(followed.Last), followed.Unmet(), followed.Last.String()
	}
	for _, group := range line.Groups {
		row.Groups = append(row.Groups, group.Name)
	}
	return row
}
