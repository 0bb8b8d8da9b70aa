package page

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"pagefeed/internal/document"
)

// otherSections returns the boxes of headlines that follow a page's own list. A page at /ministers
// that lists many /ministers/… is about those, and not about the /news/… under a later heading.
func (l *Layout) otherSections(address *url.URL) []int32 {
	const manyOwn = 10
	self := cmp.Or(l.linkToSelf(), address)
	section := strings.TrimSuffix(self.EscapedPath(), "/") + "/"
	storyPath := func(line int32) string { // empty unless the line is in a story of this site
		if record := l.blocks[line].Record; record != nil && len(record.Name) >= minTitleLink && l.isInMain(line) {
			_, rest, _ := strings.Cut(record.Link, "://")
			if host, path, _ := strings.Cut(rest, "/"); host == self.Host || host == address.Host {
				return "/" + path
			}
		}
		return ""
	}
	own, last := map[string]bool{}, int32(0)
	for i := range int32(len(l.blocks)) {
		if path := storyPath(i); strings.HasPrefix(path, section) {
			own[path], last = true, i
		}
	}
	if len(own) < manyOwn {
		return nil
	}
	return l.around(l.owners[last], func(box int32) bool {
		e, stories := &l.elements[box], map[string]bool{}
		for i := e.first; i < e.last && e.first > last; i++ {
			if path := storyPath(i); path != "" {
				stories[path] = true
			}
		}
		return len(stories) >= minSiblings && l.headings[e.first] && storyPath(e.first) == ""
	})
}

// linkToSelf returns where the link leads that has the words of the page's first heading, or nil.
// That is the page's place in its site, also if it was reached by another address.
func (l *Layout) linkToSelf() *url.URL {
	for i, heading := range l.blocks {
		if !l.headings[i] || !l.isInMain(int32(i)) {
			continue
		}
		named := slices.IndexFunc(l.blocks, func(line document.Block) bool { return len(line.Links) == 1 && line.Text == heading.Text })
		if named < 0 || heading.Links != nil {
			return nil
		}
		link, _ := url.Parse(l.blocks[named].Links[0].URL) // nil if it is no address
		return link
	}
	return nil
}

func (l *Layout) isInMain(line int32) bool { return l.elements[l.owners[line]].region == document.Main }
