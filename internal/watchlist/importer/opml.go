package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// Much OPML is not well-formed: titles hold bare ampersands, quotes and whole
// HTML tags. An XML parser stops at the first, or loses the attributes after it,
// so outlines are found by pattern.
var (
	opmlStart   = plain.Pattern(`(?i)<(?:\w+:)?(?:opml|outline)\b`)
	opmlComment = plain.Pattern(`(?s)<!--.*?-->`)
	opmlTag     = plain.Pattern(`(?i)</?(?:\w+:)?outline\b|</(?:\w+:)?(?:body|opml)\s*>`)

	attributeStart = plain.Pattern(`([\w:.-]+)\s*=\s*`)
	// A quote ends a value only before another attribute, or at the end of the tag.
	doubleQuotedEnd = plain.Pattern(`"\s*(?:[\w:.-]+\s*=|/?\s*>\s*$)`)
	singleQuotedEnd = plain.Pattern(`'\s*(?:[\w:.-]+\s*=|/?\s*>\s*$)`)
	unquotedEnd     = plain.Pattern(`\s|/?>`)
)

// maxFolders is how deep headings go below the level of a page's title.
const maxFolders = 5

// An outlineTag opens or closes an outline.
type outlineTag struct {
	line            int
	closing, closed bool   // </outline>, <outline/>
	text            string // after its name, up to the next tag
}

func (im *Import) readOPML(text string) error {
	im.Format = "OPML"
	tags, balanced := outlineTags(strings.ReplaceAll(text, "\u00a0", " "))
	var open []string // the titles of the open outlines; empty for one that is not a folder
	for _, tag := range tags {
		if tag.closing {
			open = open[:max(len(open)-1, 0)]
			continue
		}
		attributes := readAttributes(tag.text)
		title := cmp.Or(strings.TrimSpace(attributes["text"]), attributes["title"])
		address := cmp.Or(attributes["xmlurl"], attributes["url"])
		if tag.closed || attributes["type"] == "rss" {
			address = cmp.Or(address, attributes["htmlurl"])
		}
		if address == "" && attributes["type"] != "rss" {
			if !tag.closed {
				open = append(open, title)
			}
			continue
		}
		im.addOutline(draft{title: title, url: webAddress(address), place: fmt.Sprintf("line %d", tag.line), groups: outlineGroups(open, attributes["category"])}, attributes)
		// Where tags do not balance, the likely cause is a feed's missing slash.
		if !tag.closed && balanced {
			open = append(open, "")
		}
	}
	if lower := strings.ToLower(text); strings.Contains(lower, "<opml") && !strings.Contains(lower, "</opml") {
		im.note("the file ends before </opml>, so it may have been cut short")
	}
	return nil
}

func (im *Import) addOutline(d draft, attributes map[string]string) {
	if exported := watch.Parse(attributes[linkAttribute], watch.ParseOptions{}).Watches; len(exported) == 1 && exported[0].URL == d.url {
		im.addLines(Line{Link: exported[0].String(), exported: true}, d.groups)
		return
	}
	if attributes["type"] == "include" {
		d.refuse("it points to another OPML file; download that one and import it")
	}
	im.add(d)
}

func outlineTags(text string) (tags []outlineTag, balanced bool) {
	text = opmlComment().ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	found := append(opmlTag().FindAllStringIndex(text, -1), []int{len(text), len(text)})
	line, counted, depth := 1, 0, 0
	for i, span := range found[:len(found)-1] {
		if text[span[1]-1] == '>' {
			continue
		}
		line, counted = line+strings.Count(text[counted:span[0]], "\n"), span[0]
		tag := outlineTag{line: line, closing: text[span[0]+1] == '/', text: strings.TrimSpace(text[span[1]:found[i+1][0]])}
		tag.closed = strings.HasSuffix(strings.TrimRight(tag.text, "> "), "/")
		if tag.closing {
			depth--
		} else if !tag.closed {
			depth++
		}
		tags = append(tags, tag)
	}
	return tags, depth == 0
}

// readAttributes returns the first value of each attribute, by its name in lower case.
func readAttributes(text string) map[string]string {
	attributes := map[string]string{}
	for {
		start := attributeStart().FindStringSubmatchIndex(text)
		if start == nil {
			return attributes
		}
		name := strings.ToLower(text[start[2]:start[3]])
		var value string
		value, text = cutValue(text[start[1]:])
		if _, repeated := attributes[name]; !repeated {
			attributes[name] = wikitext.Decode(value)
		}
	}
}

func cutValue(text string) (value, rest string) {
	end, quote := unquotedEnd, ""
	if strings.HasPrefix(text, `"`) {
		end, quote = doubleQuotedEnd, `"`
	} else if strings.HasPrefix(text, "'") {
		end, quote = singleQuotedEnd, "'"
	}
	text = text[len(quote):]
	if span := end().FindStringIndex(text); span != nil {
		return text[:span[0]], text[span[0]+1:]
	}
	if value, _, closed := strings.Cut(text, cmp.Or(quote, " ")); closed {
		return value, ""
	}
	return "", "" // the file was cut short here
}

// outlineGroups returns the open folders or, without any, the categories.
func outlineGroups(open []string, categories string) [][]string {
	if path := validHeadings(open); len(path) > 0 {
		return [][]string{path}
	}
	var groups [][]string
	for category := range strings.SplitSeq(categories, ",") {
		if path := validHeadings(strings.Split(category, "/")); len(path) > 0 {
			groups = append(groups, path)
		}
	}
	return groups
}

func validHeadings(titles []string) []string {
	return slices.DeleteFunc(slices.Clone(titles[:min(len(titles), maxFolders)]), func(title string) bool { return watch.Name(title) == "" })
}

// webAddress undoes the feed: scheme, which old readers subscribe by.
func webAddress(address string) string {
	address = strings.TrimPrefix(strings.TrimSpace(address), "feed:")
	if strings.HasPrefix(address, "//") {
		return "http:" + address
	}
	return address
}
