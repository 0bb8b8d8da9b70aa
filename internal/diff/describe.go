// Package diff words for a reader what differs between two versions of a document.
//
// It reads no clock, and compares word by word only as much as an entry can show.
package diff

import (
	"iter"
	"slices"
	"strings"

	"pagefeed/internal/diff/align"
	"pagefeed/internal/document"
)

// Edit is a block that was added, removed or rewritten.
type Edit = align.Edit

// Align returns the edits that turn one document into another, in page order.
func Align(before, after []document.Block) []Edit { return align.Blocks(before, after) }

// Report is a change as a reader gets it.
type Report struct {
	Title    string // plain text, such as "44.90 → 38.50"
	HTML     string // safe to show; one paragraph a line
	Fragment string // "#:~:text=…", which opens the page at the change; or empty
	// Passages are the blocks that gained words, for a pattern such as "In stock" of
	// which only a part is new. They are worked out when they are asked for.
	Passages iter.Seq[Passage]
}

// Added returns the first of the added words, a run of them on each line.
func (r Report) Added() string {
	const enough = 1000 // bytes
	var added []string
	size := 0
	for passage := range r.Passages {
		for _, span := range passage.Added {
			added = append(added, passage.Text[span.Start:span.End])
			size += span.End - span.Start
		}
		if size >= enough {
			break
		}
	}
	return strings.Join(added, "\n")
}

// Passage is the text of a block that gained words.
type Passage struct {
	Text  string
	Added []Span // in order
}

// Span is the part Text[Start:End] of a passage.
type Span struct{ Start, End int }

const (
	entryBytes    = 24_000  // an entry is cut once it is this long
	mostChanges   = 2000    // how many an entry chooses from; the rest are only counted
	mostTokens    = 200_000 // the same limit for long lines
	contextLength = 100     // characters of a neighbouring block
	labelTokens   = 8       // a block this short means little without its neighbours
)

// Describe words the given edits, and no other difference between the documents.
func Describe(before, after []document.Block, edits []Edit) Report {
	return newReport(before, after, edits, false)
}

// DescribeAdditions is Describe without the words that went or only moved.
func DescribeAdditions(before, after []document.Block, edits []Edit) Report {
	return newReport(before, after, edits, true)
}

func newReport(before, after []document.Block, edits []Edit, onlyAdded bool) Report {
	edits = pairRows(before, after, edits)
	d := description{before: before, after: after, unchanged: unchangedTexts(before, after)}
	moved := movedHere(before, after, edits)
	report := Report{Passages: func(yield func(Passage) bool) {
		for _, edit := range edits {
			if edit.New < 0 || moved[edit.New] {
				continue
			}
			if passage := compare(edit, before, after).new.passage(); len(passage.Added) > 0 && !yield(passage) {
				return
			}
		}
	}}
	tokens := 0
	for _, edit := range edits {
		if onlyAdded && (edit.New < 0 || moved[edit.New]) {
			continue
		}
		if len(d.changes) < mostChanges && tokens < mostTokens {
			c := compare(edit, before, after)
			if onlyAdded && !slices.ContainsFunc(c.new, isChanged) {
				continue
			}
			if onlyAdded && c.Old >= 0 {
				c.old, c.cells = nil, nil
			}
			d.changes, tokens = append(d.changes, c), tokens+len(c.old)+len(c.new)
		}
		d.edits++
	}
	if d.edits > 0 {
		headline := d.headline()
		report.Title, report.HTML, report.Fragment = d.title(headline), d.html(), d.fragment(headline)
	}
	return report
}

// movedHere returns the indexes of the added blocks that were removed from another place, and so add nothing.
func movedHere(before, after []document.Block, edits []Edit) map[int]bool {
	removed, moved := map[string]int{}, map[int]bool{}
	for _, edit := range edits {
		if edit.New < 0 {
			removed[align.Key(before[edit.Old])]++
		}
	}
	for _, edit := range edits {
		if edit.Old < 0 && removed[align.Key(after[edit.New])] > 0 {
			removed[align.Key(after[edit.New])]--
			moved[edit.New] = true
		}
	}
	return moved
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
	before, after []document.Block
	edits         int
	changes       []comparison // of the first edits
	// unchanged holds the texts that both documents have. Only they may serve as
	// context, or noise that was dropped from the edits would come back in it.
	unchanged map[string]bool
}

func unchangedTexts(before, after []document.Block) map[string]bool {
	unchanged := make(map[string]bool, len(before))
	for _, block := range before {
		unchanged[block.Text] = false
	}
	for _, block := range after {
		if _, ok := unchanged[block.Text]; ok {
			unchanged[block.Text] = block.Text != ""
		}
	}
	return unchanged
}

// locate returns the document and index of an edit's latest version.
func (d description) locate(e Edit) ([]document.Block, int) {
	if e.New >= 0 {
		return d.after, e.New
	}
	return d.before, e.Old
}

func (d description) block(e Edit) document.Block {
	blocks, i := d.locate(e)
	return blocks[i]
}

// neighbour returns the text of the block a step from an edit, if it is fit to be context.
func (d description) neighbour(e Edit, step int) string {
	blocks, i := d.locate(e)
	if n := i + step; n >= 0 && n < len(blocks) && d.unchanged[blocks[n].Text] && blocks[n].Chrome == blocks[i].Chrome {
		return blocks[n].Text
	}
	return ""
}

// hunks splits changes into the stretches that no other block interrupts.
func (d description) hunks(changes []comparison) [][]comparison {
	var hunks [][]comparison
	start, last := 0, Edit{Old: -1, New: -1}
	for i, c := range changes {
		follows := last.Old >= 0 && c.Old == last.Old+1 || last.New >= 0 && c.New == last.New+1
		replaces := last.New < 0 && c.Old < 0 && d.neighbour(c.Edit, -1) == d.neighbour(changes[start].Edit, -1)
		if i > 0 && !follows && !replaces {
			hunks = append(hunks, changes[start:i])
			start, last = i, Edit{Old: -1, New: -1}
		}
		last = Edit{Old: max(last.Old, c.Old), New: max(last.New, c.New)}
	}
	return append(hunks, changes[start:])
}
