package catalog

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
)

// Story is an entry, with the titles of the other feeds that had the same news.
type Story struct {
	hashstore.Entry
	AlsoIn []string

	watches []int64 // that found it
}

// Stories keeps the first of the entries in which several watches found the same news.
func Stories(entries []hashstore.Entry) []Story {
	const mostTried = 50 // earlier stories with the same link, as all the items of a list may have
	stories := make([]Story, 0, len(entries))
	byAddress := map[string][]int{}
next:
	for _, entry := range entries {
		key := address(entry.Link)
		earlier := byAddress[key]
		for _, i := range slices.Backward(earlier[max(len(earlier)-mostTried, 0):]) {
			if first := &stories[i]; key != "" && !slices.Contains(first.watches, entry.WatchID) && sameNews(first.Entry, entry) {
				first.watches = append(first.watches, entry.WatchID)
				if title := FeedTitle(entry); first.Feed != entry.Feed && !slices.Contains(first.AlsoIn, title) {
					first.AlsoIn = append(first.AlsoIn, title)
				}
				continue next
			}
		}
		byAddress[key] = append(earlier, len(stories))
		stories = append(stories, Story{Entry: entry, watches: []int64{entry.WatchID}})
	}
	return stories
}

// FeedTitle returns the title of an entry's feed, on one line.
func FeedTitle(entry hashstore.Entry) string { return plain.Line(cmp.Or(entry.FeedTitle, entry.Feed)) }

// Anchor returns the id of an entry on its feed's history page.
func Anchor(entry hashstore.Entry) string {
	return "entry-" + strings.TrimPrefix(entry.ID, "urn:uuid:")
}

// address reduces a link to what two feeds that carry one article agree on.
func address(link string) string {
	link, _, _ = strings.Cut(link, ":~:")
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return ""
	}
	query := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, "utm_") })
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	return host + strings.TrimSuffix(u.Path, "/") + "?" + strings.Join(query, "&") + "#" + u.Fragment
}

// sameNews compares two entries that have the same link.
func sameNews(a, b hashstore.Entry) bool {
	switch {
	case a.Category != b.Category:
		return false
	case a.Category == hashstore.Item:
		return headlinesAgree(a.Title, b.Title)
	}
	return a.Time.Sub(b.Time).Abs() <= 24*time.Hour && changedText(a) == changedText(b)
}

// headlinesAgree allows for letter case, punctuation, and words that one feed puts before or after, such as its name.
func headlinesAgree(a, b string) bool {
	words := func(title string) []string {
		return strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	}
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	const telling = 3 // fewer words, such as "Download", could be part of any headline
	return slices.Equal(short, long) || len(short) >= telling && strings.Contains(" "+strings.Join(long, " ")+" ", " "+strings.Join(short, " ")+" ")
}

var (
	markedText = plain.Pattern(`<ins>.*?</ins>|<del>.*?</del>`)
	linkTag    = plain.Pattern(`</?a\b[^>]*>`)
)

// changedText is what an entry marks as removed and added, without the context and links, which depend on a watch's options.
func changedText(e hashstore.Entry) string {
	marked := strings.Join(markedText().FindAllString(e.HTML, -1), "")
	if marked == "" {
		return strings.TrimPrefix(e.Title, FeedTitle(e)+": ") + e.HTML
	}
	return linkTag().ReplaceAllString(marked, "")
}
