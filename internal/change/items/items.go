// Package items tells which items of a list or a feed are new.
// It does no I/O and reads no clock.
package items

import (
	"fmt"
	"slices"
	"time"

	"pagefeed/internal/document"
	"pagefeed/internal/entry"
)

// Input is two versions of a list or a feed, and what is remembered about it.
type Input struct {
	Baseline *document.Document // of the same kind as Latest, or nil
	Latest   *document.Document
	Memory   []byte
	ID       string // the id= option
	Updates  bool   // an item of a feed that was updated is new again
	Now      time.Time
}

// Result is the new items, and what to remember.
type Result struct {
	New      []*document.Item // oldest first
	Withheld []document.Withheld
	Memory   []byte
}

// Find returns the items that were not there before.
func Find(in Input) (result Result) {
	known, before, listed := recogniseAll(in)
	fresh := freshItems(listed, in.Latest.Kind == document.KindFeed && in.Updates)
	if in.Baseline != nil && in.Baseline.ItemSelector != in.Latest.ItemSelector {
		fresh, result.Withheld = withoutOtherList(fresh, before, len(listed), in.Latest.ItemSelector)
	}
	for _, item := range fresh {
		result.New = append(result.New, item.Item)
	}
	known.remember(listed, in.Now)
	result.Memory = known.bytes(listed, in.Now)
	return result
}

// Known tells for each item of Latest whether it was there before.
func Known(in Input) []bool {
	_, _, listed := recogniseAll(in)
	isNew := map[*document.Item]bool{}
	for _, item := range listed {
		isNew[item.Item] = item.known == nil
	}
	known := make([]bool, len(in.Latest.Items))
	for i := range known {
		fresh, listed := isNew[&in.Latest.Items[i]] // an exact copy is not listed
		known[i] = listed && !fresh
	}
	return known
}

func recogniseAll(in Input) (known *itemMemory, before, listed []*listedItem) {
	known = readMemory(in.Memory)
	if in.Baseline != nil {
		// The baseline was read with today's options, which the memory may predate.
		before = listItems(in.Baseline)
		known.recognise(before, in.Baseline.Kind, in.ID)
		known.remember(before, in.Now)
	}
	listed = listItems(in.Latest)
	known.recognise(listed, in.Latest.Kind, in.ID)
	if in.Latest.Kind == document.KindList {
		recogniseEdits(before, listed)
		known.recogniseReturns(before, listed)
	}
	return known, before, listed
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
	// A few known items at the top are pinned there.
	return listed[0].known != nil && listed[len(listed)/4].known != nil && listed[len(listed)-1].known == nil
}

// withoutOtherList holds back the items of a list that has taken the place of
// the one chosen before, but for those dated later than all of that one's.
func withoutOtherList(fresh, before []*listedItem, listed int, selector string) ([]*listedItem, []document.Withheld) {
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
	return later, []document.Withheld{{
		Rule: "another list",
		Text: entry.ItemTitle(others[len(others)-1].Item),
		Advice: fmt.Sprintf("The page's main list is now %q, and %d of its items were taken as already there. Choose the list with item=.",
			selector, len(others)),
	}}
}
