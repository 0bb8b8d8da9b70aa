package digest

import (
	"strings"

	"pagefeed/internal/output/prose"
)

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
