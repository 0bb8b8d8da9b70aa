package check

import (
	"slices"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/fetch"
	"pagefeed/internal/plain"
)

const maxErrorLength = 400

var outcomes = map[change.Verdict]hashstore.Outcome{
	change.Unchanged: hashstore.OutcomeUnchanged,
	change.Started:   hashstore.OutcomeStarted,
	change.Noise:     hashstore.OutcomeNoise,
	change.Changed:   hashstore.OutcomeChanged,
}

// record moves the baseline and the status as the decision says. It cannot fail.
func (c *check) record(decision change.Decision, latest *download) {
	if latest.seen.IsBaseline = movesBaseline(decision); latest.seen.IsBaseline {
		c.saveBaseline(latest)
	}
	switch mayGet304 := latest.seen.ETag != "" || latest.seen.LastModified != ""; {
	case !mayGet304 || !decision.Holding && !decision.Restless:
		if c.undecided() {
			c.Parts.Set(heldPart, nil)
		}
	case !latest.notModified:
		c.Parts.Set(heldPart, c.newStoredBody(latest.page).encode())
	}
	status := &c.Watch.Status
	status.Seen, status.Outcome = latest.seen.encode(), outcomes[decision.Verdict]
	status.Holding, status.Restless = decision.Holding, decision.Restless
	status.Offers = ""
	if offered := latest.document.Feeds; len(offered) > 0 {
		status.Offers = offered[0]
	}
	switch decision.Verdict {
	case change.Started:
		status.Started = c.began
	case change.Changed:
		status.Changed = c.began
	}
}

func movesBaseline(decision change.Decision) bool {
	return decision.Baseline != change.KeepBaseline || decision.Verdict == change.Unchanged
}

// finish records how the check ended, and when the next is due.
func (c *check) finish(err error) {
	now := time.Now()
	status := &c.Watch.Status
	c.Routine = err == nil && status.Error == "" && !status.Ended && len(c.Entries) == 0 && !c.newReading && !status.Withheld.Equal(c.began)
	if status.Ended {
		status.Ended, status.FailingSince = false, time.Time{} // a revived watch gets its full time again
	}
	if err != nil {
		c.Parts, c.Entries, c.Writes = hashstore.Parts{}, nil, nil // a failed check moves nothing
		status.Outcome, status.Error = hashstore.OutcomeFailed, plain.Cut(plain.Line(err.Error()), maxErrorLength)
		status.Unreachable = fetch.Unreachable(err)
		// A jump of the clock, either way, does not count as time spent failing.
		jumped := status.FailingSince.After(now) || now.Sub(status.Checked) > c.checker.GiveUpAfter
		if status.Failures++; status.FailingSince.IsZero() || jumped {
			status.FailingSince = c.began
		}
	} else {
		if status.Failing {
			c.Entries = slices.Insert(c.Entries, 0, recoveredEntry(&c.Watch, c.began))
		}
		status.Error, status.Unreachable, status.Failures, status.FailingSince, status.Failing = "", false, 0, time.Time{}, false
	}
	if !status.Unreachable {
		status.UnreachableSince = time.Time{}
	} else if status.UnreachableSince.IsZero() {
		status.UnreachableSince = c.began
	}
	status.Checked, status.LinkHash = now, shortHash(c.Watch.Listing.Link)
	c.Watch.Due = c.checker.NextCheck(&c.Watch, c.line.Schedules, now)
}
