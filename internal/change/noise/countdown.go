package noise

import (
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

const spanToGo = `(?:\d{1,4} ?(?:d|days?|h|hrs?|hours?|m|mins?|minutes?|s|secs?|seconds?)\b(?:,? (?:and )?)?)+`

var (
	countdown = plain.Pattern(`(?i)\b(?:(?:ends?|starts?|begins?|opens?|closes?|expires?) in|time (?:left|remaining)):? ` + spanToGo +
		`|\b` + spanToGo + `(?:left|remaining|to go|until)\b`)
	spanPart = plain.Pattern(`(\d+) ?([dhms])`)
	unitOf   = map[string]time.Duration{"d": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second}
)

// countsDown reports whether two lines differ only in a countdown that has lost
// the time between them. One whose end was moved has not.
func countsDown(before, after string, elapsed time.Duration) bool {
	const slack = 2 * time.Minute
	was, is := countdown().FindString(before), countdown().FindString(after)
	if was == "" || is == "" || strings.Replace(before, was, blank, 1) != strings.Replace(after, is, blank, 1) {
		return false
	}
	then, coarse := timeToGo(was)
	now, fine := timeToGo(is)
	return now < then && (then-now-elapsed).Abs() < max(coarse, fine, slack)
}

// timeToGo reads a countdown, and the last unit that it names.
func timeToGo(phrase string) (total, unit time.Duration) {
	for _, part := range spanPart().FindAllStringSubmatch(strings.ToLower(phrase), -1) {
		number, _ := strconv.Atoi(part[1]) // at most four digits
		unit = unitOf[part[2]]
		total += time.Duration(number) * unit
	}
	return total, unit
}
