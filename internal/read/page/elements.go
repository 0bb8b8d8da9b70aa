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

// skipBlanks returns the first of n and its later siblings that is more than white space, or nil.
// Package strip takes many such texts out, so nothing may depend on their being there.
func skipBlanks(n *html.Node) *html.Node {
	for n != nil && n.Type == html.TextNode && strings.TrimSpace(n.Data) == "" {
		n = n.NextSibling
	}
	return n
}
