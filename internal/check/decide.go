package check

import (
	"bytes"
	"context"

	"pagefeed/internal/change"
	"pagefeed/internal/document"
)

// decide asks package change what the latest download means. It returns the download that the decision is about.
func (c *check) decide(ctx context.Context, latest *download) (change.Decision, *download, error) {
	input, err := c.input(ctx, latest)
	if err != nil {
		return change.Decision{}, nil, err
	}
	second := latest
	input.Again = func() *document.Document {
		second = c.downloadAgain(latest)
		return second.document
	}
	decision, err := change.Decide(input)
	if decision.Baseline == change.TakeAgain {
		latest = second
	}
	if !bytes.Equal(decision.Memory, input.Memory) {
		c.Parts.Set(memoryPart, decision.Memory)
	}
	return decision, latest, err
}

func (c *check) input(ctx context.Context, latest *download) (input change.Input, err error) {
	input = change.Input{
		Latest: latest.document, Options: c.line.Options, URL: c.line.URL,
		Followed: document.DecodeFollowed(c.Watch.Status.Followed), Edited: c.newRecipe && c.lineChanged(),
		Now: c.began, Date: latest.date, Backlog: c.checker.Backlog,
	}
	if c.Watch.Status.Started.IsZero() {
		return input, nil
	}
	if input.Memory, err = c.loadPart(ctx, memoryPart); err != nil {
		return input, err
	}
	input.SeenBefore = c.newRecipe && latest.seen.BodyHash == c.beforeEdit.BodyHash
	input.Baseline, input.Moved, err = c.loadBaseline(ctx, latest)
	c.baseline = input.Baseline
	return input, err
}
