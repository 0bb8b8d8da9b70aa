package change

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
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

// bounded applies below= and above= to a document's first number. With both, it
// takes the numbers between them if there are any, and otherwise those outside.
func bounded(o watch.Options, doc *document.Document) (ok bool, why Withheld, err error) {
	if o.Below == nil && o.Above == nil {
		return true, Withheld{}, nil
	}
	number, text, found := documentNumber(doc)
	if !found {
		return false, Withheld{}, fmt.Errorf("below= and above= need a number, and there is none in %q: point select= at the number", conditionSample(text))
	}
	var rules, bounds []string
	var met []bool
	if o.Above != nil {
		rules, bounds, met = append(rules, "above="), append(bounds, "above "+formatNumber(*o.Above)), append(met, number > *o.Above)
	}
	if o.Below != nil {
		rules, bounds, met = append(rules, "below="), append(bounds, "below "+formatNumber(*o.Below)), append(met, number < *o.Below)
	}
	ok, joint := slices.Contains(met, true), " or "
	if len(met) == 2 && *o.Above < *o.Below {
		ok, joint = !slices.Contains(met, false), " and "
	}
	if ok {
		return true, Withheld{}, nil
	}
	return false, Withheld{
		Rule:   strings.Join(rules, " "),
		Text:   conditionSample(text),
		Advice: fmt.Sprintf("%s is not %s. Move or remove the bound to hear of such changes.", formatNumber(number), strings.Join(bounds, joint)),
	}, nil
}

// documentNumber returns the first number of a document's content and the line
// that holds it, or else the first line.
func documentNumber(doc *document.Document) (number float64, text string, found bool) {
	var lines []string
	for _, block := range doc.Blocks {
		if block.Chrome == "" && block.Text != "" {
			lines = append(lines, block.Text)
		}
	}
	for _, item := range doc.Items {
		lines = append(lines, item.Title, item.Text)
	}
	for _, line := range lines {
		if number, found = firstNumber(line, doc.Kind == document.KindJSON); found {
			return number, line, true
		}
		text = cmp.Or(text, line)
	}
	return 0, text, false
}

func formatNumber(number float64) string {
	return strconv.FormatFloat(number, 'f', -1, 64)
}

func conditionSample(text string) string {
	return plain.Cut(plain.Line(text), 120)
}
