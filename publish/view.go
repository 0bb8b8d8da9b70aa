package publish

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/binary"
	"html/template"
	"strings"
	"sync"
	"time"

	"pagefeed/internal/document"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/output/theme"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// feedStamps has a stamp for each part of a feed that files depend on.
type feedStamps struct {
	listed   stamp // what the watchlist says
	entries  stamp
	withheld stamp
	shown    stamp // its feedView, and listed
}

func stampFeeds(feeds []catalog.Feed) map[string]feedStamps {
	all := make(map[string]feedStamps, len(feeds))
	var listed, entries, withheld []byte
	for _, f := range feeds {
		listed, entries, withheld = appendText(listed[:0], f.ID, f.Name, f.Title), entries[:0], withheld[:0]
		for _, w := range f.Watches {
			listed = appendText(binary.AppendVarint(listed, w.ID), w.Listing.URL)
			listed = binary.AppendVarint(listed, w.Listing.Removed.UnixMicro())
			for _, group := range w.Listing.Groups {
				listed = appendText(listed, group.Name, group.Title)
			}
			entries = binary.AppendVarint(entries, w.Newest)
			withheld = binary.AppendVarint(withheld, w.Status.Withheld.UnixMicro())
		}
		stamps := feedStamps{listed: stampOf(listed), entries: stampOf(entries), withheld: stampOf(withheld)}
		stamps.shown = stamps.listed.with(stampOfJSON(viewOf(f)))
		all[f.ID] = stamps
	}
	return all
}

func appendText(facts []byte, texts ...string) []byte {
	for _, text := range texts {
		facts = append(append(facts, text...), 0)
	}
	return facts
}

// feedView is what the pages say about a feed. It holds nothing that moves
// with every check, such as its time, or every pass would rewrite them.
type feedView struct {
	Name, Title string
	Changed     moment
	Pages       []pageView
}

type pageView struct {
	URL    string
	Health catalog.Health
	Since  moment // of failing or being off the list
	Cause  string

	Reading string    // the current price or number
	Read    time.Time // since when it has held
	Bounds  string
}

func viewOf(feed catalog.Feed) feedView {
	view := feedView{Name: feed.Name, Title: feed.Title}
	for _, w := range feed.Watches {
		view.Changed = max(view.Changed, momentOf(w.Status.Changed))
	}
	for _, w := range feed.Current() {
		page := pageView{URL: feedfile.Public(w.Listing.URL), Health: catalog.HealthOf(w)}
		if followed := document.DecodeFollowed(w.Status.Followed); followed != nil {
			page.Reading, page.Read, page.Bounds = followed.Last.String(), followed.Last.Time, followed.Bounds.String()
		}
		switch page.Health {
		case catalog.Removed:
			page.Since = momentOf(w.Listing.Removed)
		case catalog.Waiting, catalog.Failing, catalog.Paused:
			page.Since, page.Cause = momentOf(w.Status.FailingSince), w.Status.Error
		}
		view.Pages = append(view.Pages, page)
	}
	return view
}

// Short is the page's address without its scheme and "www.".
func (p pageView) Short() string {
	_, address, _ := strings.Cut(p.URL, "://")
	return plain.Cut(plain.Line(strings.TrimSuffix(strings.TrimPrefix(address, "www."), "/")), 70)
}

// Fine reports whether there is nothing to say about the page's health.
func (p pageView) Fine() bool { return p.Health == catalog.OK }

// Troubled reports whether the page needs its operator.
func (p pageView) Troubled() bool {
	return p.Cause != "" || p.Health == catalog.Failing || p.Health == catalog.Paused || p.Health == catalog.Broken
}

// moment is a time in Unix seconds, and zero for none. Pages show it in UTC,
// because they have no script to ask the visitor's zone.
type moment int64

func momentOf(t time.Time) moment {
	if t.IsZero() {
		return 0
	}
	return moment(t.Unix())
}

// String is the time for people.
func (m moment) String() string { return time.Unix(int64(m), 0).UTC().Format("2 Jan 2006, 15:04 UTC") }

// ISO is the time for programs.
func (m moment) ISO() string { return time.Unix(int64(m), 0).UTC().Format(time.RFC3339) }

var (
	//go:embed pages.html
	pageSource string
	//go:embed pages.css
	pageStyle string
)

// pages are parsed on first use, which a pass with no news never comes to.
var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{"line": plain.Line}).Parse(pageSource))
})

func render[T indexPage | historyPage](name string, page T) ([]byte, error) {
	var out bytes.Buffer
	err := pages().ExecuteTemplate(&out, name, page)
	return out.Bytes(), err
}

func styleSheet() []byte { return []byte("/* Written by pagefeed. */\n" + theme.CSS + pageStyle) }

func (s *site) writeStyle(ctx context.Context) {
	style := styleSheet()
	s.refresh(ctx, stampOf(style), []string{styleFile}, func() error { return s.put(style, styleFile) })
}
