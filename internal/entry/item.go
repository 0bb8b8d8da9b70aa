package entry

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

const (
	longestItemTitle = 300
	longestItemLink  = 4096
	longestItemHTML  = 100 << 10
	mostEnclosures   = 20
)

// OfItem makes an item safe to publish. One without a link leads to its page.
func OfItem(source *document.Item, pageURL string, backlog bool) News {
	item := *source
	item.Title = ItemTitle(source)
	item.Author = plain.Cut(plain.Line(item.Author), longestItemTitle)
	item.HTML = safeItemHTML(source)
	if !isWebAddress(item.Link) {
		item.Link = ""
	}
	item.Enclosures = slices.DeleteFunc(slices.Clone(item.Enclosures), func(e document.Enclosure) bool { return !isWebAddress(e.URL) })
	item.Enclosures = item.Enclosures[:min(len(item.Enclosures), mostEnclosures)]
	return News{Title: item.Title, Link: cmp.Or(item.Link, pageURL), HTML: item.HTML, Item: &item, Backlog: backlog}
}

// ItemTitle returns an item's title on one line, or else the start of its text.
func ItemTitle(item *document.Item) string {
	if title := plain.Line(item.Title); title != "" {
		return plain.Cut(title, longestItemTitle)
	}
	return plain.Cut(cmp.Or(plain.Line(item.Text), plain.Line(item.Link), "(untitled)"), 100)
}

func isWebAddress(link string) bool {
	u, err := url.Parse(link)
	return err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && len(link) <= longestItemLink
}

// itemPolicy allows text, its structure, and links and images on the web. It
// allows no id, class or style, which could disturb the page that shows the item.
var itemPolicy = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements(strings.Fields("p div br hr h1 h2 h3 h4 h5 h6 blockquote pre code kbd samp var b i u s em strong small sub sup " +
		"del ins mark q cite abbr figure figcaption details summary section article header footer aside address " +
		"ul ol li dl dt dd table caption thead tbody tfoot tr th td ruby rt rp")...)
	p.AllowAttrs("href").OnElements("a")
	p.AllowAttrs("src", "alt", "title").OnElements("img")
	p.AllowAttrs("width", "height").Matching(bluemonday.Integer).OnElements("img")
	p.AllowAttrs("colspan", "rowspan").Matching(bluemonday.Integer).OnElements("td", "th")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("dir").Matching(regexp.MustCompile(`^(?:rtl|ltr|auto)$`)).Globally()
	p.AllowURLSchemes("http", "https")
	return p
})

// safeItemHTML sanitises an item's body, cuts it, and closes what is left open.
func safeItemHTML(item *document.Item) string {
	markup := itemPolicy().Sanitize(item.HTML)
	cut := len(markup) > longestItemHTML
	if cut {
		markup = strings.ToValidUTF8(markup[:longestItemHTML], "")
	}
	nodes, err := html.ParseFragment(strings.NewReader(markup), &html.Node{Type: html.ElementNode, DataAtom: atom.Div, Data: "div"})
	var out strings.Builder
	for _, n := range nodes {
		if err == nil && out.Len() <= 2*longestItemHTML {
			err = html.Render(&out, n)
		}
	}
	if err != nil || out.Len() > 2*longestItemHTML || strings.TrimSpace(out.String()) == "" {
		return itemTextAsHTML(item.Text)
	}
	if cut {
		out.WriteString("<p>…</p>")
	}
	return out.String()
}

func itemTextAsHTML(text string) string {
	var out strings.Builder
	for line := range strings.Lines(plain.Cut(text, longestItemHTML/8)) {
		if line = plain.Line(line); line != "" {
			out.WriteString("<p>" + html.EscapeString(line) + "</p>")
		}
	}
	return out.String()
}
