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

// paragraph is html as a paragraph that starts with a sign.
func (l line) paragraph(sign, mark string, limit int) string {
	if content := l.html(mark, limit); content != "" {
		return "<p>" + sign + content + "</p>\n"
	}
	return ""
}

// html returns the shown part of a line, with its changes in the element named
// by mark. It is empty if nothing is shown.
func (l line) html(mark string, limit int) string {
	l = l.visible()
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
	return out.String()
}

func (l line) writeMarked(out *strings.Builder, mark string) {
	l.writeGroups(out, func(a, b token) bool { return a.changed == b.changed && a.struck == b.struck }, func(group line) {
		var start, end string
		if group[0].struck {
			start, end = "<s>", "</s>"
		}
		if group[0].changed {
			start, end = "<"+mark+">"+start, end+"</"+mark+">"
		}
		out.WriteString(start)
		group.writeLinked(out)
		out.WriteString(end)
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
	for from, to := range l.groups(alike) {
		if from > 0 && l[from].spaced {
			out.WriteByte(' ')
		}
		write(l[from:to])
	}
}

func escape(text string) string {
	return html.EscapeString(plain.Line(text))
}

// contextHTML returns unchanged text as HTML.
func contextHTML(text string) string {
	return lineOf(document.Block{Text: text}).unmarked().html("", entryBytes)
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
			out.WriteString(l.unmarked().paragraph("", "", lineBytes))
			lines++
		}
	}
	if left > 0 {
		out.WriteString(restStart + english.Plural(left, "more line", "") + restEnd)
	}
	return out.String()
}
