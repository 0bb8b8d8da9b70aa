package diff

import (
	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// RowKind says what a Row stands for.
type RowKind string

// The kinds of rows.
const (
	RowSame    RowKind = "same"
	RowChanged RowKind = "changed"
	RowAdded   RowKind = "added"
	RowRemoved RowKind = "removed"
	RowSkipped RowKind = "skipped" // lines that are the same, and far from any change
	RowOmitted RowKind = "omitted" // changes beyond the limit
)

// Row is one line of a full comparison, in both versions.
type Row struct {
	Kind    RowKind `json:"kind"`
	Old     []Piece `json:"old,omitzero"`
	New     []Piece `json:"new,omitzero"`
	Count   int     `json:"count,omitzero"`   // of lines skipped or changes omitted
	Heading string  `json:"heading,omitzero"` // the heading in force after skipped lines
}

// Piece is a part of a line.
type Piece struct {
	Text    string `json:"text"`
	Changed bool   `json:"changed,omitzero"`
	Struck  bool   `json:"struck,omitzero"` // on the page
}

// Rows compares two documents with nothing left out as noise. It gives at most
// limit changed lines, each between a few lines that stayed. Equal documents give no rows.
func Rows(before, after []document.Block, limit int) []Row {
	edits := Align(before, after)
	if len(edits) == 0 {
		return nil
	}
	var rows []Row
	var next align.Pair
	for i, edit := range edits {
		same := edit.New - next.New
		if edit.New < 0 {
			same = edit.Old - next.Old
		}
		rows = appendSame(rows, after, next.New, next.New+same, i > 0, true)
		if i == limit {
			return append(rows, Row{Kind: RowOmitted, Count: len(edits) - i})
		}
		c := compare(edit, before, after)
		row := Row{Kind: RowChanged, Old: c.old.pieces(), New: c.new.pieces()}
		next = align.Pair{Old: next.Old + same + 1, New: next.New + same + 1}
		if edit.Old < 0 {
			row.Kind, next.Old = RowAdded, next.Old-1
		} else if edit.New < 0 {
			row.Kind, next.New = RowRemoved, next.New-1
		}
		rows = append(rows, row)
	}
	return appendSame(rows, after, next.New, len(after), true, false)
}

// appendSame adds the unchanged blocks from one index up to another, and skips those that are far from a change.
func appendSame(rows []Row, blocks []document.Block, from, to int, afterChange, beforeChange bool) []Row {
	const near = 2
	skipFrom, skipTo := from, to
	if afterChange {
		skipFrom += near
	}
	if beforeChange {
		skipTo -= near
	}
	for i := from; i < to; i++ {
		if i == skipFrom && skipTo-skipFrom > 1 {
			row := Row{Kind: RowSkipped, Count: skipTo - skipFrom}
			if beforeChange {
				row.Heading = blocks[skipTo].Heading
			}
			rows, i = append(rows, row), skipTo-1
			continue
		}
		pieces := Pieces(blocks[i])
		rows = append(rows, Row{Kind: RowSame, Old: pieces, New: pieces})
	}
	return rows
}

func (l line) unmarked() line {
	for i := range l {
		l[i].changed, l[i].shown = false, true
	}
	return l
}

func (l line) pieces() []Piece {
	l = l.visible()
	l.bridge()
	var pieces []Piece
	for from, to := range l.groups(func(a, b token) bool { return a.changed == b.changed && a.struck == b.struck }) {
		if from > 0 && l[from].spaced {
			pieces = append(pieces, Piece{Text: " "})
		}
		pieces = append(pieces, Piece{Text: l[from:to].String(), Changed: l[from].changed, Struck: l[from].struck})
	}
	return pieces
}
