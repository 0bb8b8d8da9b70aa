package monitor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/publish"
	"pagefeed/watch"
)

// Selection says what a pass checks. Its zero value is every watch that is not paused.
type Selection struct {
	Feeds      []string // only these, even if paused
	Due        bool
	FailedOnly bool

	// Report, if set, hears of each watch as it is done, with its feed's name
	// and the number of watches in the pass.
	Report func(r Report, feed string, total int)
}

// Pass reloads the list, checks the selected watches and publishes.
func (m *Monitor) Pass(ctx context.Context, selection Selection) (Summary, error) {
	var summary Summary
	watches, err := m.reload(ctx)
	if err == nil && watches == nil {
		watches, err = m.Store.Watches(ctx, hashstore.WatchQuery{})
	}
	if err != nil {
		return summary, err
	}
	watches, names, err := m.selected(ctx, watches, selection)
	if err != nil {
		return summary, err
	}
	total := len(watches)
	var unreachable []Report
	report := func(r Report) {
		if summary.add(r); r.unreachable() {
			unreachable = append(unreachable, r)
		} else {
			m.logReport(r)
		}
		if selection.Report != nil {
			selection.Report(r, names[r.Watch.Listing.FeedID], total)
		}
	}
	watches = slices.DeleteFunc(watches, func(w hashstore.Watch) bool {
		skip := paused(&w) && len(selection.Feeds) == 0
		if skip {
			report(Report{Watch: &w, Outcome: hashstore.OutcomeSkipped, Error: "given up; check it by name or edit its line to revive it"})
		}
		return skip
	})
	if err = m.Check(ctx, watches, report); err == nil {
		m.logUnreachable(unreachable, summary.Reached)
		_, err = m.review(ctx, summary.Reached)
	}
	// Even a pass that was cut short publishes what it has stored.
	return summary, cmp.Or(err, publish.Write(context.WithoutCancel(ctx), m.Store, m.Publish))
}

// selected returns the watches to check, and the name of each feed by its id.
func (m *Monitor) selected(ctx context.Context, watches []hashstore.Watch, selection Selection) ([]hashstore.Watch, map[string]string, error) {
	feeds, err := m.Store.Feeds(ctx)
	if err != nil {
		return nil, nil, err
	}
	names := make(map[string]string, len(feeds))
	for _, feed := range feeds {
		names[feed.ID] = feed.Name
	}
	wanted, err := findFeeds(feeds, selection.Feeds)
	if err != nil {
		return nil, nil, err
	}
	if err := m.knowsGroups(watches); err != nil {
		return nil, nil, err
	}
	now := time.Now()
	return slices.DeleteFunc(watches, func(w hashstore.Watch) bool {
		if !listed(&w) || !m.inGroups(w) || (len(wanted) > 0 && !wanted[w.Listing.FeedID]) || (selection.FailedOnly && w.Status.Error == "") {
			return true
		}
		if !selection.Due {
			return false
		}
		line, _ := parseLink(w.Listing.Link)
		return !m.due(&w, line.Schedules, now)
	}), names, nil
}

// findFeeds returns the ids of the named feeds.
func findFeeds(feeds []hashstore.Feed, names []string) (map[string]bool, error) {
	ids := map[string]bool{}
	for _, name := range names {
		feed, err := FindFeed(feeds, name)
		if err != nil {
			return nil, err
		}
		ids[feed.ID] = true
	}
	return ids, nil
}

// FindFeed returns the feed with a name, or with a description that gives that name.
func FindFeed(feeds []hashstore.Feed, name string) (hashstore.Feed, error) {
	for _, feed := range feeds {
		if feed.Name == name {
			return feed, nil
		}
	}
	for _, feed := range feeds {
		if feed.Name == watch.Name(name) || slices.Contains(feed.FormerNames, name) {
			return feed, nil
		}
	}
	return hashstore.Feed{}, fmt.Errorf("no feed is named %q; `pagefeed list` shows the names", name)
}

func (m *Monitor) inGroups(w hashstore.Watch) bool {
	return len(m.Groups) == 0 || slices.ContainsFunc(w.Listing.Groups, func(g hashstore.Group) bool { return slices.Contains(m.Groups, g.Name) })
}

func (m *Monitor) knowsGroups(watches []hashstore.Watch) error {
	var unknown error
	for _, name := range m.Groups {
		if !slices.ContainsFunc(watches, func(w hashstore.Watch) bool {
			return slices.ContainsFunc(w.Listing.Groups, func(g hashstore.Group) bool { return g.Name == name })
		}) {
			unknown = errors.Join(unknown, fmt.Errorf("no group is named %q; a group is the links under one heading", name))
		}
	}
	return unknown
}

// CheckNow checks one watch, even if it is paused, and publishes.
func (m *Monitor) CheckNow(ctx context.Context, watchID int64) error {
	watches, err := m.Store.Watches(ctx, hashstore.WatchQuery{IDs: []int64{watchID}})
	if err != nil {
		return err
	}
	if len(watches) == 0 || !listed(&watches[0]) {
		return errors.New("this watch is not on the list, or its line has an error")
	}
	defer m.rescheduled.send()
	if err := m.Check(ctx, watches, m.logReport); err != nil {
		return err
	}
	return publish.Write(ctx, m.Store, m.Publish)
}
