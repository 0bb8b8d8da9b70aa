package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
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

// isRewrittenRow reports whether a change is best told as "row: column old → new".
func (c comparison) isRewrittenRow() bool { return c.cells != nil && c.Old >= 0 && c.New >= 0 }

func (c comparison) hasColumnNames() bool {
	return slices.ContainsFunc(c.cells, func(each cell) bool { return each.column != "" })
}

// summary words a rewritten row, such as "United: Drawn 2 → 3, Points 17 → 18".
// text and change write plain words and a changed cell, for a title or as HTML.
func (c comparison) summary(text func(string) string, change func(cell) string) string {
	const longestName = 40 // characters
	var names, changes []string
	for _, each := range c.cells {
		if each.changed() {
			changes = append(changes, strings.TrimSpace(text(plain.Cut(each.column, longestName))+" "+change(each)))
		} else {
			names = append(names, each.new.String())
		}
	}
	if name := rowName(names); name != "" {
		return text(plain.Cut(withoutMarks(name), longestName)) + ": " + strings.Join(changes, ", ")
	}
	return strings.Join(changes, ", ")
}

func (c cell) isShort() bool { return max(len(c.old), len(c.new)) <= labelTokens }

func (c cell) title() string {
	const side = 40 // characters
	was, is := c.old.unstruck(), c.new.unstruck()
	if !c.isShort() {
		was, is = c.old.gist(), c.new.gist()
	}
	return arrow(plain.Cut(withoutMarks(was), side), plain.Cut(withoutMarks(is), side))
}

func arrow(was, is string) string {
	switch {
	case was == "":
		return plus + is
	case is == "":
		return minus + was
	}
	return was + " → " + is
}

// html shows a short cell whole, and of a long one what changed.
func (c cell) html(limit int) string {
	was, is := slices.Clone(c.old), slices.Clone(c.new)
	if !c.changed() {
		return is.unmarked().html("", contextLength)
	}
	if c.isShort() {
		was.show(0, len(was))
		is.show(0, len(is))
		was.markChanged()
		is.markChanged()
	}
	gone, added := was.html("del", limit), is.html("ins", limit)
	// Where words only came or only went, one side says it all.
	switch {
	case len(was) > 0 && !slices.ContainsFunc(was, isChanged):
		return added
	case len(is) > 0 && !slices.ContainsFunc(is, isChanged):
		return gone
	}
	return arrow(gone, added)
}

// sameTable reports whether two changes are rows under the same column names.
func (d description) sameTable(a, b comparison) bool {
	return a.hasColumnNames() && d.block(a.Edit).Heading == d.block(b.Edit).Heading &&
		slices.EqualFunc(a.cells, b.cells, func(x, y cell) bool { return x.column == y.column })
}

// writeTable writes rows under their header, and returns how many had room.
// If they are few, a sentence for each comes first, since a wide table is hard to read on a phone or in a message.
func writeTable(out *strings.Builder, rows []comparison, limit int) (written int) {
	const few = 8
	for _, row := range rows {
		if len(rows) <= few && row.isRewrittenRow() && out.Len() < entryBytes/4 {
			fmt.Fprintf(out, "<p>%s</p>\n", row.summary(escape, func(c cell) string { return c.html(limit) }))
		}
	}
	out.WriteString("<table>\n<tr>")
	for _, c := range rows[0].cells {
		fmt.Fprintf(out, "<th>%s</th>", escape(plain.Cut(withoutMarks(c.column), contextLength)))
	}
	out.WriteString("</tr>\n")
	for _, row := range rows {
		if written > 0 && out.Len() >= entryBytes {
			break
		}
		out.WriteString("<tr>")
		for i, c := range row.cells {
			content := c.html(limit)
			if !row.isRewrittenRow() && c.changed() {
				content = content[strings.IndexByte(content, ' ')+1:] // the row has one sign for all its cells
			}
			if i == 0 && row.Old < 0 {
				content = plus + content
			} else if i == 0 && row.New < 0 {
				content = minus + content
			}
			fmt.Fprintf(out, "<td>%s</td>", content)
		}
		out.WriteString("</tr>\n")
		written++
	}
	out.WriteString("</table>\n")
	return written
}
