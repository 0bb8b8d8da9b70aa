package importer

import (
	"encoding/xml"
	"io"

	"pagefeed/watch"
)

const (
	namespace     = "urn:pagefeed:watchlist"
	linkAttribute = "pagefeed:watch"
)

type opml struct {
	XMLName   xml.Name `xml:"opml"`
	Version   string   `xml:"version,attr"`
	Namespace string   `xml:"xmlns:pagefeed,attr"`
	Title     string   `xml:"head>title"`
	Body      struct {
		Outlines []*outline `xml:"outline"`
	} `xml:"body"`
}

type outline struct {
	Text     string     `xml:"text,attr"`
	Title    string     `xml:"title,attr"`
	Type     string     `xml:"type,attr,omitempty"`
	URL      string     `xml:"xmlUrl,attr,omitempty"`
	Link     string     `xml:"pagefeed:watch,attr,omitempty"`
	Outlines []*outline `xml:"outline"`
}

// Export writes the watched sources as OPML, with a folder for each group. Every
// outline also holds its whole link, which other programs ignore and Read uses.
func Export(w io.Writer, list watch.List) error {
	document := opml{Version: "2.0", Namespace: namespace, Title: "pagefeed watchlist"}
	top := &document.Body.Outlines
	folders := map[string]*outline{}
	for _, watched := range list.Watches {
		source := &outline{Text: watched.Title, Title: watched.Title, Type: "rss", URL: watched.URL, Link: watched.String()}
		if len(watched.Groups) == 0 {
			*top = append(*top, source)
		}
		for _, group := range watched.Groups {
			if folders[group.Name] == nil {
				folders[group.Name] = &outline{Text: group.Title, Title: group.Title}
				*top = append(*top, folders[group.Name])
			}
			folders[group.Name].Outlines = append(folders[group.Name].Outlines, source)
		}
	}
	body, err := xml.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, xml.Header+string(body)+"\n")
	return err
}
