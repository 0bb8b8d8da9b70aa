package hours_test

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"pagefeed/internal/watchlist/hours"
)

func berlin(t testing.TB, moment string) time.Time {
	t.Helper()
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	at, err := time.Parse("2006-01-02 15:04:05 -07", moment)
	if err != nil {
		t.Fatal(err)
	}
	return at.In(zone)
}

// 5 January 2026 is a Monday. The clocks change on 29 March and 25 October.
func TestNext(t *testing.T) {
	for _, c := range []struct{ name, hours, from, want string }{
		{"always", "", "2026-01-05 03:00:07 +01", "2026-01-05 03:00:07 +01"},
		{"within", "mon-fri 08:00-18:00", "2026-01-05 17:59:59 +01", "2026-01-05 17:59:59 +01"},
		{"the end is outside", "mon-fri 08:00-18:00", "2026-01-05 18:00:00 +01", "2026-01-06 08:00:00 +01"},
		{"over the weekend", "mon-fri 08:00-18:00", "2026-01-09 19:10:30 +01", "2026-01-12 08:00:00 +01"},
		{"whole days", "sat,sun", "2026-01-05 12:00:00 +01", "2026-01-10 00:00:00 +01"},
		{"days round the week's end", "fri-mon", "2026-01-05 23:59:00 +01", "2026-01-05 23:59:00 +01"},
		{"a night belongs to its evening", "sat 22:00-06:00", "2026-01-11 05:00:00 +01", "2026-01-11 05:00:00 +01"},
		{"not to its morning", "sat 22:00-06:00", "2026-01-10 05:00:00 +01", "2026-01-10 22:00:00 +01"},
		{"two ranges", "08:00-12:00,13:00-24:00", "2026-01-05 12:30:00 +01", "2026-01-05 13:00:00 +01"},
		{"two clauses", "mon 8-9; sat 10-12", "2026-01-05 10:30:00 +01", "2026-01-10 10:00:00 +01"},
		{"clauses joined by a comma", "mon 8-9, sat 10-12", "2026-01-05 10:30:00 +01", "2026-01-10 10:00:00 +01"},
		{"as a word processor has it", "Monday – Friday\u00a08:00 – 18:00", "2026-01-04 12:00:00 +01", "2026-01-05 08:00:00 +01"},
		{"across the spring change", "08:00-09:00", "2026-03-28 12:00:00 +01", "2026-03-29 08:00:00 +02"},
		{"a start that is skipped", "02:30-04:00", "2026-03-29 01:00:00 +01", "2026-03-29 03:00:00 +02"},
		{"a range that is skipped", "02:00-03:00", "2026-03-29 01:00:00 +01", "2026-03-30 02:00:00 +02"},
		{"across the autumn change", "08:00-09:00", "2026-10-24 12:00:00 +02", "2026-10-25 08:00:00 +01"},
		{"a range that is repeated", "02:00-02:30", "2026-10-25 02:45:00 +02", "2026-10-25 02:00:00 +01"},
	} {
		t.Run(c.name, func(t *testing.T) {
			h, err := hours.Parse(c.hours)
			if err != nil {
				t.Fatal(err)
			}
			from, want := berlin(t, c.from), berlin(t, c.want)
			if got := h.Next(from); !got.Equal(want) {
				t.Errorf("Next = %v, want %v", got, want)
			}
			if got := h.Contains(from); got != from.Equal(want) {
				t.Errorf("Contains = %v", got)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"someday":             "not a day",
		"mon-":                "not a day",
		"08:00":               "not a range of times",
		"8am-6pm":             "24-hour clock",
		"08:00-25:00":         "24-hour clock",
		"08:60-09:00":         "24-hour clock",
		"08:00-08:00":         "ends when it starts",
		"08:00-18:00 mon-fri": "days come before",
	} {
		t.Run(text, func(t *testing.T) {
			if _, err := hours.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"mon-fri 08:00-18:00", "sun 2-3", "22-6;sat", ";,", "0-24"} {
		f.Add(seed, uint32(7_500_000))
	}
	start := berlin(f, "2026-01-01 00:00:00 +01")
	f.Fuzz(func(t *testing.T, text string, seconds uint32) {
		h, err := hours.Parse(text)
		if err != nil {
			return
		}
		from := start.Add(time.Duration(seconds) * time.Second)
		if next := h.Next(from); !h.Contains(next) || next.Before(from) || next.Sub(from) > 15*24*time.Hour {
			t.Errorf("Next(%v) = %v", from, next)
		}
	})
}
