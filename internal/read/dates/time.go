package dates

import (
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/plain"
)

var (
	timeOfDay  = plain.Pattern(`(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?i: ?([ap])\.?m\b\.?)?`)
	zoneOffset = plain.Pattern(`(?:^ ?|GMT|UTC| )([-+−])(\d\d?):?(\d\d)?\b`)
)

// zones has the minutes east of UTC of the common abbreviations. CST is the
// American one, as in RFC 822. IST is left out: it names three zones.
var zones = map[string]int{
	"HST": -600, "AKST": -540, "AKDT": -480, "PST": -480, "PDT": -420, "MST": -420, "MDT": -360, "CST": -360, "CDT": -300,
	"EST": -300, "EDT": -240, "BRT": -180, "WEST": 60, "BST": 60, "CET": 60, "MEZ": 60, "WAT": 60, "CEST": 120, "MESZ": 120,
	"EET": 120, "SAST": 120, "EEST": 180, "MSK": 180, "EAT": 180, "PKT": 300, "ICT": 420, "WIB": 420, "HKT": 480, "SGT": 480,
	"AWST": 480, "JST": 540, "KST": 540, "ACST": 570, "AEST": 600, "ACDT": 630, "AEDT": 660, "NZST": 720, "NZDT": 780,
}

var dateThenTime = plain.Pattern(`(\d)T(\d)`)

// Parse reads a date with its time of day and zone, if it has them, and returns it
// in UTC. It returns the zero time if there is no date, or one that reads two ways.
func Parse(value string) time.Time {
	if exact, err := time.Parse(time.RFC3339, value); err == nil {
		return exact.UTC()
	}
	value = dateThenTime().ReplaceAllString(value, "$1 $2")
	date, _ := Find(value)
	if date.Time.IsZero() {
		return time.Time{}
	}
	rest := value[:date.Start] + " " + value[date.End:]
	clock := timeOfDay().FindStringSubmatch(rest)
	if clock == nil {
		return date.Time
	}
	hour := number(clock[1])
	switch strings.ToLower(clock[4]) {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	_, zone, _ := strings.Cut(rest, clock[0])
	minutes := hour*60 + number(clock[2]) - minutesEast(zone)
	return date.Time.Add(time.Duration(minutes*60+number(clock[3])) * time.Second)
}

func minutesEast(zone string) int {
	offset := zoneOffset().FindStringSubmatch(zone)
	if offset == nil {
		return zones[strings.Trim(zone, " (),")]
	}
	minutes := number(offset[2])*60 + number(offset[3])
	if offset[1] != "+" {
		return -minutes
	}
	return minutes
}

// number reads digits, and takes none for zero.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
