package noise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pagefeed/internal/change/lines"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
)

// A difference is a line that was added, removed or rewritten.
type difference struct {
	old, new *lines.Line // nil on the side that lacks it
	gap      int         // the lines that replace one another follow this many lines of the baseline
	replaces bool        // that gap both loses and gains text

	shape  string  // of its words, with the values left out
	words  int     // how many it has beside them
	values []value // set if it differs in values alone

	hold
	marks []digest // it has lasted once one of these has been seen for long enough
	place digest   // the evidence that it adds to by going away before that
}

// line returns the latest version of the line.
func (d *difference) line() *lines.Line { return cmp.Or(d.new, d.old) }

func (d *difference) field() string { return strconv.FormatUint(d.line().Field, 36) }

func (d *difference) edit() diff.Edit {
	e := diff.Edit{Old: -1, New: -1}
	if d.old != nil {
		e.Old = d.old.Index
	}
	if d.new != nil {
		e.New = d.new.Index
	}
	return e
}

func (d *difference) isRewrite() bool { return d.old != nil && d.new != nil }

// isReworded reports whether the line is rewritten, and has the same links and images.
func (d *difference) isReworded() bool { return d.isRewrite() && d.old.Targets() == d.new.Targets() }

// keepsWords reports whether only links or images differ.
func (d *difference) keepsWords() bool {
	if d.isRewrite() {
		return d.old.Words() == d.new.Words()
	}
	return d.line().Text == ""
}

// sameWithout reports whether the line is rewritten only in what a mask leaves out.
func (d *difference) sameWithout(mask func(string) string) bool {
	return d.isRewrite() && mask(d.old.Text) == mask(d.new.Text)
}

func (d *difference) inMain() bool {
	return d.line().Region == document.Main || d.old != nil && d.old.Region == document.Main
}

// inList reports whether the line is in a record that leads to another page, and in no table of data.
func (d *difference) inList() bool {
	line := d.line()
	return line.Record != nil && line.Record.Link != "" && !slices.ContainsFunc(line.Cells, func(c document.Cell) bool { return c.Column != "" })
}

func (d *difference) inStory() bool { return d.inList() && d.line().InStory() }

func (d *difference) inNewStory() bool {
	return d.new != nil && d.new.Region == document.Main && d.new.InStory() && !d.new.RecordStays()
}

// isProse reports whether the line is a sentence of the page's own, as a notice is.
func (d *difference) isProse() bool {
	return isSentence(d.line().Text) && !d.isAllLink() && !d.inStory()
}

func (d *difference) isAllLink() bool {
	linked := 0
	for _, link := range d.line().Links {
		linked += link.End - link.Start + 1
	}
	return linked >= len(d.line().Text)
}

// isSentence tells a statement from a label, also in a script without spaces.
func isSentence(text string) bool {
	const words, bytes = 6, 60
	return strings.Count(text, " ")+1 >= words || len(text) >= bytes
}

// withoutIDs returns the words of a line that have no digit, and so are no number, date or id.
func withoutIDs(text string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(text), hasDigit), " ")
}

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }
