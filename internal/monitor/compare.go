package monitor

import (
	"bytes"
	"context"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/fetch"
)

var outcomes = map[change.Verdict]hashstore.Outcome{
	change.Unchanged: hashstore.OutcomeUnchanged,
	change.Started:   hashstore.OutcomeStarted,
	change.Noise:     hashstore.OutcomeNoise,
	change.Changed:   hashstore.OutcomeChanged,
}

// compare reads the latest download and decides what it means. The status
// moves only once nothing can fail any more.
func (c *check) compare(ctx context.Context, latest reading, again download) error {
	c.m.readers <- struct{}{}
	defer func() { <-c.m.readers }()

	if err := c.read(&latest); err != nil {
		return err
	}
	status := &c.Watch.Status
	if latest.seen.DocumentHash == c.seen.DocumentHash && !undecided(status) {
		if latest.seen.IsBaseline {
			// The parts that today's options leave out may have changed. Were the old body
			// kept, an edit of the options would report that.
			c.saveBaseline(latest)
		}
		status.Seen = latest.seen.encode()
		return nil
	}

	input, err := c.input(ctx, latest)
	if err != nil {
		return err
	}
	second := latest
	decision, err := change.Decide(input)
	if err == nil && decision.Verdict == change.AskAgain {
		second = c.askAgain(latest, again)
		input.Again = second.document
		decision, err = change.Decide(input)
	}
	if err != nil {
		return err
	}
	if decision.Baseline == change.TakeAgain {
		latest = second
	}
	if err := c.addEntries(ctx, decision, latest.document); err != nil {
		return err
	}
	if err := c.noteWithheld(ctx, decision.Withheld); err != nil {
		return err
	}
	if !bytes.Equal(decision.Memory, input.Memory) {
		c.Parts.Set(memoryPart, decision.Memory)
	}
	c.accept(decision, latest)
	return nil
}

func (c *check) read(r *reading) (err error) {
	if r.document, err = filter.Extract(r.page, c.line.Options.Filter); err == nil {
		r.seen.DocumentHash = r.document.Hash()
	}
	return err
}

func (c *check) input(ctx context.Context, latest reading) (change.Input, error) {
	input := change.Input{
		Latest: latest.document, Options: c.line.Options, URL: c.line.URL,
		Now: c.began, Date: latest.date, Backlog: c.m.Publish.Entries,
	}
	if c.Watch.Status.Started.IsZero() {
		return input, nil
	}
	var err error
	if input.Memory, err = c.loadPart(ctx, memoryPart); err != nil {
		return input, err
	}
	old, err := c.loadBody(ctx, baselinePart)
	if err != nil || old.Browser != c.line.Options.Browser {
		return input, err
	}
	input.Baseline, err = c.readBaseline(old, latest.page.URL)
	if c.newRecipe && (err != nil || input.Baseline.Kind != latest.document.Kind) {
		input.Baseline, err = nil, nil // the edited line cannot read it, or names another kind of source: the watch starts again
	}
	return input, err
}

// askAgain returns a second download, or the first if that fails.
func (c *check) askAgain(latest reading, again download) reading {
	<-c.m.readers
	response, err := func() (*fetch.Response, error) {
		defer func() { c.m.readers <- struct{}{} }()
		return again()
	}()
	if err != nil {
		return latest
	}
	second := c.received(response)
	if second.seen.BodyHash == latest.seen.BodyHash {
		return latest
	}
	second.seen.Fingerprint = filter.Fingerprint(second.page, c.line.Options.Filter)
	if second.seen.Fingerprint != "" && second.seen.Fingerprint == latest.seen.Fingerprint || c.read(&second) != nil {
		return latest
	}
	return second
}

func (c *check) accept(decision change.Decision, latest reading) {
	status := &c.Watch.Status
	latest.seen.IsBaseline = decision.Baseline != change.KeepBaseline || decision.Verdict == change.Unchanged
	if latest.seen.IsBaseline {
		c.saveBaseline(latest)
	}
	if decision.Holding || decision.Restless {
		c.Parts.Set(heldPart, c.stored(latest.page).encode())
	} else if undecided(status) {
		c.Parts.Set(heldPart, nil)
	}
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
