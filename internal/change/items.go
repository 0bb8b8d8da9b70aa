package change

import (
	"cmp"
	"slices"

	"github.com/microcosm-cc/bluemonday"
)

// decideItems reports the items of a list or a feed that were not there before.
func decideItems(in Input) (Decision, error) {
	decision := Decision{Verdict: Started, Baseline: TakeLatest}
	known := map[string]bool{}
	if in.Baseline != nil {
		decision.Verdict = Unchanged
		for _, item := range in.Baseline.Items {
			known[cmp.Or(item.ID, item.Link+item.Title)] = true
		}
	}
	policy := bluemonday.UGCPolicy()
	for _, item := range in.Latest.Items {
		if known[cmp.Or(item.ID, item.Link+item.Title)] || in.Baseline == nil && len(decision.News) >= in.Backlog {
			continue
		}
		decision.News = append(decision.News, News{
			Title: item.Title, Link: cmp.Or(item.Link, in.URL), HTML: policy.Sanitize(item.HTML),
			Item: &item, Backlog: in.Baseline == nil,
		})
	}
	slices.Reverse(decision.News)
	if in.Baseline != nil && len(decision.News) > 0 {
		decision.Verdict = Changed
	}
	return decision, nil
}
