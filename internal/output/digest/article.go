package digest

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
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

// story is an entry, with the titles of the other feeds that had the same article.
type story struct {
	hashstore.Entry
	alsoIn []string
}

// distinct keeps the first of the items that several watches found.
func distinct(entries []hashstore.Entry, watches []hashstore.Watch) []story {
	// A link tells an item apart unless it is the watched page's own, or other items there have it too.
	type use struct {
		watchID int64
		address string
	}
	uses := map[use]int{}
	for _, w := range watches {
		uses[use{w.ID, address(w.Listing.URL)}]++
	}
	for _, entry := range entries {
		uses[use{entry.WatchID, address(entry.Link)}]++
	}

	var stories []story
	told := map[string]int{}
	for _, entry := range entries {
		key := address(entry.Link)
		if entry.Category != hashstore.Item || key == "" {
			stories = append(stories, story{Entry: entry})
			continue
		}
		if uses[use{entry.WatchID, key}] > 1 {
			key += " " + entry.Title
		}
		i, found := told[key]
		if !found || stories[i].WatchID == entry.WatchID {
			told[key] = len(stories)
			stories = append(stories, story{Entry: entry})
		} else if first := &stories[i]; first.Feed != entry.Feed && !slices.Contains(first.alsoIn, feedTitle(entry)) {
			first.alsoIn = append(first.alsoIn, feedTitle(entry))
		}
	}
	return stories
}

// address reduces a link to what two feeds that carry one article agree on.
func address(link string) string {
	u, err := url.Parse(link)
	if err != nil || u.Host == "" {
		return ""
	}
	query := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool { return strings.HasPrefix(pair, "utm_") })
	host := strings.TrimPrefix(strings.ToLower(u.Host), "www.")
	return host + strings.TrimSuffix(u.Path, "/") + "?" + strings.Join(query, "&") + "#" + u.Fragment
}

func (s story) article(now time.Time) Article {
	title := plain.Line(s.Title)
	if s.Category != hashstore.Item {
		title = strings.TrimPrefix(title, feedTitle(s.Entry)+": ") // it stands under that heading
	}
	return Article{
		Headline: prose.Linked(plain.Cut(cmp.Or(title, "Untitled"), maxHeadline), s.Link),
		Byline:   s.byline(now),
		Excerpt:  Excerpt(s.Entry),
	}
}

func (s story) byline(now time.Time) string {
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
	if len(s.alsoIn) > 0 {
		parts = append(parts, "also in "+strings.Join(s.alsoIn, ", "))
	}
	return dotted(parts...)
}

// Excerpt returns the opening of an item, or the first lines of a change.
func Excerpt(entry hashstore.Entry) []prose.Line {
	lines := prose.Parse(entry.HTML)
	if entry.Category == hashstore.Item {
		return summary(lines, plain.Line(entry.Title))
	}
	// The page's own heading often repeats the feed's title.
	lines = slices.DeleteFunc(lines, func(line prose.Line) bool { return line.Words() == feedTitle(entry) })
	var excerpt []prose.Line
	for i, line := range lines {
		if left := len(lines) - i; i == maxPassages && left > 1 {
			return append(excerpt, prose.Line{{Text: "… and " + english.Plural(left, "more line", "more lines")}})
		}
		excerpt = append(excerpt, line.Cut(maxPassage))
	}
	return excerpt
}

// The signs that open the lines of a change.
const (
	added   = "+ "
	removed = "− "
)

// IsContext reports whether a line of the excerpt only tells where a change took place.
func (a Article) IsContext(line prose.Line) bool {
	return !showsChange(line) && slices.ContainsFunc(a.Excerpt, showsChange)
}

func showsChange(line prose.Line) bool {
	return sign(line) != "" || slices.ContainsFunc(line, func(s prose.Span) bool { return s.Inserted || s.Deleted })
}

func sign(line prose.Line) string {
	words := line.Words()
	for _, mark := range []string{added, removed} {
		if strings.HasPrefix(words, mark) {
			return mark
		}
	}
	return ""
}

// summary runs an item's first paragraphs into one.
func summary(lines []prose.Line, title string) []prose.Line {
	var opening prose.Line
	length := 0
	for _, line := range lines {
		if length == 0 {
			line = afterTitle(line, title)
		}
		words := line.Words()
		if length > maxSummary {
			break
		} else if words == title || words == "" {
			continue
		}
		if length > 0 {
			opening = append(opening, prose.Span{Text: " "})
		}
		opening = append(opening, line...)
		length += utf8.RuneCountInString(words)
	}
	if length == 0 {
		return nil
	}
	return []prose.Line{opening.Cut(maxSummary)}
}

// afterTitle drops the title with which an item of a list often opens, unless it is the start of a sentence.
func afterTitle(line prose.Line, title string) prose.Line {
	words := line.Words()
	rest, opens := strings.CutPrefix(words+" ", title)
	if !opens || title == "" {
		return line
	}
	for _, separator := range []string{". ", " - ", " – ", " — ", " · ", " | "} {
		if strings.HasPrefix(rest, separator) {
			return line.Slice(len(title)+len(separator), len(words))
		}
	}
	return line
}
