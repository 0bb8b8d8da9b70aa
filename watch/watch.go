// Package watch reads and edits the watchlist: wikitext in which every external
// link is a page to watch.
//
// The list is untrusted. A bad line becomes a Problem and never stops the others.
package watch

import (
	"time"

	"pagefeed/filter"
)

// List is a parsed watchlist.
type List struct {
	Watches  []Watch // in the order of their first lines
	Problems []Problem
}

// Watch is one link. Links that differ only in heading or schedule are one watch.
type Watch struct {
	URL       string
	Feed      string // the feed's name, safe as a file name
	Title     string // the description without tags and options
	Groups    []Group
	Schedules []Schedule // at least one; the watch is due when any of them is
	Options   Options
	Line      int // of its first link, from 1
}

// Group is a heading above a link.
type Group struct {
	Name  string // safe as a file name
	Title string
	// FormerName is the name that the first release made from the heading's markup, if that differs. It still works.
	FormerName string
}

// Schedule says how often a watch is checked, and in which hours.
type Schedule struct {
	Every  time.Duration // zero for the operator's default
	During string        // such as "mon-fri 08:00-18:00"; empty for always
}

// Options are a link's tags and options, other than its name and schedule.
type Options struct {
	Filter filter.Options

	OnlyAdded    bool
	When, Unless string   // regular expressions for the added text
	Below, Above *float64 // bounds for the selection's first number

	ID      string // what identifies a feed's item: "guid", "link", "title" or empty
	Updates bool   // report an item again when its date moves on

	Browser bool
	Wait    string   // CSS: the element that the browser waits for
	Auth    string   // the name of the operator's credentials
	Click   []string // CSS: the elements that the browser clicks, in order
	Scroll  int      // how often the browser scrolls to the end

	OnlyDrops, OnlyRestock bool   // report only a lower price, or only a return to stock
	By                     string // how far a price must move to be reported, such as "5" or "10%"

	Pages int  // how many pages of a list are read at every check; zero if not given
	Full  bool // an item's body is the article at its link

	Private bool // the feed is published at a secret address only
}

// Problem is something wrong with a line.
type Problem struct {
	Line    int
	Warning bool   // nothing was skipped; an error skips a link, or an option of a heading
	Message string // the cause and the fix

	// URL and Feed name the link that was skipped, as far as they could be read,
	// so that a bad line does not look like a removed one.
	URL, Feed string
}
