package diff

import (
	"slices"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// A block's text has document.Struck on both sides of what the page strikes out. No reader should see those marks.
var struckText = plain.Pattern(`~~[^~\s](?:.*?[^\s])??~~`)

// struckSpans returns where the struck parts of a text are, with their marks.
func struckSpans(text string) [][]int {
	if !strings.Contains(text, document.Struck) {
		return nil
	}
	return struckText().FindAllStringIndex(text, -1)
}

// Pieces returns a block as it reads when nothing in it has changed.
func Pieces(block document.Block) []Piece {
	if block.Text == "" {
		return line(nil).withImages(block.Images, nil).unmarked().pieces()
	}
	var pieces []Piece
	end := 0
	for _, span := range struckSpans(block.Text) {
		pieces = append(pieces, Piece{Text: block.Text[end:span[0]]}, Piece{Text: withoutMarks(block.Text[span[0]:span[1]]), Struck: true})
		end = span[1]
	}
	return append(pieces, Piece{Text: block.Text[end:]})
}

func withoutMarks(text string) string { return strings.ReplaceAll(text, document.Struck, "") }

// markStruck finds the tokens that are struck out in text, and those that are only the marks.
func (l line) markStruck(text string) {
	spans := struckSpans(text)
	for i := 0; i < len(l) && len(spans) > 0; i++ {
		start, end := spans[0][0], spans[0][1]
		if at := l[i].offset; at >= start {
			l[i].struck, l[i].mark = true, at < start+len(document.Struck) || at >= end-len(document.Struck)
		}
		if l[i].offset+len(l[i].text) >= end {
			spans = spans[1:]
		}
	}
}

// visible returns a copy of the line without the marks. Words whose marks changed count as changed.
func (l line) visible() line {
	kept := make(line, 0, len(l))
	var spaced, changed, shown bool // of the marks before the words
	for i, t := range l {
		opens := t.mark && (i == 0 || !l[i-1].struck || t.spaced)
		switch {
		case opens:
			spaced, changed, shown = t.spaced, t.changed, t.shown
		case t.mark:
		case t.struck:
			t.spaced, t.changed, t.shown = t.spaced || spaced, t.changed || changed, t.shown || shown
			kept, spaced = append(kept, t), false
		default:
			kept = append(kept, t)
		}
	}
	return kept
}

// unstruck returns the line's text without what is struck out.
func (l line) unstruck() string {
	return slices.DeleteFunc(slices.Clone(l), func(t token) bool { return t.struck || t.label }).String()
}

func isStruck(t token) bool { return t.struck }
