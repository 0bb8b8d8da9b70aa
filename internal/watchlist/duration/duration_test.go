package duration_test

import (
	"strings"
	"testing"
	"time"

	"pagefeed/internal/watchlist/duration"
)

const day = 24 * time.Hour

func TestParse(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0":            0,
		"90s":          90 * time.Second,
		"250ms":        250 * time.Millisecond,
		"30m":          30 * time.Minute,
		"1h30m":        90 * time.Minute,
		"1.5h":         90 * time.Minute,
		" 2 Days ":     2 * day,
		"1h\u00a05min": 65 * time.Minute,
		"1w":           7 * day,
		"6mo":          180 * day,
		"1y 2m 3d":     (365 + 60 + 3) * day,
		"1y2m":         (365 + 60) * day,
		"2m 1w":        (60 + 7) * day,
		"1d 2m":        day + 2*time.Minute,
		"1y 2min":      365*day + 2*time.Minute,
	} {
		t.Run(text, func(t *testing.T) {
			if got, err := duration.Parse(text); got != want || err != nil {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "write it like",
		"soon":                     "write it like",
		"30":                       "write it like",
		"-1h":                      "write it like",
		"1,5h":                     "write it like",
		"1h30":                     "write it like",
		"300y":                     "at most 292y",
		"99999999999999999999999s": "at most 292y",
	} {
		t.Run(text, func(t *testing.T) {
			if _, err := duration.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		})
	}
}

func TestFormat(t *testing.T) {
	for want, d := range map[string]time.Duration{
		"0s":      0,
		"1.5s":    1500 * time.Millisecond,
		"1h30m":   90 * time.Minute,
		"2d":      2 * day,
		"1y":      365 * day,
		"365d30m": 365*day + 30*time.Minute,
	} {
		if got := duration.Format(d); got != want {
			t.Errorf("Format(%v) = %q, want %q", d, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"1y 2m 3d", "1y 30min", "0.000000001s", "59.999999999s", "292y", "x"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := duration.Parse(text)
		if err != nil {
			return
		}
		if again, err := duration.Parse(duration.Format(d)); again != d || err != nil {
			t.Errorf("%v was written %q and read back as %v, %v", d, duration.Format(d), again, err)
		}
	})
}
