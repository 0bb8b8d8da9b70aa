package picker

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// The limits of one copy.
const (
	maxCopySize    = 5 << 20
	maxStylesheets = 12
	maxStyleSize   = 2 << 20 // of each
	stylesTimeout  = 5 * time.Second
)

// numberKey is the attribute that ties an element of the copy to the original's.
const numberKey = "data-pagefeed"

// pageCopy is a page to point at. Selectors are made from the original tree, as
// the sanitised one lacks elements that a position would have to count.
type pageCopy struct {
	id       string
	root     *html.Node
	base     *url.URL
	elements []*html.Node // by number
	markup   string       // sanitised
	styles   []string
}

func newCopy(source document.Page, encodingName string) (*pageCopy, error) {
	if len(source.Body) > maxCopySize {
		return nil, fmt.Errorf("the page is over %d MiB, too large to pick from; type select= or ignore= yourself", maxCopySize>>20)
	}
	parsed, err := page.Parse(source, read.Options{Charset: encodingName})
	if err != nil {
		return nil, err
	}
	root := parsed.Tree
	c := &pageCopy{id: rand.Text(), root: root, base: parsed.Base}
	for node := range root.Descendants() {
		if node.Type == html.ElementNode {
			node.Attr = slices.DeleteFunc(node.Attr, func(a html.Attribute) bool { return a.Key == numberKey })
			node.Attr = append(node.Attr, html.Attribute{Key: numberKey, Val: strconv.Itoa(len(c.elements))})
			c.elements = append(c.elements, node)
		}
	}
	var markup strings.Builder
	if err := html.Render(&markup, withStandIns(root)); err != nil {
		return nil, fmt.Errorf("the page cannot be copied: %w", err)
	}
	c.markup = copyPolicy().Sanitize(markup.String())
	return c, nil
}

// withStandIns returns a copy of the tree with an empty image in the place of each frame or
// player, which the copy may not load, so that there is something to click.
func withStandIns(node *html.Node) *html.Node {
	copied := &html.Node{Type: node.Type, Data: node.Data, Namespace: node.Namespace, Attr: node.Attr}
	if node.Type == html.ElementNode && slices.Contains([]string{"iframe", "video", "audio", "canvas", "object", "embed"}, node.Data) {
		copied.Data, copied.Attr = "img", append([]html.Attribute{{Key: "alt", Val: node.Data}}, node.Attr...)
		return copied
	}
	for child := range node.ChildNodes() {
		copied.AppendChild(withStandIns(child))
	}
	return copied
}

// copyPolicy keeps text, structure and looks. It allows no attribute that holds
// an address or a script; addresses in styles are left to the copy's CSP.
func copyPolicy() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(strings.Fields(`html body a abbr address article aside b bdi bdo big blockquote br button caption center cite
		code col colgroup data dd del details dfn dialog div dl dt em fieldset figcaption figure font footer form h1 h2 h3 h4 h5 h6
		header hgroup hr i img ins kbd label legend li main mark menu nav ol optgroup option output p picture pre q rp rt ruby s samp
		search section select small span strike strong sub summary sup table tbody td tfoot th thead time tr tt u ul var wbr`)...)
	p.AllowElementsMatching(regexp.MustCompile(`^[a-z][a-z0-9]*-[a-z0-9-]*$`))
	p.AllowAttrs(numberKey, "id", "class", "style", "role", "lang", "dir", "alt", "width", "height", "align", "valign",
		"bgcolor", "color", "colspan", "rowspan", "start", "open", "hidden").Globally()
	p.SkipElementsContent("svg", "template", "textarea")
	return p
}

// gatherStyles makes the copy look like its page. The server downloads the
// stylesheets, under the same guard as the page, so that the browser need not.
// One that is slow or missing is left out.
func (c *pageCopy) gatherStyles(ctx context.Context, download func(context.Context, string) document.Page) {
	ctx, cancel := context.WithTimeout(ctx, stylesTimeout)
	defer cancel()
	sheets := matching(c.root, `style:not([media=print]), link[rel=stylesheet][href]:not([media=print])`)
	c.styles = make([]string, len(sheets))
	var downloads sync.WaitGroup
	linked := 0
	for i, sheet := range sheets {
		if sheet.FirstChild != nil {
			c.styles[i] = sheet.FirstChild.Data
			continue
		}
		address, err := c.base.Parse(page.Attribute(sheet, "href"))
		if sheet.Data != "link" || err != nil || address.Scheme != "http" && address.Scheme != "https" || linked == maxStylesheets {
			continue
		}
		linked++
		downloads.Go(func() {
			if source := download(ctx, address.String()); strings.HasPrefix(source.ContentType, "text/css") && len(source.Body) <= maxStyleSize {
				c.styles[i] = string(source.Body)
			}
		})
	}
	downloads.Wait()
}

// document returns the copy as HTML, with the page's own styles or without.
func (c *pageCopy) document(styled bool) string {
	var b strings.Builder
	b.WriteString(`<!doctype html><meta charset="utf-8">`)
	if styled {
		for _, style := range c.styles {
			// To CSS the two spellings are the same, but only the first can end the element.
			b.WriteString("<style>" + strings.ReplaceAll(style, "</", `<\/`) + "</style>")
		}
	} else {
		b.WriteString("<style>" + plainStyle + "</style>")
	}
	b.WriteString("<style>" + pickingStyle + "</style>" + c.markup)
	return b.String()
}

const plainStyle = `
body { margin: 1rem; font: 1rem/1.5 system-ui, sans-serif }
[hidden], dialog { display: block; position: static }
td, th { padding: .2rem .6rem }`

// pickingStyle shows what pick.js marks. Pages that wait for a script to reveal them are revealed.
const pickingStyle = `
:where(html) { background: #fff }
:where(a) { color: #0645ad; text-decoration: underline }
html, body { visibility: visible !important; opacity: 1 !important }
:where(img) { display: inline-block }
img { min-width: 2rem !important; min-height: 2rem !important; background: #8884 !important }
* { cursor: crosshair !important }
[data-pointed] { outline: 2px dashed #0b5cad !important; outline-offset: -1px !important }
[data-picked] { outline: 3px solid #d9480f !important; outline-offset: -1px !important; box-shadow: inset 0 0 0 100vmax #ff922b38 !important }`
