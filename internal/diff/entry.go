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
		page += restStart + english.Plural(left, "more change", "") + restEnd
	}
	return page
}

// An entry that is cut short ends with a count of the rest, between these.
const restStart, restEnd = "<p><i>… and ", "</i></p>\n"

// LinkRest makes the count at the end of an entry's HTML, if it has one, a link to the page.
func LinkRest(entryHTML, pageURL string) string {
	at := strings.LastIndex(entryHTML, restStart) + len(restStart)
	if at < len(restStart) || !strings.HasSuffix(entryHTML, restEnd) || !clickable(pageURL) {
		return entryHTML
	}
	count := strings.TrimSuffix(entryHTML[at:], restEnd)
	if strings.Contains(count, "<") {
		return entryHTML
	}
	return fmt.Sprintf(`%s<a href="%s">%s on the page</a>%s`, entryHTML[:at], escape(pageURL), count, restEnd)
}

// render writes changes until the entry is full, and returns how many it wrote.
func (d description) render(changes []comparison, limit int) (page string, shown int) {
	w := entryWriter{description: d, limit: limit}
	for shown < len(changes) && w.Len() < entryBytes {
		rest := changes[shown:]
		w.writeHeading(rest[0])
		end := 1
		if rest[0].hasColumnNames() {
			for end < len(rest) && d.sameTable(rest[0], rest[end]) {
				end++
			}
			shown += writeTable(&w.Builder, rest[:end], limit)
			continue
		}
		for end < len(rest) && !rest[end].hasColumnNames() {
			end++
		}
		for _, hunk := range d.hunks(rest[:end]) {
			shown += w.writeHunk(hunk)
		}
	}
	return w.String(), shown
}

type entryWriter struct {
	strings.Builder
	description
	limit            int    // bytes of one line
	heading, context string // the last of each that was written
	pictures         int
}

func (w *entryWriter) writeHeading(c comparison) {
	if h := w.block(c.Edit).Heading; h != w.heading && w.unchanged[h] {
		w.heading = h
		fmt.Fprintf(w, "<p><b>%s</b></p>\n", contextHTML(plain.Cut(h, contextLength)))
	}
}

// writeHunk writes neighbouring changes with their context, and returns how many had room.
func (w *entryWriter) writeHunk(hunk []comparison) int {
	if w.Len() >= entryBytes {
		return 0
	}
	first, last := hunk[0], hunk[len(hunk)-1]
	w.writeHeading(first)
	if text := w.neighbour(first.Edit, -1); text != "" && text != w.heading && text != w.context && first.needsContext() {
		fmt.Fprintf(w, "<p>%s</p>\n", contextHTML(tail(text, contextLength)))
	}
	for i, c := range hunk {
		if i > 0 && w.Len() >= entryBytes {
			return i
		}
		w.WriteString(c.old.paragraph(minus, "del", w.limit))
		w.WriteString(c.new.paragraph(plus, "ins", w.limit))
		w.writePictures(c)
	}
	w.context = ""
	if text := w.neighbour(last.Edit, 1); text != "" && last.isLabel() && !w.startsSection(last.Edit) {
		w.context = text
		fmt.Fprintf(w, "<p>%s</p>\n", contextHTML(plain.Cut(text, contextLength)))
	}
	return len(hunk)
}

// writePictures shows a change's new images. They lie on white, since many are
// dark lines on nothing, which a dark screen would hide.
func (w *entryWriter) writePictures(c comparison) {
	const mostPictures = 12
	var images []string
	for _, t := range c.new {
		if t.label && strings.HasPrefix(t.text, imageLabel) && strings.HasPrefix(t.link, "http") && clickable(t.link) && w.pictures < mostPictures {
			images = append(images, fmt.Sprintf(`<img src="%s" alt="" style="background:#fff">`, escape(t.link)))
			w.pictures++
		}
	}
	if len(images) > 0 {
		fmt.Fprintf(w, "<p>%s</p>\n", strings.Join(images, " "))
	}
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
