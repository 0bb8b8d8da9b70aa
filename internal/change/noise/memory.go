package noise

import (
	"cmp"
	"encoding/json"
	"hash/fnv"
	"maps"
	"slices"
	"time"
)

const (
	pageMemoryVersion = 1
	maxRemembered     = 200 // lines in each of the memory's tables
	rememberFor       = 30 * 24 * time.Hour
)

// digest stands for a line in the memory, which holds no text of the page.
type digest uint64

func digestOf(parts ...string) digest {
	sum := fnv.New64a()
	for _, part := range parts {
		_, _ = sum.Write(append([]byte(part), 0)) // a hash takes every write
	}
	return digest(sum.Sum64())
}

// pageMemory is what the rules remember of a page from check to check.
type pageMemory struct {
	Version int   `json:"page"`
	Taken   int64 `json:"taken"` // the server's time of the baseline

	Held     map[digest]heldEdit `json:"held,omitempty"`     // the doubts of the last check
	Flickers table               `json:"flickers,omitempty"` // lines that went and came back
	Spots    table               `json:"spots,omitempty"`    // where two downloads disagreed
	Former   table               `json:"former,omitempty"`   // lines that were reported as gone
	Clocks   table               `json:"clocks,omitempty"`   // lines that showed the time

	now int64
}

type heldEdit struct {
	Checks int    `json:"n"`              // in a row that have seen it
	Line   digest `json:"line,omitempty"` // the line that a removal removes
}

// table holds what was learnt about lines, each for rememberFor after its last evidence.
type table map[digest]lesson

// lesson is what was learnt about one line. Each table uses the fields that it needs.
type lesson struct {
	Seen    int64  `json:"t"`
	Count   int    `json:"n,omitempty"`      // checks in which it flickered, varied or ticked
	Splits  int    `json:"splits,omitempty"` // times that only one download had a change
	Content digest `json:"is,omitempty"`     // that change, or a clock's last reading
	Head    int    `json:"head,omitempty"`   // words at the line's start that never varied
	Tail    int    `json:"tail,omitempty"`   // and at its end
	Wordy   bool   `json:"wordy,omitempty"`  // words varied between them, not only numbers and ids
	Lines   int    `json:"lines,omitempty"`  // the most lines that varied at once in a slot
}

// decodePageMemory reads what encode wrote. Any other bytes give an empty memory,
// which costs some second downloads and loses no change.
func decodePageMemory(data []byte, now time.Time) *pageMemory {
	var m pageMemory
	if err := json.Unmarshal(data, &m); err != nil || m.Version != pageMemoryVersion {
		m = pageMemory{}
	}
	m.now = now.Unix()
	for _, t := range []*table{&m.Flickers, &m.Spots, &m.Former, &m.Clocks} {
		if *t == nil {
			*t = table{}
		}
		maps.DeleteFunc(*t, func(_ digest, l lesson) bool { return now.Sub(time.Unix(l.Seen, 0)).Abs() > rememberFor })
	}
	return &m
}

func (m pageMemory) encode() []byte {
	m.Version = pageMemoryVersion
	for _, t := range []table{m.Flickers, m.Spots, m.Former, m.Clocks} {
		t.trim()
	}
	data, _ := json.Marshal(m) // numbers and maps of them always encode
	return data
}

// trim forgets the oldest lessons beyond maxRemembered.
func (t table) trim() {
	newestFirst := slices.SortedFunc(maps.Keys(t), func(a, b digest) int {
		return cmp.Or(cmp.Compare(t[b].Seen, t[a].Seen), cmp.Compare(a, b))
	})
	for _, line := range newestFirst[min(len(t), maxRemembered):] {
		delete(t, line)
	}
}
