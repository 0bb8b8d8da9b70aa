package editor

import (
	"context"
	"html/template"
	"net/http"

	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/output/chart"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/readings"
)

func (e *editor) series(ctx context.Context, w hashstore.Watch) (series chart.Series, err error) {
	if followed := document.DecodeFollowed(w.Status.Followed); followed != nil {
		series = chart.Series{URL: feedfile.Public(w.Listing.URL), Bounds: followed.Bounds}
		series.Readings, err = readings.List(ctx, e.Store, w.ID)
	}
	return series, err
}

func (e *editor) chart(ctx context.Context, w hashstore.Watch) (template.HTML, error) {
	series, err := e.series(ctx, w)
	return chart.SVG(series), err
}

func (e *editor) readingsFile(w http.ResponseWriter, r *http.Request) error {
	stored, ok, err := e.requested(w, r)
	if !ok {
		return err
	}
	series, err := e.series(r.Context(), stored)
	if err == nil {
		w.Header().Set("Content-Type", "text/csv; charset=utf-8")
		w.Header().Set("Content-Disposition", `attachment; filename="readings.csv"`)
		_, _ = w.Write(chart.CSV(series)) // fails only if the client has gone
	}
	return err
}
