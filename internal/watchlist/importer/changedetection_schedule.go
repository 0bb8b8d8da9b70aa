package importer

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"pagefeed/internal/watchlist/duration"
)

const day = 24 * time.Hour

func (store datastore) addSchedule(d *draft, w record) {
	const useDefault = "time_between_check_use_default"
	every, week := durationOf(field[record](w, "time_between_check")), field[record](w, "time_schedule_limit")
	if w.has(useDefault) || every == 0 {
		every = durationOf(field[record](store.Settings.Requests, "time_between_check"))
	}
	if w.has(useDefault) {
		week = field[record](store.Settings.Requests, "time_schedule_limit")
	}
	if every > 0 {
		d.set("time_between_check", "every", duration.Format(every))
	}
	if week.has("enabled") {
		d.addWeek(week, store.Settings.Application.text("scheduler_timezone_default"))
	}
}

// durationOf adds up a record's units, whose counts may be numbers, strings or null.
func durationOf(r record) time.Duration {
	var total time.Duration
	for name, unit := range map[string]time.Duration{"weeks": 7 * day, "days": day, "hours": time.Hour, "minutes": time.Minute, "seconds": time.Second} {
		if count, err := strconv.ParseFloat(strings.Trim(string(r[name]), `"`), 64); err == nil && count > 0 {
			total += time.Duration(min(count*float64(unit), float64(50*365*day)))
		}
	}
	return total
}

// addWeek carries over the daily windows, joining days that have the same one.
func (d *draft) addWeek(week record, defaultZone string) {
	var clauses []string
	first, previous := "", ""
	for i := range 7 {
		name := strings.ToLower(time.Weekday((i + 1) % 7).String())
		window := windowOf(field[record](week, name))
		switch window {
		case "":
		case previous:
			clauses[len(clauses)-1] = first + "-" + name[:3] + " " + window
		default:
			first = name[:3]
			clauses = append(clauses, first+" "+window)
		}
		previous = window
	}
	if len(clauses) == 0 {
		d.omit("time_schedule_limit")
		return
	}
	d.set("time_schedule_limit", "during", strings.Join(clauses, "; "))
	if zone := cmp.Or(week.text("timezone"), defaultZone); zone != "" {
		d.omit("the time zone " + zone + " (during= is in local time)")
	}
}

func windowOf(r record) string {
	start, err := time.Parse("15:04", r.text("start_time"))
	length := durationOf(field[record](r, "duration"))
	if !r.has("enabled") || err != nil || length < time.Minute {
		return ""
	}
	if length >= day && start.Hour()+start.Minute() == 0 {
		return "00:00-24:00"
	}
	return fmt.Sprintf("%s-%s", start.Format("15:04"), start.Add(min(length, day-time.Minute)).Format("15:04"))
}
