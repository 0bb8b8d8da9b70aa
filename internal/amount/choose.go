package amount

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"pagefeed/internal/plain"
)

// Role is what the words around a sum of money make it. The lower, the likelier it is the price.
type Role int

// The roles.
const (
	Asked  Role = iota // nothing speaks against it
	Former             // a list price, or the price before a sale
	Rate               // for a unit or a month, or before tax
	Extra              // a saving, a fee or a limit, and never the price
)

// label matches words that stand before an amount, with at most two more words between.
func label(words string) string {
	return `(?i)(?:^|[^\pL])(?:` + words + `)(?:[^\pL\d,|]+\pL+){0,2}[^\pL\d,|]*$`
}

var (
	askedBefore = plain.Pattern(`(?i)(?:^|[^\pL])(?:now|only|current price(?: is)?|(?:sale|our|your|special|deal) price|jetzt|nur|ahora|ora|nu|por)[^\pL\d]*$`)

	formerBefore = plain.Pattern(label(`was|previously|originally|rrp|msrp|srp|mrp|m\.r\.p|(?:list|regular|original|old|retail|previous|lowest) price|reduced from|reg|compare at|`+
		`uvp|niedrigster|statt|vorher|bisher|ursprünglicher|avant|au lieu de|conseillé|ancien prix|antes|anterior|pvp|anziché|consigliato|listino|adviesprijs|ord\. ?pris|førpris|`+
		`původní|pôvodná|было|старая цена`) + `|(?i:^de:?\s*$)|(?:原价|原價|定価|参考価格|정가)[^\d]{0,3}$`)
	rateBefore = plain.Pattern(label(`(?:ex|excl?|excluding|without|before)\.? (?:vat|tax|gst|btw)|bez dph|netto|unit price|used (?:for|from)|grundpreis|approx\pL*|(?:payments|instal+ments|pay in \d+) of`) +
		`|(?i:(?:^|\d) ?(?:x|cuotas|rate|raten)(?: de| da| of| à)?\s*$)`)
	rateAfter = plain.Pattern(`(?i)^[ \t*]*(?:[x×] ?\d+ \pL|/ ?\d* ?\pL|per \pL|(?:per|pro|par|por|al|a|im) (?:\d|mo|mes|mês|k|l\b|lit|unit|oz|week)|\(?(?:ex|excl?|exkl|excluding|zzgl|ohne|\+)\.? ?(?:vat|tax|gst|btw|mwst|iva|moms)|ht\b|netto|bez dph|[(（]?税[抜別])`)
	// The price of one piece is the price.
	eachAfter = plain.Pattern(`(?i)^[ \t*]*(?:/|per|pro) ?(?:ea|each|item|piece|pcs?|stück|stk|pièce|stuk|szt|ks|шт)(?:\PL|$)`)

	extraBefore = plain.Pattern(label(`save|savings?|earn|discount|coupon|voucher|shipping|delivery|postage|over|under|spend|deposit|gift ?wrap\pL*|sparen|sparst|ersparnis|rabatt|versand\pL*|`+
		`économisez|économie|réduction|livraison|dès|ahorr\pL+|descuento|envío|risparmi\pL*|sconto|spedizione|economize|desconto|frete|bespaar|korting|ušetř\pL+|ušetríte|скидка|доставка|wysyłk\pL|dostaw\pL|doprav\pL|frakt|verzend\pL+|kargo`) +
		`|(?:送料|运费|運費|배송비)[^\d]{0,3}$|\+\s*$`)
	extraAfter = plain.Pattern(`(?i)^[ \t]*(?:(?:off|value|cash ?back|discount|rabatt|sparen|korting|de (?:réduction|descuento|desconto)|di sconto)\b|(?:shipping|delivery|postage|versand)\s*(?:$|[.,)\n]))`)

	struckOut  = plain.Pattern(`~~.*?~~`) // document.Struck
	jsonNumber = plain.Pattern(`(?:^\s*|: )(-?\d{1,40}(?:\.\d{1,40})?(?:[eE][-+]?\d{1,2})?),?$`)
	free       = plain.Pattern(`(?i)^[\s|]*(?:free|gratis|grátis|gratuit|kostenlos|бесплатно|無料)[\s!.]*$`)
	pence      = plain.Pattern(`^[\s|]*(\d{1,2})p\b`)
)

