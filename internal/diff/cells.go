package diff

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// A cell is one column of a row in both versions. Its lines are parts of the
// row's lines, and a side that lacks the column has none.
type cell struct {
	column   string
	old, new line
}

func (c cell) changed() bool {
	return slices.ContainsFunc(c.old, isChanged) || slices.ContainsFunc(c.new, isChanged)
}

// cellBounds returns the range of each cell's tokens.
func (l line) cellBounds(cells []document.Cell) [][2]int {
	bounds, at := make([][2]int, len(cells)), 0
	for i, c := range cells {
		for side, offset := range []int{c.Start, c.End} {
			for at < len(l) && !l[at].label && l[at].offset < offset {
				at++
			}
			bounds[i][side] = at
		}
	}
	return bounds
}

// pairColumns pairs the cells of two versions of a row, and gives -1 for a column that one lacks.
// It returns nil if they are not both rows, or if nothing tells which columns came or went.
func pairColumns(was, is []document.Cell) (pairs []align.Pair) {
	if len(was) == len(is) {
		for i := range is {
			pairs = append(pairs, align.Pair{Old: i, New: i})
		}
		return pairs
	}
	if !hasColumnNames(was) || !hasColumnNames(is) {
		return nil
	}
	var next align.Pair
	for _, p := range append(align.Match(columnNames(was), columnNames(is)), align.Pair{Old: len(was), New: len(is)}) {
		for ; next.Old < p.Old; next.Old++ {
			pairs = append(pairs, align.Pair{Old: next.Old, New: -1})
		}
		for ; next.New < p.New; next.New++ {
			pairs = append(pairs, align.Pair{Old: -1, New: next.New})
		}
		pairs, next = append(pairs, p), align.Pair{Old: p.Old + 1, New: p.New + 1}
	}
	return pairs[:len(pairs)-1]
}

func hasColumnNames(cells []document.Cell) bool {
	return slices.ContainsFunc(cells, func(c document.Cell) bool { return c.Column != "" })
}

func columnNames(cells []document.Cell) []string {
	names := make([]string, len(cells))
	for i, c := range cells {
		names[i] = c.Column
	}
	return names
}

// markCells compares a row cell by cell, so that no value is matched with an
// equal one in another column. It returns the tokens that stayed, and sets no cells if the row cannot be compared so.
func (c *comparison) markCells(was, is document.Block) (common []align.Pair) {
	columns := pairColumns(was.Cells, is.Cells)
	if c.Old < 0 || c.New < 0 {
		for i := range len(was.Cells) + len(is.Cells) {
			columns = append(columns, align.Pair{Old: min(i, len(was.Cells)-1), New: min(i, len(is.Cells)-1)})
		}
	}
	oldBounds, newBounds := c.old.cellBounds(was.Cells), c.new.cellBounds(is.Cells)
	for _, p := range columns {
		var each cell
		var inOld, inNew [2]int
		if p.Old >= 0 {
			inOld, each.column = oldBounds[p.Old], was.Cells[p.Old].Column
		}
		if p.New >= 0 {
			inNew, each.column = newBounds[p.New], is.Cells[p.New].Column
		}
		each.old, each.new = c.old[inOld[0]:inOld[1]], c.new[inNew[0]:inNew[1]]
		for _, same := range mark(each.old, each.new, each.old.String() != each.new.String()) {
			common = append(common, align.Pair{Old: inOld[0] + same.Old, New: inNew[0] + same.New})
		}
		c.cells = append(c.cells, each)
	}
	if !slices.ContainsFunc(c.cells, cell.changed) {
		c.cells = nil
	}
	return common
}

// rowName is the first cell with a letter, else the first with any text.
func rowName(cells []string) string {
	if i := slices.IndexFunc(cells, func(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }); i >= 0 {
		return cells[i]
	}
	return cmp.Or(cells...)
}

// pairRows makes one edit of a table row that left one place and came to another
// with new values, as when a team climbs a league. Rows are known by their names.
func pairRows(before, after []document.Block, edits []Edit) []Edit {
	type name struct{ heading, columns, row string }
	type sides struct{ old, new []int }
	rows := map[name]sides{}
	nameOf := func(block document.Block) name {
		texts := make([]string, len(block.Cells))
		for i, c := range block.Cells {
			texts[i] = cellText(block, c)
		}
		return name{block.Heading, strings.Join(columnNames(block.Cells), "|"), rowName(texts)}
	}
	for _, e := range edits {
		if e.Old >= 0 && len(before[e.Old].Cells) > 1 {
			n := nameOf(before[e.Old])
			rows[n] = sides{append(rows[n].old, e.Old), rows[n].new}
		}
		if e.New >= 0 && len(after[e.New].Cells) > 1 {
			n := nameOf(after[e.New])
			rows[n] = sides{rows[n].old, append(rows[n].new, e.New)}
		}
	}
	partner, taken := map[int]int{}, map[int]bool{}
	for _, row := range rows {
		if len(row.old) == 1 && len(row.new) == 1 && align.Key(before[row.old[0]]) != align.Key(after[row.new[0]]) {
			partner[row.new[0]], taken[row.old[0]] = row.old[0], true
		}
	}
	paired := make([]Edit, 0, len(edits))
	for _, e := range edits {
		if taken[e.Old] {
			e.Old = -1
		}
		if old, found := partner[e.New]; found {
			paired, e.New = append(paired, Edit{Old: old, New: e.New}), -1
		}
		if e.Old >= 0 || e.New >= 0 {
			paired = append(paired, e)
		}
	}
	return paired
}

func cellText(block document.Block, c document.Cell) string {
	end := min(c.End, len(block.Text))
	return block.Text[min(c.Start, end):end]
}
