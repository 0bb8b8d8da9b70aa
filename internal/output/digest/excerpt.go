package digest

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize/english"

	"pagefeed/hashstore"
	"pagefeed/internal/output/prose"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
)

// Excerpt returns the opening of an item, or the first lines of a change.
func Excerpt(entry hashstore.Entry) []prose.Line { return excerpt(entry, entry.Link) }

func excerpt(entry hashstore.Entry, restURL string) []prose.Line {
	lines := prose.Parse(entry.HTML)
	if entry.Category == hashstore.Item {
		return summary(lines, plain.Line(entry.Title))
	}
	// The page's own heading often repeats the feed's title, and the first line about a table the entry's.
	feed := catalog.FeedTitle(entry)
	lines = slices.DeleteFunc(lines, func(line prose.Line) bool {
		return line.Words() == feed || feed+": "+line.Words() == entry.Title && sign(line) == "" && showsChange(line)
	})
	lines = withoutToldTables(lines)
	var shown []prose.Line
	for i, line := range lines {
		if left := len(lines) - i; i == maxPassages && left > 1 {
			return append(shown, prose.Line{{Text: andMore}, prose.Linked(english.Plural(left, "more line", ""), restURL)})
		}
		shown = append(shown, line.Cut(maxPassage))
	}
	return shown
}

// withoutToldTables drops a table if each of its rows has had a sentence of its own, since an excerpt has room for only one of the two.
func withoutToldTables(lines []prose.Line) (kept []prose.Line) {
	isRow := func(line prose.Line) bool { return strings.Contains(line.Words(), " | ") }
	for i := 0; i < len(lines); i++ {
		end := i + 1
		for end < len(lines) && isRow(lines[end]) && showsChange(lines[end]) {
			end++
		}
		rows := lines[i+1 : end]
		sentences := kept[max(len(kept)-len(rows), 0):]
		if isRow(lines[i]) && len(rows) > 0 && !showsChange(lines[i]) && slices.EqualFunc(sentences, rows, sameChange) {
			i = end - 1
		} else {
			kept = append(kept, lines[i])
		}
	}
	return kept
}

func sameChange(a, b prose.Line) bool {
	unchanged := func(s prose.Span) bool { return !s.Inserted && !s.Deleted }
	return slices.Equal(slices.DeleteFunc(slices.Clone(a), unchanged), slices.DeleteFunc(slices.Clone(b), unchanged))
}

const andMore = "… and "

// rest returns the link to what the excerpt leaves out, if anything.
func (a Article) rest() string {
	if n := len(a.Excerpt); n > 0 && len(a.Excerpt[n-1]) == 2 && a.Excerpt[n-1][0].Text == andMore {
		return a.Excerpt[n-1][1].Link
	}
	return ""
}

// The signs that open the lines of a change.
const (
	added   = "+ "
	removed = "− "
)

// IsContext reports whether a line of the excerpt only tells where a change took place.
func (a Article) IsContext(line prose.Line) bool {
	return !showsChange(line) && slices.ContainsFunc(a.Excerpt, showsChange)
}

func showsChange(line prose.Line) bool {
	return sign(line) != "" || slices.ContainsFunc(line, func(s prose.Span) bool { return s.Inserted || s.Deleted })
}

func sign(line prose.Line) string {
	words := line.Words()
	for _, mark := range []string{added, removed} {
		if strings.HasPrefix(words, mark) {
			return mark
		}
	}
	return ""
}

// summary runs an item's first paragraphs into one.
func summary(lines []prose.Line, title string) []prose.Line {
	var opening prose.Line
	length := 0
	for _, line := range lines {
		if length == 0 {
			line = afterTitle(line, title)
		}
		words := line.Words()
		if length > maxSummary {
			break
		} else if words == title || words == "" {
			continue
		}
		if length > 0 {
			opening = append(opening, prose.Span{Text: " "})
		}
		opening = append(opening, line...)
		length += utf8.RuneCountInString(words)
	}
	if length == 0 {
		return nil
	}
	return []prose.Line{opening.Cut(maxSummary)}
}

// afterTitle drops the title with which an item of a list often opens, unless it is the start of a sentence.
func afterTitle(line prose.Line, title string) prose.Line {
	words := line.Words()
	rest, opens := strings.CutPrefix(words+" ", title)
	if !opens || title == "" {
		return line
	}
	for _, separator := range []string{". ", " - ", " – ", " — ", " · ", " | "} {
		if strings.HasPrefix(rest, separator) {
			return line.Slice(len(title)+len(separator), len(words))
		}
	}
	return line
}
