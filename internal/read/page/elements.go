package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Unseen reports whether a browser shows none of the element's text.
func Unseen(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Script, atom.Style, atom.Template, atom.Title, atom.Iframe, atom.Noembed, atom.Noframes,
		atom.Datalist, atom.Audio, atom.Video, atom.Desc:
		return true
	case atom.Noscript:
		// Where scripts run, the parser leaves its markup as one piece of text.
		return n.FirstChild == n.LastChild && n.FirstChild != nil && n.FirstChild.Type == html.TextNode
	}
	return false
}

// IsHeading reports whether tag is one of <h1> to <h6>.
func IsHeading(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return true
	}
	return false
}

// maxRowLines is how many lines a row's cells may add before the table counts as layout.
const maxRowLines = 12

// isDataRow tells a row of data from one that lays out a page in columns.
func isDataRow(row *html.Node) bool {
	cells, lines := 0, 0
	for n := range row.Descendants() {
		switch n.DataAtom {
		case atom.Td, atom.Th:
			cells++
		case atom.Table, atom.H1, atom.H2:
			return false
		case atom.P, atom.Br, atom.Li, atom.H3, atom.H4:
			lines++
		}
	}
	return cells > 1 && lines <= cells+maxRowLines
}

// placeOf returns a CSS selector for an element that stands in the place outer:
// its own id or class, or else its tag after the nearest such name around it.
func placeOf(n *html.Node, outer string) string {
	if id := Attribute(n, AttrID); isSteadyName(id) {
		return n.Data + "#" + id
	}
	if class := firstClass(n); class != "" {
		return n.Data + "." + class
	}
	if named, _, _ := strings.Cut(outer, " "); strings.ContainsAny(named, "#.") {
		return named + " " + n.Data
	}
	return n.Data
}

// isSteadyName reports whether an id or class needs no escaping in CSS and looks
// chosen by a person. Generated ones have digits, and change from day to day.
func isSteadyName(name string) bool {
	const longest = 60
	for i := range len(name) {
		if letter := name[i] | 0x20; (letter < 'a' || letter > 'z') && name[i] != '_' && (name[i] != '-' || i == 0) {
			return false
		}
	}
	return name != "" && len(name) <= longest
}
