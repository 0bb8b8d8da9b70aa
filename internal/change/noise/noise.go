// Package noise tells which differences between two versions of a page are news.
//
// It finds the differences (match.go), has the rules give each a wait (rules.go), and
// counts the waits in a ledger (ledger.go). It does no I/O and reads no clock.
package noise

import (
	"cmp"
	"slices"
	"time"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/change/standin"
	"pagefeed/internal/diff"
	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// Input is two versions of a page, and what is remembered about it.
type Input struct {
	Baseline, Latest *document.Document
	Again            func() *document.Document // as in change.Input
	Memory           []byte
	Picked           bool      // the user chose the part of the page that counts
	SeenBefore       bool      // the last check downloaded the same bytes
	Now, Date        time.Time // our clock, and the server's
}

// Result is the news, and what was withheld.
type Result struct {
	Document          *document.Document // the download that has news, or nil
	Edits             []diff.Edit        // from the baseline to Document, those in the main region first
	Holding, Restless bool               // as in change.Decision
	Memory            []byte
	Withheld          []document.Withheld
}

// NewMemory returns the memory of a page whose baseline was taken at date.
func NewMemory(date time.Time) []byte { return (&memory{Taken: date.Unix()}).encode() }

// Judge applies the rules. When one difference falls due, the others go out with it,
// except those that are held for good or are in a restless place.
func Judge(in Input) (result Result) {
	c := compare(in, in.Latest)
	if !in.Picked && in.Again != nil && c.needsSecondDownload() {
		c = c.withSecondDownload(in)
	}
	if slices.ContainsFunc(c.differences, c.isDue) {
		result.Document = c.doc
		for _, d := range c.release() {
			result.Edits = append(result.Edits, d.edit())
		}
		result.Restless = len(c.memory.Unreported) > 0
	} else {
		soon, later := c.count()
		result.Holding, result.Restless = soon, later && !soon
	}
	result.Memory, result.Withheld = c.memory.encode(), notesOn(slices.Concat(c.differences, c.dropped))
	return result
}

// A comparison is the differences between the baseline and one download.
type comparison struct {
	baseline, doc *document.Document
	before, after *lines.Page
	then, now     time.Time // by the server's clock
	memory        *memory

	isPage bool // it is HTML
	picked bool // the user chose this part of the page
	exact  bool // and chose these very lines, so that even a counter or an age is meant

	differences   []*difference    // in page order
	dropped       []*difference    // those that are provably the same
	tallies       map[digest]tally // of the counts in stories, by their fields
	gainedStories bool
	dialogAsks    bool // a dialog of the page is about cookies, a newsletter or the like
}

// compare applies every rule that needs only one download.
func compare(in Input, doc *document.Document) *comparison {
	m := decodeMemory(in.Memory, in.Now)
	c := &comparison{
		baseline: in.Baseline, doc: doc, then: time.Unix(cmp.Or(m.Taken, in.Date.Unix()), 0).UTC(), now: in.Date.UTC(), memory: m,
		isPage: doc.Kind == document.KindPage, picked: in.Picked, dialogAsks: slices.ContainsFunc(doc.Blocks, isRequest),
	}
	c.before, c.after = lines.New(in.Baseline.Blocks, doc.Blocks)
	c.exact = c.isPage && in.Picked && isExact(in.Baseline.Blocks) && isExact(doc.Blocks)
	c.findDifferences()
	c.judge()
	if m.isOld {
		c.acceptOldNoise(in.SeenBefore)
	}
	c.holdOldNoise()
	return c
}

// isExact reports whether a selection is a few lines, or the same field of many records.
func isExact(lines []document.Block) bool {
	const few = 3
	return len(lines) <= few || !slices.ContainsFunc(lines, func(line document.Block) bool { return line.Field != lines[0].Field || len(line.Text) > 60 })
}

// withSecondDownload keeps what two downloads agree on. It goes on with the
// one that has less of its own, since that would be reported along with any news.
func (c *comparison) withSecondDownload(in Input) *comparison {
	doc := in.Again()
	if doc == nil || slices.EqualFunc(doc.Blocks, in.Latest.Blocks, isSameLine) {
		return c
	}
	if doc.Kind != in.Latest.Kind || standin.Check(in.Baseline, doc, false, true) != nil {
		return c // one that was turned away is no evidence of anything
	}
	second := compare(in, doc)
	own, theirs := c.unconfirmed(second), second.unconfirmed(c)
	c.confirm(own, theirs)
	if second.confirm(theirs, own); len(theirs) < len(own) && slices.ContainsFunc(second.differences, second.isDue) {
		return second
	}
	return c
}

func isSameLine(a, b document.Block) bool {
	return a.Chrome == b.Chrome && align.Key(a) == align.Key(b)
}

// Explain returns the lines of doc that are not compared like the others: its boilerplate.
func Explain(doc *document.Document) []document.Withheld {
	var found []*difference
	for i, line := range doc.Blocks {
		if line.Chrome != "" {
			found = append(found, &difference{new: &lines.Line{Block: &doc.Blocks[i]}, hold: forGood(boilerplateRule(line.Chrome))})
		}
	}
	return notesOn(found)
}
