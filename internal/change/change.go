// Package change decides what a check reports, given a watch's baseline, what is
// remembered about it and a new document. It asks package noise or package items
// what is new, and then applies the watch's conditions.
//
// It does no I/O and reads no clock.
package change

import (
	"cmp"
	"errors"
	"time"

	"pagefeed/filter"
	"pagefeed/internal/change/noise"
	"pagefeed/internal/change/standin"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/internal/read/metered"
	"pagefeed/watch"
)

// Input is everything that a decision depends on.
type Input struct {
	Baseline *document.Document // nil at the first check
	Latest   *document.Document
	// Again downloads the page once more, or returns nil if it cannot. It is called
	// at most once, before a change is reported, and may be nil.
	Again    func() *document.Document
	Memory   []byte // from the last decision; nil at first
	Options  watch.Options
	URL      string             // the page, for the links of entries
	Now      time.Time          // our clock
	Date     time.Time          // the server's clock, if it sent one
	Followed *document.Followed // the watch's price or number, from the last decision
	Edited   bool               // the line has changed since the last decision
	Backlog  int                // how many items a first check may report

	Moved      bool // the baseline is from another address
	SeenBefore bool // the last check downloaded the same bytes
}

// Verdict is what a check found.
type Verdict int

// The verdicts.
const (
	Unchanged Verdict = iota
	Started           // the first check
	Noise             // something differs, and none of it is to be reported
	Changed           // there is news
)

// Choice names one of the documents of an Input.
type Choice int

// The documents that can be the next baseline.
const (
	KeepBaseline Choice = iota
	TakeLatest
	TakeAgain
)

// Decision is what to report and what to remember.
type Decision struct {
	Verdict  Verdict
	Baseline Choice
	// Holding says that a doubtful change waits to prove lasting. The next check
	// must come soon and be decided even if the page has not changed since.
	Holding bool
	// Restless says that a part of the page which changes by itself has changed.
	// The next check need not come soon, but must be decided even if the page has
	// not changed since: that part may have come to rest on real news.
	Restless bool
	Memory   []byte
	Followed *document.Followed // nil if the watch follows no price or number
	News     []News             // oldest first
	Withheld []Withheld
}

// News is one thing to report.
type News = entry.News

// Withheld is a difference that was not reported.
type Withheld = document.Withheld

// Decide compares the latest document with the baseline. An error is a failed
// check, and names its cause.
//
// Noise and held changes leave the baseline where it is. Every check therefore
// weighs all that has not been reported yet, and a rule that stops applying
// gives back what it withheld.
func Decide(in Input) (Decision, error) {
	if in.Moved && in.Baseline != nil && standin.IsAnotherPage(in.Baseline, in.Latest) {
		in.Baseline, in.Followed = nil, nil
	}
	switch {
	case in.Latest.HasItems():
		return decideItems(in)
	case in.Latest.Kind == document.KindProduct:
		return decideProduct(in)
	case in.Options.Below != nil || in.Options.Above != nil:
		return decideBounded(in)
	}
	return decidePage(in)
}

func decidePage(in Input) (Decision, error) {
	if err := standin.Check(in.Baseline, in.Latest, picked(in.Options), in.Options.Filter.Mode == filter.ModeAuto); err != nil {
		return Decision{}, err
	}
	if in.Baseline != nil && in.Baseline.Kind == document.KindFeed {
		return Decision{}, errors.New("the address served a feed before and now serves something else; look for its new address, or run `pagefeed purge` on it to watch the page")
	}
	in.Date = cmp.Or(in.Date, in.Now)
	switch {
	case in.Baseline == nil || in.Baseline.HasItems():
		return Decision{Verdict: Started, Baseline: TakeLatest, Memory: noise.NewMemory(in.Date)}, nil
	case in.Options.Filter.Mode != filter.ModeAuto || in.Latest.Kind == document.KindFile:
		edits := diff.Align(in.Baseline.Blocks, in.Latest.Blocks)
		if len(edits) == 0 {
			return Decision{Verdict: Unchanged, Memory: in.Memory}, nil
		}
		return report(in, Decision{Baseline: TakeLatest, Memory: noise.NewMemory(in.Date)}, in.Latest, edits)
	}
	return decideAuto(in)
}

// picked reports whether the user chose the part of the page that counts.
func picked(o watch.Options) bool {
	return o.Filter.Select != "" || o.Filter.XPath != "" || o.Filter.JQ != ""
}

// decideAuto reports the differences that the noise rules let through.
func decideAuto(in Input) (Decision, error) {
	result := noise.Judge(noise.Input{
		Baseline: in.Baseline, Latest: in.Latest, Again: in.Again, Memory: in.Memory,
		SeenBefore: in.SeenBefore, Picked: picked(in.Options), Now: in.Now, Date: in.Date,
	})
	decision := Decision{Holding: result.Holding, Restless: result.Restless, Memory: result.Memory, Withheld: result.Withheld}
	switch {
	case result.Document == nil && len(result.Withheld) > 0:
		decision.Verdict = Noise
		return decision, nil
	case result.Document == nil:
		return decision, nil
	case result.Document == in.Latest:
		decision.Baseline = TakeLatest
	default:
		decision.Baseline = TakeAgain
	}
	return report(in, decision, result.Document, result.Edits)
}

// report completes a decision with the edits as news, if the watch's conditions
// let them through. The baseline moves either way.
func report(in Input, decision Decision, doc *document.Document, edits []diff.Edit) (Decision, error) {
	described := diff.Describe(in.Baseline.Blocks, doc.Blocks, edits)
	var allowance metered.Allowance
	ok, why := reportPasses(in.Options, &allowance, described)
	if err := allowance.Err(); err != nil {
		return Decision{}, err
	}
	if !ok {
		decision.Verdict, decision.Withheld = Noise, append(decision.Withheld, why)
		return decision, nil
	}
	if in.Options.OnlyAdded {
		described = diff.DescribeAdditions(in.Baseline.Blocks, doc.Blocks, edits)
	}
	described = entry.LeadWithStories(described, in.Baseline.Blocks, doc.Blocks, edits)
	decision.Verdict = Changed
	decision.News = []News{entry.OfChange(described, in.URL, doc.Kind == document.KindPage && in.Options.Filter.Mode != filter.ModeExact)}
	return decision, nil
}

// Explain returns what the rules would leave out of doc, and the error that
// Decide would give for it at a first check.
func Explain(doc *document.Document, o watch.Options) (leftOut []Withheld, err error) {
	if !doc.HasItems() && doc.Kind != document.KindProduct {
		if err := standin.Check(nil, doc, picked(o), o.Filter.Mode == filter.ModeAuto); err != nil {
			return nil, err
		}
	}
	if o.Filter.Mode != filter.ModeAuto {
		return nil, nil
	}
	return noise.Explain(doc), nil
}
