package check

import (
	"context"
	"slices"

	"pagefeed/hashstore"
)

// Result is a finished check that is not stored yet.
type Result struct {
	hashstore.Result
	Aborted    error  // if set, there is nothing to store: the store failed, or the check was stopped
	Routine    bool   // of the published files, it changes status.json alone
	skipped    string // why nothing was checked
	writesSize int    // the memory that Writes hold
}

// Size is roughly the memory that the result holds.
func (r *Result) Size() int {
	size := r.Parts.Size() + r.writesSize
	for _, entry := range r.Entries {
		size += len(entry.HTML)
	}
	return size
}

// Report is how the check of one watch ended.
type Report struct {
	Watch   *hashstore.Watch // with its new Status
	Outcome hashstore.Outcome
	Error   string // why it failed or was skipped
	Entries int
}

// Commit stores results in one transaction.
func (k *Checker) Commit(ctx context.Context, results []*Result) ([]Report, error) {
	if err := k.dropRepeats(ctx, results); err != nil {
		return nil, err
	}
	batch := hashstore.Batch{Keep: k.Keep, Results: make([]hashstore.Result, len(results))}
	for i, r := range results {
		batch.Results[i] = r.Result
	}
	stale, err := k.Store.Commit(ctx, batch)
	if err != nil {
		return nil, err
	}
	reports := make([]Report, len(results))
	for i, r := range results {
		if slices.Contains(stale, r.Watch.ID) {
			r.skipped = "another check or an edit of its line came first"
		}
		reports[i] = Report{Watch: &r.Watch, Outcome: r.Watch.Status.Outcome, Error: r.Watch.Status.Error, Entries: len(r.Entries)}
		if r.skipped != "" {
			reports[i] = Report{Watch: &r.Watch, Outcome: hashstore.OutcomeSkipped, Error: r.skipped}
		}
	}
	return reports, nil
}
