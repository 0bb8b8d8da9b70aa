package feed

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read/xmlscan"
)

const (
	// maxItemTags bounds the parser's recursion, in an item and in what precedes the items.
	maxItemTags = 100_000
	// maxEnvelope bounds the cost of parsing the root's attributes again for each item.
	maxEnvelope = 8 << 10
)

// feedEnvelope is what must stand round an item for it to be read as in its feed:
// the tags that declare namespaces and xml:base.
type feedEnvelope struct {
	root    []byte // its name; closing it closes <channel> too
	opening []byte
	atom    bool
	empty   bool // the root is all there is
}

// splitXML reads the whole items of an RSS or Atom feed, and reports whether the feed came to its end.
func (r *feedReader) splitXML(text []byte) (whole bool, err error) {
	envelope, head, rest := openFeed(text)
	if len(envelope.opening) > maxEnvelope {
		return false, fmt.Errorf("its first tags are longer than %d bytes", maxEnvelope)
	}
	author := r.readFeedHead(envelope, head)
	var open xmlscan.Tag // has a name inside an item
	tags := 0
	for tag := range xmlscan.Tags(rest) {
		if tags++; tags > maxItemTags {
			return false, fmt.Errorf("item %d has more than %d tags", len(r.doc.Items)+1, maxItemTags)
		}
		if open.Name == nil && envelope.isEnd(tag) {
			return true, nil
		}
		if !envelope.isItem(tag) {
			continue
		}
		// The start of the next item ends one that was left open.
		if open.Name != nil {
			if err := r.addXMLItem(envelope, open, rest[open.Start:tag.Start], author); err != nil {
				return false, fmt.Errorf("item %d: %w", len(r.doc.Items)+1, err)
			}
		}
		if open, tags = tag, 0; tag.Closing || tag.Empty {
			open = xmlscan.Tag{}
		}
	}
	return envelope.empty, nil
}

// openFeed divides a feed at its first item.
func openFeed(text []byte) (envelope feedEnvelope, head, rest []byte) {
	start, tags := 0, 0
	for tag := range xmlscan.Tags(text) {
		switch tags++; {
		case envelope.root == nil:
			if xmlscan.IsFeedRoot(tag.LocalName()) {
				start = tag.Start
				envelope = feedEnvelope{root: tag.Name, atom: tag.LocalName() == "feed", empty: tag.Empty, opening: text[tag.Start:tag.End]}
			}
		case envelope.isItem(tag) || envelope.isEnd(tag) || tags > maxItemTags:
			return envelope, text[start:tag.Start], text[tag.Start:]
		case tag.LocalName() == "channel" && !tag.Closing && !tag.Empty && len(envelope.opening) <= maxEnvelope:
			envelope.opening = slices.Concat(envelope.opening, text[tag.Start:tag.End])
		}
	}
	return envelope, nil, nil
}

func (e feedEnvelope) isEnd(tag xmlscan.Tag) bool {
	return tag.Closing && bytes.Equal(tag.Name, e.root)
}

// isItem tells items from the elements of an extension that are called the same.
func (e feedEnvelope) isItem(tag xmlscan.Tag) bool {
	if e.atom {
		return bytes.EqualFold(tag.Name, slices.Concat(e.root[:len(e.root)-len("feed")], []byte("entry")))
	}
	return bytes.EqualFold(tag.Name, []byte("item")) || bytes.EqualFold(tag.Name, []byte("rss:item"))
}

// readFeedHead takes the title from what precedes the items, and returns the author
// that they inherit. Neither is worth refusing the items for.
func (r *feedReader) readFeedHead(envelope feedEnvelope, head []byte) (author string) {
	feed, err := parseMendedFeed(fmt.Appendf(nil, "%s</%s>", head, envelope.root), envelope.atom)
	if err != nil {
		return ""
	}
	r.doc.Title = r.plainText(feed.title)
	r.setSite(feed.site)
	return feed.author
}

// addXMLItem reads an item from its start tag up to its end tag.
func (r *feedReader) addXMLItem(envelope feedEnvelope, start xmlscan.Tag, text []byte, author string) error {
	whole := fmt.Appendf(nil, "%s%s</%s></%s>", envelope.opening, text, start.Name, envelope.root)
	feed, err := parseMendedFeed(whole, envelope.atom)
	if err != nil {
		// Read as HTML, it still gives its words, and the other items are not lost.
		feed.items = []document.Item{{HTML: string(text)}}
	}
	var base *url.URL
	for _, stated := range xmlBase().FindAllSubmatch(whole[:len(envelope.opening)+start.End-start.Start], -1) {
		if inner, err := cmp.Or(base, r.base).Parse(html.UnescapeString(string(stated[1]))); err == nil {
			base = inner
		}
	}
	for _, item := range feed.items {
		item.Author = cmp.Or(item.Author, author)
		if err := r.add(item, base); err != nil {
			return err
		}
	}
	return nil
}

var (
	xmlBase   = plain.Pattern(`\sxml:base\s*=\s*["']([^"']*)`)
	tagPrefix = plain.Pattern(`(</?)\w+:`)
)

// xhtmlBody returns the markup inside an RSS item's <xhtml:body>, if it has one.
func xhtmlBody(item []byte) string {
	start := -1
	for tag := range xmlscan.Tags(item) {
		switch {
		case !bytes.HasSuffix(tag.Name, []byte("body")):
		case tag.Closing && start >= 0:
			return string(tagPrefix().ReplaceAll(item[start:tag.Start], []byte("$1")))
		case bytes.Contains(item[tag.Start:tag.End], []byte("xhtml")):
			start = tag.End
		}
	}
	return ""
}

// The elements that publishers paste text into, as start tag, content and end tag.
var (
	rssTextElement  = textElementPattern("title|description|content:encoded|author|dc:creator|category|link|guid|itunes:summary|itunes:subtitle")
	atomTextElement = textElementPattern("title|content|summary|name")
)

func textElementPattern(names string) *regexp.Regexp {
	return regexp.MustCompile(`(?s)(<(?:` + names + `)(?:\s[^<>]*[^<>/])?>)(.*?)(</(?:` + names + `)>)`)
}

// parseMendedFeed gives a second chance to a feed whose publisher pasted text or HTML into it unescaped.
func parseMendedFeed(text []byte, atom bool) (parsedFeed, error) {
	text = xmlscan.Repair(text)
	if !xmlscan.HasStrayEndTag(text) {
		if feed, err := parseXMLFeed(text, atom); err == nil {
			return feed, nil
		}
	}
	textElement := rssTextElement
	if atom {
		textElement = atomTextElement
	}
	return parseXMLFeed(textElement.ReplaceAllFunc(text, func(element []byte) []byte {
		parts := textElement.FindSubmatch(element)
		if bytes.Contains(parts[2], []byte("<![CDATA[")) {
			return element
		}
		return slices.Concat(parts[1], bytes.ReplaceAll(parts[2], []byte("<"), []byte("&lt;")), parts[3])
	}), atom)
}
