package price

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pagefeed/internal/amount"
	"pagefeed/internal/document"
	"pagefeed/internal/output/prose"
	"pagefeed/watch"
)

// A follower runs one watch through its checks, and stores what a check would.
type follower struct {
	options  watch.Options
	baseline *document.Document
	followed []byte
	edited   bool
	html     string // of the last result
}

func (f *follower) edit(words string) {
	f.options, f.edited = watch.Parse("[https://shop.example/ Kettle "+words+"]", watch.ParseOptions{}).Watches[0].Options, true
}

// check returns the title, "-" for nothing, the rule in brackets for what is held back, or "fails".
func (f *follower) check(text string) string {
	doc := &document.Document{Blocks: []document.Block{{Text: text}}}
	in := Input{Baseline: f.baseline, Latest: doc, Followed: document.DecodeFollowed(f.followed), Edited: f.edited, Options: f.options}
	var result Result
	var err error
	if f.options.Filter.Mode == "price" {
		doc.Product = &document.Product{Stock: document.InStock}
		if price, found := amount.Price(text, amount.Hints{}); found {
			doc.Product.Price = &price
		}
		if strings.Contains(text, "out") {
			doc.Product.Stock = document.OutOfStock
		}
		result = Product(in)
	} else if result, err = Number(in); err != nil {
		return "fails"
	}
	f.baseline, f.edited, f.html = doc, false, result.HTML
	f.followed, _ = json.Marshal(result.Followed)
	if len(result.Withheld) > 0 {
		return "[" + result.Withheld[0].Rule + "]"
	}
	if result.Title == "" {
		return "-"
	}
	return result.Title
}

func TestSeries(t *testing.T) {
	// A step that starts with "edit" gives the line other options.
	for _, c := range []struct{ options, steps, want string }{
		{"mode=price", "$44.90|$44.9|$38.50|$41.00|$40.90", "-|-|$44.90 → $38.50 (−14%), lowest so far|$38.50 → $41.00 (+6%)|$41.00 → $40.90 (−0.24%)"},
		{"mode=price", "$44.90|$44.90 out|$44.90|out|$40", "-|out of stock|back in stock at $44.90|out of stock|back in stock at $40, was $44.90 (−11%), lowest so far"},
		{"mode=price", "$44|$44 out|out|$44 out|$40 out", "-|out of stock|-|-|$44 → $40 (−9%), lowest so far, out of stock"},
		{"mode=price only=drops", "$44|$49|$46|$46 out|$46|€40", "-|[only=drops]|$49 → $46 (−6%)|[only=drops]|[only=drops]|[only=drops]"},
		{"mode=price only=restock", "$44|$40|$40 out|$40", "-|[only=restock]|[only=restock]|back in stock at $40"},
		{"mode=price by=5", "$100|$98|$96|$95|$99|$99 out", "-|[by=]|[by=]|$100 → $95 (−5%), lowest so far|[by=]|$95 → $99 (+4%), out of stock"},
		{"mode=price by=10% only=drops", "$100|$150|$140|$135", "-|[only=drops]|[by=]|$150 → $135 (−10%)"},
		{"mode=price by=5 below=40", "$35|$60|$35", "$35, below 40|[below=]|$60 → $35 (−42%)"},
		{"mode=price", "$35|edit mode=price below=40|$35|$35|edit mode=price below=38|$35", "-|$35, below 40|-|-"},
		{"mode=price below=1.80", "1.849 €|1.749 €", "-|€1.849 → €1.749 (−5%), lowest so far"},
		{"mode=price", "0.999 €|1.009 €", "-|€0.999 → €1.009 (+1%)"},

		{"select=p below=40", "$49.99|Only 3 left|$39.99", "[below=]|fails|$39.99"},
		{"select=p below=40", "Kettle 1.7 L $49.99|-10% $44.99|Original price was: $49.99. Current price is: $29.99", "[below=]|[below=]|Original price was: $49.99. Current price is: $29.99"},
		{"select=p below=5", "7 left at $49.99|4 left at $4.50", "[below=]|4 left at $4.50"},
		{"select=p below=30", "$35|edit select=p below=40|$35|$35", "[below=]|$35|-"},
		{"above=3", "Level 2.8 m, parking £5|Level 3.4 m, parking £5|No reading", "[above=]|Level 3.4 m, parking £5|fails"},
	} {
		var f follower
		var got []string
		f.edit(c.options)
		for step := range strings.SplitSeq(c.steps, "|") {
			if words, isEdit := strings.CutPrefix(step, "edit "); isEdit {
				f.edit(words)
			} else {
				got = append(got, f.check(step))
			}
		}
		if want := strings.Split(c.want, "|"); !slices.Equal(got, want) {
			t.Errorf("%s, %s:\n got %q\nwant %q", c.options, c.steps, got, want)
		}
	}
}

func TestTheTwoPricesAreToldApartInPlainText(t *testing.T) {
	var f follower
	f.edit("mode=price")
	f.check("$44.90")
	f.check("$38.50")
	if text := prose.Text(f.html); !strings.Contains(text, "Price: $44.90 → $38.50") {
		t.Errorf("got %q", text)
	}
}

func TestABoundThatAnEarlierReleaseReportedIsNotReportedAgain(t *testing.T) {
	var f follower
	f.edit("select=p below=40")
	f.check("$35")
	f.followed = nil
	if got := f.check("$35"); got != "-" {
		t.Errorf("got %q", got)
	}
}

func TestABoundNeedsANumber(t *testing.T) {
	doc := &document.Document{Blocks: []document.Block{{Text: "Basket (0)", Chrome: "navigation"}, {Text: "Sold out"}}}
	if _, err := Number(Input{Latest: doc, Options: watch.Options{Below: new(40.0)}}); err == nil || !strings.Contains(err.Error(), `"Sold out"`) {
		t.Errorf("got %v, want an error that quotes the text", err)
	}
}
