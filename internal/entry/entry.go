// Package entry words what a check found, and makes it safe to publish.
package entry

import (
	"strings"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
)

// News is one thing to report.
type News struct {
	Title   string // what changed, such as "44.90 → 38.50", or an item's own title
	Link    string
	HTML    string         // safe to show
	Item    *document.Item // nil for a change to a page
	Backlog bool           // the item was there at the first check
}

// OfChange is the news that a page has changed. With highlight, its link leads to the changed text.
func OfChange(report diff.Report, pageURL string, highlight bool) News {
	link := pageURL
	if highlight && strings.Contains(link, "#") {
		// After a fragment of the page's own, the directive follows without a second "#".
		link += strings.TrimPrefix(report.Fragment, "#")
	} else if highlight {
		link += report.Fragment
	}
	return News{Title: report.Title, Link: link, HTML: report.HTML}
}
