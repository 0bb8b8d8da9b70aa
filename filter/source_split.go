package filter

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"golang.org/x/net/html"
)

const (
	// maxItemTags bounds the parser's recursion, in an item and in what precedes the items.
	maxItemTags = 100_000
	// maxEnvelopes bounds the cost of parsing the root's attributes again for each item.
	maxEnvelopes = 128 << 20
)

// feedEnvelope is what must stand round an item for it to be read as in its feed:
// the tags that declare namespaces and xml:base.
type feedEnvelope struct {
	atom    bool
	opening []byte
	closing []byte
}

// splitXML reads the whole items of an RSS or Atom feed, and reports whether the feed came to its end.
func (r *feedReader) splitXML(text []byte) (whole bool, err error) {
	var (
		envelope    feedEnvelope
		root, open  xmlTag // open has a name inside an item
		count, tags int
		author      string
	)
	for tag := range xmlTags(text) {
		if tags++; tags > maxItemTags {
			return false, fmt.Errorf("item %d has more than %d tags", count+1, maxItemTags)
		}
		switch {
		case open.name != nil && !(tag.closing && bytes.Equal(tag.name, open.name)):
		case open.name != nil:
			if count++; count*len(envelope.opening) > maxEnvelopes {
				return false, errors.New("its root element has too many attributes for so many items")
			}
			if err := r.addXMLItem(envelope, text[open.start:tag.end], author); err != nil {
				return false, fmt.Errorf("item %d: %w", count, err)
			}
			open, tags = xmlTag{}, 0
		case root.name == nil:
			if isFeedRoot(tag.localName()) {
				root, envelope = tag, newFeedEnvelope(text, tag)
				whole = tag.empty
			}
		case tag.closing && bytes.Equal(tag.name, root.name):
			if count == 0 {
				r.readFeedHead(envelope, text[root.start:tag.start])
			}
			return true, nil
		case tag.closing || tag.empty:
		case tag.localName() == "channel" && count == 0:
			envelope.opening = slices.Concat(text[root.start:root.end], text[tag.start:tag.end])
		case envelope.isItem(tag, root):
			if open = tag; count == 0 {
				author = r.readFeedHead(envelope, text[root.start:tag.start])
			}
		}
	}
	return whole, nil
}

func newFeedEnvelope(text []byte, root xmlTag) feedEnvelope {
	// The parser closes <channel> itself when the root ends.
	return feedEnvelope{atom: root.localName() == "feed", opening: text[root.start:root.end], closing: fmt.Appendf(nil, "</%s>", root.name)}
}

// isItem tells items from the elements of an extension that are called the same.
func (e feedEnvelope) isItem(tag, root xmlTag) bool {
	if e.atom {
		return bytes.EqualFold(tag.name, slices.Concat(root.name[:len(root.name)-len("feed")], []byte("entry")))
	}
	return bytes.EqualFold(tag.name, []byte("item")) || bytes.EqualFold(tag.name, []byte("rss:item"))
}

// readFeedHead takes the title from what precedes the items, and returns the author
// that they inherit. Neither is worth refusing the items for.
func (r *feedReader) readFeedHead(envelope feedEnvelope, head []byte) (author string) {
	feed, err := parseMendedFeed(slices.Concat(head, envelope.closing), envelope.atom)
	if err != nil {
		return ""
	}
	r.doc.Title = r.plainText(feed.title)
	return feed.author
}

func (r *feedReader) addXMLItem(envelope feedEnvelope, text []byte, author string) error {
	feed, err := parseMendedFeed(slices.Concat(envelope.opening, text, envelope.closing), envelope.atom)
	if err != nil {
		return err
	}
	for _, item := range feed.items {
		item.Author = cmp.Or(item.Author, author)
		if err := r.add(item); err != nil {
			return err
		}
	}
	return nil
}

var textElement = regexp.MustCompile(`(?s)(<(?:title|description|content:encoded|content|summary)(?:\s[^<>]*[^<>/])?>)(.*?)(</(?:title|description|content:encoded|content|summary)>)`)

// parseMendedFeed gives a second chance to a feed whose publisher pasted text or HTML into it unescaped.
func parseMendedFeed(text []byte, atom bool) (parsedFeed, error) {
	text = repairXML(text)
	if feed, err := parseXMLFeed(text, atom); err == nil {
		return feed, nil
	}
	return parseXMLFeed(textElement.ReplaceAllFunc(text, func(element []byte) []byte {
		parts := textElement.FindSubmatch(element)
		if bytes.Contains(parts[2], []byte("<![CDATA[")) {
			return element
		}
		return slices.Concat(parts[1], bytes.ReplaceAll(parts[2], []byte("<"), []byte("&lt;")), parts[3])
	}), atom)
}

var jsonFeedVersion = regexp.MustCompile(`^"https?:\\?/\\?/jsonfeed\.org\\?/version`)

// isJSONFeed reports whether an object's own "version" names JSON Feed.
func isJSONFeed(body []byte) bool {
	if !bytes.Contains(body, []byte("jsonfeed.org")) {
		return false
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(body, []byte("\uFEFF"))))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return false
	}
	for decoder.More() {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return false
		}
		if key == "version" {
			return jsonFeedVersion.Match(value)
		}
	}
	return false
}

// splitJSON reads the whole items of a JSON Feed, and reports whether the feed came to its end.
func (r *feedReader) splitJSON(text []byte) (whole bool, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	_, err = decoder.Token()
	for err == nil && decoder.More() {
		var key json.Token
		if key, err = decoder.Token(); err != nil {
			break
		}
		if key == "items" {
			err = r.addJSONItems(decoder)
			continue
		}
		var value json.RawMessage
		var title string
		if err = decoder.Decode(&value); key == "title" && json.Unmarshal(value, &title) == nil {
			r.doc.Title = r.plainText(html.EscapeString(title))
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return false, nil
	}
	return true, err
}

func (r *feedReader) addJSONItems(decoder *json.Decoder) error {
	if token, err := decoder.Token(); err != nil || token == nil {
		return err
	} else if token != json.Delim('[') {
		return errors.New(`"items" is not an array`)
	}
	for decoder.More() {
		var text json.RawMessage
		if err := decoder.Decode(&text); err != nil {
			return err
		}
		item, err := parseJSONItem(text)
		if err == nil {
			err = r.add(item)
		}
		if err != nil {
			return fmt.Errorf("item %d: %w", len(r.doc.Items)+1, err)
		}
	}
	_, err := decoder.Token()
	return err
}
