package filter

import (
	"errors"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// readList returns the items under roots, and the selector that finds them.
func readList(roots []*html.Node, base *url.URL, o Options) (items []Item, selector string, err error) {
	selector = o.Item
	if selector == "" {
		selector = "li:not(nav li, footer li)"
	}
	for _, root := range roots {
		for _, match := range goquery.NewDocumentFromNode(root).Find(selector).EachIter() {
			text := strings.Join(strings.Fields(match.Text()), " ")
			item := Item{Title: text, Text: text, HTML: html.EscapeString(text)}
			if href, ok := match.Find("a").Attr("href"); ok {
				if link, err := base.Parse(href); err == nil {
					item.Link = link.String()
				}
			}
			items = append(items, item)
		}
	}
	if len(items) == 0 {
		return nil, "", errors.New("no list of items was found on the page; name its items with item=")
	}
	return items, selector, nil
}
