// Package feedfile turns entries into Atom and RSS, and reads its own Atom back.
//
// The output is well-formed whatever the text, and depends on nothing but the
// Feed given: there is no clock in it.
package feedfile

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// generator is the name by which pagefeed knows the files that it wrote.
const generator = "pagefeed"

// The extensions of the two formats.
const (
	AtomExt = ".xml"
	RSSExt  = ".rss"
)

// Feed is the content of a pair of feed files.
type Feed struct {
	ID       string
	Name     string // empty where several feeds are merged, as in a group
	Title    string
	Subtitle string
	Link     string // the page that it is about
	Page     string // stands in for a relative Link, which RSS forbids
	Self     string // its own URL without the extension; empty if unknown
	Created  time.Time
	Entries  []hashstore.Entry // newest first
}

// New returns a channel's files as they are published at base, which may be unknown.
func New(channel catalog.Channel, base string, entries []hashstore.Entry) Feed {
	f := Feed{ID: channel.ID, Title: channel.Title, Created: channel.Created, Self: Address(base, channel.Path), Entries: entries}
	if f.Page = "about:blank"; len(channel.Feeds) > 0 {
		f.Page = channel.Feeds[0].URL()
	}
	switch folder, _, _ := strings.Cut(channel.Path, "/"); folder {
	case catalog.FeedsDir, catalog.PrivateDir:
		feed := channel.Feeds[0]
		f.Name, f.Link, f.Subtitle = feed.Name, feed.URL(), "What is new at "+Public(feed.URL())
		if pages := len(feed.Current()); pages > 1 {
			f.Subtitle = fmt.Sprintf("What is new on %d pages", pages)
		}
	case catalog.GroupsDir:
		f.Link, f.Subtitle = cmp.Or(Address(base, ""), "../index.html"), "What is new on the pages in "+f.Title
	default:
		f.Link, f.Subtitle = cmp.Or(Address(base, ""), "index.html"), "What is new on every watched page"
	}
	return f
}

// Address returns the URL of a published file, or nothing if base is unknown.
func Address(base, file string) string {
	if base == "" {
		return ""
	}
	return strings.TrimRight(base, "/") + "/" + (&url.URL{Path: file}).EscapedPath()
}

// Public returns link without the user name and password that it may hold.
func Public(link string) string {
	scheme, rest, found := strings.Cut(link, "://")
	authority := rest
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		authority = rest[:end]
	}
	if at := strings.LastIndexByte(authority, '@'); found && at >= 0 {
		return scheme + "://" + rest[at+1:]
	}
	return link
}

// EntryTitle returns an entry's title in this feed. An item's own title does not
// say where it is from, so a merged feed adds that.
func (f Feed) EntryTitle(e hashstore.Entry) string {
	title := cmp.Or(plain.Line(e.Title), "Untitled")
	if f.Name == "" && e.Category == hashstore.Item {
		return plain.Line(e.FeedTitle) + ": " + title
	}
	return title
}

func (f Feed) updated() time.Time {
	if len(f.Entries) > 0 {
		return f.Entries[0].Time.UTC()
	}
	if f.Created.IsZero() {
		return time.Unix(0, 0).UTC()
	}
	return f.Created.UTC()
}

// Date returns the time under which a reader should file an entry.
func Date(e hashstore.Entry) time.Time {
	if hasOwnDate(e) {
		return e.Published.UTC()
	}
	return e.Time.UTC()
}

// longPast is the age at which a reader would sort new news far down, or file it as read.
const longPast = 14 * 24 * time.Hour

// isDated distrusts a date before 1900, which readers misread, and one in
// the future, which they hide or pin to the top.
func isDated(e hashstore.Entry) bool {
	return e.Published.Year() >= 1900 && !e.Published.After(e.Time)
}

// hasOwnDate reports whether an entry is filed under its own date, rather than when it was found.
func hasOwnDate(e hashstore.Entry) bool {
	return isDated(e) && (e.Backlog || e.Time.Sub(e.Published) < longPast)
}

// Content returns an entry's HTML, which starts with its own date if it is not filed under that.
func Content(e hashstore.Entry) string {
	if isDated(e) && !hasOwnDate(e) {
		return "<p><i>Dated " + e.Published.UTC().Format("2 January 2006") + "</i></p>\n" + e.HTML
	}
	return e.HTML
}

// Files returns the feed in both formats, for less work than Atom and RSS together.
func (f Feed) Files() (atom, rss []byte, err error) {
	contents := f.contents()
	if atom, err = f.atom(contents); err == nil {
		rss, err = f.rss(contents)
	}
	return atom, rss, err
}

// contents returns the Content of each entry, escaped.
func (f Feed) contents() [][]byte {
	contents := make([][]byte, len(f.Entries))
	for i, e := range f.Entries {
		contents[i] = escaped(Content(e))
	}
	return contents
}

// MaxSize bounds a feed file. Miniflux, for one, refuses a file over 15 MiB.
const MaxSize = 8 << 20

// Size returns no less than the bytes that an entry takes in a file of either format.
func Size(e hashstore.Entry) int {
	const markup = 700 // with its share of the file's head
	const longestEscape = len("&amp;")
	size := markup + longestEscape*(len(e.ID)+len(e.FeedTitle)+len(e.Title)+len(e.Link)+len(e.Author))
	for _, file := range e.Enclosures {
		size += 100 + longestEscape*(len(file.URL)+len(file.Type))
	}
	for _, b := range []byte(e.HTML) {
		size += 1 + len(escapes[b])
	}
	return size
}

// likelySize is a little more than a file with these contents usually takes.
func likelySize(contents [][]byte) int {
	size := 1000
	for _, content := range contents {
		size += 700 + len(content)
	}
	return size
}

// Fit returns as many of the first entries as fit in a file, and at least one.
func Fit(entries []hashstore.Entry) []hashstore.Entry {
	size := 0
	for i, e := range entries {
		if size += Size(e); size > MaxSize && i > 0 {
			return entries[:i]
		}
	}
	return entries
}
