package publish

import (
	"context"
	"html/template"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/output/chart"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/readings"
)

const csvExt = ".csv"

// chartsShown bounds the history page of a feed with many products. The CSV file has them all.
const chartsShown = 20

type chartView struct {
	Page string // where the feed has several
	SVG  template.HTML
}

func readingsFiles(places ...catalog.Place) (files []string) {
	for _, place := range places {
		files = append(files, place.Stem()+csvExt)
	}
	return files
}

func hasReadings(feed catalog.Feed) bool {
	return slices.ContainsFunc(feed.Watches, func(w *hashstore.Watch) bool { return len(w.Status.Followed) > 0 })
}

// writeReadings writes the CSV file of a feed that follows prices or numbers, and returns their charts.
func (s *site) writeReadings(ctx context.Context, feed catalog.Feed) (charts []chartView, err error) {
	var all []chart.Series
	watches := feed.Current()
	for _, w := range watches {
		followed := document.DecodeFollowed(w.Status.Followed)
		if followed == nil {
			continue
		}
		series := chart.Series{URL: feedfile.Public(w.Listing.URL), Bounds: followed.Bounds}
		if series.Readings, err = readings.List(ctx, s.store, w.ID); err != nil {
			return nil, err
		}
		if all = append(all, series); len(charts) < chartsShown {
			view := chartView{SVG: chart.SVG(series)}
			if len(watches) > 1 {
				view.Page = pageView{URL: series.URL}.Short()
			}
			charts = append(charts, view)
		}
	}
	for _, file := range readingsFiles(feed.Places()...) {
		if len(all) == 0 {
			err = removeOurs(s.path(file))
		} else {
			err = s.put(chart.CSV(all...), file)
		}
		if err != nil {
			return nil, err
		}
	}
	return charts, nil
}
