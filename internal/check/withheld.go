package check

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/change"
)

const (
	maxWithheld  = 20
	keepWithheld = 30 * day
)

// noteWithheld keeps a sample of what each rule has held back lately. A sample
// stands for a day, so that steady noise does not rewrite the history page at every check.
func (c *check) noteWithheld(ctx context.Context, fresh []change.Withheld) error {
	if len(fresh) == 0 {
		return nil
	}
	notes, err := c.checker.Store.Withheld(ctx, c.Watch.ID)
	if err != nil {
		return c.abortOn(err)
	}
	added := false
	for _, w := range slices.Backward(fresh[:min(len(fresh), maxWithheld)]) {
		alike := func(note hashstore.Withheld) bool { return note.Rule == w.Rule && note.Place == w.Place }
		if i := slices.IndexFunc(notes, alike); i >= 0 && c.began.Sub(notes[i].Time).Abs() < day {
			continue
		}
		note := hashstore.Withheld{Time: c.began, Rule: w.Rule, Place: w.Place, Text: w.Text, Advice: w.Advice}
		notes, added = slices.Insert(slices.DeleteFunc(notes, alike), 0, note), true
	}
	if !added {
		return nil
	}
	notes = slices.DeleteFunc(notes, func(note hashstore.Withheld) bool { return c.began.Sub(note.Time) > keepWithheld })
	c.Watch.Status.Withheld = c.began
	return c.Parts.SetWithheld(notes[:min(len(notes), maxWithheld)])
}
