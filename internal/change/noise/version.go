package noise

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"pagefeed/internal/document"
	"pagefeed/internal/read/dates"
)

// version is a document as the rules read it. Keys are costly, and made only for the lines that differ.
type version struct {
	blocks   []document.Block
	keys     map[int]string
	ids      map[int]string   // of records, by their numbers
	records  map[string][]int // the lines of each record, by its id; made when first needed
	texts    map[string]int   // made when first needed
	fields   map[uint64]usage // made when first needed
	labels   map[string]usage // likewise
	sections []string         // for each line, the nearest heading that is not a story's own
}

func newVersion(blocks []document.Block) *version {
	v := &version{blocks: blocks, keys: map[int]string{}, ids: map[int]string{}, sections: make([]string, len(blocks))}
	section := ""
	for i, block := range blocks {
		v.sections[i] = section
		if v.isHeading(i) && (block.Record == nil || !isStory(block.Record)) {
			section = block.Text
		}
	}
	return v
}

// key is equal for two lines that say the same: their words, then a line for each link and image.
func (v *version) key(i int) string {
	key, ok := v.keys[i]
	if !ok {
		key = strings.Join(append([]string{plainText(v.blocks[i].Text)}, targets(v.blocks[i])...), "\n")
		if v.blocks[i].Chrome == hidden {
			key = "\x00" + key // revealing "Sold out" is a change
		}
		v.keys[i] = key
	}
	return key
}

// split returns the two parts of a line's key.
func (v *version) split(i int) (words, targets string) {
	words, targets, _ = strings.Cut(v.key(i), "\n")
	return words, targets
}

// typography evens out the marks that editors and themes choose for themselves.
var typography = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`, "„", `"`, "–", "-", "—", "-", "‑", "-", "…", "...", "¶", " ",
	"(opens in a new tab)", "", "(opens in new tab)", "", "(opens in a new window)", "", "(opens in new window)", "")

// plainText returns text with its date in one form, without its typography, and without spaces except between digits.
func plainText(text string) string {
	if len(text) <= longestValueLine && strings.Contains(text, "20") {
		if date, ok := dates.Find(text); ok && date.HasDay && !date.Time.IsZero() {
			text = text[:date.Start] + date.Time.Format(time.DateOnly) + " " + text[date.End:]
		}
	}
	var plain strings.Builder
	last := ' '
	for word := range strings.FieldsSeq(typography.Replace(strings.TrimPrefix(text, "• "))) {
		if unicode.IsDigit(last) && startsWithDigit(word) {
			plain.WriteByte(' ')
		}
		plain.WriteString(word)
		last = rune(word[len(word)-1])
	}
	return plain.String()
}

// isHeading reports whether a line is the heading of the one after it.
func (v *version) isHeading(i int) bool {
	return i+1 < len(v.blocks) && v.blocks[i].Text != "" && v.blocks[i+1].Heading == v.blocks[i].Text
}

func (v *version) text(i int) string {
	if i < 0 || i >= len(v.blocks) {
		return ""
	}
	return v.blocks[i].Text
}

// times returns how many lines that are shown have this text.
func (v *version) times(text string) int {
	if v.texts == nil {
		v.texts = map[string]int{}
		for _, block := range v.blocks {
			if block.Chrome != hidden {
				v.texts[block.Text]++
			}
		}
	}
	return v.texts[text]
}

// A usage is how many lines have a field or a label, and in how many records they are.
type usage struct{ lines, records, lastRecord int }

func (u usage) with(line document.Block) usage {
	if u.lines++; line.Record != nil && line.Record.Number != u.lastRecord {
		u.records, u.lastRecord = u.records+1, line.Record.Number
	}
	return u
}

func (v *version) usageOf(field uint64) usage {
	if v.fields == nil {
		v.fields = map[uint64]usage{}
		for _, block := range v.blocks {
			v.fields[block.Field] = v.fields[block.Field].with(block)
		}
	}
	return v.fields[field]
}

