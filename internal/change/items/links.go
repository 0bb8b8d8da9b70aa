package items

import (
	"slices"
	"strings"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/plain"
)

var (
	// trackingParameter matches only what never names an item. Some sites number theirs with ref= or token=.
	trackingParameter = plain.Pattern(`(?i)^(?:(?:utm|mc|pk|mtm|hsa|x-amz|x-goog)[_-][^=]*|_ga|_gl|\w*clid|[gw]braid|igshid|mkt_tok|srsltid|\w*sess(?:ion)?_?id)=|` +
		`^(?:s|sid)=[0-9a-f]{32}$|^$`)
	pathParameter = plain.Pattern(`/\w+=[^/]*`)
	storyNumber   = plain.Pattern(`//(.+/)[^/]+-[^/]+-(\d{7,})(?:\.\w+|/)?$`)
	permalink     = plain.Pattern(`\d{5}|\w+(?:[-_]\w+){3}`)
)

// withoutTracking returns a link as items are compared by it. Items of one page may differ in the fragment alone.
func withoutTracking(link string) string {
	address, fragment, _ := strings.Cut(link, "#")
	address, query, _ := strings.Cut(address, "?")
	address = lines.LinkTarget(address)
	if parameters := slices.DeleteFunc(strings.Split(query, "&"), trackingParameter().MatchString); len(parameters) > 0 {
		slices.Sort(parameters)
		address += "?" + strings.Join(parameters, "&")
	}
	return address + " " + fragment
}

// linkPath returns a link's host and path, without any parameters. A story's number stands
// for the path that it ends, since sites rewrite the words before it.
func linkPath(link string) string {
	address, _, _ := strings.Cut(link, "#")
	address, _, _ = strings.Cut(address, "?")
	address = pathParameter().ReplaceAllString(address, "")
	if m := storyNumber().FindStringSubmatch(address); m != nil && !strings.HasPrefix(m[2], "20") { // not a date
		return m[1] + m[2]
	}
	return lines.LinkTarget(address)
}

// isPermalink reports whether a link ends in a long number or several words, unlike /news or /download.
func isPermalink(link string) bool {
	link = strings.TrimRight(withoutTracking(link), " ")
	return permalink().MatchString(link[strings.LastIndex(link, "/")+1:])
}
