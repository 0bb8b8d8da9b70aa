// Package body prepares the HTML of an item to be shown away from its page.
package body

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// Render returns the children of root as HTML with absolute addresses. Images that
// a script would load get their address, and players, which no feed may hold,
// become links. It changes the tree, and does not sanitise it.
func Render(root *html.Node, base *url.URL) (string, error) {
	for _, n := range slices.Collect(root.Descendants()) {
		switch {
		case n.Namespace == "svg" && n.DataAtom == atom.Svg:
			n.Parent.RemoveChild(n)
		case n.DataAtom == atom.Img:
			setAttribute(n, "src", URL(base, ImageSource(n)))
		case playerLabels[n.DataAtom] != "":
			replacePlayer(n, base)
		case page.Attribute(n, "href") != "":
			setAttribute(n, "href", URL(base, page.Attribute(n, "href")))
		}
	}
	var out strings.Builder
	for n := range root.ChildNodes() {
		if err := html.Render(&out, n); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

// URL is read.TargetURL, but keeps a link to a place in the page itself.
func URL(base *url.URL, reference string) string {
	if strings.HasPrefix(reference, "#") {
		address, _, _ := strings.Cut(base.String(), "#")
		reference = address + reference
	}
	return read.TargetURL(base, reference)
}

// ImageSource returns the address that an image shows once its page's scripts have run.
func ImageSource(img *html.Node) string {
	for _, name := range []string{"data-src", "data-lazy-src", "data-original", "src", "data-srcset", "srcset"} {
		source := strings.TrimSpace(page.Attribute(img, name))
		if strings.HasSuffix(name, "srcset") {
			source, _, _ = strings.Cut(source, " ")
			source = strings.TrimSuffix(source, ",")
		}
		if source != "" && !strings.HasPrefix(source, "data:") {
			return source
		}
	}
	return ""
}

var playerLabels = map[atom.Atom]string{atom.Video: "Video", atom.Audio: "Audio", atom.Iframe: "Embedded", atom.Embed: "Embedded", atom.Object: "Embedded"}

func replacePlayer(player *html.Node, base *url.URL) {
	source := cmp.Or(page.Attribute(player, "data-src"), page.Attribute(player, "src"), page.Attribute(player, "data"))
	for child := range player.ChildNodes() {
		if child.DataAtom == atom.Source {
			source = cmp.Or(source, page.Attribute(child, "src"))
		}
	}
	size := page.Attribute(player, "height")
	if source = URL(base, source); source == "" || size == "0" || size == "1" { // frames of that size count visitors
		return
	}
	link := &html.Node{Type: html.ElementNode, DataAtom: atom.A, Data: "a", Attr: []html.Attribute{{Key: "href", Val: source}}}
	label := playerLabels[player.DataAtom] + ": " + cmp.Or(page.Attribute(player, "title"), source)
	link.AppendChild(&html.Node{Type: html.TextNode, Data: label})
	player.Parent.InsertBefore(link, player)
	player.Parent.RemoveChild(player)
}

func setAttribute(n *html.Node, key, value string) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == key }); i >= 0 {
		n.Attr[i].Val = value
	} else {
		n.Attr = append(n.Attr, html.Attribute{Key: key, Val: value})
	}
}
