package change

import (
	"errors"

	"pagefeed/filter"
	"pagefeed/watch"
)

// Decide compares the latest document with the baseline. An error is a failed
// check, and names its cause.
func Decide(in Input) (Decision, error) {
	if in.Latest.Kind == filter.KindList || in.Latest.Kind == filter.KindFeed {
		return decideItems(in)
	}
	if _, err := Explain(in.Latest, in.Options); err != nil {
		return Decision{}, err
	}
	if in.Baseline == nil {
		return Decision{Verdict: Started, Baseline: TakeLatest}, nil
	}
	if in.Baseline.Hash() == in.Latest.Hash() {
		return Decision{}, nil
	}
	return Decision{Verdict: Changed, Baseline: TakeLatest, News: []News{{Title: "changed", Link: in.URL}}}, nil
}

// Explain returns what the rules would leave out of doc, and the error that
// Decide would give for it.
func Explain(doc *filter.Document, _ watch.Options) (leftOut []Withheld, err error) {
	if doc.Kind == filter.KindPage && len(doc.Blocks) == 0 {
		return nil, errors.New("the page is blank")
	}
	return nil, nil
}
