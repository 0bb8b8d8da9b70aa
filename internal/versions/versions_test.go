package versions

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/state/archive"
)

func TestAt(t *testing.T) {
	zone := time.FixedZone("", 2*60*60)
	march := func(day int) time.Time { return time.Date(2026, 3, day, 14, 30, 20, 5000, zone).UTC() }
	timeline := Timeline{Versions: []archive.Version{
		{Number: 1, Time: march(1), Replaced: march(3)}, {Number: 8, Time: march(10), Replaced: march(12)}, {Number: 9, Time: march(12)},
	}}
	for when, want := range map[string]string{
		"": "9", "8": "8", " 1 ": "1", "2026-03-01": "1", "2026-03-11": "8", "2026-03-12": "9", "2030-01-01": "9",
		"2026-03-12 14:29": "8", "2026-03-12 14:30": "9", "2026-03-12T14:30:19": "8", "2026-03-12 14:30:20": "9",
		"2026-03-12T12:29:00Z": "8", "2026-03-12T12:30:20.000005Z": "9", "2026-03-12T13:30+01:00": "9",
		"1h": "9", "9d": "8", "9d ago": "8",
		"4":          "version 4 is not kept; there are versions 1 and 8 to 9",
		"2026-03-05": "the version of 2026-03-05 is not kept any more",
		"1y":         "1y is too early: the first version is from 2026-03-01 14:30:20",
		"03/04/2026": `"03/04/2026" names no version`,
	} {
		v, err := timeline.At(when, march(20).In(zone))
		got := fmt.Sprint(v.Number)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%q gave %q, want %q", when, got, want)
		}
	}
}

func lines(text string) (blocks []document.Block) {
	for line := range strings.SplitSeq(text, ";") {
		blocks = append(blocks, document.Block{Text: line, Heading: "Hours", Place: line})
	}
	return blocks
}

func TestUnified(t *testing.T) {
	before, after := lines("a;b;c;d;Open on Monday;e;gone;f;g;h;i;j;k;l"), lines("a;b;c;d;Open on Friday;e;f;g;h;i;j;k;l;\x1b[2Jnew")
	const want = "… 2 unchanged lines · Hours\n  c\n  d\n- Open on Monday\n+ Open on Friday\n  e\n- gone\n  f\n  g\n… 3 unchanged lines · Hours\n  k\n  l\n+ [2Jnew\n"
	if got := Unified(diff.Rows(before, after, 10), false); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := Unified(diff.Rows(before, after, 1), true); !strings.Contains(got, "\x1b[32;7mFriday\x1b[m") || !strings.Contains(got, "… 2 more changes") {
		t.Errorf("in colour and cut short, got %q", got)
	}
	if rows := diff.Rows(before, before, 10); rows != nil {
		t.Errorf("equal documents gave %v", rows)
	}
}
