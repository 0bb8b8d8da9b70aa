package versions

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// Text returns blocks as lines of text that are safe for a terminal.
func Text(blocks []document.Block) string {
	var out strings.Builder
	for _, block := range blocks {
		out.WriteString(join(diff.Pieces(block), false, nil) + "\n")
	}
	return out.String()
}

// Unified returns a comparison as lines that start with "-", "+" or a space, and are safe for a terminal.
func Unified(rows []diff.Row, colour bool) string {
	red, green := ansi.Style{}.ForegroundColor(ansi.Red), ansi.Style{}.ForegroundColor(ansi.Green)
	var out strings.Builder
	write := func(sign string, pieces []diff.Piece, style ansi.Style) {
		out.WriteString(join(append([]diff.Piece{{Text: sign}}, pieces...), colour, style) + "\n")
	}
	for _, row := range rows {
		switch row.Kind {
		case diff.RowSame:
			write("  ", row.New, nil)
		case diff.RowSkipped, diff.RowOmitted:
			write("", []diff.Piece{{Text: Gap(row)}}, ansi.Style{}.Faint())
		case diff.RowAdded:
			write("+ ", unmarked(row.New), green)
		case diff.RowRemoved:
			write("- ", unmarked(row.Old), red)
		case diff.RowChanged:
			write("- ", row.Old, red)
			write("+ ", row.New, green)
		}
	}
	return out.String()
}

// Gap words a row that stands for lines which are not shown.
func Gap(row diff.Row) string {
	if row.Kind == diff.RowOmitted {
		return fmt.Sprintf("… %s, too many to show", english.Plural(row.Count, "more change", ""))
	}
	gap := "… " + english.Plural(row.Count, "unchanged line", "")
	if row.Heading != "" {
		gap += " · " + plain.Cut(plain.Line(row.Heading), 80)
	}
	return gap
}

// unmarked is for a line that is new or gone as a whole, where the colour says enough.
func unmarked(pieces []diff.Piece) []diff.Piece {
	all := make([]diff.Piece, len(pieces))
	for i, piece := range pieces {
		all[i] = diff.Piece{Text: piece.Text, Struck: piece.Struck}
	}
	return all
}

func join(pieces []diff.Piece, colour bool, lineStyle ansi.Style) string {
	var line strings.Builder
	for _, piece := range pieces {
		text, style := strings.Map(printable, piece.Text), lineStyle[:len(lineStyle):len(lineStyle)]
		if piece.Changed {
			style = style.Reverse(true)
		}
		if piece.Struck {
			text = document.Struck + text + document.Struck // many terminals cannot strike text out
		}
		if colour && len(style) > 0 {
			text = style.Styled(text)
		}
		line.WriteString(text)
	}
	return line.String()
}

// printable drops what a terminal would obey, but unlike plain.Line it keeps indentation.
func printable(r rune) rune {
	if r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
		return -1
	}
	return r
}
