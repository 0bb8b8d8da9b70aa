package noise

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

const (
	memoryVersion = 2
	maxRemembered = 500 // entries in each of the memory's tables
	rememberFor   = 30 * day
)

// digest stands for a line or a place in the memory, which holds no text of the page.
type digest uint64

func digestOf(parts ...string) digest { return digest(xxhash.Sum64String(strings.Join(parts, "\x00"))) }

func lineDigest(line *document.Block) digest {
	return digestOf(align.Key(*line), strconv.FormatUint(line.Field, 36))
}

func isAmong(line *document.Block, digests map[digest]bool) bool {
	return len(digests) > 0 && digests[lineDigest(line)]
}

// memory is what is remembered of a page from check to check.
type memory struct {
	Version int   `json:"page"`
	Taken   int64 `json:"taken"` // the server's time of the baseline

	Held       map[digest]ledgerEntry `json:"held,omitempty"`       // the ledger: the marks of what the last check held
	Unreported map[digest]bool        `json:"unreported,omitempty"` // lines of the baseline that no entry has shown
	Places     table                  `json:"places,omitempty"`
	Former     table                  `json:"gone,omitempty"` // lines that were reported as gone

	now int64 // by our clock
	// What is known of a memory of version 1, whose digests mean nothing here.
	isOld, wasHolding, hadClocks bool
}

type ledgerEntry struct {
	Checks   int    `json:"n,omitempty"` // in a row that have seen it
	Since    int64  `json:"t,omitempty"`
	Place    digest `json:"place,omitempty"`
	Accepted bool   `json:"accepted,omitempty"` // an earlier version of the rules took it for noise
}

// evidence is what has been seen of a place. Each rule uses the fields that it needs.
type evidence struct {
	Seen     int64  `json:"t"`                // when it last changed
	State    digest `json:"is,omitempty"`     // what it changed to
	Count    int    `json:"n,omitempty"`      // how often it has changed
	Pause    int64  `json:"pause,omitempty"`  // the most seconds between two changes
	Ticked   int64  `json:"ticked,omitempty"` // the server's time of a clock's last tick
	Quantity bool   `json:"falls,omitempty"`  // its numbers are no counts: they fall too, or are round
	Lines    int    `json:"lines,omitempty"`  // how many of its lines have differed between two downloads
}

// A table is the evidence on places.
type table map[digest]evidence

// trimmed returns a table without what has expired, and within its limit.
func (t table) trimmed(now int64) table {
	kept := make(table, len(t))
	for place, e := range t {
		if time.Unix(now, 0).Sub(time.Unix(e.Seen, 0)).Abs() <= rememberFor {
			kept[place] = e
		}
	}
	if len(kept) <= maxRemembered {
		return kept
	}
	// What has been seen again and again outlasts the many lines that went once.
	places := slices.SortedFunc(maps.Keys(kept), func(a, b digest) int {
		return cmp.Or(cmp.Compare(min(t[b].Count, 2), min(t[a].Count, 2)), cmp.Compare(t[b].Seen, t[a].Seen), cmp.Compare(a, b))
	})
	for _, place := range places[maxRemembered:] {
		delete(kept, place)
	}
	return kept
}

// observe counts a change of a place, unless it is as it last was. After a quiet week it starts again.
func (m *memory) observe(place, state digest) {
	e, known := m.Places[place]
	if known && e.State == state && e.Count > 0 {
		return
	}
	if pause := m.now - e.Seen; time.Duration(pause)*time.Second > 7*day {
		e.Count, e.Pause, e.Quantity = 0, 0, e.Quantity && e.Count < risesToForgetAFall
	} else {
		e.Pause = max(e.Pause, pause)
	}
	e.Seen, e.State, e.Count = m.now, state, e.Count+1
	m.Places[place] = e
}

// decodeMemory reads what encode wrote. Any other bytes give an empty memory,
// which costs some waiting and loses no change.
func decodeMemory(data []byte, now time.Time) *memory {
	var stored struct {
		memory
		Clocks map[digest]struct{} `json:"clocks"` // of version 1
	}
	m := &memory{}
	switch err := json.Unmarshal(data, &stored); {
	case err == nil && stored.Version == memoryVersion:
		m = &stored.memory
	case err == nil && stored.Version == 1:
		m = &memory{Taken: stored.Taken, isOld: true, wasHolding: len(stored.Held) > 0, hadClocks: len(stored.Clocks) > 0}
	}
	m.now = now.Unix()
	m.Places, m.Former = m.Places.trimmed(m.now), m.Former.trimmed(m.now)
	return m
}

func (m *memory) encode() []byte {
	m.Version, m.Places, m.Former = memoryVersion, m.Places.trimmed(m.now), m.Former.trimmed(m.now)
	data, _ := json.Marshal(m) // numbers and maps of them always encode
	return data
}

