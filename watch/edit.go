package watch

import (
	"cmp"
	"strings"

	"pagefeed/internal/watchlist/wikitext"
)

// Add returns text with link on a new line at the end of the heading's section,
// which is made if the list has none of that name. With no heading the link goes
// above the first one, so that it takes no group's options.
func Add(text, link, heading string) string {
	return wikitext.Insert(text, []wikitext.Addition{{Link: link, Headings: []string{heading}}}, func(title string) string {
		return cmp.Or(Name(title), strings.TrimSpace(title)) // a heading of symbols makes no group, but is still a place
	})
}

// Remove returns text without the links of a feed, given by name or description,
// and how many they were. Links with errors go too. Prose and comments stay.
func Remove(text, feed string) (edited string, removed int) {
	name := Name(feed)
	var edits []wikitext.Edit
	new(parser).walk(text, func(l link) {
		if l.Feed == name && name != "" {
			edits = append(edits, wikitext.Edit{Start: l.start, End: l.end})
		}
	})
	return wikitext.Apply(text, edits), len(edits)
}

// Replace returns text with replacement in the place of the watch old, once under
// each heading that lists it. An empty replacement removes the watch. If old is
// not on the list, nothing changes.
func Replace(text string, old Watch, replacement string) string {
	id := old.identity()
	var edits []wikitext.Edit
	section := -1
	new(parser).walk(text, func(l link) {
		if l.skipped || l.URL != old.URL || l.identity() != id {
			return
		}
		edit := wikitext.Edit{Start: l.start, End: l.end}
		if l.heading.Line != section {
			edit.Text, section = replacement, l.heading.Line
		}
		edits = append(edits, edit)
	})
	return wikitext.Apply(text, edits)
}
