package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// Excerpt returns the start of a document as safe HTML. It skips
// boilerplate, unless there is nothing else.
func Excerpt(blocks []document.Block) string {
	const mostLines, mostBytes, lineBytes = 12, 1500, 500
	isContent := func(b document.Block) bool { return b.Chrome == "" && b.Text != "" }
	hasContent := slices.ContainsFunc(blocks, isContent)
	var out strings.Builder
	lines, left := 0, 0
	for _, block := range blocks {
		switch {
		case hasContent && !isContent(block):
		case lines == mostLines || out.Len() >= mostBytes:
			left++
		default:
			block.Text = plain.Cut(block.Text, 2*lineBytes) // spares splitting the rest
			l := lineOf(block)
			if len(l) == 0 {
				l = l.withImages(block.Images, nil)
			}
			for i := range l {
				l[i].changed, l[i].shown = false, true
			}
			out.WriteString(l.paragraph("", "", lineBytes))
			lines++
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "<p><i>… and %s</i></p>\n", english.Plural(left, "more line", ""))
	}
	return out.String()
}
