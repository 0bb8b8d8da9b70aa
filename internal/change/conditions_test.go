package change

import (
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
