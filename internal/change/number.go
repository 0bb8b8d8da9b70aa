package change

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

var (
	// A sign counts only at the start of a word: "A-4" and "Kettle - 40" are not negative.
	shopNumber = plain.Pattern(`(?:(?:^|[\s(:=|"])([-−]\p{Sc}?))?` +
		`(\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)(?:\D|$)`)
	// The zero is left out of "$.99".
	barePoint = plain.Pattern(`(^|[-−\s\p{Sc}])\.(\d)`)
	// A price that is struck out is the former one.
	struckOut = plain.Pattern(document.Struck + `.*?` + document.Struck)
	// A JSON number is the whole of its line's value.
	jsonNumber = plain.Pattern(`(?:^\s*|: )(-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?),?$`)
)

// firstNumber reads the first number of a line as a shop would write it, with
// either mark for the decimals and any grouping: 1,299.00, 1.299,00, 1 299,
// 1'299.50 and 1,29,900. In JSON a point is always a decimal point.
func firstNumber(line string, json bool) (float64, bool) {
	if match := jsonNumber().FindStringSubmatch(line); json && match != nil {
		number, err := strconv.ParseFloat(match[1], 64)
		return number, err == nil
	}
	line = struckOut().ReplaceAllString(line, "|")
	match := shopNumber().FindStringSubmatch(barePoint().ReplaceAllString(strings.Map(plainDigits, line), "${1}0.$2"))
	if match == nil {
		return 0, false
	}
	whole, fraction := splitDecimals(match[2])
	number, err := strconv.ParseFloat(strings.Map(onlyDigits, whole)+"."+fraction+"0", 64)
	if match[1] != "" {
		number = -number
	}
	return number, err == nil
}

// splitDecimals decides whether a number's last point or comma starts its decimals.
// One that stands before exactly three digits groups thousands, as in 1.299 €,
// unless the rest of the number rules that out.
func splitDecimals(number string) (whole, fraction string) {
	last := strings.LastIndexAny(number, ".,")
	if last < 0 {
		return number, ""
	}
	whole, fraction = number[:last], number[last+1:]
	repeated := strings.Contains(whole, number[last:last+1])
	switch {
	case repeated && len(fraction) == 3:
		return number, ""
	case repeated: // a version or a date, of which the first two parts make the number
		parts := strings.Split(number, number[last:last+1])
		return parts[0], strings.Map(onlyDigits, parts[1])
	case len(fraction) == 3 && len(whole) <= 3 && whole[0] != '0':
		return number, ""
	}
	return whole, fraction
}

// plainDigits turns the digits, marks and spaces of other scripts into ASCII.
func plainDigits(r rune) rune {
	switch {
	case r < utf8.RuneSelf:
		return r
	case unicode.IsDigit(r):
		// Unicode keeps each script's digits in a row from zero.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	case unicode.IsSpace(r):
		return ' '
	case r == '，' || r == '٬':
		return ','
	case r == '．' || r == '٫':
		return '.'
	}
	return r
}

func onlyDigits(r rune) rune {
	if r < '0' || r > '9' {
		return -1
	}
	return r
}
