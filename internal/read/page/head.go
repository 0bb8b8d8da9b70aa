package page

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
)

const (
	littleText = 80  // bytes of text below which a page may be a shell for scripts
	enoughText = 300 // bytes of text that are more than a request to turn scripts on
	maxTitle   = 200 // characters of a title or heading
	maxFeeds   = 20
)

// pageHead is what a page says about itself, whatever part of it is selected.
type pageHead struct {
	title    string
	base     string
	feeds    []string
	scripts  bool
	noscript bool
	gate     document.Gate
	text     int // bytes of visible text, counted until there is enough
}

func readHead(tree *html.Node) pageHead {
	var head pageHead
	head.visit(tree)
	return head
}

func (h *pageHead) visit(n *html.Node) {
	if n.Type == html.TextNode {
		if h.text < enoughText {
			h.text += len(strings.TrimSpace(n.Data))
		}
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
	case atom.Input:
		if strings.EqualFold(Attribute(n, AttrType), "password") {
			h.gate = document.GatePassword
		}
	case atom.Div, atom.Form:
		if class := Attribute(n, AttrClass); h.gate == "" && (strings.Contains(class, "captcha") || strings.Contains(class, "cf-turnstile")) {
			h.gate = document.GateCaptcha
		}
	case atom.Base:
		if h.base == "" {
			h.base = Attribute(n, AttrHref)
		}
	case atom.Link:
		if len(h.feeds) < maxFeeds && offersFeed(n) {
			h.feeds = append(h.feeds, Attribute(n, AttrHref))
		}
	}
	if Unseen(n) {
		return
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		h.visit(child)
	}
}

func offersFeed(link *html.Node) bool {
	switch strings.ToLower(strings.TrimSpace(Attribute(link, AttrType))) {
	case "application/atom+xml", "application/rss+xml", "application/feed+json":
		return slices.Contains(strings.Fields(strings.ToLower(Attribute(link, AttrRel))), "alternate")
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
	if base, err := url.Parse(read.TargetURL(page, h.base)); err == nil && base.Host != "" {
		return base
	}
	return page
}

func (h *pageHead) feedURLs(base *url.URL) []string {
	var feeds []string
	for _, href := range h.feeds {
		if feed := read.TargetURL(base, href); feed != "" && !slices.Contains(feeds, feed) {
			feeds = append(feeds, feed)
		}
	}
	return feeds
}
