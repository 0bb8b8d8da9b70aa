package diff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/plain"
)

// html shows every change if there is room. If not, it shortens long lines, and
// then leaves out the changes that matter least.
func (d description) html() string {
	const wholeLine, shortLine = 8000, 700 // bytes
	if page, shown := d.render(d.changes, wholeLine); shown == d.edits {
		return page
	}
	var chosen []comparison
	var page string
	shown := 0
	for _, least := range []rank{rankAny, rankText, rankNewText} {
		chosen = slices.DeleteFunc(slices.Clone(d.changes), func(c comparison) bool { return d.rank(c) < least })
		if len(chosen) == 0 {
			break
		}
		if page, shown = d.render(chosen, shortLine); shown == len(chosen) {
			break
		}
	}
	if left := d.edits - shown; left > 0 {
		page += fmt.Sprintf("<p><i>… and %s</i></p>\n", english.Plural(left, "more change", ""))
	}
	return page
}

// render writes changes until the entry is full, and returns how many it wrote.
func (d description) render(changes []comparison, limit int) (page string, shown int) {
	var out strings.Builder
	var heading, context string // the last of each that was written
	pictures := 0
	for _, hunk := range d.hunks(changes) {
		first, last := hunk[0], hunk[len(hunk)-1]
		if out.Len() >= entryBytes {
			break
		}
		if h := d.block(first.Edit).Heading; h != heading && d.unchanged[h] {
			heading = h
			fmt.Fprintf(&out, "<p><b>%s</b></p>\n", escape(plain.Cut(h, contextLength)))
		}
		if text := d.neighbour(first.Edit, -1); text != "" && text != heading && text != context && first.needsContext() {
			fmt.Fprintf(&out, "<p>%s</p>\n", escape(tail(text, contextLength)))
		}
		for _, c := range hunk {
			if out.Len() >= entryBytes {
				return out.String(), shown
			}
			out.WriteString(c.old.paragraph(minus, "del", limit))
			out.WriteString(c.new.paragraph(plus, "ins", limit))
			if picture := d.picture(c); picture != "" && pictures < mostPictures {
				out.WriteString(picture)
				pictures++
			}
			shown++
		}
		context = ""
		if text := d.neighbour(last.Edit, 1); text != "" && last.isLabel() && !d.startsSection(last.Edit) {
			context = text
			fmt.Fprintf(&out, "<p>%s</p>\n", escape(plain.Cut(text, contextLength)))
		}
	}
	return out.String(), shown
}

func (c comparison) isLabel() bool {
	return max(len(c.old), len(c.new)) <= labelTokens
}

// needsContext is false for a rewritten sentence, which is its own context.
func (c comparison) needsContext() bool {
	return c.Old < 0 || c.New < 0 || c.isLabel()
}

// startsSection reports whether the block after an edit is a heading.
func (d description) startsSection(e Edit) bool {
	blocks, i := d.locate(e)
	return i+2 < len(blocks) && blocks[i+2].Heading == blocks[i+1].Text
}

const mostPictures = 3

// picture shows a new image that stands alone, as a comic or a chart does. One
// among words is more likely an icon, and its label is enough.
func (d description) picture(c comparison) string {
	if len(c.new) == 0 || d.after[c.New].Text != "" {
		return ""
	}
	for _, image := range d.after[c.New].Images {
		if image.URL == c.new[0].link && clickable(image.URL) {
			return fmt.Sprintf("<p><img src=\"%s\" alt=\"\"></p>\n", escape(image.URL))
		}
	}
	return ""
}

// tail returns the end of a text, in at most limit characters.
func tail(text string, limit int) string {
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	text = string(runes[len(runes)-limit+2:])
	if _, rest, found := strings.Cut(text, " "); found && len(rest) > len(text)/2 {
		text = rest
	}
	return "… " + text
}
