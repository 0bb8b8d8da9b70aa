package change

import (
	"math"
	"strings"
	"testing"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/read/metered"
	"pagefeed/watch"
)

func conditionLines(text string) (blocks []document.Block) {
	for line := range strings.Lines(text) {
		blocks = append(blocks, document.Block{Text: strings.TrimSpace(line)})
	}
	return blocks
}

func TestConditionsOnAChange(t *testing.T) {
	for name, c := range map[string]struct {
		options             watch.Options
		before, after, rule string
	}{
		"no condition":                {watch.Options{}, "a\nb", "a", ""},
		"an addition":                 {watch.Options{OnlyAdded: true}, "a", "a\nb", ""},
		"a removal":                   {watch.Options{OnlyAdded: true}, "a\nb", "a", "only=added"},
		"a word removed":              {watch.Options{OnlyAdded: true}, "a b c", "a c", "only=added"},
		"Berlin is added":             {watch.Options{When: "Berlin"}, "Paris", "Paris, Berlin", ""},
		"Berlin stays on its line":    {watch.Options{When: "Berlin"}, "Berlin", "Berlin\nParis", "when="},
		"Berlin stays in the line":    {watch.Options{When: "Berlin"}, "Rome, Berlin", "Oslo, Berlin, Paris", "when="},
		"Berlin goes":                 {watch.Options{When: "Berlin"}, "Paris, Berlin", "Paris", "when="},
		"Berlin comes a second time":  {watch.Options{When: "Berlin"}, "Berlin in May", "Berlin in May, Berlin in June", ""},
		"a phrase that is partly new": {watch.Options{When: "^In stock$"}, "Out of stock", "In stock", ""},
		"unless the new text":         {watch.Options{Unless: "(?i)sponsored"}, "a", "a\nSponsored: b", "unless="},
		"unless the old text":         {watch.Options{Unless: "Sponsored"}, "Sponsored: a", "Sponsored: a\nb", ""},
		"unless outweighs when":       {watch.Options{When: "Berlin", Unless: "Intern"}, "a", "a\nIntern, Berlin", "unless="},
	} {
		t.Run(name, func(t *testing.T) {
			before, after := conditionLines(c.before), conditionLines(c.after)
			ok, why := reportPasses(c.options, new(metered.Allowance), diff.Describe(before, after, diff.Align(before, after)))
			if ok != (c.rule == "") || why.Rule != c.rule || !ok && (why.Text == "" || why.Advice == "") {
				t.Errorf("got %v, %+v; want rule %q", ok, why, c.rule)
			}
		})
	}
}

func TestConditionsOnAnItem(t *testing.T) {
	const item = "Engineer\nBerlin"
	for pattern, want := range map[string]bool{"^Berlin": true, "Engineer$": true, "Paris": false} {
		if ok, _ := passes(watch.Options{When: pattern}, new(metered.Allowance), item); ok != want {
			t.Errorf("when=%s gave %v", pattern, ok)
		}
	}
}

func TestNumbersAsShopsWriteThem(t *testing.T) {
	for text, want := range map[string]float64{
		"40": 40, "$44.90": 44.9, "44,90 €": 44.9, "1,299.00": 1299, "1.299,00 €": 1299, "1 299": 1299,
		"1\u00a0299,50 zł": 1299.5, "1\u202f299\u202f000": 1299000, "CHF 1'299.50": 1299.5, "1’299.–": 1299,
		"1,299": 1299, "1.299 €": 1299, "1.299,-": 1299, "1.234.567": 1234567, "₹1,29,900": 129900, "Rs.1,299": 1299,
		"0.125": 0.125, "0,125": 0.125, "1234.567": 1234.567, "1,234.567": 1234.567, "1 234,567": 1234.567, "3.14159": 3.14159, "$.99": 0.99,
		"-5 °C": -5, "−5,5": -5.5, "Balance: -$12.50": -12.5, "Kettle - 40": 40, "Model A-4": 4, "10-20": 10,
		"Only 40.": 40, "40, was 50": 40, "12 2026": 12, "5 items for 100": 5, "39.90 149.00": 39.9, "Loading...5": 5,
		"￥１，２８０": 1280, "1,280円": 1280, "1 299kr": 1299, "١٢٫٥": 12.5, "v2.10.3": 2.1,
	} {
		if got, ok := firstNumber(text, false); !ok || got != want {
			t.Errorf("%q gave %v, %v; want %v", text, got, ok, want)
		}
	}
}

func TestNumbersOfJSON(t *testing.T) {
	for text, want := range map[string]float64{"1.299": 1.299, `"pm25": 12.125,`: 12.125, "rate: -1e-3": -0.001, `"1.299,00 €"`: 1299} {
		if got, ok := firstNumber(text, true); !ok || got != want {
			t.Errorf("%q gave %v, %v; want %v", text, got, ok, want)
		}
	}
}

func TestBounds(t *testing.T) {
	for name, c := range map[string]struct {
		options watch.Options
		text    string
		want    bool
	}{
		"no bound":           {watch.Options{}, "Sold out", true},
		"below":              {watch.Options{Below: new(40.0)}, "Kettle\n38,50 €\n44,90 €", true},
		"at the bound":       {watch.Options{Below: new(40.0)}, "40.00", false},
		"above":              {watch.Options{Above: new(1000.0)}, "1.299 €", true},
		"not above":          {watch.Options{Above: new(1000.0)}, "999", false},
		"inside a range":     {watch.Options{Above: new(10.0), Below: new(20.0)}, "15", true},
		"outside a range":    {watch.Options{Above: new(10.0), Below: new(20.0)}, "25", false},
		"beyond either":      {watch.Options{Below: new(10.0), Above: new(20.0)}, "25", true},
		"between two alarms": {watch.Options{Below: new(10.0), Above: new(20.0)}, "15", false},
	} {
		t.Run(name, func(t *testing.T) {
			ok, why, err := bounded(c.options, &document.Document{Blocks: conditionLines(c.text)})
			if err != nil || ok != c.want || !ok && (why.Rule == "" || why.Advice == "") {
				t.Errorf("got %v, %+v, %v; want %v", ok, why, err, c.want)
			}
		})
	}
}

func TestABoundNeedsANumber(t *testing.T) {
	doc := &document.Document{Blocks: []document.Block{{Text: "Basket (0)", Chrome: "navigation"}, {Text: "Sold out"}}}
	if _, _, err := bounded(watch.Options{Below: new(40.0)}, doc); err == nil || !strings.Contains(err.Error(), `"Sold out"`) {
		t.Errorf("got %v, want an error that quotes the text", err)
	}
}

func FuzzFirstNumber(f *testing.F) {
	for _, seed := range []string{"1.299,00 €", "-$.5", "1 299.1.2", "１，２", "1e999", "1,2.3,4"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		number, ok := firstNumber(text, false)
		if ok && (math.IsNaN(number) || math.IsInf(number, 0)) || !ok && len(text) < 300 && strings.ContainsAny(text, "0123456789") {
			t.Errorf("%q gave %v, %v", text, number, ok)
		}
	})
}
