package amount

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/shopspring/decimal"

	"pagefeed/internal/plain"
)

// maxDigits bounds the work on a run of digits, which at this length is no quantity.
const maxDigits = 40

// Found is an amount in a text.
type Found struct {
	Amount
	Start, End int  // in the text as Normalize returns it, with the currency
	Mark       byte // its decimal mark, if it has decimals and can be read in one way only
}

var (
	digitsPattern = plain.Pattern(`(\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d+)?|\d+(?:[.,]\d+)*)(?:\D|$)`)
	// A minus counts only at the start of a word: "A-4" and "Kettle - 40" are not negative.
	minusBefore = plain.Pattern(`(?:^|[\s(:=|"])[-−]$`)
	noCents     = plain.Pattern(`^[.,][-–—]{1,2}`)
	scaleWord   = plain.Pattern(`^(?:[kKmM]\b|bn\b| ?(?:(?i:million|billion|lakh|crore)s?\b|Mio\b\.?|万|萬|만|億))`)
	scales      = map[string]int32{"k": 3, "m": 6, "mio": 6, "million": 6, "bn": 9, "billion": 9, "lakh": 5, "crore": 7, "万": 4, "萬": 4, "만": 4, "億": 8}
)

// Find returns every number of text, in order, with the currency that stands beside it.
func Find(text string, h Hints) []Found {
	text = Normalize(text)
	var all []Found
	for from := 0; from < len(text); {
		at := digitsPattern().FindStringSubmatchIndex(text[from:])
		if at == nil {
			break
		}
		found := read(text, from, from+at[2], from+at[3], h)
		if from = found.End; at[3]-at[2] <= maxDigits {
			all = append(all, found)
		}
	}
	return all
}

// read reads the digits text[start:end]. The text before from belongs to other amounts.
func read(text string, from, start, end int, h Hints) Found {
	digits := text[start:min(end, start+maxDigits)]
	f := Found{Start: start, End: end}
	if before := text[from:start]; strings.HasSuffix(before, ".") && !strings.ContainsAny(digits, ".,") {
		// The zero is left out of "$.99".
		if r, _ := utf8.DecodeLastRuneInString(text[:start-1]); start == 1 || unicode.Is(unicode.Sc, r) || strings.ContainsRune(" -−", r) {
			digits, f.Start = "0."+digits, start-1
		}
	}
	f.takeSignBefore(text, from)
	negative := minusBefore().MatchString(text[max(0, f.Start-8):f.Start]) || f.Sign != "" && strings.HasSuffix(text[:start], "-")

	after := text[end:min(len(text), end+40)]
	scale := scaleWord().FindString(after)
	if f.Sign == "" && signAtStart(strings.TrimPrefix(after[len(scale):], " ")) == "" {
		scale = "" // only money is scaled: "3m" may be a length
	}
	f.End += len(scale) + len(noCents().FindString(after))
	digits += f.takeSignAfter(text, strings.ContainsAny(digits, ".,"))
	f.Currency = h.Code(f.Sign)

	f.Value, f.Other = f.readings(digits, h)
	if power := scales[strings.TrimRight(strings.ToLower(strings.TrimSpace(scale)), "s.")]; power != 0 {
		f.Value, f.Other = f.Value.Shift(power), f.Value
	}
	f.Amount = f.Near(h.Near...)
	if f.Sign == "¢" {
		f.Value, f.Sign, f.Currency = f.Value.Shift(-2), "$", h.Code("$")
	}
	if negative {
		f.Value, f.Other = f.Value.Neg(), f.Other.Neg()
	}
	return f
}

func (f *Found) takeSignBefore(text string, from int) {
	before := strings.TrimSuffix(strings.TrimSuffix(text[from:f.Start], "-"), " ")
	if f.Sign = signAtEnd(before); f.Sign == "" {
		before = strings.TrimSuffix(before, ".") // as in "Rs. 499"
		if f.Sign = signAtEnd(before); standsBefore(f.Sign) {
			f.Sign = "" // the point ends a sentence
		}
	}
	if f.Sign == "" {
		return
	}
	f.Start = from + len(before) - len(f.Sign)
	// "CAD $12" names its currency twice.
	if code := signAtEnd(strings.TrimSuffix(text[from:f.Start], " ")); slices.Contains(currencies()[f.Sign], code) {
		f.Sign = code
	}
}

