package publish

import (
	"cmp"
	"context"
	"html/template"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
)

// withheldShown bounds the list for a feed of many noisy pages.
const withheldShown = 100

type historyPage struct {
	feedView
	Place    catalog.Place
	Charts   []chartView
	Section  section
	Address  string // of its Atom file, if that is known
	Entries  []entryView
	More     bool // older entries are stored
	Withheld []withheldView
}

type entryView struct {
	Anchor, Feed        string
	Title, Link, Author string
	Category            hashstore.Category
	Time                moment
	Content             template.HTML
	Files, AlsoIn       []string
}

type withheldView struct {
	Rule, Text, Advice string
	Page               string // where the feed has several
	Time               moment
}

func (s *site) writeHistory(ctx context.Context, feed catalog.Feed, file feedfile.Feed, more bool) error {
	page, err := s.historyPage(ctx, feed, file, more)
	for _, place := range feed.Places() {
		if err == nil {
			err = s.put(page, place.History())
		}
	}
	return err
}

func (s *site) historyPage(ctx context.Context, feed catalog.Feed, file feedfile.Feed, more bool) ([]byte, error) {
	page := historyPage{feedView: viewOf(feed), Place: feed.Place(), More: more}
	var err error
	if page.Charts, err = s.writeReadings(ctx, feed); err != nil {
		return nil, err
	}
	page.Section = sectionOf(feed)
	if file.Self != "" {
		page.Address = file.Self + feedfile.AtomExt
	}
	for _, story := range catalog.Stories(file.Entries) {
		entry := viewOfEntry(file, story.Entry)
		if entry.Content = template.HTML(feedfile.Content(story.Entry)); story.Category == hashstore.Item {
			entry.Content = balanced(entry.Content) // it is the only kind with a site's own markup
		}
		page.Entries = append(page.Entries, entry)
	}
	for i, w := range feed.Current() {
		if w.Status.Withheld.IsZero() {
			continue
		}
		withheld, err := s.store.Withheld(ctx, w.ID)
		if err != nil {
			return nil, err
		}
		for _, held := range withheld {
			view := withheldView{Rule: held.Rule, Text: held.Text, Advice: held.Advice, Time: momentOf(held.Time)}
			if len(page.Pages) > 1 {
				view.Page = page.Pages[i].Short()
			}
			page.Withheld = append(page.Withheld, view)
		}
	}
	slices.SortStableFunc(page.Withheld, func(a, b withheldView) int { return cmp.Compare(b.Time, a.Time) })
	page.Withheld = page.Withheld[:min(len(page.Withheld), withheldShown)]
	return render("history", page)
}

func viewOfEntry(file feedfile.Feed, e hashstore.Entry) entryView {
	view := entryView{
		Anchor: catalog.Anchor(e), Feed: e.Feed,
		Title: file.EntryTitle(e), Link: feedfile.Public(e.Link), Author: e.Author,
		Category: e.Category, Time: momentOf(feedfile.Date(e)),
	}
	for _, enclosure := range e.Enclosures {
		view.Files = append(view.Files, feedfile.Public(enclosure.URL))
	}
	return view
}

// balanced closes what an entry's HTML leaves open and drops its stray end
// tags. Safe HTML may have both, and would then spill over the rest of the page.
func balanced(content template.HTML) template.HTML {
	nodes, err := html.ParseFragment(strings.NewReader(string(content)), &html.Node{Type: html.ElementNode, Data: "div", DataAtom: atom.Div})
	var out strings.Builder
	for _, node := range nodes {
		err = cmp.Or(err, html.Render(&out, node))
	}
	if err != nil {
		return "<p>This entry is nested too deeply to be shown here. The feed has it.</p>"
	}
	return template.HTML(out.String())
}
