package digest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"pagefeed/internal/output/prose"
)

// Styles are parameters of the terminal's SGR escape. They use its own palette,
// so that they suit a light background as well as a dark one.
const (
	bold    = "1"
	faint   = "2"
	red     = "31"
	green   = "32"
	warning = "1;33"
	accent  = "1;36"
)

// page lays an edition out as text. Its zero value writes plain text with unbroken lines.
type page struct {
	strings.Builder
	width   int  // to wrap at
	escapes bool // use colour, and links in place of written addresses
}

func (p *page) edition(e *Edition) string {
	p.words("", e.Title(), bold)
	p.words("", e.Lead(), faint)
	for _, section := range e.Sections {
		if section.Title != "" {
			p.heading(section.Title, bold)
		}
		for _, feed := range section.Feeds {
			p.WriteString("\n")
			p.words("", feed.Title, accent)
			for i, article := range feed.Articles {
				if i > 0 {
					p.WriteString("\n")
				}
				p.article(article)
			}
		}
	}
	if len(e.Failures) > 0 {
		p.heading("Failing", warning)
	}
	for _, failure := range e.Failures {
		p.WriteString("\n")
		p.article(Article{Headline: prose.Span{Text: failure.Title, Link: failure.URL}, Byline: e.Explain(failure)})
	}
	if e.Site != "" {
		p.WriteString("\n")
		p.line("", "", prose.Line{{Text: "All feeds: "}, {Text: e.Site, Link: e.Site}}, faint)
	}
	return p.String()
}

func (p *page) heading(title, style string) {
	p.WriteString("\n\n")
	p.words("", title, style)
	p.words("", strings.Repeat("─", cmp.Or(p.width, ansi.StringWidth(title))), faint)
}

func (p *page) article(a Article) {
	const indent = "    "
	p.line("  • ", indent, prose.Line{a.Headline}, bold)
	if a.Byline != "" {
		p.words(indent, a.Byline, faint)
	}
	for _, line := range a.Excerpt {
		switch mark := sign(line); {
		case a.IsContext(line):
			p.line(indent, indent, line, faint)
		case mark == "":
			p.line(indent, indent, line, "")
		default:
			style := map[string]string{added: green, removed: red}[mark]
			p.line(indent+p.styled(mark, style), indent+"  ", line.Slice(len(mark), len(line.Words())), style)
		}
	}
	if p.escapes {
		return
	}
	for _, link := range slices.Compact([]string{a.rest(), a.Headline.Link}) {
		if link != "" {
			p.WriteString(indent + link + "\n") // unbroken, so that it can be copied
		}
	}
}

func (p *page) words(indent, text, style string) {
	p.line(indent, indent, prose.Line{{Text: text}}, style)
}

// line writes one line, wrapped. Each row closes its own escapes, since a pager may start at any of them.
func (p *page) line(first, indent string, line prose.Line, style string) {
	words := line.Words()
	// Where a whole line is new or gone, its colour says so already.
	partly := slices.ContainsFunc(line, func(s prose.Span) bool { return !s.Inserted && !s.Deleted })
	offset := 0
	for row := range strings.SplitSeq(ansi.Wrap(words, p.width-len(indent), ""), "\n") {
		offset += strings.Index(words[offset:], row)
		p.WriteString(first)
		for _, span := range line.Slice(offset, offset+len(row)) {
			p.span(span, style, partly)
		}
		p.WriteString("\n")
		first, offset = indent, offset+len(row)
	}
}

func (p *page) span(span prose.Span, style string, showMarks bool) {
	if showMarks && (span.Inserted || span.Deleted) {
		style = strings.TrimPrefix(style+";7", ";")
	}
	text := p.styled(span.Text, style)
	if p.escapes && span.Link != "" {
		text = "\x1b]8;;" + span.Link + "\x1b\\" + text + "\x1b]8;;\x1b\\"
	}
	p.WriteString(text)
}

func (p *page) styled(text, style string) string {
	if !p.escapes || style == "" {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
