package diff

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

const (
	plus  = "+ "
	minus = "− "

	longestToken = 400  // characters; longer ones are data, such as an inlined file
	longestLink  = 2000 // bytes
)

// paragraph returns the shown part of a line, with its changes in the element
// named by mark. It is empty if nothing is shown.
func (l line) paragraph(sign, mark string, limit int) string {
	l = slices.Clone(l)
	hidden := l.shorten(limit)
	l.bridge()
	var out strings.Builder
	end := 0
	for from, to := range l.runs(isShown) {
		if from > 0 {
			if end > 0 {
				out.WriteByte(' ')
			}
			out.WriteString("… ")
		}
		l[from:to].writeMarked(&out, mark)
		end = to
	}
	switch {
	case end == 0:
		return ""
	case hidden > 0:
		fmt.Fprintf(&out, " … <i>(%s)</i>", english.Plural(hidden, "more word", ""))
	case end < len(l):
		out.WriteString(" …")
	}
	return "<p>" + sign + out.String() + "</p>\n"
}

func (l line) writeMarked(out *strings.Builder, mark string) {
	l.writeGroups(out, func(a, b token) bool { return a.changed == b.changed }, func(group line) {
		if !group[0].changed {
			group.writeLinked(out)
			return
		}
		out.WriteString("<" + mark + ">")
		group.writeLinked(out)
		out.WriteString("</" + mark + ">")
	})
}

func (l line) writeLinked(out *strings.Builder) {
	l.writeGroups(out, func(a, b token) bool { return a.link == b.link }, func(group line) {
		for i, t := range group {
			group[i].text = plain.Cut(t.text, longestToken)
		}
		if text := escape(group.String()); clickable(group[0].link) {
			fmt.Fprintf(out, `<a href="%s">%s</a>`, html.EscapeString(plain.Line(group[0].link)), text)
		} else {
			out.WriteString(text)
		}
	})
}

// writeGroups writes each stretch of tokens that are alike, leaving the spaces
// between stretches outside their elements.
func (l line) writeGroups(out *strings.Builder, alike func(a, b token) bool, write func(line)) {
	for from := 0; from < len(l); {
		to := from + 1
		for to < len(l) && alike(l[from], l[to]) {
			to++
		}
		if from > 0 && l[from].spaced {
			out.WriteByte(' ')
		}
		write(l[from:to])
		from = to
	}
}

func escape(text string) string {
	return html.EscapeString(plain.Line(text))
}

// clickable reports whether a page's link is safe to pass on to a reader.
func clickable(link string) bool {
	scheme, _, found := strings.Cut(link, ":")
	return found && len(link) <= longestLink && slices.Contains([]string{"http", "https", "mailto", "ftp"}, scheme)
}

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