// takeSignAfter takes the currency that follows the number, unless it belongs to
// the next one. It returns the cents of a price that is written as 39€99.
func (f *Found) takeSignAfter(text string, hasMark bool) (cents string) {
	rest, spaced := strings.CutPrefix(text[f.End:], " ")
	sign := signAtStart(rest)
	if sign == "" || f.Sign != "" && !slices.Contains(currencies()[f.Sign], sign) {
		return ""
	}
	rest = rest[len(sign):]
	next, apart := strings.CutPrefix(rest, " ")
	if number := next[:len(next)-len(strings.TrimLeft(next, "0123456789.,"))]; number != "" && unicode.IsDigit(rune(number[0])) {
		hasOwn := signAtStart(strings.TrimPrefix(next[len(number):], " ")) != ""
		switch {
		case !spaced && !apart && !hasMark && len(strings.TrimRight(number, ".,")) == 2:
			cents, rest = ","+number[:2], rest[2:]
		case !hasOwn && spaced && (!apart || !hasMark && strings.ContainsAny(number, ".,")):
			return ""
		}
	}
	f.Sign, f.End = sign, len(text)-len(rest)
	return cents
}

// readings returns the values that digits can have. There are
// two where a single mark stands before exactly three digits, as in 1.299.
func (f *Found) readings(digits string, h Hints) (likelier, other decimal.Decimal) {
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return exact(digits, ""), other
	}
	whole, mark, fraction := digits[:last], digits[last:last+1], digits[last+1:]
	switch repeated := strings.Contains(whole, mark); {
	case repeated && len(fraction) == 3:
		return exact(digits, ""), other
	case repeated: // a version or a date, of which the first two parts make the number
		parts := strings.Split(digits, mark)
		return exact(parts[0], parts[1]), other
	case len(fraction) != 3 || len(whole) > 3 || whole[0] == '0':
		f.Mark = mark[0]
		return exact(whole, fraction), other
	case h.decimalMark(f.Currency) == mark[0]:
		return exact(whole, fraction), exact(digits, "")
	}
	return exact(digits, ""), exact(whole, fraction)
}

// Near returns the other reading of an amount if only that is of an expected
// size. The earlier of the sizes count for more.
func (a Amount) Near(sizes ...float64) Amount {
	const sameSize = 4 // as a factor
	for _, size := range sizes {
		if a.Other.IsZero() || Ratio(a.Value, size) < sameSize {
			break
		}
		if Ratio(a.Other, size) < sameSize {
			a.Value, a.Other = a.Other, a.Value
			break
		}
	}
	return a
}

// Ratio returns how many times larger the larger of two numbers is.
func Ratio(value decimal.Decimal, size float64) float64 {
	return math.Exp(math.Abs(math.Log(math.Abs(value.InexactFloat64() / size))))
}

func exact(whole, fraction string) decimal.Decimal {
	onlyDigits := func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}
	fraction = strings.Map(onlyDigits, fraction)
	return decimal.RequireFromString(strings.Map(onlyDigits, whole) + fraction).Shift(-int32(len(fraction)))
}

// Normalize turns the digits, marks and spaces of other scripts into ASCII.
func Normalize(text string) string {
	return strings.Map(func(r rune) rune {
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
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		if i := slices.Index([]rune("，٬．٫￥＄￡￦"), r); i >= 0 {
			return []rune(",,..¥$£₩")[i]
		}
		return r
	}, superscriptCents(text))
}

var raisedPair = plain.Pattern(`\d[.,]?[⁰¹²³⁴-⁹]{2}`)

// superscriptCents writes 29⁹⁹ as 29.99.
func superscriptCents(text string) string {
	const raised = "⁰¹²³⁴⁵⁶⁷⁸⁹"
	if !strings.ContainsAny(text, raised) {
		return text
	}
	return raisedPair().ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		digit := func(i int) rune { return '0' + rune(slices.Index([]rune(raised), runes[len(runes)-i])) }
		if len(runes) == 3 {
			return string([]rune{runes[0], '.', digit(2), digit(1)})
		}
		return string([]rune{runes[0], runes[1], digit(2), digit(1)})
	})
}
