package diff

import (
	"fmt"
	"slices"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/plain"
)

// Report is a change as a reader gets it.
type Report struct {
	Title    string // plain text, such as "44.90 → 38.50"
	HTML     string // safe to show; one paragraph a line
	Fragment string // "#:~:text=…", which opens the page at the change; or empty
	Added    string // the added words, a passage a line
	// Passages are the same words within their blocks, for a pattern such as
	// "In stock" of which only a part is new.
	Passages []Passage
}

// Passage is the text of a block that gained words.
type Passage struct {
	Text  string
	Added []Span // in order
}

// Span is the part Text[Start:End] of a passage.
type Span struct{ Start, End int }

const (
	entryBytes    = 24_000 // an entry is cut once it is this long
	contextLength = 100    // characters of a neighbouring block
	labelTokens   = 8      // a block this short means little without its neighbours
)

// Describe words the given edits, and no other difference between the documents.
func Describe(before, after []filter.Block, edits []Edit) Report {
	if len(edits) == 0 {
		return Report{}
	}
	d := newDescription(before, after, edits)
	headline := d.headline()
	report := Report{Title: d.title(headline), HTML: d.html(), Fragment: d.fragment(headline)}
	var added []string
	for _, c := range d.changes {
		passage := c.new.passage()
		for _, span := range passage.Added {
			added = append(added, passage.Text[span.Start:span.End])
		}
		if len(passage.Added) > 0 {
			report.Passages = append(report.Passages, passage)
		}
	}
	report.Added = strings.Join(added, "\n")
	return report
}

func (l line) passage() Passage {
	var text strings.Builder
	var added []Span
	for i, t := range l {
		if i > 0 && t.spaced {
			text.WriteByte(' ')
		}
		if t.changed && (i == 0 || !l[i-1].changed) {
			added = append(added, Span{Start: text.Len()})
		}
		text.WriteString(t.text)
		if t.changed {
			added[len(added)-1].End = text.Len()
		}
	}
	return Passage{text.String(), added}
}

type description struct {
	before, after []filter.Block
	changes       []comparison
	// steady holds the texts that both documents have. Only they may serve as
	// context, or noise that was dropped from the edits would come back in it.
	steady map[string]bool
}

func newDescription(before, after []filter.Block, edits []Edit) description {
	d := description{before: before, after: after, steady: make(map[string]bool, len(before))}
	for _, edit := range edits {
		d.changes = append(d.changes, compare(edit, before, after))
	}
	for _, block := range before {
		d.steady[block.Text] = false
	}
	for _, block := range after {
		if _, ok := d.steady[block.Text]; ok {
			d.steady[block.Text] = block.Text != ""
		}
	}
	return d
}

// locate returns the document and index of an edit's latest version.
func (d description) locate(e Edit) ([]filter.Block, int) {
	if e.New >= 0 {
		return d.after, e.New
	}
	return d.before, e.Old
}

func (d description) block(e Edit) filter.Block {
	blocks, i := d.locate(e)
	return blocks[i]
}

// neighbour returns the text of the block a step from an edit, if it is fit to be context.
func (d description) neighbour(e Edit, step int) string {
	blocks, i := d.locate(e)
	if n := i + step; n >= 0 && n < len(blocks) && d.steady[blocks[n].Text] && blocks[n].Chrome == blocks[i].Chrome {
		return blocks[n].Text
	}
	return ""
}

// hunks splits changes into the stretches that no other block interrupts.
func (d description) hunks(changes []comparison) [][]comparison {
	var hunks [][]comparison
	start, last := 0, Edit{-1, -1}
	for i, c := range changes {
		follows := last.Old >= 0 && c.Old == last.Old+1 || last.New >= 0 && c.New == last.New+1
		replaces := last.New < 0 && c.Old < 0 && d.neighbour(c.Edit, -1) == d.neighbour(changes[start].Edit, -1)
		if i > 0 && !follows && !replaces {
			hunks = append(hunks, changes[start:i])
			start, last = i, Edit{-1, -1}
		}
		last = Edit{max(last.Old, c.Old), max(last.New, c.New)}
	}
	return append(hunks, changes[start:])
}

// html shows every change if there is room. If not, it shortens long lines, and
// then leaves out the changes that matter least.
func (d description) html() string {
	const wholeLine, shortLine = 600, 80 // tokens
	if page, shown := d.render(d.changes, wholeLine); shown == len(d.changes) {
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
	if left := len(d.changes) - shown; left > 0 {
		page += fmt.Sprintf("<p><i>… and %s</i></p>\n", count(left, "more change"))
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
		if h := d.block(first.Edit).Heading; h != heading && d.steady[h] {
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
