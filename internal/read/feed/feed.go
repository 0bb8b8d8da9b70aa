// Package feed turns RSS, Atom and JSON Feed into items.
package feed

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/body"
	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/metered"
	"pagefeed/internal/read/page"
)

const (
	maxFeedItems = 100_000

	// cutFeedBodies is how much of a cut feed's item bodies is kept. The items
	// past it are years old, and are needed only to be recognised.
	cutFeedBodies = 1 << 20
)

var bodyElement = cascadia.MustCompile("body")

// feedReader turns a feed into a document, one item at a time, so that neither a
// broken end nor the size of the whole gets in the way.
type feedReader struct {
	doc    document.Document
	base   *url.URL
	site   *url.URL // the home page that the feed names, if any
	ignore []*metered.Selector
	masks  []*metered.Pattern
	cut    bool
	bodies int // bytes of HTML so far

	allowance metered.Allowance // of ignore and masks
}

// Read returns the items of a feed. One that was cut at the size limit gives its whole items.
func Read(download document.Page, o read.Options) (*document.Document, error) {
	o.Charset = cmp.Or(o.Charset, read.StatedCharset(download), "utf-8")
	if download.Cut {
		// Half a character at the end would cost a mended copy of the whole.
		download.Body = download.Body[:len(download.Body)-danglingBytes(download.Body)]
	}
	text, _, err := read.Decode(download, o)
	if err != nil {
		return nil, err
	}
	r, err := newFeedReader(download, o)
	if err != nil {
		return nil, err
	}
	split := r.splitXML
	if bytes.HasPrefix(read.Opening(text), []byte("{")) {
		split = r.splitJSON
	}
	whole, err := split(text)
	switch {
	case r.allowance.Err() != nil:
		return nil, r.allowance.Err()
	case err != nil:
		return nil, fmt.Errorf("the feed cannot be read: %w", err)
	case download.Cut && len(r.doc.Items) == 0:
		return nil, read.ErrCut
	case download.Cut && runsOldestFirst(r.doc.Items):
		return nil, fmt.Errorf("the feed has its newest items last, and %w", read.ErrCut)
	case !whole && len(r.doc.Items) == 0:
		return nil, errors.New("the feed cannot be read: it breaks off before the end of its first item")
	}
	return &r.doc, nil
}

func danglingBytes(text []byte) int {
	count := 0
	for count < len(text) && text[len(text)-1-count] >= 0x80 {
		count++
	}
	return count
}

func newFeedReader(download document.Page, o read.Options) (*feedReader, error) {
	base, err := url.Parse(download.URL)
	if err != nil {
		return nil, err
	}
	r := &feedReader{doc: document.Document{Kind: document.KindFeed}, base: base, cut: download.Cut}
	if r.ignore, err = read.CompileEach(o.Ignore, r.allowance.Selector); err != nil {
		return nil, err
	}
	r.masks, err = read.CompileEach(o.Mask, r.allowance.Pattern)
	return r, err
}

// runsOldestFirst goes by most neighbours, since a pinned item or a wrong date is common.
func runsOldestFirst(items []document.Item) bool {
	rising := 0
	for i := 1; i < len(items); i++ {
		if before, after := items[i-1].Published, items[i].Published; !before.IsZero() && !after.IsZero() {
			rising += after.Compare(before)
		}
	}
	return rising > 0
}

// add completes an item as the feed gave it, whose Title and HTML are markup and whose links may be relative.
// stated is its xml:base, or nil.
func (r *feedReader) add(item document.Item, stated *url.URL) error {
	if len(r.doc.Items) == maxFeedItems {
		return fmt.Errorf("it has more than %d items", maxFeedItems)
	}
	item.ID = strings.TrimSpace(item.ID)
	item.Title = r.masked(r.plainText(item.Title))
	item.Author = r.plainText(html.EscapeString(item.Author))
	item.Link = body.URL(cmp.Or(stated, r.base), item.Link)
	for i := range item.Enclosures {
		item.Enclosures[i].URL = body.URL(cmp.Or(stated, r.base), item.Enclosures[i].URL)
	}
	item.Enclosures = slices.DeleteFunc(item.Enclosures, func(e document.Enclosure) bool { return e.URL == "" })

	if r.bodies += len(item.HTML); r.cut && r.bodies > cutFeedBodies && (item.ID != "" || item.Link != "") {
		item.HTML = ""
	}
	if item.HTML != "" {
		item.HTML, item.Text = r.readBody(item.HTML, cmp.Or(stated, r.bodyBase(item.Link)))
	}
	r.doc.Items = append(r.doc.Items, item)
	return nil
}

func (r *feedReader) setSite(link string) {
	if site, err := r.base.Parse(link); err == nil && link != "" && site.Host != "" {
		r.site = site
	}
}

// bodyBase returns where the relative links of an item's body start: at the item's own
// page, unless that is on another site, as it is where a blog comments on links.
func (r *feedReader) bodyBase(link string) *url.URL {
	own, err := r.base.Parse(link)
	if err != nil || own.Host == "" || r.site != nil && !read.SameSite(own, r.site) && !read.SameSite(own, r.base) {
		return cmp.Or(r.site, r.base)
	}
	return own
}

// readBody returns an item's markup without what ignore= names, and its text. Markup
// that cannot be read or written is left out, so that one item never costs the others.
func (r *feedReader) readBody(markup string, base *url.URL) (rendered, text string) {
	tree, err := dom.Parse([]byte("<body>"+markup), false)
	if err != nil {
		return "", ""
	}
	content := cascadia.Query(tree, bodyElement)
	for _, selector := range r.ignore {
		for _, n := range selector.MatchAll(tree) {
			n.Parent.RemoveChild(n)
		}
	}
	text = r.masked(r.textOfTree(tree))
	rendered, _ = body.Render(content, base)
	return rendered, text
}

func (r *feedReader) textOfTree(tree *html.Node) string {
	var lines []string
	for _, block := range page.TextBlocks([]*html.Node{tree}, r.base, read.Options{Mode: read.ModeText, NoHTML: true}) {
		lines = append(lines, block.Text)
	}
	return strings.Join(lines, " ")
}

// plainText returns the words of a title.
func (r *feedReader) plainText(markup string) string {
	if strings.Contains(markup, "<") {
		if tree, err := dom.Parse([]byte("<body>"+markup), false); err == nil {
			return r.textOfTree(tree)
		}
	}
	return page.CleanText(html.UnescapeString(markup))
}

func (r *feedReader) masked(text string) string {
	for _, mask := range r.masks {
		text = read.CutSpans(document.Block{Text: text}, mask.FindAll(text)).Text
	}
	return text
}
