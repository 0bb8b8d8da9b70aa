package feed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mmcdole/gofeed"
	atomfeed "github.com/mmcdole/gofeed/atom"
	jsonfeed "github.com/mmcdole/gofeed/json"
	"github.com/mmcdole/gofeed/rss"
	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/xmlscan"
)

// parsedFeed is what this file, the only one that knows gofeed, makes of a feed.
// Titles and bodies are markup, and links may be relative.
type parsedFeed struct {
	title, author, site string
	items               []document.Item
}

func parseXMLFeed(text []byte, atom bool) (parsedFeed, error) {
	if atom {
		return parseAtom(text)
	}
	return parseRSS(text)
}

func parseRSS(text []byte) (parsedFeed, error) {
	source, err := new(rss.Parser).Parse(bytes.NewReader(text))
	if err != nil {
		return parsedFeed{}, err
	}
	common, err := (&gofeed.DefaultRSSTranslator{DisableContentImageScan: true}).Translate(source)
	if err != nil {
		return parsedFeed{}, err
	}
	feed := parsedFeed{title: asMarkup(common.Title, false), site: common.Link}
	for i, entry := range common.Items {
		item := commonItem(entry)
		item.Title = asMarkup(entry.Title, false)
		item.HTML = cmp.Or(entry.Content, xhtmlBody(text), entry.Description, asMarkup(mediaDescription(entry), false))
		if guid := source.Items[i].GUID; guid != nil && guid.IsPermalink != "false" && strings.HasPrefix(guid.Value, "http") {
			item.Link = cmp.Or(item.Link, guid.Value)
		}
		feed.items = append(feed.items, item)
	}
	return feed, nil
}

// htmlElement finds the Atom elements that hold markup, which gofeed does not tell.
var htmlElement = plain.Pattern(`^<[^<>]*\stype\s*=\s*["'][^"']*html`)

func parseAtom(text []byte) (parsedFeed, error) {
	source, err := new(atomfeed.Parser).Parse(bytes.NewReader(text))
	if err != nil {
		return parsedFeed{}, err
	}
	common, err := new(gofeed.DefaultAtomTranslator).Translate(source)
	if err != nil {
		return parsedFeed{}, err
	}
	isHTML := map[string]bool{}
	for tag := range xmlscan.Tags(text) {
		if htmlElement().Match(text[tag.Start:tag.End]) {
			isHTML[tag.LocalName()] = true
		}
	}
	feed := parsedFeed{title: asMarkup(common.Title, isHTML["title"]), author: authorNames(common.Authors), site: common.Link}
	for _, entry := range common.Items {
		item := commonItem(entry)
		item.Title = asMarkup(entry.Title, isHTML["title"])
		item.HTML = cmp.Or(asMarkup(entry.Content, isHTML["content"]), asMarkup(entry.Description, isHTML["summary"]), asMarkup(mediaDescription(entry), false))
		feed.items = append(feed.items, item)
	}
	return feed, nil
}

func parseJSONItem(text []byte) (document.Item, error) {
	// gofeed's own decoding loses the id to any field of the wrong type. Here only that field is left empty.
	type fields jsonfeed.Item
	var decoded struct {
		fields
		ID json.RawMessage `json:"id"` // often a number
	}
	if err := json.Unmarshal(text, &decoded); err != nil {
		if _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); !wrongType {
			return document.Item{}, err
		}
	}
	source := jsonfeed.Item(decoded.fields)
	if json.Unmarshal(decoded.ID, &source.ID) != nil {
		source.ID = string(decoded.ID)
	}
	source.Authors = slices.DeleteFunc(source.Authors, func(author *jsonfeed.Author) bool { return author == nil })
	common, err := new(gofeed.DefaultJSONTranslator).Translate(&jsonfeed.Feed{Items: []*jsonfeed.Item{&source}})
	if err != nil {
		return document.Item{}, err
	}
	item := commonItem(common.Items[0])
	item.Title = html.EscapeString(source.Title)
	item.Link = cmp.Or(source.URL, source.ExternalURL)
	item.HTML = cmp.Or(source.ContentHTML, textAsMarkup(cmp.Or(source.ContentText, source.Summary)))
	return item, nil
}

func commonItem(entry *gofeed.Item) document.Item {
	item := document.Item{
		ID:        entry.GUID,
		Link:      entry.Link,
		Author:    authorNames(entry.Authors),
		Published: itemDate(entry.Published, entry.PublishedParsed),
		Updated:   itemDate(entry.Updated, entry.UpdatedParsed),
	}
	item.Published = cmp.Or(item.Published, item.Updated)
	for _, enclosure := range entry.Enclosures {
		length, _ := strconv.ParseUint(enclosure.Length, 10, 63) // often missing or junk
		item.Enclosures = append(item.Enclosures, document.Enclosure{URL: enclosure.URL, Type: enclosure.Type, Length: int64(length)})
	}
	return item
}

// itemDate prefers our own reading of a date, which knows more languages and zones than gofeed's.
func itemDate(written string, parsed *time.Time) time.Time {
	if seconds, err := strconv.ParseInt(strings.TrimSpace(written), 10, 64); err == nil && seconds >= 1e9 && seconds < 1.9e9 {
		return time.Unix(seconds, 0).UTC() // larger numbers are dates with their digits run together
	}
	date := dates.Parse(written)
	if date.IsZero() && parsed != nil {
		return parsed.UTC()
	}
	return date
}

func authorNames(people []*gofeed.Person) string {
	var names []string
	for _, person := range people {
		if name := cmp.Or(person.Name, person.Email); name != "" {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// mediaDescription returns the text of Media RSS, which is all that video feeds have.
func mediaDescription(entry *gofeed.Item) string {
	media := entry.Extensions["media"]
	if groups := media["group"]; len(groups) > 0 {
		media = groups[0].Children
	}
	if descriptions := media["description"]; len(descriptions) > 0 {
		return descriptions[0].Value
	}
	return ""
}

var escapedEntity = plain.Pattern(`&amp;(#?\w+;)`)

// asMarkup returns a field as HTML. Publishers put HTML in fields that are meant
// for text, so an end tag or an entity counts as such, while Vec<T> stays text.
func asMarkup(field string, declaredHTML bool) string {
	if declaredHTML || strings.Contains(field, "</") {
		return field
	}
	return escapedEntity().ReplaceAllString(textAsMarkup(field), "&$1")
}

func textAsMarkup(text string) string {
	return strings.ReplaceAll(html.EscapeString(text), "\n", "<br>")
}
