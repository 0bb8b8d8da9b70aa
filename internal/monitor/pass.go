package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/publish"
)

// Selection says what a pass checks. Its zero value is every watch that is not paused.
type Selection struct {
	Feeds      []string // only these, even if paused
	Due        bool
	FailedOnly bool

	// Report, if set, is called for each watch as it is done, with its feed's name
	// and the number of watches in the pass.
	Report func(r Report, feed string, total int)
}

// Pass reloads the list, checks the selected watches and publishes.
func (m *Monitor) Pass(ctx context.Context, selection Selection) (Summary, error) {
	var summary Summary
	stored, edited, err := m.reload(ctx)
	if err == nil && edited {
		err = stored.read(ctx, m.Store)
	}
	if err != nil {
		return summary, err
	}
	watches, names, err := m.selected(stored, selection)
	if err != nil {
		return summary, err
	}
	total := len(watches)
	var unreachable []Report
	report := func(r Report) {
		if summary.add(r); isUnreachable(r) {
			unreachable = append(unreachable, r)
		} else {
			m.logReport(r)
		}
		if selection.Report != nil {
			selection.Report(r, names[r.Watch.Listing.FeedID], total)
		}
	}
	watches = slices.DeleteFunc(watches, func(w reconcile.Watch) bool {
		skip := paused(w.Watch) && len(selection.Feeds) == 0
		if skip {
			report(Report{Watch: w.Watch, Outcome: hashstore.OutcomeSkipped, Error: "given up; check it by name or edit its line to revive it"})
		}
		return skip
	})
	if err = m.Check(ctx, watches, report); err == nil {
		m.logUnreachable(unreachable, summary.Reached)
		_, err = m.checker.Review(ctx, summary.Reached)
	}
	// Even a pass that was cut short publishes what it has stored.
	return summary, cmp.Or(err, publish.Write(context.WithoutCancel(ctx), m.Store, m.Publish))
}

// selected returns the watches to check, and the name of each feed by its id.
func (m *Monitor) selected(stored snapshot, selection Selection) ([]reconcile.Watch, map[string]string, error) {
	names := make(map[string]string, len(stored.feeds))
	for _, feed := range stored.feeds {
		names[feed.ID] = feed.Name
	}
	wanted, err := reconcile.FindFeeds(stored.feeds, selection.Feeds)
	if err != nil {
		return nil, nil, err
	}
	if err := m.unknownGroups(stored.watches); err != nil {
		return nil, nil, err
	}
	watches := slices.DeleteFunc(stored.watches, func(w hashstore.Watch) bool {
		return !reconcile.Listed(&w) || !catalog.InGroups(w.Listing.Groups, m.Groups) ||
			len(wanted) > 0 && !wanted[w.Listing.FeedID] || selection.FailedOnly && w.Status.Error == ""
	})
	now := time.Now()
	return slices.DeleteFunc(stored.lines.ParseAll(watches), func(w reconcile.Watch) bool {
		return selection.Due && !m.due(w.Watch, w.Line.Schedules, now)
	}), names, nil
}

func (m *Monitor) unknownGroups(watches []hashstore.Watch) error {
	var unknown error
	for _, name := range m.Groups {
		if !slices.ContainsFunc(watches, func(w hashstore.Watch) bool { return catalog.InGroups(w.Listing.Groups, []string{name}) }) {
			unknown = errors.Join(unknown, fmt.Errorf("no group is named %q; a group is the links under one heading", name))
		}
	}
	return unknown
}

// CheckNow checks one watch, even if it is paused, and publishes.
func (m *Monitor) CheckNow(ctx context.Context, watchID int64) (Report, error) {
	defer m.rescheduled.send()
	report := Report{Outcome: hashstore.OutcomeSkipped}
	// Just after an edit the scheduled check often comes first, which makes this one stale.
	for try := 0; try < 2 && report.Outcome == hashstore.OutcomeSkipped; try++ {
		watches, err := m.Store.Watches(ctx, hashstore.WatchQuery{IDs: []int64{watchID}})
		if err != nil {
			return Report{}, err
		}
		if len(watches) == 0 || !reconcile.Listed(&watches[0]) {
			return Report{}, errors.New("this watch is not on the list, or its line has an error")
		}
		if err := m.Check(ctx, reconcile.ParseAll(watches), func(r Report) { report = r }); err != nil {
			return Report{}, err
		}
	}
	m.logReport(report)
	return report, publish.Write(ctx, m.Store, m.Publish)
}
