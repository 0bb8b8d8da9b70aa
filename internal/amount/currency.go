package amount

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/language"
)

// signTable gives the currencies that each sign stands for, the most usual first.
const signTable = `
$ USD CAD AUD NZD MXN ARS CLP COP SGD HKD TWD UYU; € EUR; £ GBP EGP; ¥ JPY CNY; ₹ INR; ₽ RUB; ₩ KRW; ₺ TRY; ₪ ILS; ₴ UAH;
₫ VND; ₱ PHP; ฿ THB; ₦ NGN; ₸ KZT; ₾ GEL; ₼ AZN; ৳ BDT; US$ USD; CA$ CAD; C$ CAD; CDN$ CAD; AU$ AUD; A$ AUD; NZ$ NZD; R$ BRL;
HK$ HKD; S$ SGD; NT$ TWD; MX$ MXN; kr SEK NOK DKK ISK; Kr SEK NOK DKK ISK; :- SEK; zł PLN; Kč CZK; Ft HUF; lei RON; Lei RON;
лв BGN; руб RUB BYN; р. RUB BYN; грн UAH; Fr. CHF; TL TRY; Rs INR PKR LKR NPR; Rp IDR; RM MYR; S/ PEN; đ VND; KSh KES;
円 JPY; 元 CNY TWD; 원 KRW; บาท THB; ש"ח ILS; ש״ח ILS; ر.س SAR; د.إ AED; KD KWD; ريال SAR QAR; درهم AED MAD;
جنيه EGP; дин RSD; din. RSD; тг KZT; Euro EUR; euro EUR; euros EUR; dollars USD`

// moreCodes have no sign above. Codes that are also words or brands, such as ALL and AMD, are left out.
const moreCodes = "BHD DZD IQD JOD MAD OMR QAR RSD TND ZAR"

var currencies = sync.OnceValue(func() map[string][]string {
	bySign := map[string][]string{}
	for row := range strings.SplitSeq(signTable+"; MAD "+moreCodes, ";") {
		fields := strings.Fields(row)
		bySign[fields[0]] = fields[1:]
		for _, code := range fields[1:] {
			bySign[code] = []string{code}
		}
	}
	return bySign
})

var longestFirst = sync.OnceValue(func() []string {
	return slices.SortedFunc(maps.Keys(currencies()), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
})

// signAtStart returns the currency that text starts with, unless that is the start of a word.
func signAtStart(text string) string {
	for _, sign := range longestFirst() {
		if rest, found := strings.CutPrefix(text, sign); found && !sameWord(sign, rest) {
			return sign
		}
	}
	if r, _ := utf8.DecodeRuneInString(text); unicode.Is(unicode.Sc, r) {
		return string(r)
	}
	return ""
}

// signAtEnd returns the currency that text ends with, unless that is the end of a word.
func signAtEnd(text string) string {
	for _, sign := range longestFirst() {
		if rest, found := strings.CutSuffix(text, sign); found && sign != ":-" && !sameWord(rest, sign) {
			return sign
		}
	}
	if r, _ := utf8.DecodeLastRuneInString(text); unicode.Is(unicode.Sc, r) {
		return string(r)
	}
	return ""
}

// sameWord reports whether letters meet where left ends and right starts, in a script that spaces its words.
func sameWord(left, right string) bool {
	a, _ := utf8.DecodeLastRuneInString(left)
	b, _ := utf8.DecodeRuneInString(right)
	return unicode.In(a, unicode.Latin, unicode.Cyrillic) && unicode.In(b, unicode.Latin, unicode.Cyrillic)
}

// Code returns the ISO code of a currency's sign or code, or "" if it is unknown.
func (h Hints) Code(sign string) string {
	codes := currencies()[sign]
	switch {
	case len(codes) == 0:
		return ""
	case len(codes) == 1:
		return codes[0]
	case slices.Contains(codes, h.Currency):
		return h.Currency
	}
	// A currency's code starts with its country's.
	region, _ := language.Make(h.Language).Region()
	return codes[max(0, slices.IndexFunc(codes, func(code string) bool { return code[:2] == region.String() }))]
}

func (a Amount) shownSign() string {
	if a.Sign != "" && a.Sign != a.Currency && a.Sign != ":-" {
		return a.Sign
	}
	return cmp.Or(map[string]string{"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥", "INR": "₹"}[a.Currency], a.Currency)
}

func standsBefore(sign string) bool {
	r, _ := utf8.DecodeLastRuneInString(sign)
	return unicode.Is(unicode.Sc, r)
}

// decimalMark returns the mark before the decimals of an amount, or 0 if it is unknown.
func (h Hints) decimalMark(code string) byte {
	const (
		noDecimals     = "CLP COP HUF IDR ISK JPY KRW PYG VND"
		threeDecimals  = "BHD IQD JOD KWD OMR TND"
		pointLanguages = "ar bn en fil ga he hi ja ko ms mt sw ta th ur zh"
		pointRegions   = "CH DO GT HN LI MX NI PA PE PR SV US"
	)
	among := func(list, word string) bool { return slices.Contains(strings.Fields(list), word) }
	tag := language.Make(h.Language)
	base, _ := tag.Base()
	region, _ := tag.Region()
	switch {
	case among(noDecimals, code):
		return 0
	case h.Mark != 0:
		return h.Mark
	case tag == language.Und && !among(threeDecimals, code):
		return 0
	case among(pointLanguages, base.String()) || among(pointRegions, region.String()):
		return '.'
	}
	return ','
}

// EndsAmount reports whether text starts with a currency that has no number of its own, as "€/kg" does.
func EndsAmount(text string) bool {
	sign := signAtStart(text)
	return sign != "" && strings.IndexFunc(strings.TrimLeft(text[len(sign):], " .-"), unicode.IsDigit) != 0
}

// IsSign reports whether text is a currency's sign or code, and nothing else.
func IsSign(text string) bool { return text != "" && len(text) < 10 && signAtStart(text) == text }
