package publish

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

const (
	feedsPerPage   = 500
	latestShown    = 5
	troubledNamed  = 10 // in the warning; the list that opens below it has more
	troubledListed = 500
	indexPattern   = "index-*.html"
)

type indexPage struct {
	Count                  string // of feeds, in words
	OPML                   bool
	Unreachable            moment // since when nothing could be reached
	Troubled, MoreTroubled []feedView
	Others                 int            // troubled feeds beyond those
	Contents               []contentsLink // to the sections of all pages
	Latest                 []entryView
	Sections               []section

	Number         int
	Previous, Next string
	Pages          []pageLink // empty if there is only one
}

// section is the feeds that are in the same groups.
type section struct {
	Groups  []hashstore.Group
	Removed bool
	Feeds   []feedView
}

func sectionOf(feed catalog.Feed) section {
	if feed.Removed() {
		return section{Removed: true}
	}
	return section{Groups: feed.Groups()}
}

// ID is the section's anchor.
func (s section) ID() string {
	if s.Removed {
		return "removed"
	}
	id := "feeds"
	for _, group := range s.Groups {
		id += "." + group.Name
	}
	return id
}

// Title is the section's heading.
func (s section) Title() string {
	if s.Removed {
		return "No longer watched"
	}
	titles := make([]string, len(s.Groups))
	for i, group := range s.Groups {
		titles[i] = plain.Line(group.Title)
	}
	return cmp.Or(strings.Join(titles, " · "), "Feeds")
}

type contentsLink struct {
	File, ID, Title string
	Feeds           int
}

// contents lists the sections, each with the page on which it starts.
func contents(rows []row) (links []contentsLink) {
	for i, row := range rows {
		if i == 0 || row.section != rows[i-1].section {
			section := sectionOf(*row.Feed)
			links = append(links, contentsLink{File: indexFileOf(i/feedsPerPage + 1), ID: section.ID(), Title: section.Title()})
		}
		links[len(links)-1].Feeds++
	}
	return links
}

type pageLink struct{ File, From string }

// row is a feed's place in the index.
type row struct {
	*catalog.Feed
	removed bool
	section string
}

func indexFileOf(page int) string {
	if page == 1 {
		return indexFile
	}
	return fmt.Sprintf("index-%d.html", page)
}

func (s *site) writeIndex(ctx context.Context) {
	all := s.rows()
	chunks := slices.Collect(slices.Chunk(all, feedsPerPage))
	if len(chunks) == 0 {
		chunks = [][]row{nil}
	}
	common := indexPage{Count: humanize.Comma(int64(len(s.feeds))) + " " + english.PluralWord(len(s.feeds), "feed", ""), OPML: s.BaseURL != ""}
	wanted := map[string]bool{}
	if len(chunks) > 1 {
		for i, rows := range chunks {
			wanted[indexFileOf(i+1)] = true
			common.Pages = append(common.Pages, pageLink{File: indexFileOf(i + 1), From: rows[0].label()})
		}
	}
	shared := stampOfJSON(common)
	first := common
	first.Contents, first.Unreachable = contents(all), momentOf(catalog.UnreachableSince(s.feeds))
	// The first page goes last, once the others that it links to are there.
	for i, rows := range slices.Backward(chunks) {
		page, source := common, shared
		if i == 0 {
			page, source = first, stampOfJSON(first)
			// Its news and its warning are about all feeds.
			for _, feed := range s.feeds {
				source = source.with(s.stampsOf[feed.ID].shown).with(s.stampsOf[feed.ID].entries)
			}
		} else {
			for _, row := range rows {
				source = source.with(s.stampsOf[row.ID].shown)
			}
		}
		s.refresh(ctx, source, []string{indexFileOf(i + 1)}, func() error { return s.writeIndexPage(ctx, page, i+1, rows) })
	}
	s.fail(removeUnwanted(s.Dir, indexPattern, wanted))
}

// rows orders feeds by section and then by name: those in no group first, and those off the list last.
func (s *site) rows() []row {
	rows := make([]row, len(s.feeds))
	for i := range s.feeds {
		feed := &s.feeds[i]
		rows[i] = row{Feed: feed, removed: feed.Removed()}
		if rows[i].removed {
			rows[i].section = "\xff" // after every name, since UTF-8 never holds this byte
			continue
		}
		for _, group := range feed.Groups() {
			rows[i].section += group.Name + " "
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		return cmp.Or(strings.Compare(a.section, b.section), strings.Compare(a.Name, b.Name))
	})
	return rows
}

func (r row) label() string {
	if groups := r.Groups(); len(groups) > 0 && !r.removed {
		return plain.Cut(groups[0].Title, 20) + ": " + plain.Cut(r.Title, 30)
	}
	return plain.Cut(r.Title, 50)
}

func (s *site) writeIndexPage(ctx context.Context, page indexPage, number int, rows []row) error {
	page.Number = number
	if number > 1 {
		page.Previous = indexFileOf(number - 1)
	} else if err := s.addOverview(ctx, &page); err != nil {
		return err
	}
	if number < len(page.Pages) {
		page.Next = indexFileOf(number + 1)
	}
	for i, row := range rows {
		if i == 0 || row.section != rows[i-1].section {
			page.Sections = append(page.Sections, sectionOf(*row.Feed))
		}
		last := &page.Sections[len(page.Sections)-1]
		last.Feeds = append(last.Feeds, viewOf(*row.Feed))
	}
	html, err := render("index", page)
	if err != nil {
		return err
	}
	return s.put(html, indexFileOf(number))
}

func (s *site) addOverview(ctx context.Context, page *indexPage) error {
	for _, feed := range s.feeds {
		switch view := viewOf(feed); {
		case !slices.ContainsFunc(view.Pages, pageView.Troubled):
		case len(page.Troubled) < troubledNamed:
			page.Troubled = append(page.Troubled, view)
		case len(page.MoreTroubled) < troubledListed:
			page.MoreTroubled = append(page.MoreTroubled, view)
		default:
			page.Others++
		}
	}
	const copies = 4 // leaves enough when several watches found the same news
	news, err := s.store.Entries(ctx, hashstore.EntryQuery{NewsOnly: true, NewestFirst: true, Limit: copies * latestShown})
	stories := catalog.Stories(news)
	for _, story := range stories[:min(len(stories), latestShown)] {
		view := viewOfEntry(feedfile.Feed{}, story.Entry)
		view.AlsoIn = story.AlsoIn
		view.Time = momentOf(story.Time) // an item's own date would put the list out of order
		page.Latest = append(page.Latest, view)
	}
	return err
}
