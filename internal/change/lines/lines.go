// Package lines tells what identifies a line or a record of a page, so that it is known again in another version.
package lines

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/read/classes"
	"pagefeed/internal/read/dates"
)

// Reading dates and numbers is slow, so it has limits.
const (
	LongestWithValues = 400  // bytes; in a longer line, they are part of the prose
	MostWithValues    = 2000 // lines; a change so large is news
)

// A Page is one of two versions of a document.
type Page struct {
	Lines []Line
	other *Page
	keys  int            // how many have been made
	ids   map[int]string // of its records, by their numbers

	byText, byRecord, byUnit func() map[string][]*Line
	byField                  func() map[uint64][]*Line
}

// A Line is a block in its page.
type Line struct {
	*document.Block
	Index   int
	Section string // the nearest heading above that is not a story's own

	page      *Page
	isHeading bool   // of the line after it
	key       string // costly, and so made only for the lines that differ
}

// New returns two versions of a page.
func New(before, after []document.Block) (was, is *Page) {
	was, is = newPage(before), newPage(after)
	was.other, is.other = is, was
	return was, is
}

func newPage(blocks []document.Block) *Page {
	p, section := &Page{Lines: make([]Line, len(blocks)), ids: map[int]string{}}, ""
	for i := range blocks {
		isHeading := i+1 < len(blocks) && blocks[i].Text != "" && blocks[i+1].Heading == blocks[i].Text
		p.Lines[i] = Line{Block: &blocks[i], Index: i, Section: section, isHeading: isHeading, page: p}
		if isHeading && !p.Lines[i].InStory() {
			section = blocks[i].Text
		}
	}
	p.byText = index(p, func(l *Line) (string, bool) { return l.Text, !l.IsHidden() })
	p.byRecord = index(p, func(l *Line) (string, bool) { return l.RecordID(), l.Record != nil && l.Region == document.Main })
	p.byUnit = index(p, func(l *Line) (string, bool) { return l.unit(), l.InStory() })
	p.byField = index(p, func(l *Line) (uint64, bool) { return l.Field, true })
	return p
}

// index groups the lines that have a key, when they are first asked for.
func index[K comparable](p *Page, key func(*Line) (K, bool)) func() map[K][]*Line {
	return sync.OnceValue(func() map[K][]*Line {
		groups := map[K][]*Line{}
		for i := range p.Lines {
			if k, ok := key(&p.Lines[i]); ok {
				groups[k] = append(groups[k], &p.Lines[i])
			}
		}
		return groups
	})
}

// Text returns the text of a line, or "" beyond either end.
func (p *Page) Text(i int) string {
	if i < 0 || i >= len(p.Lines) {
		return ""
	}
	return p.Lines[i].Text
}

// Times returns how many lines that are shown have this text.
func (p *Page) Times(text string) int { return len(p.byText()[text]) }

// Alike returns the lines of its page that have the line's field.
func (l *Line) Alike() []*Line { return l.page.byField()[l.Field] }

// CountingAlike returns the lines of stories that have a number with the same word as this line's.
func (l *Line) CountingAlike() []*Line {
	if l.unit() == "" {
		return nil
	}
	return l.page.byUnit()[l.unit()]
}

