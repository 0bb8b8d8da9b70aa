package change

import (
	"pagefeed/internal/change/price"
	"pagefeed/internal/read/metered"
)

func (in Input) forPrice() price.Input {
	return price.Input{Baseline: in.Baseline, Latest: in.Latest, Followed: in.Followed, Edited: in.Edited, Options: in.Options, Now: in.Now}
}

// decideProduct decides a check in mode=price. The baseline always moves, since by= keeps its own starting point.
func decideProduct(in Input) (Decision, error) {
	result := price.Product(in.forPrice())
	decision := Decision{Baseline: TakeLatest, Withheld: result.Withheld, Followed: &result.Followed}
	if in.Baseline == nil {
		decision.Verdict = Started
	} else if len(result.Withheld) > 0 {
		decision.Verdict = Noise
	}
	return withAmountNews(in, decision, result)
}

// decideBounded decides a page with below= or above=. Its changes are reported
// while the bounds are met, and so is the moment at which they come to be met.
func decideBounded(in Input) (Decision, error) {
	decision, err := decidePage(in)
	if err != nil {
		return Decision{}, err
	}
	result, err := price.Number(in.forPrice())
	if err != nil {
		return Decision{}, err
	}
	decision.Followed = &result.Followed
	moved := in.Followed != nil && !in.Followed.Last.Equal(result.Followed.Last)
	switch {
	case result.Followed.Met && len(decision.News) == 0:
		return withAmountNews(in, decision, result)
	case moved && in.Latest.Product != nil && result.Title != "":
		decision.News[0].Title = result.Title // the price says more than the first line that changed
	case !result.Followed.Met && decision.Verdict != Started && (decision.Verdict == Changed || moved):
		decision.Verdict, decision.News, decision.Withheld = Noise, nil, append(decision.Withheld, result.Withheld...)
	}
	return decision, nil
}

// withAmountNews adds the result's entry, if it has one and when= and unless= let it through.
func withAmountNews(in Input, decision Decision, result price.Result) (Decision, error) {
	if result.Title == "" {
		return decision, nil
	}
	if decision.Verdict != Started {
		var allowance metered.Allowance
		in.Options.OnlyAdded = false
		ok, why := passes(in.Options, &allowance, result.Title)
		if !ok {
			decision.Verdict, decision.Withheld = Noise, append(decision.Withheld, why)
			return decision, allowance.Err()
		}
		decision.Verdict = Changed
	}
	decision.News = []News{{Title: result.Title, Link: in.URL, HTML: result.HTML}}
	return decision, nil
}
