// Package lines tells what identifies a line or a record of a page, so that it is known again in another version.
package lines

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/read/dates"
	"pagefeed/internal/read/phrase"
)

// Hidden is the Chrome of text that is not shown.
const Hidden = "hidden"

const (
	longestValueLine = 400  // bytes; in a longer line, dates and numbers are part of the prose
	mostValueLines   = 2000 // reading them is slow
)

// Version is a document as the rules read it. Keys are costly, and made only for the lines that differ.
type Version struct {
	Blocks   []document.Block
	keys     map[int]string
	ids      map[int]string   // of records, by their numbers
	records  map[string][]int // the lines of each record, by its id; made when first needed
	texts    map[string]int   // made when first needed
	fields   map[uint64]Usage // made when first needed
	labels   map[string]Usage // likewise
	Sections []string         // for each line, the nearest heading that is not a story's own
}

// New returns the version that has these lines.
func New(blocks []document.Block) *Version {
	v := &Version{Blocks: blocks, keys: map[int]string{}, ids: map[int]string{}, Sections: make([]string, len(blocks))}
	section := ""
	for i, block := range blocks {
		v.Sections[i] = section
		if v.IsHeading(i) && (block.Record == nil || !IsStory(block.Record)) {
			section = block.Text
		}
	}
	return v
}

// Key is equal for two lines that say the same: their words, then a line for each link and image.
func (v *Version) Key(i int) string {
	key, ok := v.keys[i]
	if !ok {
		text := v.Blocks[i].Text
		if len(v.keys) < mostValueLines {
			text = withPlainDate(text)
		}
		key = strings.Join(append([]string{PlainText(text)}, targets(v.Blocks[i])...), "\n")
		if v.Blocks[i].Chrome == Hidden {
			key = "\x00" + key // revealing "Sold out" is a change
		}
		v.keys[i] = key
	}
	return key
}

// Split returns the two parts of a line's key.
func (v *Version) Split(i int) (words, targets string) {
	words, targets, _ = strings.Cut(v.Key(i), "\n")
	return words, targets
}

// typography evens out the marks that editors and themes choose for themselves.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "‑", "-", "…", "...", "¶", " ", "\u00a0", " ",
	"(opens in a new tab)", "", "(opens in new tab)", "", "(opens in a new window)", "", "(opens in new window)", "")

