package noise

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/plain"
)

// token matches a time of day, a date, a number, a word, or one character of a
// script that is written without spaces.
var token = plain.Pattern(`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?|\d\d?h\d\d\b|\d\d?[時时]\d\d?分(?:\d\d?秒)?|(?:\d{4}[年년] ?)?\d\d?[月월] ?\d\d?[日일]|` +
	`\d{1,3}(?: \d{3})+\b|\d+(?:[.,/'’-]\d+)*|分[钟鐘]|小[时時]|[時週]間|[个個かヶカ]月|[今昨明][天日]|刚刚|前まで|(?i:aujourd['’]hui)|` +
	`[\p{Han}\p{Hiragana}\p{Katakana}]|[\pL\pM]+|\S`)

// A part is a word or a value of a line.
type part struct {
	text       string // in lower case; of a number, without its unit
	start, end int    // in the line
	isNumber   bool
	unit       string  // the word after a number
	prefix     string  // or the word and the colon before it
	moment     *moment // set for a date, a time or an age
}

func (p part) isValue() bool { return p.isNumber || p.moment != nil }

// label returns the start of the word that says what a number counts. Plurals differ at their ends.
func (p part) label() string {
	word := []rune(cmp.Or(p.unit, p.prefix))
	return string(word[:min(len(word), 4)])
}

// shape is the same for two parts that may be two readings of one value.
func (p part) shape() string {
	switch {
	case p.moment != nil:
		return "@"
	case p.isNumber:
		return "#" + p.label()
	}
	return p.text
}

// parts splits a line into words, numbers and moments.
func parts(line string) []part {
	var tokens []part
	for _, at := range token().FindAllStringIndex(line, -1) {
		tokens = append(tokens, part{text: strings.ToLower(line[at[0]:at[1]]), start: at[0], end: at[1]})
	}
	var all []part
	for len(tokens) > 0 {
		p := tokens[0]
		m, used := readMoment(tokens)
		switch {
		case m != nil:
			p.moment, p.end = m, tokens[used-1].end
			p.text = strings.ToLower(line[p.start:p.end])
		case startsWithDigit(p.text):
			p.isNumber, used = true, 1
			if n := len(all); n > 1 && all[n-1].text == ":" && isWord(all[n-2].text) {
				p.prefix = all[n-2].text
			}
			if len(tokens) > used && tokens[used].start == p.end && multipliers[tokens[used].text] > 0 {
				p.text, p.end, used = p.text+tokens[used].text, tokens[used].end, used+1
			}
			if len(tokens) > used && isWord(tokens[used].text) {
				p.unit, p.end, used = tokens[used].text, tokens[used].end, used+1
			}
		default:
			used = 1
		}
		all, tokens = append(all, p), tokens[used:]
	}
	return all
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

var (
	multipliers = map[string]float64{"k": 1e3, "m": 1e6, "万": 1e4}
	wholeNumber = plain.Pattern(`^(?:\d{1,9}|[1-9]\d{0,2}(?:[., '’]\d{3})+)$`)
)

// count reads a number that may count something: 12, 1,204 or 1.2k, but not 1.25.
func (p part) count() (float64, bool) {
	for suffix, times := range multipliers {
		if digits, ok := strings.CutSuffix(p.text, suffix); ok {
			number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
			return number * times, err == nil && p.isNumber
		}
	}
	number, _ := strconv.ParseFloat(strings.Join(digitRun().FindAllString(p.text, -1), ""), 64)
	return number, p.isNumber && wholeNumber().MatchString(p.text)
}

// WithoutAges replaces phrases such as "5 minutes ago" with a space.
func WithoutAges(text string) string {
	var kept strings.Builder
	from := 0
	for _, p := range parts(text) {
		if p.moment != nil && p.moment.isAge() {
			kept.WriteString(text[from:p.start] + " ")
			from = p.end
		}
	}
	return kept.String() + text[from:]
}

// withoutIDs returns the words of a line that have no digit, and so are no number, date or id.
func withoutIDs(text string) (words []string) {
	for word := range strings.FieldsSeq(text) {
		if !strings.ContainsFunc(word, unicode.IsDigit) {
			words = append(words, word)
		}
	}
	return words
}

// isSentence tells a statement from a label, also in a script without spaces.
func isSentence(text string) bool {
	const words, bytes = 6, 60
	return strings.Count(text, " ")+1 >= words || len(text) >= bytes
}
