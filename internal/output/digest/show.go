package digest

import (
	"context"
	"fmt"
	"io"
	"strings"

	"pagefeed/internal/cli/pager"
	"pagefeed/internal/output/prose"
)

// Lines are kept between these widths, whatever the window's.
const minWidth, maxWidth = 20, 100

// Show writes the edition as "text", "markdown" or "html". With no format, a
// terminal gets it wrapped and coloured in a pager, and anything else gets text.
func (e *Edition) Show(ctx context.Context, out io.Writer, format string) (err error) {
	var shown string
	switch format {
	case "":
		return pager.Show(ctx, out, e.text)
	case "text":
		shown = e.text(pager.Screen{})
	case "markdown":
		shown = e.markdown()
	case "html":
		shown, err = e.html(stylesheet())
	default:
		err = fmt.Errorf("unknown format %q; use text, markdown or html", format)
	}
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, shown)
	return err
}

func (e *Edition) text(screen pager.Screen) string {
	p := page{escapes: screen.Colour}
	if screen.Width > 0 {
		p.width = min(max(screen.Width-1, minWidth), maxWidth)
	}
	return p.edition(e)
}

func (e *Edition) markdown() string {
	escaped := func(text string) string { return prose.Line{{Text: text}}.Markdown() }
	blocks := []string{"# " + e.Title(), escaped(e.Lead())}
	for _, section := range e.Sections {
		if section.Title != "" {
			blocks = append(blocks, "## "+escaped(section.Title))
		}
		for _, feed := range section.Feeds {
			blocks = append(blocks, "### "+escaped(feed.Title))
			for _, article := range feed.Articles {
				blocks = append(blocks, dotted("**"+prose.Line{article.Headline}.Markdown()+"**", escaped(article.Byline)))
				if len(article.Excerpt) > 0 {
					blocks = append(blocks, "> "+prose.Join(article.Excerpt, prose.Line.Markdown, "\n>\n> "))
				}
			}
		}
	}
	if len(e.Failures) > 0 {
		blocks = append(blocks, "## Failing")
	}
	for _, f := range e.Failures {
		blocks = append(blocks, "- "+prose.Line{{Text: f.Title, Link: f.URL}, {Text: ": " + e.Explain(f)}}.Markdown())
	}
	if e.Site != "" {
		blocks = append(blocks, prose.Line{{Text: "All feeds", Link: e.Site}}.Markdown())
	}
	return strings.Join(blocks, "\n\n") + "\n"
}
