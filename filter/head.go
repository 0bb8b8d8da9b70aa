package filter

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
)

const (
	littleText = 80   // bytes of text below which a page may be a shell for scripts
	enoughText = 300  // bytes of text that are more than a plea to turn scripts on
	maxTitle   = 200  // characters of a title or heading
	maxURL     = 4096 // bytes; a longer address is no link
	maxFeeds   = 20
)

// pageHead is what a page says about itself, whatever part of it is selected.
type pageHead struct {
	title    string
	base     string
	feeds    []string
	scripts  bool
	noscript bool
	text     int // bytes of visible text
}

func readHead(tree *html.Node) pageHead {
	var head pageHead
	head.visit(tree)
	return head
}

func (h *pageHead) visit(n *html.Node) {
	if n.Type == html.TextNode {
		h.text += len(strings.TrimSpace(n.Data))
		return
	}
	switch n.DataAtom {
	case atom.Script:
		h.scripts = true
	case atom.Noscript:
		h.noscript = true
	case atom.Title:
		if h.title == "" && n.Namespace == "" && n.FirstChild != nil {
			h.title = plain.Cut(plain.Line(n.FirstChild.Data), maxTitle)
		}
	case atom.Base:
		if h.base == "" {
			h.base = attribute(n, attrHref)
		}
	case atom.Link:
		if len(h.feeds) < maxFeeds && offersFeed(n) {
			h.feeds = append(h.feeds, attribute(n, attrHref))
		}
	}
	if unseen(n) {
		return
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		h.visit(child)
	}
}

func offersFeed(link *html.Node) bool {
	switch strings.ToLower(strings.TrimSpace(attribute(link, attrType))) {
	case "application/atom+xml", "application/rss+xml", "application/feed+json":
		return slices.Contains(strings.Fields(strings.ToLower(attribute(link, attrRel))), "alternate")
	}
	return false
}

func (h *pageHead) needsBrowser() bool { return h.scripts && h.text < littleText }

// baseURL returns where the page's relative links start.
func (h *pageHead) baseURL(pageURL string) *url.URL {
	page, err := url.Parse(pageURL)
	if err != nil {
		page = &url.URL{}
	}
	if base, err := url.Parse(targetURL(page, h.base)); err == nil && base.Host != "" {
		return base
	}
	return page
}

func (h *pageHead) feedURLs(base *url.URL) []string {
	var feeds []string
	for _, href := range h.feeds {
		if feed := targetURL(base, href); feed != "" && !slices.Contains(feeds, feed) {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}

// targetURL returns the absolute form of a reference, or "" if it leads nowhere
// that a reader could follow: into the page itself, to a script or to inline data.
func targetURL(base *url.URL, reference string) string {
	reference = strings.TrimSpace(reference)
	if reference == "" || reference[0] == '#' || len(reference) > maxURL {
		return ""
	}
	target, err := base.Parse(reference)
	if err != nil {
		// Browsers forgive a line break or a bare percent sign.
		target, err = base.Parse(strings.NewReplacer("\n", "", "\r", "", "\t", "", "%", "%25").Replace(reference))
	}
	if err != nil {
		return ""
	}
	switch target.Scheme {
	case "http", "https", "ftp", "mailto", "tel", "magnet":
		return target.String()
	}
	return ""
}
