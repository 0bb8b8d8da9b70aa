package change

import (
	"fmt"
	"slices"
	"time"

	"pagefeed/internal/document"
	"pagefeed/internal/read/metered"
)

// decideItems reports the items of a list or a feed that were not there before.
func decideItems(in Input) (Decision, error) {
	inBounds, outOfBounds, err := bounded(in.Options, in.Latest)
	if err != nil {
		return Decision{}, err
	}
	// After a page has turned into a feed, nothing in it is known to be new.
	started := in.Baseline == nil || in.Baseline.Kind != in.Latest.Kind
	known := readItemMemory(in.Memory)
	var before []*listedItem
	if !started {
		// The baseline was read with today's options, which the memory may predate.
		before = listItems(in.Baseline)
		known.recognise(before, in.Baseline.Kind, in.Options.ID)
		known.remember(before, in.Now)
	}
	listed := listItems(in.Latest)
	known.recognise(listed, in.Latest.Kind, in.Options.ID)
	if in.Latest.Kind == document.KindList {
		recogniseEdits(before, listed)
		known.recogniseReturns(before, listed)
	}

	decision := Decision{Baseline: TakeLatest}
	fresh := freshItems(listed, in.Latest.Kind == document.KindFeed && in.Options.Updates)
	if !started && in.Baseline.ItemSelector != in.Latest.ItemSelector {
		fresh, decision.Withheld = withoutOtherList(fresh, before, len(listed), in.Latest.ItemSelector)
	}
	if !inBounds && len(fresh) > 0 {
		fresh, decision.Withheld = nil, append(decision.Withheld, outOfBounds)
	}
	var allowance metered.Allowance
	fresh = slices.DeleteFunc(fresh, func(item *listedItem) bool {
		const mostWithheld = 20
		ok, why := passes(in.Options, &allowance, item.Title+"\n"+item.Text)
		if !ok && len(decision.Withheld) < mostWithheld {
			why.Place = itemNewsTitle(item.Item)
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
		decision.News = append(decision.News, itemNews(item.Item, in.URL, started))
	}
	switch {
	case started:
		decision.Verdict = Started
	case len(decision.News) > 0:
		decision.Verdict = Changed
	case len(decision.Withheld) > 0:
		decision.Verdict = Noise
	}
	known.remember(listed, in.Now)
	decision.Memory = known.bytes(listed, in.Now)
	return decision, nil
}

// freshItems returns the items that are to be reported, oldest first.
func freshItems(listed []*listedItem, updates bool) []*listedItem {
	fresh := slices.DeleteFunc(slices.Clone(listed), func(item *listedItem) bool {
		if item.known == nil {
			return item.repeats
		}
		return !updates || item.known.Changed == 0 || item.mark.Changed <= item.known.Changed
	})
	if !runsOldestFirst(listed) {
		slices.Reverse(fresh)
	}
	if !slices.ContainsFunc(fresh, func(item *listedItem) bool { return item.date().IsZero() }) {
		slices.SortStableFunc(fresh, func(a, b *listedItem) int { return a.date().Compare(b.date()) })
	}
	return fresh
}

// runsOldestFirst goes by the dates, or else by the end at which the list has grown.
func runsOldestFirst(listed []*listedItem) bool {
	rises := 0
	var last time.Time
	for _, item := range listed {
		if date := item.date(); !date.IsZero() {
			if !last.IsZero() {
				rises += date.Compare(last)
			}
			last = date
		}
	}
	if rises != 0 || len(listed) == 0 {
		return rises > 0
	}
	return listed[0].known != nil && listed[len(listed)-1].known == nil
}

// withoutOtherList holds back the items of a list that has taken the place of
// the one chosen before, but for those dated later than all of that one's.
func withoutOtherList(fresh, before []*listedItem, listed int, selector string) ([]*listedItem, []Withheld) {
	const plausible = 10 // new items beside a few known ones
	if len(fresh)*2 <= listed || len(fresh) < listed && len(fresh) <= plausible {
		return fresh, nil
	}
	var newest time.Time
	for _, item := range before {
		if item.date().After(newest) {
			newest = item.date()
		}
	}
	var later, others []*listedItem
	for _, item := range fresh {
		if !newest.IsZero() && item.date().After(newest) {
			later = append(later, item)
		} else {
			others = append(others, item)
		}
	}
	if len(others) == 0 {
		return later, nil
	}
	return later, []Withheld{{
		Rule: "another list",
		Text: itemNewsTitle(others[len(others)-1].Item),
		Advice: fmt.Sprintf("The page's main list is now %q, and %d of its items were taken as already there. Choose the list with item=.",
			selector, len(others)),
	}}
}
