package feedfile

import (
	"cmp"
	"encoding/xml"
	"html"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/feeds"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
)

// RSSType is the media type of an RSS file.
const RSSType = "application/rss+xml"

type rssFile struct {
	XMLName    xml.Name   `xml:"rss"`
	Version    string     `xml:"version,attr"`
	Atom       string     `xml:"xmlns:atom,attr"`
	DublinCore string     `xml:"xmlns:dc,attr"`
	Channel    rssChannel `xml:"channel"`
}

type rssChannel struct {
	Generator string `xml:"generator"`
	feeds.RssFeed
	Self  *rssSelf  `xml:"atom:link"`
	Items []rssItem `xml:"item"`
}

type rssSelf struct {
	Href string `xml:"href,attr"`
	Rel  string `xml:"rel,attr"`
	Type string `xml:"type,attr"`
}

type rssItem struct {
	feeds.RssItem
	Description content `xml:"description"`
	Creator     string  `xml:"dc:creator,omitempty"` // RSS's own author must be a mail address
}

// RSS returns the feed as RSS 2.0.
func (f Feed) RSS() ([]byte, error) { return f.rss(f.contents()) }

func (f Feed) rss(contents [][]byte) ([]byte, error) {
	if !strings.Contains(f.Link, "://") {
		f.Link = f.Page
	}
	channel := rssChannel{
		Generator: generator,
		RssFeed: feeds.RssFeed{
			Title:         plain.Line(f.Title),
			Link:          Public(f.Link),
			Description:   html.EscapeString(plain.Line(f.Subtitle)), // readers take it for HTML
			LastBuildDate: f.updated().Format(time.RFC1123Z),
		},
	}
	if f.Self != "" {
		channel.Self = &rssSelf{Rel: "self", Type: RSSType, Href: f.Self + RSSExt}
	}
	channel.Items = make([]rssItem, len(f.Entries))
	for i, e := range f.Entries {
		channel.Items[i] = f.rssItem(e, contents[i])
	}
	return encode(rssFile{Version: "2.0", Atom: atomNamespace, DublinCore: "http://purl.org/dc/elements/1.1/", Channel: channel}, likelySize(contents))
}

func (f Feed) rssItem(e hashstore.Entry, escaped []byte) rssItem {
	item := rssItem{
		RssItem: feeds.RssItem{
			Title:    f.EntryTitle(e),
			Link:     Public(cmp.Or(e.Link, f.Link)),
			Category: string(e.Category),
			Guid:     &feeds.RssGuid{Id: e.ID, IsPermaLink: "false"},
			PubDate:  Date(e).Format(time.RFC1123Z),
		},
		Description: content{Escaped: escaped},
		Creator:     plain.Line(e.Author),
	}
	// An item may have one enclosure, and must state its length and type.
	if len(e.Enclosures) > 0 {
		file := e.Enclosures[0]
		item.Enclosure = &feeds.RssEnclosure{
			Url:    Public(file.URL),
			Length: strconv.FormatInt(max(file.Length, 0), 10),
			Type:   cmp.Or(file.Type, "application/octet-stream"),
		}
	}
	return item
}
