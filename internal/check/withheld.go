package check

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/change/noise"
)

const (
	maxWithheld  = 20
	keepWithheld = 30 * day
)

// noteWithheld keeps notes on what is held now, and a sample of what each rule has dropped lately.
// A sample stands for a day, so that steady noise does not rewrite the history page at every check.
func (c *check) noteWithheld(ctx context.Context, fresh []change.Withheld) error {
	if len(fresh) == 0 && c.Watch.Status.Withheld.IsZero() {
		return nil
	}
	stored, err := c.checker.Store.Withheld(ctx, c.Watch.ID)
	if err != nil {
		return c.abortOn(err)
	}
	var notes []hashstore.Withheld
	older := slices.Clone(stored)
	for _, w := range fresh[:min(len(fresh), maxWithheld)] {
		note := hashstore.Withheld{Time: c.began, Rule: w.Rule, Place: w.Place, Text: w.Text, Advice: w.Advice}
		alike := func(old hashstore.Withheld) bool {
			return old.Rule == w.Rule && old.Place == w.Place && (!w.Waiting || old.Text == w.Text)
		}
		if i := slices.IndexFunc(older, alike); i >= 0 && (w.Waiting || c.began.Sub(older[i].Time).Abs() < day) {
			note = older[i]
		}
		notes, older = append(notes, note), slices.DeleteFunc(older, alike)
	}
	notes = append(notes, slices.DeleteFunc(older, func(old hashstore.Withheld) bool {
		return noise.MayWait(old.Rule) || c.began.Sub(old.Time) > keepWithheld
	})...)
	notes = notes[:min(len(notes), maxWithheld)]
	slices.SortStableFunc(notes, func(a, b hashstore.Withheld) int { return b.Time.Compare(a.Time) })
	if slices.Equal(notes, stored) {
		return nil
	}
	c.Watch.Status.Withheld = c.began
	return c.Parts.SetWithheld(notes)
}
