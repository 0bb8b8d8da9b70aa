// Package dates reads dates as pages write them.
package dates

import (
	"strings"
	"time"

	"pagefeed/internal/plain"
)

// Month names in English, German, French, Spanish, Portuguese, Italian, Dutch and Russian.
var months = func() map[string]time.Month {
	months := map[string]time.Month{}
	for i, names := range []string{
		"jan january januar jänner janvier janv enero ene janeiro gennaio gen januari января январь",
		"feb february februar février févr febrero fevereiro fev febbraio februari февраля февраль",
		"mar march märz mär mars mrt marzo março maart марта март",
		"apr april avril avr abril abr aprile апреля апрель",
		"may mai mayo maio maggio mag mei мая май",
		"jun june juni juin junio junho giugno giu июня июнь",
		"jul july juli juillet juil julio julho luglio lug июля июль",
		"aug august août agosto ago augustus августа август",
		"sep sept september septembre septiembre setembro settembre сентября сентябрь",
		"oct october oktober okt octobre octubre outubro ottobre ott октября октябрь",
		"nov november novembre noviembre novembro ноября ноябрь",
		"dec december dezember dez décembre déc diciembre dic dezembro dicembre декабря декабрь",
	} {
		for name := range strings.FieldsSeq(names) {
			months[name] = time.Month(i + 1)
		}
	}
	return months
}()

var (
	// Year matches a year.
	Year = plain.Pattern(`\b(?:19|20)\d\d\b`)

	// The forms of a date, each as it stands before or after the year.
	monthDayAfterYear  = plain.Pattern(`^(?:[-/.] ?|\s*[年년]\s*)(\d\d?|[A-Za-z]{3})(?:[-/.] ?|\s*[月월]\s*)(\d\d?)(?:\s*[日일]|\b|T)`)
	monthAfterYear     = plain.Pattern(`^(?:[-/.](\d\d)(?:$|[\s:\])])|\s*[年년]\s*(\d\d?)\s*[月월])`)
	numbersBeforeYear  = plain.Pattern(`\b(\d\d?)([-/.]) ?(\d\d?)[-/.] ?$`)
	dayMonthBeforeYear = plain.Pattern(`\b(\d\d?)(?:st|nd|rd|th|er)?[-./ ]+(?:de |of )?(\pL+)[-./, ]+(?:de )?$`)
	monthDayBeforeYear = plain.Pattern(`(\pL+)[. ]+(?:(\d\d?)(?:st|nd|rd|th)?)?[, ]*$`)
	dayAndMonth        = plain.Pattern(`\b\d\d?[. ]+(\pL{3,})|(\pL{3,})[. ]+\d\d?\b`)
)

// A Date is a date at text[Start:End].
type Date struct {
	Time       time.Time // zero if it is ambiguous, as 03/04/2025 is
	HasDay     bool
	Start, End int
}

// Find returns the first date in text that has a year and a month.
func Find(text string) (Date, bool) {
	for _, year := range Year().FindAllStringIndex(text, 8) {
		if date, ok := dateAroundYear(text, year[0], year[1]); ok {
			return date, true
		}
	}
	return Date{}, false
}

func dateAroundYear(text string, start, end int) (Date, bool) {
	const reach = 32 // bytes of a date on either side of its year
	before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
	year := number(text[start:end])
	var month, day string
	ambiguous := false
	if m := monthDayAfterYear().FindStringSubmatch(after); m != nil {
		month, day, end = m[1], m[2], end+len(m[0])
	} else if m := numbersBeforeYear().FindStringSubmatch(before); m != nil {
		day, month, start = m[1], m[3], start-len(m[0])
		if Month(month) == 0 {
			day, month = month, day
		}
		ambiguous = m[2] != "." && Month(day) != 0 && Month(day) != Month(month)
	} else if m := dayMonthBeforeYear().FindStringSubmatch(before); m != nil && Month(m[2]) != 0 {
		day, month, start = m[1], m[2], start-len(m[0])
	} else if m := monthDayBeforeYear().FindStringSubmatch(before); m != nil && Month(m[1]) != 0 {
		month, day, start = m[1], m[2], start-len(m[0])
	} else if m := monthAfterYear().FindStringSubmatch(after); m != nil {
		month, end = m[1]+m[2], end+len(m[0])
	}
	dayNumber := number(day)
	found := time.Date(year, Month(month), max(dayNumber, 1), 0, 0, 0, 0, time.UTC)
	if found.Month() != Month(month) || day != "" && dayNumber == 0 {
		return Date{}, false
	}
	if ambiguous {
		found = time.Time{}
	}
	return Date{Time: found, HasDay: day != "", Start: start, End: end}, true
}

// Month reads a month's name or number, and returns zero if it is neither.
func Month(word string) time.Month {
	if n := number(word); n > 0 && n <= 12 {
		return time.Month(n)
	}
	return months[strings.ToLower(word)]
}

// HasDayAndMonth reports whether a short text has a date without a year, such as "30 Jan".
func HasDayAndMonth(text string) bool {
	if len(text) > 24 {
		return false
	}
	m := dayAndMonth().FindStringSubmatch(text)
	return m != nil && Month(m[1]+m[2]) != 0
}

// IsOnly reports whether a line says when, and nothing else: "2024", "Posted 3 May 2024".
func IsOnly(line string) bool {
	if len(line) > 60 {
		return false
	}
	switch date, ok := Find(line); {
	case ok:
		line = line[:date.Start] + line[date.End:]
	case HasDayAndMonth(line):
		line = dayAndMonth().ReplaceAllString(line, "")
	case Year().MatchString(line):
		line = Year().ReplaceAllString(line, "")
	default:
		return false
	}
	return aroundDate().MatchString(line)
}

var aroundDate = plain.Pattern(`(?i)^(?:[^\pL\d]|\d\d?:\d\d(?::\d\d)?|posted|published|updated|date|year|on|at|in|and|before|earlier|[ap]m|utc|gmt|年|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)*$`)