// RoleOf judges all[i] by the words between it and the amounts of money beside it.
// all is what Find returned for the normalized text.
func RoleOf(text string, all []Found, i int) Role {
	const reach = 48 // bytes
	f := all[i]
	from := max(0, f.Start-reach)
	for j := i - 1; j >= 0 && all[j].End > from; j-- {
		if all[j].IsMoney() {
			from = all[j].End + len(rateLabel(text[all[j].End:f.Start]))
		}
	}
	before, after := text[from:f.Start], text[f.End:min(len(text), f.End+reach)]
	// A short label may have a line to itself, above its amount.
	before, above := strings.CutSuffix(strings.TrimRight(before, " "), "\n")
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if above && !strings.HasSuffix(before, ":") && len(strings.Fields(before)) > 2 {
		before = ""
	}
	switch {
	case f.Value.IsNegative() || extraAfter().MatchString(after):
		return Extra
	case rateLabel(after) != "":
		return Rate
	case askedBefore().MatchString(before):
		return Asked
	case extraBefore().MatchString(before):
		return Extra
	case rateBefore().MatchString(before):
		return Rate
	case formerBefore().MatchString(before):
		return Former
	}
	return Asked
}

// rateLabel returns the words at the start of text that make the amount before them a rate.
// With a colon, they label the next amount.
func rateLabel(text string) string {
	words := rateAfter().FindString(text)
	if strings.HasPrefix(text[len(words):], ":") || eachAfter().MatchString(text) {
		return ""
	}
	return words
}

// Price returns what a shopper would pay, of the sums of money in a short text.
// It passes over what is struck out, former prices, savings and fees.
func Price(text string, h Hints) (Amount, bool) {
	text = Normalize(struckOut().ReplaceAllString(text, "|"))
	all := Find(text, h)
	best, bestRole := Found{}, Extra
	for i, f := range all {
		if !f.IsMoney() {
			continue
		}
		// Of two prices side by side, a style sheet strikes out the higher.
		role := RoleOf(text, all, i)
		beside := role == Asked && bestRole == Asked && strings.TrimSpace(text[best.End:f.Start]) == "" && f.Currency == best.Currency
		if role < bestRole || beside && f.Value.LessThan(best.Value) {
			best, bestRole = f, role
		}
	}
	if bestRole < Extra {
		return best.Amount, true
	}
	if match := pence().FindStringSubmatch(text); match != nil {
		return Amount{Value: exact("0", strings.Repeat("0", 2-len(match[1]))+match[1]), Sign: "£", Currency: "GBP"}, true
	}
	if free().MatchString(text) {
		return Amount{Value: decimal.Zero, Sign: freeSign}, true
	}
	return Amount{}, false
}

// First returns the first number of a text that is not struck out.
func First(text string, h Hints) (Amount, bool) {
	all := Find(struckOut().ReplaceAllString(text, "|"), h)
	if len(all) == 0 {
		return Amount{}, false
	}
	return all[0].Amount, true
}

// JSON returns the number that is the whole value of a line of JSON, where a point is always a decimal point.
func JSON(line string) (Amount, bool) {
	match := jsonNumber().FindStringSubmatch(line)
	if match == nil {
		return Amount{}, false
	}
	return Amount{Value: decimal.RequireFromString(match[1])}, true
}

// Own returns the amount that a text is about, such as an item of a list: its price if it names one, else its first number.
func Own(text string, h Hints) (Amount, bool) {
	if price, found := Price(text, h); found {
		return price, true
	}
	if slices.ContainsFunc(Find(text, h), Found.IsMoney) {
		return Amount{}, false // only a fee or a former price: another number is no stand-in for it
	}
	return First(text, h)
}
