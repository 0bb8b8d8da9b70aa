package digest

import (
	"cmp"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// An edition is for skimming, so it shows the start of an entry and links to the rest.
const (
	maxHeadline = 200 // characters
	maxSummary  = 280 // characters of an item
	maxPassage  = 500 // characters of one line of a change
	maxPassages = 10  // lines of a change
)

// justNow is how lately an entry may have been found for its time to go without saying.
const justNow = 15 * time.Minute

func newArticle(s catalog.Story, now time.Time, baseURL string) Article {
	title := plain.Line(s.Title)
	if s.Category != hashstore.Item {
		title = strings.TrimPrefix(title, catalog.FeedTitle(s.Entry)+": ") // it stands under that heading
	}
	// The history page has all of an entry, and the watched page only what stands there now.
	rest := s.Link
	if baseURL != "" {
		rest = feedfile.Address(baseURL, catalog.PlaceOf(s.Entry).History()) + "#" + catalog.Anchor(s.Entry)
	}
	return Article{
		Headline: prose.Linked(plain.Cut(cmp.Or(title, "Untitled"), maxHeadline), s.Link),
		Byline:   byline(s, now),
		Excerpt:  excerpt(s.Entry, rest),
	}
}

func byline(s catalog.Story, now time.Time) string {
	var parts []string
	if author := plain.Line(s.Author); author != "" {
		parts = append(parts, plain.Cut(author, maxHeadline))
	}
	switch published := s.Published.In(now.Location()); {
	case !published.IsZero() && published.Year() == now.Year():
		parts = append(parts, published.Format("Mon 2 Jan"))
	case !published.IsZero():
		parts = append(parts, published.Format("2 Jan 2006"))
	case now.Sub(s.Time) > justNow:
		parts = append(parts, s.Time.In(now.Location()).Format(momentLayout))
	}
	if len(s.AlsoIn) > 0 {
		parts = append(parts, "also in "+strings.Join(s.AlsoIn, ", "))
	}
	return dotted(parts...)
}