// withPlainDate writes a line's date in one form.
func withPlainDate(text string) string {
	if len(text) <= longestValueLine && strings.Contains(text, "20") {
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

// IsHeading reports whether a line is the heading of the one after it.
func (v *Version) IsHeading(i int) bool {
	return i+1 < len(v.Blocks) && v.Blocks[i].Text != "" && v.Blocks[i+1].Heading == v.Blocks[i].Text
}

// Text returns the text of a line, or "" beyond either end.
func (v *Version) Text(i int) string {
	if i < 0 || i >= len(v.Blocks) {
		return ""
	}
	return v.Blocks[i].Text
}

// Times returns how many lines that are shown have this text.
func (v *Version) Times(text string) int {
	if v.texts == nil {
		v.texts = map[string]int{}
		for _, block := range v.Blocks {
			if block.Chrome != Hidden {
				v.texts[block.Text]++
			}
		}
	}
	return v.texts[text]
}

// A Usage is how many lines have a field or a label, and in how many records they are.
type Usage struct{ Lines, Records, lastRecord int }

func (u Usage) with(line document.Block) Usage {
	if u.Lines++; line.Record != nil && line.Record.Number != u.lastRecord {
		u.Records, u.lastRecord = u.Records+1, line.Record.Number
	}
	return u
}

// UsageOf returns how often a field occurs.
func (v *Version) UsageOf(field uint64) Usage {
	if v.fields == nil {
		v.fields = map[uint64]Usage{}
		for _, block := range v.Blocks {
			v.fields[block.Field] = v.fields[block.Field].with(block)
		}
	}
	return v.fields[field]
}

// StoriesCounting returns how many stories have a number with a label.
func (v *Version) StoriesCounting(label string) int {
	if v.labels == nil {
		v.labels = map[string]Usage{}
		read := 0
		for _, block := range v.Blocks {
			if read == mostValueLines || block.Record == nil || !IsStory(block.Record) || len(block.Text) > longestValueLine || !strings.ContainsAny(block.Text, "0123456789") {
				continue
			}
			read++
			for _, p := range phrase.Parts(block.Text) {
				v.labels[p.Label()] = v.labels[p.Label()].with(block)
			}
		}
	}
	return v.labels[label].Records
}

// LabelOf returns the word that says what a bare number counts. Between two labels that is unclear.
func (v *Version) LabelOf(i int) string {
	const longest = 30
	before, after := v.Text(i-1), v.Text(i+1)
	isLabel := func(line string) bool { return line != "" && len(line) <= longest }
	switch {
	case isLabel(before) && (!isLabel(after) || strings.HasSuffix(before, ":")):
		return before
	case isLabel(after) && !isLabel(before):
		return after
	}
	return ""
}

// IsStory reports whether a record is a teaser with a title, such as a headline or a product.
func IsStory(record *document.Record) bool {
	const shortestTitle = 20 // bytes
	return record.Link != "" && len(record.Name) >= shortestTitle
}

// RecordID identifies a line's record from one version to the next. It is empty outside any.
func (v *Version) RecordID(i int) string {
	record := v.Blocks[i].Record
	if record == nil {
		return ""
	}
	id, ok := v.ids[record.Number]
	if !ok {
		id = cmp.Or(LinkTarget(record.Link), record.Name)
		v.ids[record.Number] = id
	}
	return id
}

// HasRecord reports whether the main region has a record with this id.
func (v *Version) HasRecord(id string) bool { return len(v.LinesOf(id)) > 0 }

// LinesOf returns the lines in the main region of the records with an id.
func (v *Version) LinesOf(id string) []int {
	if v.records == nil {
		v.records = map[string][]int{}
		for i, block := range v.Blocks {
			if id := v.RecordID(i); id != "" && block.Region == document.Main {
				v.records[id] = append(v.records[id], i)
			}
		}
	}
	return v.records[id]
}

// IsField reports whether a line is a short part of a record, other than its name.
func (v *Version) IsField(i int) bool {
	const longest = 60 // bytes
	block := v.Blocks[i]
	return block.Record != nil && block.Record.Name != block.Text && len(block.Text) <= longest && len(block.Cells) == 0
}

// isValue reports whether a line says nothing without the one before it: it is short,
// or a definition, or a phrase that the page repeats, as it does "Out of stock until May".
func (v *Version) isValue(i int) bool {
	const fewWords, fewBytes, phrase = 3, 30, 80
	block := v.Blocks[i]
	tag, _, _ := strings.Cut(block.Place[strings.LastIndexByte(block.Place, ' ')+1:], ".")
	switch {
	case len(block.Links) > 0 || len(block.Cells) > 0:
		return false
	case tag == "dd" || len(block.Text) <= phrase && v.Times(block.Text) > 1:
		return true
	}
	return strings.Count(block.Text, " ") < fewWords && len(block.Text) <= fewBytes && (tag != "li" || !strings.ContainsFunc(block.Text, unicode.IsLetter))
}

// InContext returns a line's key with what gives the line its meaning. A value goes with its
// record, or else with the label before it. A heading goes with the line after it, and a line
// of a numbered list with its position.
func (v *Version) InContext(i int) string {
	const lowestRank = 200
	block := v.Blocks[i]
	switch {
	case block.Record != nil && block.Record.Link != "":
		return v.Key(i) + "\x00" + v.RecordID(i)
	case block.Ranked:
		above := v.Blocks[max(i-lowestRank, 0):i]
		for j, other := range slices.Backward(above) {
			if !other.Ranked {
				above = above[j+1:]
				break
			}
		}
		return v.Key(i) + "\x00" + strconv.Itoa(len(above))
	case v.IsHeading(i):
		return v.Key(i) + "\x00" + v.Text(i+1)
	case v.IsField(i):
		return v.Key(i) + "\x00" + v.RecordID(i)
	case v.isValue(i):
		return v.Key(i) + "\x00" + v.Text(i-1)
	}
	return v.Key(i)
}
