package prose

import (
	"strings"

	"pagefeed/internal/plain"
)

var (
	// inlineMarkup is what Markdown or a chat service would act on anywhere in a line.
	// A final ! would make an image of a link that follows it.
	inlineMarkup = plain.Pattern("[\\\\`*_\\[\\]<>~|&#@]|://|!$")
	// blockMarkup is what starts a list or underlines a heading.
	blockMarkup = plain.Pattern(`^(?:([-+=])|(\d+)([.)](?: |$)))`)

	destination = strings.NewReplacer("(", "%28", ")", "%29")

	similarCharacters = strings.NewReplacer("*", "∗", "_", "ˍ", "~", "∼", "`", "ˋ", `\`, "∖", "|", "∣",
		"[", "［", "]", "］", "<", "˂", ">", "˃", "@", "＠", "://", ":∕∕")
)

// Markdown returns the line with its links, insertions in bold and deletions struck out.
// The page's own text is never markup.
func (l Line) Markdown() string { return l.markdown(escape) }

// Discord is Markdown for Discord, which shows the backslashes inside a link's text.
func (l Line) Discord() string { return l.markdown(NoMarkup) }

// NoMarkup replaces what any chat service reads as markup or a mention by characters that look alike.
// It is for places where a backslash does not escape.
func NoMarkup(text string) string {
	// At the start of a line, these would become a bullet or a heading.
	for sign, similar := range map[string]string{"+ ": "＋ ", "- ": "− ", "#": "＃"} {
		if rest, found := strings.CutPrefix(text, sign); found {
			text = similar + rest
		}
	}
	return similarCharacters.Replace(text)
}

func escape(text string) string { return inlineMarkup().ReplaceAllString(text, `\$0`) }

func (l Line) markdown(escapeInLink func(string) string) string {
	var line strings.Builder
	for _, span := range l {
		words := strings.TrimSpace(span.Text)
		if words == "" {
			line.WriteString(span.Text)
			continue
		}
		// Emphasis does not hold with a space just inside it.
		before, after, _ := strings.Cut(span.Text, words)
		if span.Link != "" {
			words = escapeInLink(words)
		} else {
			words = escape(words)
		}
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
	return blockMarkup().ReplaceAllString(line.String(), `$2\$1$3`)
}
