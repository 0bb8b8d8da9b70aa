package diff

import (
	"fmt"
	"slices"
	"strings"

	"pagefeed/internal/plain"
)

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
		was, is = c.old.changedText(), c.new.changedText()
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
