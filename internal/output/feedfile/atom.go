package feedfile

import (
	"bytes"
	"encoding/xml"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gorilla/feeds"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
)

const (
	atomNamespace = "http://www.w3.org/2005/Atom"
	// AtomType is the media type of an Atom file.
	AtomType = "application/atom+xml"
)

// The fields beside an embedded type replace those of the same name in it.
type atomFeed struct {
	Generator string `xml:"generator"`
	feeds.AtomFeed
	Links   []feeds.AtomLink `xml:"link"`
	Origin  origin           `xml:"urn:x-pagefeed origin"`
	Entries []atomEntry      `xml:"entry"`
}

// origin is what a new state needs to take a feed over, and Atom has no place for.
type origin struct {
	Name    string    `xml:"name,attr,omitempty"`
	Created time.Time `xml:"created,attr"`
}

type atomEntry struct {
	feeds.AtomEntry
	Links    []feeds.AtomLink `xml:"link"` // the library's can be written but not read
	Content  content          `xml:"content"`
	Category atomCategory     `xml:"category"`
	Backlog  bool             `xml:"urn:x-pagefeed backlog,omitempty"`
}

// content is an entry's HTML. It is most of a file, and encoding/xml is slow to escape it.
type content struct {
	Type    string `xml:"type,attr,omitempty"`
	Escaped []byte `xml:",innerxml"` // for writing
	Text    string `xml:",chardata"` // for reading
}

// escaped returns text as XML holds it, with a replacement for each character that XML forbids.
func escaped(text string) []byte {
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "\uFFFD")
	}
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\uFFFE", "\uFFFD"), "\uFFFF", "\uFFFD")
	out, copied := make([]byte, 0, len(text)*5/4), 0
	for i := range len(text) {
		if escape := escapes[text[i]]; escape != "" {
			out, copied = append(append(out, text[copied:i]...), escape...), i+1
		}
	}
	return append(out, text[copied:]...)
}

var escapes = func() (escapes [256]string) {
	for control := range ' ' {
		escapes[control] = "\uFFFD"
	}
	escapes['\t'], escapes['\n'], escapes['\r'], escapes['&'], escapes['<'], escapes['>'] = "", "", "&#xD;", "&amp;", "&lt;", "&gt;"
	return escapes
}()

type atomCategory struct {
	Term hashstore.Category `xml:"term,attr"`
}

// Atom returns the feed as Atom 1.0.
func (f Feed) Atom() ([]byte, error) { return f.atom(f.contents()) }

func (f Feed) atom(contents [][]byte) ([]byte, error) {
	feed := atomFeed{
		Generator: generator,
		AtomFeed: feeds.AtomFeed{
			Xmlns:    atomNamespace,
			Id:       f.ID,
			Title:    plain.Line(f.Title),
			Subtitle: plain.Line(f.Subtitle),
			Updated:  f.updated().Format(time.RFC3339),
			Author:   atomAuthor(generator),
		},
		Links:  alternate(f.Link),
		Origin: origin{Name: f.Name, Created: f.Created.UTC()},
	}
	if f.Self != "" {
		feed.Links = append(feed.Links, feeds.AtomLink{Rel: "self", Type: AtomType, Href: f.Self + AtomExt})
	}
	feed.Entries = make([]atomEntry, len(f.Entries))
	for i, e := range f.Entries {
		feed.Entries[i] = f.atomEntry(e, contents[i])
	}
	return encode(feed, likelySize(contents))
}

func (f Feed) atomEntry(e hashstore.Entry, escaped []byte) atomEntry {
	entry := atomEntry{
		AtomEntry: feeds.AtomEntry{
			Id:      e.ID,
			Title:   f.EntryTitle(e),
			Updated: e.Time.UTC().Format(time.RFC3339),
			Author:  atomAuthor(plain.Line(e.Author)),
		},
		Links:    alternate(e.Link),
		Content:  content{Type: "html", Escaped: escaped},
		Category: atomCategory{Term: e.Category},
		Backlog:  e.Backlog,
	}
	if hasOwnDate(e) {
		entry.Published = Date(e).Format(time.RFC3339)
	}
	for _, file := range e.Enclosures {
		link := feeds.AtomLink{Rel: "enclosure", Href: Public(file.URL), Type: file.Type}
		if file.Length > 0 {
			link.Length = strconv.FormatInt(file.Length, 10)
		}
		entry.Links = append(entry.Links, link)
	}
	return entry
}

func alternate(link string) []feeds.AtomLink {
	if link == "" {
		return nil
	}
	return []feeds.AtomLink{{Rel: "alternate", Href: Public(link)}}
}

func atomAuthor(name string) *feeds.AtomAuthor {
	if name == "" {
		return nil
	}
	return &feeds.AtomAuthor{AtomPerson: feeds.AtomPerson{Name: name}}
}

// encode leaves it to encoding/xml to replace the characters that XML forbids.
// That does not happen inside CDATA, so no field here uses it. size is a guess at the length.
func encode[T atomFeed | rssFile | opmlFile](document T, size int) ([]byte, error) {
	out := bytes.NewBuffer(append(make([]byte, 0, size), xml.Header...))
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	err := encoder.Encode(document)
	return append(out.Bytes(), '\n'), err
}

// Parse reads what Feed.Atom wrote; ok is false for anything else. Of a
// damaged file it returns the entries that come before the damage.
func Parse(atom []byte) (feed Feed, ok bool) {
	var file atomFeed
	_ = xml.Unmarshal(atom, &file) // it keeps what it had read when it failed
	if file.Generator != generator || file.Id == "" {
		return Feed{}, false
	}
	feed = Feed{ID: file.Id, Name: file.Origin.Name, Title: file.Title, Subtitle: file.Subtitle, Created: file.Origin.Created}
	for _, link := range file.Links {
		switch link.Rel {
		case "alternate":
			feed.Link = link.Href
		case "self":
			feed.Self = strings.TrimSuffix(link.Href, AtomExt)
		}
	}
	for _, entry := range file.Entries {
		if e := entry.stored(); e.ID != "" && !e.Time.IsZero() {
			feed.Entries = append(feed.Entries, e)
		}
	}
	return feed, true
}

// stored leaves at zero what it cannot read.
func (a atomEntry) stored() hashstore.Entry {
	e := hashstore.Entry{ID: a.Id, Title: a.Title, HTML: a.Content.Text, Category: a.Category.Term, Backlog: a.Backlog}
	e.Time, _ = time.Parse(time.RFC3339, a.Updated)
	e.Published, _ = time.Parse(time.RFC3339, a.Published)
	if a.Author != nil {
		e.Author = a.Author.Name
	}
	for _, link := range a.Links {
		switch link.Rel {
		case "alternate":
			e.Link = link.Href
		case "enclosure":
			length, _ := strconv.ParseInt(link.Length, 10, 64)
			e.Enclosures = append(e.Enclosures, hashstore.Enclosure{URL: link.Href, Type: link.Type, Length: length})
		}
	}
	return e
}
