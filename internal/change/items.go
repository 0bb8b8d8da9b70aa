package change

import (
	"slices"

	"pagefeed/internal/change/items"
	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/internal/read/metered"
)

// decideItems reports the new items of a list or a feed that meet the watch's conditions.
func decideItems(in Input) (Decision, error) {
	inBounds, outOfBounds, err := bounded(in.Options, in.Latest)
	if err != nil {
		return Decision{}, err
	}
	// After a page has turned into a feed, nothing in it is known to be new.
	started := in.Baseline == nil || in.Baseline.Kind != in.Latest.Kind
	if started {
		in.Baseline = nil
	}
	found := items.Find(items.Input{
		Baseline: in.Baseline, Latest: in.Latest, Memory: in.Memory, ID: in.Options.ID, Updates: in.Options.Updates, Now: in.Now,
	})
	decision := Decision{Baseline: TakeLatest, Memory: found.Memory, Withheld: found.Withheld}
	fresh := found.New
	if !inBounds && len(fresh) > 0 {
		fresh, decision.Withheld = nil, append(decision.Withheld, outOfBounds)
	}
	var allowance metered.Allowance
	fresh = slices.DeleteFunc(fresh, func(item *document.Item) bool {
		const mostWithheld = 20
		ok, why := passes(in.Options, &allowance, item.Title+"\n"+item.Text)
		if !ok && len(decision.Withheld) < mostWithheld {
			why.Place = entry.ItemTitle(item)
			decision.Withheld = append(decision.Withheld, why)
		}
		return !ok
	})
	if err := allowance.Err(); err != nil {
		return Decision{}, err
	}
	if started {
		fresh = fresh[max(0, len(fresh)-max(0, in.Backlog)):]
	}
	for _, item := range fresh {
		decision.News = append(decision.News, entry.OfItem(item, in.URL, started))
	}
	switch {
	case started:
		decision.Verdict = Started
	case len(decision.News) > 0:
		decision.Verdict = Changed
	case len(decision.Withheld) > 0:
		decision.Verdict = Noise
	}
	return decision, nil
}
