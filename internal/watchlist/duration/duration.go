// Package duration reads and writes lengths of time as people type them:
// 90s, 1h30m, 2d, 6mo, 1y 2m 3d.
package duration

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

const (
	day   = 24 * time.Hour
	week  = 7 * day
	month = 30 * day
	year  = 365 * day

	maxLength = 100
)

var termPattern = plain.Pattern(`^(\d+(?:\.\d+)?) ?([a-z]+) ?`)

var units = map[string]time.Duration{
	"ms": time.Millisecond,
	"s":  time.Second, "sec": time.Second, "secs": time.Second, "second": time.Second, "seconds": time.Second,
	"m": time.Minute, "min": time.Minute, "mins": time.Minute, "minute": time.Minute, "minutes": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hrs": time.Hour, "hour": time.Hour, "hours": time.Hour,
	"d": day, "day": day, "days": day,
	"w": week, "week": week, "weeks": week,
	"mo": month, "month": month, "months": month,
	"y": year, "year": year, "years": year,
}

// A term is one number with its unit.
type term struct {
	count *big.Rat
	name  string
}

// Parse reads a duration. A month is 30 days and a year 365. The unit m is
// minutes, except straight after years or straight before weeks or days, where
// it is months.
func Parse(text string) (time.Duration, error) {
	if strings.TrimSpace(text) == "0" {
		return 0, nil
	}
	terms := split(text)
	if terms == nil {
		return 0, fmt.Errorf("%.40q is not a duration; write it like 90s, 30m, 1h30m, 2d, 1w, 6mo or 1y", text)
	}
	total := new(big.Rat)
	for i, t := range terms {
		size := units[t.name]
		if t.name == "m" && meansMonths(terms, i) {
			size = month
		}
		total.Add(total, t.count.Mul(t.count, big.NewRat(int64(size), 1)))
	}
	nanoseconds := new(big.Int).Quo(total.Num(), total.Denom())
	if !nanoseconds.IsInt64() {
		return 0, fmt.Errorf("%.40q is too long; a duration is at most 292y", text)
	}
	return time.Duration(nanoseconds.Int64()), nil
}

// split returns nil unless all of text is terms.
func split(text string) []term {
	if len(text) > maxLength {
		return nil
	}
	var terms []term
	for rest := strings.ToLower(strings.Join(strings.Fields(text), " ")); rest != ""; {
		match := termPattern().FindStringSubmatch(rest)
		if match == nil || units[match[2]] == 0 {
			return nil
		}
		count, _ := new(big.Rat).SetString(match[1]) // the pattern admits only decimals
		terms = append(terms, term{count, match[2]})
		rest = rest[len(match[0]):]
	}
	return terms
}

func meansMonths(terms []term, i int) bool {
	if i > 0 && units[terms[i-1].name] == year {
		return true
	}
	return i+1 < len(terms) && (units[terms[i+1].name] == week || units[terms[i+1].name] == day)
}

// Format writes d so that Parse reads it back. A negative duration is 0s.
func Format(d time.Duration) string {
	if d <= 0 {
		return "0s"
	}
	// Years stand alone, because the m of "1y30m" would be read as months.
	if d%year == 0 {
		return fmt.Sprintf("%dy", d/year)
	}
	var text strings.Builder
	for _, name := range []string{"d", "h", "m"} {
		if size := units[name]; d >= size {
			fmt.Fprintf(&text, "%d%s", d/size, name)
			d %= size
		}
	}
	if d > 0 {
		text.WriteString(strconv.FormatFloat(float64(d)/float64(time.Second), 'f', -1, 64) + "s")
	}
	return text.String()
}
