// Package phrase reads a line of text as words, numbers, dates and ages.
package phrase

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
	`\d\d?\. \d\d?\. \d{4}|\d{4}\. \d\d?\. \d\d?|(?:\d\d\.\d\d|\d\d?\. \d\d?)\.\B|` + cjkWeekday + `|` +
	`\d{1,3}(?: \d{3})+\b|\p{Nd}+(?:[.,٬/'’-]\p{Nd}+)*|分[钟鐘]|小[时時]|[時週]間|[个個かヶカ]月|[今昨明][天日]|刚刚|前まで|(?i:aujourd['’]hui)|` +
	`[\p{Han}\p{Hiragana}\p{Katakana}]|[\pL\pM]+|\S`)

// A Part is a word or a value of a line.
type Part struct {
	Text       string // in lower case; of a number, without its unit
	Start, End int    // in the line
	IsNumber   bool
	Unit       string  // the word after a number
	prefix     string  // or the word and the colon before it
	Moment     *Moment // set for a date, a time or an age
}

// IsWord reports whether the part is a word, and no value or sign.
func (p Part) IsWord() bool { return p.Moment == nil && isWord(p.Text) }

// IsDate reports whether the part names a day by its number.
func (p Part) IsDate() bool { return p.Moment != nil && p.Moment.Numbers != nil }

// IsAge reports whether the part says how long ago something was.
func (p Part) IsAge() bool { return p.Moment != nil && p.Moment.IsAge() }

// Label returns the start of the word that says what a number counts. Plurals differ at their ends.
func (p Part) Label() string {
	word := []rune(cmp.Or(p.Unit, p.prefix))
	return string(word[:min(len(word), 4)])
}

// Shape is the same for two parts that may be two readings of one value.
func (p Part) Shape() string {
	switch {
	case p.Moment != nil:
		return "@"
	case p.IsNumber:
		return "#" + p.Label()
	}
	return p.Text
}

// Parts splits a line into words, numbers and moments.
func Parts(line string) []Part {
	var tokens []Part
	for _, at := range token().FindAllStringIndex(line, -1) {
		tokens = append(tokens, Part{Text: strings.Map(fold, line[at[0]:at[1]]), Start: at[0], End: at[1]})
	}
	var all []Part
	for len(tokens) > 0 {
		p := tokens[0]
		m, used := readMoment(tokens)
		switch {
		case m != nil:
			p.Moment, p.End = m, tokens[used-1].End
			p.Text = strings.ToLower(line[p.Start:p.End])
		case startsWithDigit(p.Text):
			p.IsNumber, used = true, 1
			if n := len(all); n > 1 && all[n-1].Text == ":" && isWord(all[n-2].Text) {
				p.prefix = all[n-2].Text
			}
			if len(tokens) > used && tokens[used].Start == p.End && multipliers[tokens[used].Text] > 0 {
				p.Text, p.End, used = p.Text+tokens[used].Text, tokens[used].End, used+1
			}
			if len(tokens) > used && isWord(tokens[used].Text) {
				p.Unit, p.End, used = tokens[used].Text, tokens[used].End, used+1
			}
		default:
			used = 1
		}
		all, tokens = append(all, p), tokens[used:]
	}
	return all
}

// fold gives letters in lower case, and the digits of any script as 0 to 9.
func fold(r rune) rune {
	if !unicode.IsDigit(r) {
		return unicode.ToLower(r)
	}
	zero := r
	for unicode.IsDigit(zero - 1) {
		zero--
	}
	return '0' + (r-zero)%10
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

func isWord(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first)
}

var (
	multipliers = map[string]float64{"k": 1e3, "m": 1e6, "万": 1e4}
	wholeNumber = plain.Pattern(`^(?:\d{1,9}|[1-9]\d{0,2}(?:[.,٬ '’]\d{3})+)$`)
)

// Count reads a number that may count something: 12, 1,204 or 1.2k, but not 1.25.
func (p Part) Count() (float64, bool) {
	for suffix, times := range multipliers {
		if digits, ok := strings.CutSuffix(p.Text, suffix); ok {
			number, err := strconv.ParseFloat(strings.Replace(digits, ",", ".", 1), 64)
			return number * times, err == nil && p.IsNumber
		}
	}
	number, _ := strconv.ParseFloat(strings.Join(digitRun().FindAllString(p.Text, -1), ""), 64)
	return number, p.IsNumber && wholeNumber().MatchString(p.Text)
}

// Without replaces each part that passes a test with a space.
func Without(text string, test func(Part) bool) string {
	var kept strings.Builder
	from := 0
	for _, p := range Parts(text) {
		if test(p) {
			kept.WriteString(text[from:p.Start] + " ")
			from = p.End
		}
	}
	return kept.String() + text[from:]
}
