package demo

import (
	"context"
	"html/template"
	"net/http"
	"slices"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/output/chart"
	"pagefeed/internal/output/theme"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/readings"
)

// exhibit is what pagefeed has made of one watch so far.
type exhibit struct {
	Feed, URL string
	ID        int64
	News      []hashstore.Entry // newest first
	Chart     template.HTML
	Withheld  []hashstore.Withheld
}

// Content is the newest entry's.
func (e exhibit) Content() template.HTML { return template.HTML(e.News[0].HTML) } // the log holds only safe HTML

// Tour returns the demo's first page. It shows the state of the watches of Watchlist, and reloads by itself.
func Tour(store *hashstore.Store) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		exhibits, err := readExhibits(r.Context(), store)
		if err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		show(w, "tour", struct {
			CSS      template.CSS
			Exhibits map[string]exhibit
		}{template.CSS(theme.CSS), exhibits})
	})
}

// readExhibits returns them by the names of their feeds.
func readExhibits(ctx context.Context, store *hashstore.Store) (map[string]exhibit, error) {
	feeds, err := catalog.Read(ctx, store)
	if err != nil {
		return nil, err
	}
	exhibits := map[string]exhibit{}
	for _, feed := range feeds {
		w := feed.Current()[0]
		e := exhibit{Feed: feed.Name, URL: w.Listing.URL, ID: w.ID}
		if e.News, err = store.Entries(ctx, hashstore.EntryQuery{FeedID: feed.ID, NewsOnly: true, NewestFirst: true, Limit: 3}); err != nil {
			return nil, err
		}
		if e.Withheld, err = store.Withheld(ctx, w.ID); err != nil {
			return nil, err
		}
		prices, err := readings.List(ctx, store, w.ID)
		if err != nil {
			return nil, err
		}
		if len(prices) > 0 {
			e.Chart = chart.SVG(chart.Series{Readings: prices})
		}
		slices.SortStableFunc(e.Withheld, func(a, b hashstore.Withheld) int { return strings.Compare(a.Rule, b.Rule) })
		exhibits[feed.Name] = e
	}
	return exhibits, nil
}
