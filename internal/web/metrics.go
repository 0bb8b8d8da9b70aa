package web

import (
	"fmt"
	"io"
	"net/http"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
)

// healthz says whether the process is up and can read its state. Failing pages
// do not count, since a restart would not mend them.
func (s server) healthz(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if _, err := s.Store.Head(r.Context()); err != nil {
		s.fail(w, r, err)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	fmt.Fprintln(w, "ok")
}

// metrics come from the state, so they survive a restart and count the work of
// every process. None has a label for each feed, whose number has no bound.
// They need no login, so they count nothing of private feeds.
func (s server) metrics(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	entries, err := catalog.EntriesAdded(r.Context(), s.Store)
	if err != nil {
		s.fail(w, r, err)
		return
	}
	watches, err := s.Store.Watches(r.Context(), hashstore.WatchQuery{})
	if err != nil {
		s.fail(w, r, err)
		return
	}
	clients, err := values.List(r.Context(), s.Store, clientPrefix)
	if err != nil {
		s.fail(w, r, err)
		return
	}

	now := time.Now()
	feeds, health, outcomes := map[string]bool{}, map[catalog.Health]int{}, map[hashstore.Outcome]int{}
	var checked, changed, overdue, live int64
	for i := range watches {
		watch := &watches[i]
		feeds[watch.Listing.FeedID] = true
		health[catalog.HealthOf(watch)]++
		checked, changed = max(checked, watch.Status.Checked.Unix()), max(changed, watch.Status.Changed.Unix())
		if watch.Listing.Removed.IsZero() {
			outcomes[watch.Status.Outcome]++
		}
		if !watch.Due.IsZero() {
			overdue = max(overdue, int64(now.Sub(watch.Due).Seconds()))
		}
	}
	for _, client := range clients {
		if !expired(client, now) {
			live++
		}
	}

	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	metric(w, "feeds", "gauge", "Feeds that are published.", int64(len(feeds)))
	labelled(w, "watches", "Watches by health.", "health", health,
		catalog.OK, catalog.Waiting, catalog.Failing, catalog.Paused, catalog.Broken, catalog.Removed)
	labelled(w, "last_outcomes", "Watches on the list by the outcome of their last check.", "outcome", outcomes,
		hashstore.OutcomeStarted, hashstore.OutcomeUnchanged, hashstore.OutcomeNoise,
		hashstore.OutcomeChanged, hashstore.OutcomeFailed, hashstore.OutcomeSkipped)
	metric(w, "entries_total", "counter", "Entries ever added to public feeds.", entries)
	metric(w, "last_check_timestamp_seconds", "gauge", "When any page was last checked, or 0.", checked)
	metric(w, "last_change_timestamp_seconds", "gauge", "When any page last had news, or 0.", changed)
	metric(w, "overdue_seconds", "gauge", "How late the most overdue check is.", overdue)
	metric(w, "clients", "gauge", "Clients of per-client feeds.", live)
}

func header(w io.Writer, name, kind, help string) {
	fmt.Fprintf(w, "# HELP pagefeed_%s %s\n# TYPE pagefeed_%[1]s %[3]s\n", name, help, kind)
}

func metric(w io.Writer, name, kind, help string, value int64) {
	header(w, name, kind, help)
	fmt.Fprintf(w, "pagefeed_%s %d\n", name, value)
}

// labelled writes a line for each value even at zero, so that an alert has a series to watch.
func labelled[T ~string](w io.Writer, name, help, label string, counts map[T]int, values ...T) {
	header(w, name, "gauge", help)
	for _, value := range values {
		fmt.Fprintf(w, "pagefeed_%s{%s=%q} %d\n", name, label, value, counts[value])
	}
}
