// Package digest makes editions: what is new since the last one, by group and
// feed, to read in a terminal, in a browser or as mail.
package digest

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// Edition is a digest, ready to show. Its text is free of control characters.
type Edition struct {
	Made     time.Time // in the reader's zone
	Since    time.Time // the edition before it, or the start of its period
	Sections []Section
	Started  int      // watches that had their first check
	Holding  []string // the titles of the watches with a change that has yet to last
	Failures []Failure
	Site     string // where the feeds are published, if that is known
}

// Section is the news of one group. The feeds under no heading come first, with no title.
type Section struct {
	Title string
	Feeds []Feed
}

// Feed is the news of one feed.
type Feed struct {
	Title    string
	Articles []Article
}

// Article is an entry as an edition shows it.
type Article struct {
	Headline prose.Span
	Byline   string
	Excerpt  []prose.Line
}

// Failure is a watch whose last check failed.
type Failure struct {
	Title string    `json:"title"`
	URL   string    `json:"url"`
	Cause string    `json:"cause"`
	Since time.Time `json:"since"`
}

// Material is what an edition is made from.
type Material struct {
	Made, Since time.Time
	Entries     []hashstore.Entry // oldest first
	Watches     []hashstore.Watch // all that the edition covers
	BaseURL     string
}

// Compose lays entries out by group and feed, and lists the failing watches.
func Compose(m Material) *Edition {
	edition := &Edition{Made: m.Made, Since: m.Since.In(m.Made.Location()), Failures: failures(m.Watches), Site: prose.Link(m.BaseURL)}
	for _, w := range m.Watches {
		if w.Status.Holding && w.Status.Error == "" && w.Listing.Removed.IsZero() {
			edition.Holding = append(edition.Holding, plain.Line(cmp.Or(w.Listing.Title, w.Listing.URL)))
		}
	}
	var news []hashstore.Entry
	for _, entry := range m.Entries {
		switch entry.Category {
		case hashstore.Started:
			edition.Started++
		case hashstore.Failing: // an outage that lasts is among the failures
		default:
			news = append(news, entry)
		}
	}
	stories := catalog.Stories(news)
	homes := homeGroups(m.Watches)
	home := func(s catalog.Story) hashstore.Group { return homes[s.WatchID] }
	slices.SortStableFunc(stories, func(a, b catalog.Story) int {
		return cmp.Or(compareTitles(home(a).Title, home(b).Title), cmp.Compare(home(a).Name, home(b).Name),
			compareTitles(a.FeedTitle, b.FeedTitle), cmp.Compare(a.Feed, b.Feed))
	})
	for i, s := range stories {
		opensSection := i == 0 || home(s).Name != home(stories[i-1]).Name
		if opensSection {
			edition.Sections = append(edition.Sections, Section{Title: plain.Line(home(s).Title)})
		}
		section := &edition.Sections[len(edition.Sections)-1]
		if opensSection || s.Feed != stories[i-1].Feed {
			section.Feeds = append(section.Feeds, Feed{Title: catalog.FeedTitle(s.Entry)})
		}
		feed := &section.Feeds[len(section.Feeds)-1]
		feed.Articles = append(feed.Articles, newArticle(s, m.Made, m.BaseURL))
	}
	return edition
}

// homeGroups picks one section for each watch: its smallest group, which says most about it.
func homeGroups(watches []hashstore.Watch) map[int64]hashstore.Group {
	sizes := map[string]int{}
	for _, w := range watches {
		for _, group := range w.Listing.Groups {
			sizes[group.Name]++
		}
	}
	homes := map[int64]hashstore.Group{}
	for _, w := range watches {
		for i, group := range w.Listing.Groups {
			if i == 0 || sizes[group.Name] <= sizes[homes[w.ID].Name] {
				homes[w.ID] = group
			}
		}
	}
	return homes
}

func failures(watches []hashstore.Watch) []Failure {
	var all []Failure
	for _, w := range watches {
		if w.Status.Error != "" && w.Listing.Removed.IsZero() {
			all = append(all, Failure{
				Title: plain.Line(cmp.Or(w.Listing.Title, w.Listing.URL)),
				URL:   prose.Link(w.Listing.URL),
				Cause: plain.Cut(plain.Line(w.Status.Error), maxHeadline),
				Since: cmp.Or(w.Status.FailingSince, w.Status.Checked),
			})
		}
	}
	slices.SortStableFunc(all, func(a, b Failure) int { return compareTitles(a.Title, b.Title) })
	return all
}

func compareTitles(a, b string) int {
	return cmp.Compare(strings.ToLower(a), strings.ToLower(b))
}