// storiesCounting returns how many stories have a number with a label.
func (v *version) storiesCounting(label string) int {
	if v.labels == nil {
		v.labels = map[string]usage{}
		read := 0
		for _, block := range v.blocks {
			if read == mostValueLines || block.Record == nil || !isStory(block.Record) || len(block.Text) > longestValueLine || !strings.ContainsAny(block.Text, "0123456789") {
				continue
			}
			read++
			for _, p := range parts(block.Text) {
				v.labels[p.label()] = v.labels[p.label()].with(block)
			}
		}
	}
	return v.labels[label].records
}

// labelOf returns the word that says what a bare number counts. Between two labels that is unclear.
func (v *version) labelOf(i int) string {
	const longest = 30
	before, after := v.text(i-1), v.text(i+1)
	isLabel := func(line string) bool { return line != "" && len(line) <= longest }
	switch {
	case isLabel(before) && (!isLabel(after) || strings.HasSuffix(before, ":")):
		return before
	case isLabel(after) && !isLabel(before):
		return after
	}
	return ""
}

// isStory reports whether a record is a teaser with a title, such as a headline or a product.
func isStory(record *document.Record) bool {
	const shortestTitle = 20 // bytes
	return record.Link != "" && len(record.Name) >= shortestTitle
}

// recordID identifies a line's record from one version to the next. It is empty outside any.
func (v *version) recordID(i int) string {
	record := v.blocks[i].Record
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

func (v *version) hasRecord(id string) bool { return len(v.linesOf(id)) > 0 }

// linesOf returns the lines in the main region of the records with an id.
func (v *version) linesOf(id string) []int {
	if v.records == nil {
		v.records = map[string][]int{}
		for i, block := range v.blocks {
			if id := v.recordID(i); id != "" && block.Region == document.Main {
				v.records[id] = append(v.records[id], i)
			}
		}
	}
	return v.records[id]
}

// isField reports whether a line is a short part of a record, other than its name.
func (v *version) isField(i int) bool {
	const longest = 60 // bytes
	block := v.blocks[i]
	return block.Record != nil && block.Record.Name != block.Text && len(block.Text) <= longest && len(block.Cells) == 0
}

// isValue reports whether a line says nothing without the one before it: it is short,
// or a definition, or a phrase that the page repeats, as it does "Out of stock until May".
func (v *version) isValue(i int) bool {
	const fewWords, fewBytes, phrase = 3, 30, 80
	block := v.blocks[i]
	tag, _, _ := strings.Cut(block.Place[strings.LastIndexByte(block.Place, ' ')+1:], ".")
	switch {
	case len(block.Links) > 0 || len(block.Cells) > 0:
		return false
	case tag == "dd" || len(block.Text) <= phrase && v.times(block.Text) > 1:
		return true
	}
	return strings.Count(block.Text, " ") < fewWords && len(block.Text) <= fewBytes && (tag != "li" || !strings.ContainsFunc(block.Text, unicode.IsLetter))
}

// inContext returns a line's key with what gives the line its meaning. A value goes with its
// record, or else with the label before it. A heading goes with the line after it, and a line
// of a numbered list with its position.
func (v *version) inContext(i int) string {
	const lowestRank = 200
	block := v.blocks[i]
	switch {
	case block.Record != nil && block.Record.Link != "":
		return v.key(i) + "\x00" + v.recordID(i)
	case block.Ranked:
		above := v.blocks[max(i-lowestRank, 0):i]
		for j, other := range slices.Backward(above) {
			if !other.Ranked {
				above = above[j+1:]
				break
			}
		}
		return v.key(i) + "\x00" + strconv.Itoa(len(above))
	case v.isHeading(i):
		return v.key(i) + "\x00" + v.text(i+1)
	case v.isField(i):
		return v.key(i) + "\x00" + v.recordID(i)
	case v.isValue(i):
		return v.key(i) + "\x00" + v.text(i-1)
	}
	return v.key(i)
}
