package editor

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// The activity plot has a bar a day. Its size in row.html follows from these.
const (
	plotDays   = 30
	barWidth   = 4
	plotHeight = 20
)

// row is a watch as the screens show it.
type row struct {
	hashstore.Watch
	Health, Tone string // a word, and its colour's class
	Overdue      bool
	Checking     bool   // its line is new or edited, and its check is due
	Error        string // why it fails; not that of a line as it was before an edit
	News         int    // entries in the plot
	Plot         string // an SVG path
}

func (e *editor) rows(ctx context.Context, watches []hashstore.Watch) ([]row, error) {
	ids := make([]int64, len(watches))
	for i, w := range watches {
		ids[i] = w.ID
	}
	now := time.Now()
	news, err := e.Store.NewsTimes(ctx, ids, now.Add(-plotDays*24*time.Hour))
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(watches))
	for i, w := range watches {
		rows[i] = row{Watch: w, Overdue: w.Due.Before(now), News: len(news[w.ID]), Plot: plot(news[w.ID], now)}
		rows[i].Health, rows[i].Tone = health(w)
		switch list := e.List.Last(); {
		case w.Listing.Broken:
			if place, found := list.BadLink(w); found {
				problems := slices.DeleteFunc(list.FindingsAt(place), func(p watch.Problem) bool { return p.Warning })
				rows[i].Error = fmt.Sprintf("line %d: %s", place.Line, problems[0].Message)
			}
		case check.Edited(&w):
			rows[i].Checking = rows[i].Overdue && !w.Due.IsZero()
		default:
			rows[i].Error = w.Status.Error
		}
	}
	return rows, nil
}

func health(w hashstore.Watch) (word, tone string) {
	switch status := w.Status; {
	case w.Listing.Broken:
		return "bad line", "bad"
	case check.Edited(&w):
		return "not checked yet", ""
	case status.Ended:
		return "given up", "bad"
	case status.Failing:
		return "failing", "bad"
	case status.Failures > 0:
		return "check failed", "warn"
	default:
		return "ok", "good"
	}
}

// plot draws the days that had news. A bar grows by one step each time its count
// doubles, so that all watches share a scale and a single change still shows.
func plot(news []time.Time, now time.Time) string {
	var counts [plotDays]uint
	for _, found := range news {
		age := int(now.Sub(found) / (24 * time.Hour))
		counts[plotDays-1-min(max(age, 0), plotDays-1)]++
	}
	var path strings.Builder
	for day, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M%d %dv-%d", day*barWidth+barWidth/2, plotHeight, min(4+4*bits.Len(count), plotHeight))
		}
	}
	return path.String()
}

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
