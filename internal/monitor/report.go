package monitor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
)

// Report is how the check of one watch ended.
type Report = check.Report

func isUnreachable(r Report) bool {
	return r.Outcome == hashstore.OutcomeFailed && r.Watch.Status.Unreachable
}

// Summary counts reports.
type Summary struct {
	Outcomes map[hashstore.Outcome]int
	Watches  int
	Entries  int
	Unmet    int  // of the outcome noise, those that below= or above= held back
	Reached  bool // some server answered
}

func (s *Summary) add(r Report) {
	if s.Outcomes == nil {
		s.Outcomes = map[hashstore.Outcome]int{}
	}
	s.Outcomes[r.Outcome]++
	s.Watches++
	if Unmet(r) != "" {
		s.Unmet++
	}
	s.Entries += r.Entries
	s.Reached = s.Reached || (r.Outcome != hashstore.OutcomeSkipped && !isUnreachable(r))
}

// String reads like "3 checks: 1 changed, 2 unchanged".
func (s Summary) String() string {
	var counts []string
	for _, outcome := range []hashstore.Outcome{
		hashstore.OutcomeChanged, hashstore.OutcomeStarted, hashstore.OutcomeUnchanged,
		hashstore.OutcomeNoise, hashstore.OutcomeFailed, hashstore.OutcomeSkipped,
	} {
		n := s.Outcomes[outcome]
		if outcome == hashstore.OutcomeNoise && s.Unmet > 0 {
			n, counts = n-s.Unmet, append(counts, fmt.Sprint(s.Unmet, " with a condition not met"))
		}
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", outcome))
		}
	}
	if len(counts) == 0 {
		return "Nothing to check"
	}
	return english.Plural(s.Watches, "check", "") + ": " + strings.Join(counts, ", ")
}

// Unmet returns why below= or above= held a check's change back, or "".
func Unmet(r Report) string {
	if r.Outcome != hashstore.OutcomeNoise {
		return ""
	}
	return document.DecodeFollowed(r.Watch.Status.Followed).Unmet()
}

func (m *Monitor) logReport(r Report) {
	if unmet := Unmet(r); unmet != "" {
		m.Log.Info().Str("url", r.Watch.Listing.URL).Msgf("%s: %s", r.Watch.Listing.Title, unmet)
		return
	}
	event := m.Log.Debug()
	switch r.Outcome {
	case hashstore.OutcomeFailed:
		event = m.Log.Warn()
	case hashstore.OutcomeChanged:
		event = m.Log.Info()
	}
	if r.Error != "" {
		event = event.Str("error", r.Error)
	}
	event.Str("url", r.Watch.Listing.URL).Msgf("%s: %s", r.Watch.Listing.Title, r.Outcome)
}

// logReportOnce returns a logReport that leaves out a failure which the watch already had.
func (m *Monitor) logReportOnce(watches []hashstore.Watch) func(Report) {
	oldErrors := make(map[int64]string, len(watches))
	for _, w := range watches {
		oldErrors[w.ID] = w.Status.Error
	}
	return func(r Report) {
		if r.Outcome != hashstore.OutcomeFailed || r.Error != oldErrors[r.Watch.ID] {
			m.logReport(r)
		}
	}
}

// logUnreachable gives one warning for a dead network, and else one for each page.
func (m *Monitor) logUnreachable(reports []Report, reached bool) {
	if !reached && slices.ContainsFunc(reports, func(r Report) bool {
		return fetch.Host(r.Watch.Listing.URL) != fetch.Host(reports[0].Watch.Listing.URL)
	}) {
		m.Log.Warn().Str("error", reports[0].Error).Msg(networkDown)
		return
	}
	for _, r := range reports {
		m.logReport(r)
	}
}

const networkDown = "no host answers, so the network here seems to be down; these failures are not held against the pages"
