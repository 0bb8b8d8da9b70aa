package change

import (
	"fmt"
	"slices"
	"strings"

	"pagefeed/internal/amount"
	"pagefeed/internal/change/items"
	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/internal/read/metered"
	"pagefeed/watch"
)

// decideItems reports the new items of a list or a feed that meet the watch's conditions.
func decideItems(in Input) (Decision, error) {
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
	var allowance metered.Allowance
	inBounds := itemBounds(in.Options, in.Latest)
	fresh = slices.DeleteFunc(fresh, func(item *document.Item) bool {
		const mostWithheld = 20
		ok, why := passes(in.Options, &allowance, item.Title+"\n"+item.Text)
		if ok {
			ok, why = inBounds(item)
		}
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

// itemBounds returns the test of below= and above= for the items of a document. Where
// items have prices, a number that is none does not stand in for a missing one.
func itemBounds(o watch.Options, doc *document.Document) func(*document.Item) (ok bool, why Withheld) {
	bounds := amount.Bounds{Below: o.Below, Above: o.Above}
	if bounds.IsZero() {
		return func(*document.Item) (bool, Withheld) { return true, Withheld{} }
	}
	hints, amountOf, priced := amount.Hints{Language: doc.Language, Near: bounds.Sizes()}, amount.Own, 0
	text := func(item *document.Item) string { return strings.ReplaceAll(item.Title+"\n"+item.Text, "\n", " | ") }
	for i := range doc.Items {
		if _, found := amount.Price(text(&doc.Items[i]), hints); found {
			priced++
		}
	}
	if priced*2 > len(doc.Items) {
		amountOf = amount.Price
	}
	return func(item *document.Item) (bool, Withheld) {
		own, found := amountOf(text(item), hints)
		why := Withheld{Rule: bounds.Rule(), Text: conditionSample(item.Text), Advice: "The item names no amount. Remove the bound to hear of such items."}
		if found {
			why.Advice = fmt.Sprintf("%s is not %s. Move or remove the bound to hear of such items.", own, bounds)
		}
		return found && bounds.Met(own), why
	}
}
