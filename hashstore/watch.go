package hashstore

import (
	"encoding/json"
	"slices"
	"time"
)

// Feed is all the watches with one name.
type Feed struct {
	ID          string // a URN, made once
	Name        string
	Title       string
	FormerNames []string // earlier addresses, at which it is still published
	Created     time.Time

	// Secret is empty for a public feed. A private feed is published only at an
	// address that holds it. Neither the feed nor any of its watches becomes public again.
	Secret string
	// ForcedBy names the operator's credentials that made the feed private, if any did.
	ForcedBy string
}

// Watch is what is stored about one link of the list.
type Watch struct {
	ID      int64
	Version int64 // increases with every write
	Listing Listing
	Status  Status
	Due     time.Time // the next check; zero if there is none
	Newest  int64     // the Seq of its newest entry
}

// Listing is what the watchlist says about a watch.
type Listing struct {
	FeedID  string
	URL     string
	Title   string
	Link    string // its wikitext, with every option written out
	Groups  []Group
	Broken  bool      // its line has an error, so it is on the list but not checked
	Removed time.Time // since when it has been off the list

	Unselected bool // it has always been outside the groups that are worked on, so it is not published
	Private    bool // its feed is private; reading fills it in
}

// Group is a heading of the watchlist.
type Group struct {
	Name       string `json:"name"`
	Title      string `json:"title"`
	FormerName string `json:"former_name,omitzero"` // by which it still goes
}

// HasName reports whether the group goes by one of the names.
func (g Group) HasName(names ...string) bool {
	return slices.Contains(names, g.Name) || g.FormerName != "" && slices.Contains(names, g.FormerName)
}

// Outcome is how a check ended.
type Outcome string

// The outcomes of a check.
const (
	OutcomeStarted   Outcome = "started"
	OutcomeUnchanged Outcome = "unchanged"
	OutcomeNoise     Outcome = "noise"
	OutcomeChanged   Outcome = "changed"
	OutcomeFailed    Outcome = "failed"
	OutcomeSkipped   Outcome = "skipped"
)

// Status is what the checks of a watch have found.
type Status struct {
	Checked  time.Time `json:"checked,omitzero"`
	Outcome  Outcome   `json:"outcome,omitzero"`
	LinkHash string    `json:"link,omitzero"`     // of the Listing.Link that was checked
	Started  time.Time `json:"started,omitzero"`  // the first successful check
	Changed  time.Time `json:"changed,omitzero"`  // the last news
	Withheld time.Time `json:"withheld,omitzero"` // when its withheld differences last changed
	Holding  bool      `json:"holding,omitzero"`  // a doubtful change is held until a later check confirms it
	Restless bool      `json:"restless,omitzero"` // a part that often changes by itself differs from the baseline

	Error            string    `json:"error,omitzero"`       // why the last check failed
	Unreachable      bool      `json:"unreachable,omitzero"` // and no server answered at all
	UnreachableSince time.Time `json:"unreachable_since,omitzero"`
	Failures         int       `json:"failures,omitzero"` // in a row
	FailingSince     time.Time `json:"failing_since,omitzero"`
	Failing          bool      `json:"failing,omitzero"` // the outage has had its entry
	Ended            bool      `json:"ended,omitzero"`   // it was off the list for a day, or given up

	MovedTo string `json:"moved_to,omitzero"` // where a permanent redirect leads
	Offers  string `json:"offers,omitzero"`   // a feed that the page has of its own

	// Followed is the current price or number, if the watch has one. Its form is not promised.
	Followed json.RawMessage `json:"followed,omitzero"`

	// Seen is the checker's own note of the last good download. Its form is not promised.
	Seen json.RawMessage `json:"seen,omitzero"`
}

// Withheld is a difference that a rule kept out of the feed.
type Withheld struct {
	Time   time.Time `json:"time"`
	Rule   string    `json:"rule"`
	Place  string    `json:"place"`
	Text   string    `json:"text"`
	Advice string    `json:"advice"`
}
