package digest

import (
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/plain"
)

const momentLayout = "Mon 2 Jan 15:04"

// Title is the edition's date.
func (e *Edition) Title() string {
	return e.Made.Format("Monday 2 January 2006")
}

// Tally says in a few words how much the edition holds.
func (e *Edition) Tally() string {
	articles, feeds := 0, 0
	for _, section := range e.Sections {
		for _, feed := range section.Feeds {
			articles, feeds = articles+len(feed.Articles), feeds+1
		}
	}
	if articles == 0 {
		return "Nothing new"
	}
	return english.Plural(articles, "entry", "entries") + " in " + english.Plural(feeds, "feed", "feeds")
}

// Lead is the line under the title.
func (e *Edition) Lead() string {
	lead := e.Tally() + " since " + e.Since.Format(momentLayout) + "."
	if e.Started > 0 {
		lead += " " + english.Plural(e.Started, "watch", "watches") + " started."
	}
	if len(e.Holding) > 0 {
		lead += " A change is held until it has lasted: " + plain.Cut(strings.Join(e.Holding, ", "), maxHeadline) + "."
	}
	if len(e.Failures) > 0 {
		lead += " " + english.Plural(len(e.Failures), "watch is", "watches are") + " failing."
	}
	return lead
}

// Explain says why a watch fails, and since when.
func (e *Edition) Explain(f Failure) string {
	return f.Cause + " (since " + f.Since.In(e.Made.Location()).Format(momentLayout) + ")"
}

func dotted(parts ...string) string { return joinPresent(parts, " · ") }

func joinPresent(parts []string, separator string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}
