package prose

import (
	"regexp"
	"strings"
)

var (
	// inlineMarkup is what Markdown or a chat service would act on anywhere in a line.
	// A final ! would make an image of a link that follows it.
	inlineMarkup = regexp.MustCompile("[\\\\`*_\\[\\]<>~|&#@]|://|!$")
	// blockMarkup is what starts a list or underlines a heading.
	blockMarkup = regexp.MustCompile(`^(?:([-+=])|(\d+)([.)](?: |$)))`)

	destination = strings.NewReplacer("(", "%28", ")", "%29")
)

// Markdown returns the line with its links, insertions in bold and deletions struck out.
// The page's own text is never markup.
func (l Line) Markdown() string {
	var line strings.Builder
	for _, span := range l {
		words := strings.TrimSpace(span.Text)
		if words == "" {
			line.WriteString(span.Text)
			continue
		}
		// Emphasis does not hold with a space just inside it.
		before, after, _ := strings.Cut(span.Text, words)
		words = inlineMarkup.ReplaceAllString(words, `\$0`)
		switch {
		case span.Deleted:
			words = "~~" + words + "~~"
		case span.Inserted:
			words = "**" + words + "**"
		}
		if span.Link != "" {
			words = "[" + words + "](" + destination.Replace(span.Link) + ")"
		}
		line.WriteString(before + words + after)
	}
	return blockMarkup.ReplaceAllString(line.String(), `$2\$1$3`)
}
