package feedfile

import (
	"encoding/xml"
	"strconv"
	"strings"
	"time"

	"pagefeed/hashstore"
)

// Parse reads what Feed.Atom wrote; ok is false for anything else. Of a
// damaged file it returns the entries that come before the damage.
func Parse(atom []byte) (feed Feed, ok bool) {
	var file atomFeed
	_ = xml.Unmarshal(atom, &file) // it keeps what it had read when it failed
	if file.Generator != Generator || file.Id == "" {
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
	e := hashstore.Entry{ID: a.Id, Title: a.Title, Category: a.Category.Term, Backlog: a.Backlog}
	e.Time, _ = time.Parse(time.RFC3339, a.Updated)
	e.Published, _ = time.Parse(time.RFC3339, a.Published)
	if a.Content != nil {
		e.HTML = a.Content.Content
	}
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
