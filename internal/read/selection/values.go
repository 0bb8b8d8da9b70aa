package selection

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// valueAttributes hold the value of an element that has no text, the likeliest first.
var valueAttributes = []string{"content", "value", "datetime", "href", "src", "aria-label", "title"}

// stateAttributes say something by being there.
var stateAttributes = []string{"disabled", "checked"}

// HoldsValue reports whether WithValues may read an attribute.
func HoldsValue(name string) bool {
	return slices.Contains(valueAttributes, name) || slices.Contains(stateAttributes, name)
}

// WithValues returns the selected roots so that their text says all that was selected:
// the value of a meta, an input or a link, that a button is disabled, and that text is
// struck out by an element around the selection. It changes the tree.
func WithValues(roots []*html.Node, withImages bool) []*html.Node {
	var shown []*html.Node
	for _, root := range roots {
		text, isEmpty := "", !hasContent(root, withImages)
		if isEmpty {
			text = valuesIn(root)
		} else {
			text = stateOf(root)
		}
		switch {
		case isEmpty && text != "":
			root = &html.Node{Type: html.TextNode, Data: text}
		case text != "":
			root.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		}
		shown = append(shown, keepStruck(root))
	}
	return shown
}

func hasContent(n *html.Node, withImages bool) bool {
	if n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" || withImages && n.DataAtom == atom.Img {
		return true
	}
	for child := range n.ChildNodes() {
		if child.DataAtom != atom.Script && child.DataAtom != atom.Style && hasContent(child, withImages) {
			return true
		}
	}
	return false
}

// valuesIn returns the value of n, or else those of the elements in it.
func valuesIn(n *html.Node) string {
	for _, name := range valueAttributes {
		if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name && strings.TrimSpace(a.Val) != "" }); i >= 0 {
			return n.Attr[i].Val + stateOf(n)
		}
	}
	values := []string{stateOf(n)}
	for child := range n.ChildNodes() {
		// A hidden input is mostly a token, which differs at every download.
		if !slices.Contains(child.Attr, html.Attribute{Key: "type", Val: "hidden"}) && child.DataAtom != atom.Script {
			values = append(values, valuesIn(child))
		}
	}
	return strings.TrimSpace(strings.Join(values, " "))
}

func stateOf(n *html.Node) (state string) {
	for _, a := range n.Attr {
		if slices.Contains(stateAttributes, a.Key) {
			state += " [" + a.Key + "]"
		}
	}
	return state
}

// keepStruck wraps a root in a del element of its own if it stands inside one.
func keepStruck(root *html.Node) *html.Node {
	for outer := range root.Ancestors() {
		if outer.DataAtom == atom.Del || outer.DataAtom == atom.S || outer.DataAtom == atom.Strike {
			del := &html.Node{Type: html.ElementNode, Data: "del", DataAtom: atom.Del}
			root.Parent.InsertBefore(del, root)
			root.Parent.RemoveChild(root)
			del.AppendChild(root)
			return del
		}
	}
	return root
}

// sourceText returns the text of the roots as it stands in the page, each on a line of its own.
func sourceText(roots []*html.Node) []byte {
	var text []byte
	for _, root := range roots {
		if !hasContent(root, false) {
			text = append(text, valuesIn(root)...)
		}
		if root.Type == html.TextNode {
			text = append(text, root.Data...)
		}
		for n := range root.Descendants() {
			if n.Type == html.TextNode {
				text = append(text, n.Data...)
			}
		}
		text = append(text, '\n')
	}
	return text
}