// isDue reports whether this check makes news of a difference.
func (c *comparison) isDue(d *difference) bool {
	return slices.ContainsFunc(d.marks, func(mark digest) bool {
		entry := c.memory.Held[mark]
		lasted := time.Duration(c.memory.now-entry.Since) * time.Second
		// Where checks are a day apart, one is enough for a short wait.
		return entry.Checks >= d.wait && (d.still == 0 || lasted >= d.still) || entry.Checks > 0 && d.wait <= shortWait && lasted >= 20*time.Hour
	})
}

// acceptOldNoise keeps an upgrade from raising an alert for what the earlier rules dropped. That is all
// that differs, if they saw this very page and held nothing; otherwise it is the boilerplate that today's rules hold too.
func (c *comparison) acceptOldNoise(seenBefore bool) {
	c.memory.Held = map[digest]ledgerEntry{}
	for _, d := range c.differences {
		wasHeldToo := d.line().Region == document.Boilerplate && d.wait == shortWait
		if seenBefore && !c.memory.wasHolding || d.line().Chrome != "" && d.wait > 0 && !wasHeldToo {
			c.memory.Held[d.marks[0]] = ledgerEntry{Accepted: true}
		} else if seenBefore {
			c.memory.Held[d.marks[0]] = ledgerEntry{Checks: 1, Since: c.memory.now} // its wait has begun
		}
	}
}

// holdOldNoise holds what acceptOldNoise has accepted. It is not lost, but goes out with the next news.
func (c *comparison) holdOldNoise() {
	for _, d := range c.differences {
		if d.wait < whileItApplies && c.memory.Held[d.marks[0]].Accepted {
			d.rule, d.wait = ruleUpgrade, whileItApplies
		}
	}
}

// count enters this check's differences in the ledger. One that has gone away is
// cancelled, and that counts against its place. soon says that a wait in the main region
// is under way, and later that anything else may yet fall due.
func (c *comparison) count() (soon, later bool) {
	held, places := map[digest]ledgerEntry{}, map[digest]bool{}
	// Those that are counted already go first, so that newer ones cannot crowd them out.
	for _, counted := range []bool{true, false} {
		for _, d := range c.differences {
			places[d.place] = true
			for _, mark := range d.marks {
				entry, ok := c.memory.Held[mark]
				if ok == counted && mark != 0 && d.wait < forever && len(held) < maxRemembered {
					entry.Checks, entry.Since, entry.Place = entry.Checks+1, cmp.Or(entry.Since, c.memory.now), d.place
					held[mark] = entry
				}
			}
		}
	}
	for _, entry := range c.memory.Held {
		if entry.Place != 0 && !places[entry.Place] {
			c.memory.observe(entry.Place, 0)
		}
	}
	for _, d := range c.differences {
		if entry := held[d.marks[0]]; d.wait < forever && !entry.Accepted {
			soon = soon || d.inMain() && slices.Contains(passing, d.rule) && entry.Checks <= longWait
			later = true
		}
	}
	c.memory.Held = held
	return soon, later
}

// release returns the differences for an entry, with the news first, and readies the memory for the new baseline.
func (c *comparison) release() (news []*difference) {
	m := c.memory
	ledger, unreported := map[digest]ledgerEntry{}, map[digest]bool{}
	var held []*difference
	for _, d := range c.differences {
		switch due := c.isDue(d); {
		case !due && d.restless && d.new != nil && len(unreported) < maxRemembered:
			unreported[lineDigest(d.new.Block)], held = true, append(held, d)
			if entry, ok := m.Held[d.marks[0]]; ok {
				ledger[d.marks[0]] = entry
			}
		case !due && (d.leftOut || d.restless && d.new == nil):
			d.wait, held = forever, append(held, d)
		default:
			c.rememberReported(d, due)
			news = append(news, d)
		}
	}
	c.differences, m.Held, m.Unreported, m.Taken = held, ledger, unreported, c.now.Unix()
	slices.SortStableFunc(news, func(a, b *difference) int { return cmp.Compare(c.order(a), c.order(b)) })
	return news
}

// order puts new stories first, and what is outside the main region last.
func (c *comparison) order(d *difference) int {
	switch {
	case !d.inMain():
		return 2
	case c.gainedStories && !d.inNewStory():
		return 1
	}
	return 0
}

func (c *comparison) rememberReported(d *difference, due bool) {
	m, line := c.memory, digestOf("line", d.line().Key())
	if d.old != nil && len(m.Former) < 2*maxRemembered {
		m.Former[digestOf(d.old.Key())] = evidence{Seen: m.now}
	}
	if label := d.label(); label != 0 && d.new == nil && !d.replaces {
		m.Places[label] = evidence{Seen: m.now}
	}
	switch {
	case due && d.isProse() && d.still == 0:
		delete(m.Places, d.place) // notices that last do not make their place restless
	case due:
		delete(m.Places, line)
	case d.rule == ruleRemoval && !d.replaces:
		m.Places[line] = evidence{Seen: m.now} // it goes out before it has lasted, so its return is doubtful
	}
}
