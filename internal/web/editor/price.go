package editor

import (
	"context"
	"html/template"
	"net/http"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/output/chart"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/readings"
	"pagefeed/watch"
)

// Reading returns the watch's current price or number, or "".
func (r row) Reading() string {
	if followed := document.DecodeFollowed(r.Status.Followed); followed != nil {
		return followed.Last.String()
	}
	return ""
}

// Outcome says how the last check ended. A change that below= or above= held back is not called noise.
func (r row) Outcome() string {
	if unmet := document.DecodeFollowed(r.Status.Followed).Unmet(); unmet != "" && r.Status.Outcome == hashstore.OutcomeNoise {
		return "condition not met: " + unmet
	}
	return string(r.Status.Outcome)
}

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

// takeSuggestion gives a new watch the mode that suits its page, unless something
// else has been chosen. It does so once for an address, so the choice can be undone.
func (f *watchForm) takeSuggestion(line watch.Watch, suggested string) (taken bool) {
	if f.ID != 0 || f.Suggested == f.URL || suggested == "" {
		return false
	}
	f.Suggested = f.URL
	o := line.Options.Filter
	if suggested == check.SuggestAuto || f.Mode != "" || o.Mode != filter.ModeAuto || o.Select+o.XPath+o.JQ != "" || f.Ignore != "" {
		return false
	}
	f.Mode = suggested
	return true
}
