// Package noise tells which differences between two versions of a page are news.
// It does no I/O and reads no clock.
package noise

import (
	"time"

	"pagefeed/internal/change/standin"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
)

// Input is two versions of a page, and what is remembered about it.
type Input struct {
	Baseline, Latest *document.Document
	Again            func() *document.Document // as in change.Input
	Memory           []byte
	Picked           bool      // the user chose the part of the page that counts
	Now, Date        time.Time // our clock, and the server's
}

// Result is the news, and what was withheld.
type Result struct {
	Document          *document.Document // the download that has news, or nil
	Edits             []diff.Edit        // from the baseline to Document
	Holding, Restless bool               // as in change.Decision
	Memory            []byte
	Withheld          []document.Withheld
}

// NewMemory returns the memory of a page whose baseline was taken at date.
func NewMemory(date time.Time) []byte { return pageMemory{Taken: date.Unix()}.encode() }

// Judge applies the rules.
func Judge(in Input) Result {
	memory := decodePageMemory(in.Memory, in.Now)
	c := compare(in, in.Latest, memory)
	if !in.Picked && in.Again != nil && c.needsSecondLook(memory) {
		// A second download that was turned away is no evidence of anything.
		if again := in.Again(); again != nil && !again.HasItems() && standin.Check(in.Baseline, again, false, true) == nil {
			c = askTwice(c, compare(in, again, memory), memory)
		}
	}
	ripe, holding := c.age(memory)
	if !ripe {
		return Result{Holding: holding, Restless: len(c.edits) > 0 && !holding, Memory: memory.encode(), Withheld: c.withheld()}
	}
	edits := c.publish(memory)
	memory.Taken = in.Date.Unix()
	return Result{Document: c.doc, Edits: edits, Memory: memory.encode(), Withheld: c.withheld()}
}

// Explain returns what the rules would leave out of doc.
func Explain(doc *document.Document, picked bool) []document.Withheld {
	var found notes
	v := newVersion(doc, picked)
	for i, block := range doc.Blocks {
		if block.Chrome != "" {
			found.add(rule(block.Chrome), block)
		} else if _, by := v.maskedText(i); len(by) > 0 {
			found.add(by[0], block)
		}
	}
	return found
}

// WithoutAges replaces phrases such as "5 minutes ago" with a space.
func WithoutAges(text string) string {
	for _, m := range textMasks() {
		if m.rule == ruleRelativeTime {
			text = m.pattern.ReplaceAllString(text, "$1 ")
		}
	}
	return text
}
