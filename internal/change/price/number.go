package price

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pagefeed/internal/amount"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

const (
	shortText = 160  // bytes: a longer selection that starts with another number is not a price
	readText  = 2000 // bytes of a selection in which a price is looked for
)

// Number holds the amount of a page against below= and above=, outside mode=price.
// The result has a title if the bounds have just come to be met, or a product's price has moved within them.
func Number(in Input) (Result, error) {
	bounds := BoundsOf(in.Options)
	var before *document.Reading
	if in.Followed != nil && !in.Edited {
		before = &in.Followed.Last
	} else if in.Baseline != nil {
		if reading, _, err := in.find(in.Baseline, nil); err == nil {
			before = &reading
		}
	}
	now, text, err := in.find(in.Latest, before)
	if err != nil {
		return Result{}, err
	}
	was := in.remembered(*cmp.Or(before, &now))
	if in.Followed == nil && !in.Edited && before != nil && before.Amount != nil {
		was.Met = bounds.Met(*before.Amount) // an earlier release has checked this line, and reported it
	}
	result := Result{Followed: advance(was, now, bounds)}
	s := step{before: *cmp.Or(before, &now), now: now, lowest: was.Lowest}
	s.from = s.before.Amount
	switch {
	case !result.Followed.Met:
		result.Withheld = append(result.Withheld, unmet(bounds, now, sample(text)))
	case in.Latest.Product != nil && s.repriced():
		result.Title, result.HTML = s.title(), s.html(in.Latest.Product, result.Followed)
	case !was.Met || in.Baseline == nil:
		result.Title, result.HTML = sample(text), diff.Excerpt(in.Latest.Blocks)
	}
	return result, nil
}

// find returns the amount that the bounds are about, and the text that holds it.
// Once that has been money, it is never a bare number.
func (in Input) find(doc *document.Document, before *document.Reading) (document.Reading, string, error) {
	if doc.Product != nil {
		reading := in.readingOf(doc.Product)
		return reading, reading.String(), nil
	}
	f := in.Options.Filter
	picked := f.Select != "" || f.XPath != "" || f.JQ != ""
	hints := amount.Hints{Language: doc.Language, Near: in.expected()}
	first, line, found := firstNumber(doc, hints)
	wasMoney := before != nil && before.Amount != nil && before.Amount.IsMoney()
	if !picked && in.Baseline != nil && in.Baseline.Product != nil && (wasMoney || in.Baseline.Product.Price == nil) {
		return document.Reading{}, "", errors.New("the page showed a product before, and now shows no price")
	}
	if picked {
		text := textOf(doc)
		price, isPrice := amount.Price(text, hints)
		if isPrice && (wasMoney || !found || first.IsMoney() || before == nil && len(text) <= shortText && in.prefers(price, first, line)) {
			return document.Reading{Time: in.Now, Amount: &price}, text, nil
		}
		if wasMoney {
			return document.Reading{}, "", fmt.Errorf("the selection held a price, and now holds none: %q; point select= at the price, or use mode=price", sample(text))
		}
	}
	if !found {
		return document.Reading{}, "", fmt.Errorf("below= and above= need a number, and there is none in %q: point select= at the number", sample(line))
	}
	return document.Reading{Time: in.Now, Amount: &first}, line, nil
}

// prefers reports whether the bounds are about the price of a selection such as
// "3 left at $49.99", rather than its first number. Their size tells.
func (in Input) prefers(price, first amount.Amount, line string) bool {
	if strings.Contains(strings.ReplaceAll(line, " ", ""), first.Value.Abs().String()+"%") {
		return true
	}
	return slices.ContainsFunc(BoundsOf(in.Options).Sizes(), func(size float64) bool {
		return amount.Ratio(price.Value, size) <= amount.Ratio(first.Value, size)
	})
}

// firstNumber returns the first number of a document's content and the line that holds it, or else the first line.
func firstNumber(doc *document.Document, hints amount.Hints) (number amount.Amount, line string, found bool) {
	for _, block := range doc.Blocks {
		if block.Chrome != "" {
			continue
		}
		if doc.Kind == document.KindJSON {
			number, found = amount.JSON(block.Text)
		}
		if !found {
			number, found = amount.First(block.Text[:min(len(block.Text), 50*readText)], hints)
		}
		if found {
			return number, block.Text, true
		}
		line = cmp.Or(line, block.Text)
	}
	return number, line, false
}

func textOf(doc *document.Document) string {
	var text strings.Builder
	for _, block := range doc.Blocks {
		if text.Len() > readText {
			break
		}
		text.WriteString(plain.Cut(block.Text, readText) + "\n")
	}
	return strings.TrimSpace(text.String())
}

func sample(text string) string { return plain.Cut(plain.Line(text), 120) }

// Explain says what a first check would take from a document, and how that compares with the bounds.
func Explain(in Input) (reading document.Reading, words string, err error) {
	reading, _, err = in.find(in.Latest, nil)
	if err != nil {
		return reading, "", err
	}
	switch bounds := BoundsOf(in.Options); {
	case !bounds.IsZero():
		words = reading.Verdict(bounds) + "."
	case reading.Amount != nil:
		words = "The price is " + reading.Amount.String() + "."
	default:
		words = "No price is shown."
	}
	if a := reading.Amount; a != nil && !a.Other.IsZero() {
		words += fmt.Sprintf(" It was read as %s, and could also mean %s.", a.Decimal(), a.Other)
	}
	if reading.Stock != document.StockUnknown {
		words += " The product is " + string(reading.Stock) + "."
	}
	return reading, words, nil
}
