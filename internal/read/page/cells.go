package page

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

const (
	maxColumns    = 200 // that have names
	maxColumnName = 60  // characters
)

// A table gives the cells of its rows the names of their columns.
type table struct {
	names    []string
	covered  []int // for each column, how many more rows a cell above reaches into
	inHeader bool  // the last row was a header
}

// addRow takes the next row, whose cells are the children of tr.
func (t *table) addRow(tr *html.Node, row *document.Block) {
	var cells []*html.Node
	for n := range tr.ChildNodes() {
		if n.DataAtom == atom.Td || n.DataAtom == atom.Th {
			cells = append(cells, n)
		}
	}
	if len(cells) != len(row.Cells) {
		return
	}
	row.Header = tr.Parent != nil && tr.Parent.DataAtom == atom.Thead || isHeaderRow(cells, row.Cells)
	if row.Header && !t.inHeader {
		t.names = nil
	}
	t.inHeader = row.Header
	column := 0
	for i, n := range cells {
		for column < len(t.covered) && t.covered[column] > 0 {
			column++
		}
		cell, end := &row.Cells[i], min(column+span(n, AttrColumnSpan), maxColumns)
		for len(t.names) < end {
			t.names = append(t.names, "")
		}
		for len(t.covered) < end {
			t.covered = append(t.covered, 0)
		}
		if !row.Header && column < end {
			cell.Column = t.names[column]
		}
		for ; column < end; column++ {
			if t.covered[column] = span(n, AttrRowSpan); row.Header {
				t.names[column] = plain.Cut(strings.TrimSpace(t.names[column]+" "+row.Text[cell.Start:cell.End]), maxColumnName)
			}
		}
	}
	for i := range t.covered {
		t.covered[i] = max(t.covered[i]-1, 0)
	}
}

// isHeaderRow reports whether the row has several <th> cells, and no other with any text.
func isHeaderRow(nodes []*html.Node, cells []document.Cell) bool {
	for i, n := range nodes {
		if n.DataAtom == atom.Td && cells[i].Start < cells[i].End {
			return false
		}
	}
	return slices.ContainsFunc(nodes[1:], func(n *html.Node) bool { return n.DataAtom == atom.Th })
}

func span(cell *html.Node, attribute string) int {
	number, _ := strconv.Atoi(strings.TrimSpace(Attribute(cell, attribute)))
	return min(max(number, 1), 1000)
}