// unit returns the last word of a story's line that has a number.
func (l *Line) unit() string {
	if !l.InStory() || !strings.ContainsFunc(l.Text, unicode.IsDigit) {
		return ""
	}
	words := strings.FieldsFunc(l.Text, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.Join(words[max(len(words)-1, 0):], "")
}

// Counterparts returns the lines that its record has in the main region of the other version.
func (l *Line) Counterparts() []*Line {
	if l.RecordID() == "" {
		return nil
	}
	return l.page.other.byRecord()[l.RecordID()]
}

// RecordStays reports whether the other version has the line's record too.
func (l *Line) RecordStays() bool { return len(l.Counterparts()) > 0 }

// RecordID identifies the line's record from one version to the next. It is empty outside any.
func (l *Line) RecordID() string {
	if l.Record == nil {
		return ""
	}
	if l.page.ids[l.Record.Number] == "" {
		l.page.ids[l.Record.Number] = cmp.Or(LinkTarget(l.Record.Link), l.Record.Name)
	}
	return l.page.ids[l.Record.Number]
}

// InStory reports whether the line is in a teaser with a title, such as a headline or a product.
func (l *Line) InStory() bool {
	const shortestTitle = 20 // bytes
	return l.Record != nil && l.Record.Link != "" && len(l.Record.Name) >= shortestTitle
}

// IsHidden reports whether the line is not shown.
func (l *Line) IsHidden() bool { return l.Chrome == classes.Hidden }

// IsField reports whether the line is a short part of a record, other than its name.
func (l *Line) IsField() bool {
	const longest = 60 // bytes
	return l.Record != nil && l.Record.Name != l.Text && len(l.Text) <= longest && len(l.Cells) == 0
}

// Key is equal for two lines that say the same: their words, then a line for each link and image.
func (l *Line) Key() string {
	if l.key != "" {
		return l.key
	}
	text := l.Text
	if l.page.keys++; l.page.keys <= MostWithValues {
		text = withPlainDate(text)
	}
	l.key = strings.Join(append([]string{PlainText(text)}, targets(l.Block)...), "\n")
	if l.IsHidden() {
		l.key = "\x00" + l.key // revealing "Sold out" is a change
	}
	return l.key
}

// Words returns the first part of the line's key.
func (l *Line) Words() string {
	words, _, _ := strings.Cut(l.Key(), "\n")
	return words
}

// Targets returns the rest of the line's key.
func (l *Line) Targets() string { return l.Key()[len(l.Words()):] }

// Context returns what gives a line its meaning. A value goes with its record, or else with the
// label before it. A heading goes with the line after it, and a line of a numbered list with its position.
func (l *Line) Context() string {
	const lowestRank = 200
	switch {
	case l.Record != nil && l.Record.Link != "":
		return l.RecordID()
	case l.Ranked:
		rank := 1
		for rank <= min(l.Index, lowestRank) && l.page.Lines[l.Index-rank].Ranked {
			rank++
		}
		return strconv.Itoa(rank)
	case l.isHeading:
		return l.page.Text(l.Index + 1)
	case l.IsField():
		return l.RecordID()
	case l.isValue():
		return l.page.Text(l.Index - 1)
	}
	return ""
}

// isValue reports whether a line says nothing without the one before it: it is short,
// or a definition, or a phrase that the page repeats, as it does "Out of stock until May".
func (l *Line) isValue() bool {
	const fewWords, fewBytes, phrase = 3, 30, 80
	tag, _, _ := strings.Cut(l.Place[strings.LastIndexByte(l.Place, ' ')+1:], ".")
	switch {
	case len(l.Links) > 0 || len(l.Cells) > 0:
		return false
	case tag == "dd" || len(l.Text) <= phrase && l.page.Times(l.Text) > 1:
		return true
	}
	return strings.Count(l.Text, " ") < fewWords && len(l.Text) <= fewBytes && (tag != "li" || !strings.ContainsFunc(l.Text, unicode.IsLetter))
}

// Label returns the word that says what a bare number counts. Between two labels that is unclear.
func (l *Line) Label() string {
	const longest = 30
	before, after := l.page.Text(l.Index-1), l.page.Text(l.Index+1)
	isLabel := func(line string) bool { return line != "" && len(line) <= longest }
	switch {
	case isLabel(before) && (!isLabel(after) || strings.HasSuffix(before, ":")):
		return before
	case isLabel(after) && !isLabel(before):
		return after
	}
	return ""
}

// typography evens out the marks that editors and themes choose for themselves.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "‑", "-", "…", "...", "¶", " ", "\u00a0", " ",
	"(opens in a new tab)", "", "(opens in new tab)", "", "(opens in a new window)", "", "(opens in new window)", "")

// withPlainDate writes a line's date in one form.
func withPlainDate(text string) string {
	if len(text) <= LongestWithValues && strings.Contains(text, "20") {
		if date, ok := dates.Find(text); ok && date.HasDay && !date.Time.IsZero() {
			return text[:date.Start] + date.Time.Format(time.DateOnly) + " " + text[date.End:]
		}
	}
	return text
}

// PlainText returns text without its typography, and without spaces except between digits.
func PlainText(text string) string {
	text = typography.Replace(strings.TrimPrefix(text, "• "))
	plain, spaced := make([]byte, 0, len(text)), false
	for _, b := range []byte(text) {
		if spaced && isDigit(b) && len(plain) > 0 && isDigit(plain[len(plain)-1]) {
			plain = append(plain, ' ')
		}
		if spaced = b <= ' '; !spaced {
			plain = append(plain, b)
		}
	}
	return string(plain)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }
