package hashstore

import "time"

// Category says what kind of event an entry reports.
type Category string

// The categories of entries.
const (
	Started   Category = "started"
	Changed   Category = "changed"
	Item      Category = "item"
	Failing   Category = "failing"
	Recovered Category = "recovered"
	Ended     Category = "ended"
)

// Entry is one event in the log.
type Entry struct {
	Seq        int64  // follows commit order and is never reused
	ID         string // a URN, made once
	WatchID    int64
	Category   Category
	Backlog    bool      // an item that was there at the first check
	Time       time.Time // when it was found
	Published  time.Time // an item's own date, if it has one
	Title      string    // plain text
	Link       string
	Author     string
	HTML       string // safe to show
	Enclosures []Enclosure

	// These tell where the entry's watch is now. Reading fills them in.
	Feed      string
	FeedTitle string
	Groups    []Group
	Secret    string // of the feed, if it is private
}

// Enclosure is a file attached to an entry.
type Enclosure struct {
	URL    string `json:"url"`
	Type   string `json:"type,omitzero"`
	Length int64  `json:"length,omitzero"`
}

// EntryQuery picks entries. Its zero value picks all those of public feeds, oldest first.
type EntryQuery struct {
	Watches      []int64   // of these watches; nil for all
	FeedID       string    // of this feed; empty for all
	After        int64     // with a greater Seq
	Through      int64     // with this Seq at most; zero for no bound
	Since        time.Time // found at this time or later
	NewsOnly     bool      // without started entries and backlog
	BacklogSince time.Time // without the backlog that is undated, or dated before this
	Private      bool      // of private feeds too
	NewestFirst  bool
	Limit        int
}
