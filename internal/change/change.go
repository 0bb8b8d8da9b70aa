// Package change decides what a check reports, given a watch's baseline, what is
// remembered about it and a new document. It asks package noise or package items
// what is new, and then applies the watch's conditions.
//
// It does no I/O and reads no clock.
package change

import (
	"time"

	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/watch"
)

// Input is everything that a decision depends on.
type Input struct {
	Baseline *document.Document // nil at the first check
	Latest   *document.Document
	// Again downloads the page once more, or returns nil if it cannot. It is called
	// at most once, before a change is reported, and may be nil.
	Again   func() *document.Document
	Memory  []byte // from the last decision; nil at first
	Options watch.Options
	URL     string    // the page, for the links of entries
	Now     time.Time // our clock
	Date    time.Time // the server's clock, if it sent one
	Backlog int       // how many items a first check may report
}

// Verdict is what a check found.
type Verdict int

// The verdicts.
const (
	Unchanged Verdict = iota
	Started           // the first check
	Noise             // something differs, and none of it is to be reported
	Changed           // there is news
)

// Choice names one of the documents of an Input.
type Choice int

// The documents that can be the next baseline.
const (
	KeepBaseline Choice = iota
	TakeLatest
	TakeAgain
)

// Decision is what to report and what to remember.
type Decision struct {
	Verdict  Verdict
	Baseline Choice
	// Holding says that a doubtful change waits to prove lasting. The next check
	// must come soon and be decided even if the page has not changed since.
	Holding bool
	// Restless says that a part of the page which changes by itself has changed.
	// The next check need not come soon, but must be decided even if the page has
	// not changed since: that part may have come to rest on real news.
	Restless bool
	Memory   []byte
	News     []News // oldest first
	Withheld []Withheld
}

// News is one thing to report.
type News = entry.News

// Withheld is a difference that was not reported.
type Withheld = document.Withheld
