package feedfile

import (
	"encoding/xml"

	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// OPMLFile is where the list of subscriptions is published.
const OPMLFile = "feeds.opml"

type opmlFile struct {
	XMLName xml.Name `xml:"opml"`
	Version string   `xml:"version,attr"`
	Title   string   `xml:"head>title"`
	Body    outline  `xml:"body"`
}

type outline struct {
	Text     string    `xml:"text,attr,omitempty"`
	Title    string    `xml:"title,attr,omitempty"`
	Type     string    `xml:"type,attr,omitempty"`
	Feed     string    `xml:"xmlUrl,attr,omitempty"`
	Page     string    `xml:"htmlUrl,attr,omitempty"`
	Outlines []outline `xml:"outline"`
}

// OPML lists each feed that is on the watchlist once, in a folder named after
// its first group, since few readers take nested folders or a feed in two.
func OPML(base string, feeds []catalog.Feed) ([]byte, error) {
	var body outline
	folders := map[string]int{}
	for _, feed := range feeds {
		if feed.Removed() {
			continue
		}
		parent := &body
		if groups := feed.Groups(); len(groups) > 0 {
			if _, found := folders[groups[0].Name]; !found {
				folders[groups[0].Name] = len(body.Outlines)
				title := plain.Line(groups[0].Title)
				body.Outlines = append(body.Outlines, outline{Text: title, Title: title})
			}
			parent = &body.Outlines[folders[groups[0].Name]]
		}
		title := plain.Line(feed.Title)
		parent.Outlines = append(parent.Outlines, outline{
			Text: title, Title: title, Type: "rss",
			Feed: Address(base, "feeds/"+feed.Name+AtomExt),
			Page: Public(feed.URL()),
		})
	}
	return encode(opmlFile{Version: "2.0", Title: generator, Body: body}, 0)
}
