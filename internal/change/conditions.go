package change

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"pagefeed/internal/diff"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/metered"
	"pagefeed/watch"
)

// passes applies only=added, when= and unless= to text that is new as a whole,
// such as an item. A change to a page has reportPasses.
func passes(o watch.Options, allowance *metered.Allowance, added string) (ok bool, why Withheld) {
	var passages []diff.Passage
	if added != "" {
		passages = []diff.Passage{{Text: added, Added: []diff.Span{{End: len(added)}}}}
	}
	return reportPasses(o, allowance, diff.Report{Passages: slices.Values(passages)})
}

// reportPasses applies only=added, when= and unless= to a change. A match counts
// if some of it is new: when="In stock" takes "Out of stock → In stock", and
// when=Berlin leaves "Berlin → Berlin, Paris".
func reportPasses(o watch.Options, allowance *metered.Allowance, report diff.Report) (ok bool, why Withheld) {
	switch {
	case o.OnlyAdded && report.Added() == "":
		why = Withheld{Rule: "only=added", Advice: "Nothing was added. Remove only=added to hear of removals."}
	case o.When != "" && !matchesAdded(allowance, o.When, report.Passages):
		why = Withheld{Rule: "when=", Advice: fmt.Sprintf("No added text matches %q. Widen or remove when= to hear of such changes.", o.When)}
	case o.Unless != "" && matchesAdded(allowance, o.Unless, report.Passages):
		why = Withheld{Rule: "unless=", Advice: fmt.Sprintf("The added text matches %q. Narrow or remove unless= to hear of such changes.", o.Unless)}
	default:
		return true, Withheld{}
	}
	why.Text = conditionSample(cmp.Or(report.Added(), report.Title))
	return false, why
}

func matchesAdded(allowance *metered.Allowance, pattern string, passages iter.Seq[diff.Passage]) bool {
	expression, err := allowance.Pattern("(?m)" + pattern)
	if err != nil {
		return false // the watchlist refuses such a line
	}
	for passage := range passages {
		added := passage.Added
		for _, match := range expression.FindAll(passage.Text) {
			for len(added) > 0 && added[0].End <= match[0] {
				added = added[1:]
			}
			if len(added) > 0 && added[0].Start < max(match[1], match[0]+1) {
				return true
			}
		}
	}
	return false
}

func conditionSample(text string) string {
	return plain.Cut(plain.Line(text), 120)
}
