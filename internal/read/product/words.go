package product

import (
	"regexp"
	"strings"
	"unicode"

	"pagefeed/internal/plain"
)

const (
	inStock = `in stock|(?:auf|am) lager|vorrätig|en stock|em (?:estoque|stock)|op voorraad|i lager|på lager|varastossa|w magazynie|na stanie|skladem|skladom|na sklade|` +
		`raktáron|[iî]n stoc|stokta|в наличии|в наявності|במלאי`
	// negation stands before words that say "in stock", as in "not currently in stock".
	negation = `(?:^0|not|no longer|nicht|pas|est plus|não|niet|ej|inte|ikke|ei|brak|nie|není|nincs|nu e(?:ste)?|нет|немає|לא|אינו|חסר) (?:\pL+ )?`
)

// What shops write, in the languages with the most shops.
var (
	buyWords = plain.Pattern(`(?i)^\PL*(?:add(?: \pL+)? to(?: \pL+){0,2} (?:cart|bag|basket|trolley)|buy(?: it)?(?: now)?\PL*$|pre-?order|order now|in den (?:warenkorb|einkaufswagen)|(?:jetzt )?kaufen|` +
		`ajouter au panier|acheter|(?:añadir|agregar) a(?:l| la| mi) (?:carr|cesta|bolsa)|comprar|aggiungi al carrello|acquista|adicionar ao (?:carrinho|cesto)|in (?:mijn |de )?winkel(?:wagen|mand)|` +
		`lägg i (?:varu|kund)|legg i handle|læg i kurv|köp|kjøp|køb|lisää ostoskoriin|(?:dodaj |přidat |pridať |vložit |vložiť )?do (?:koszyka|košíku|košíka)|koupit|kúpiť|kup teraz|kosárba|adaug[aă] [iî]n co|` +
		`sepete ekle|(?:добавить )?в корзину|купит[ьи]|προσθήκη στο καλάθι|הוס[ףפ]\pL* לסל|أضف إلى|カートに(?:入れる|追加)|加入购物车|加入購物車|立即购买|立即購買|장바구니|구매하기|thêm vào giỏ)`)

	soldOutWords = plain.Pattern(`(?i)(?:^|\PL)(?:sold[- ]?out|out[- ]of[- ]stock|no longer (?:available|sold)|(?:currently|temporarily) (?:unavailable|not available)|^(?:unavailable|not available|discontinued|coming soon)\PL*$|` +
		`(?:notify|e-?mail) me when (?:\pL+ ){0,3}(?:available|in stock)|join (?:the )?wait(?:ing )?list|back in stock (?:soon|on|in)|` + negation + `(?:` + inStock + `)|` +
		`ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar)|épuisée?|rupture de stock|indisponible|plus disponible|agotad[oa]|(?:sin|fuera de) (?:stock|existencias)|no (?:está )?disponible|` +
		`esaurit[oa]|non (?:è )?(?:più )?disponibile|esgotad[oa]|indisponível|(?:sem|fora de) e?sto(?:que|ck)|uitverkocht|niet (?:meer )?leverbaar|slutsåld|slut i lager|utsolgt|udsolgt|loppuunmyyty|loppu varastosta|` +
		`niedostępny|wyprzedan[ey]|vyprodáno|vypredané|nedostupn[éý]|elfogyott|stoc epuizat|tükendi|stokta yok|распродан\pL*|` +
		`εξαντλ\pL+|אזל\pL*|غير متوفر|hết hàng|stok habis|สินค้าหมด)(?:\PL|$)|在庫切れ|売り切れ|在庫なし|缺货|缺貨|售罄|已售完|품절|(?:^|[-–(] ?)(?-i:SOLD)\PL*$`)

	inStockWords = plain.Pattern(`(?i)(?:^|\PL)(?:` + inStock + `|only \d+ left|sofort (?:lieferbar|verfügbar)|disponibilità immediata)(?:\PL|$)|在庫あり|有货|有貨`)

	// otherWords head a section of other products.
	otherWords = plain.Pattern(`(?i)(?:may|might) also|also (?:bought|viewed|like)|(?:related|similar|other|more|recommended) (?:products|items)|bought together|recently viewed|recommended for|` +
		`kauften auch|ähnliche (?:produkte|artikel)|auch (?:gefallen|interessieren)|produits (?:similaires|associés)|aimerez aussi|pro[dt]u?c?tos relacionados|prodotti (?:correlati|simili)|gerelateerde producten|podobn[eé] produkty|похожие товары`)

	stockLabel = plain.Pattern(`(?i)(?:availability|stock|verfügbarkeit|disponibili\pL+|dostępność|dostupnos[tť]|наличие) ?:`)

	// conditionWords make a sentence about stock a general one.
	conditionWords = plain.Pattern(`(?i)(?:^|\PL)(?:if|almost|nearly|before|until|wenn|falls|fast|^s[ie]|casi|quasi|bientôt|presque|stores?|pick-?up|delivery|shipping|collection|image|video|reviews?)(?:\PL|$)|\?`)
)

// A marks value is what an element's names, and those of the elements around it, say of its text.
type marks uint16

const (
	hidden marks = 1 << iota
	struck
	aside   // navigation, a basket, or other products
	choice  // an option of a menu
	priced  // named as a price
	current // named as the price that holds now
	former
	extra
	untaxed
	disabled
	picked   // of several variants
	variants // named as the place to choose a size or a colour
	buys     // named as a buy button
	soldOut  // named as a notice that there is no stock
)

// marksOfWords are for the words of classes and ids.
var marksOfWords = func() map[string]marks {
	table := map[string]marks{}
	for mark, words := range map[marks]string{
		struck:   "strike strikethrough strikeout striked struck linethrough through crossed crossedout slashed barre",
		aside:    "related recommended recommendations recommendation recommend similar upsell upsells crosssell carousel recently sponsored accessories suggestions footer breadcrumb breadcrumbs navbar megamenu reviews",
		priced:   "price prices pricing preis prix precio prezzo preco prijs pris cena",
		current:  "current final sale sales special now new our actual offer",
		former:   "old was compare original previous before list msrp rrp uvp regular",
		extra:    "save saving savings shipping delivery installment installments instalment monthly unit",
		variants: "swatch swatches variant variants variation variations sizes",
		untaxed:  "excl excluding notax exvat netto",
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = mark
		}
	}
	return table
}()

// marksOfName reads one class or id, such as "price--old" or "wasPrice".
func marksOfName(name string) (found marks) {
	if strings.Contains(name, ":") {
		return 0 // it holds only in some state, as "disabled:opacity-50" does
	}
	start := 0
	var previous rune
	for i, r := range name + " " {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			word := strings.ToLower(name[start:i])
			found |= marksOfWords[word]
			if rest, isPrice := strings.CutSuffix(word, "price"); isPrice {
				found |= priced | marksOfWords[rest]
			} else if strings.HasPrefix(word, "price") {
				found |= priced
			}
			if start = i; !unicode.IsLetter(r) {
				start = min(len(name), i+len(string(r)))
			}
		}
		previous = r
	}
	if found&priced == 0 && marksOfWords[name] == 0 {
		found &^= former | current // as in "list-item"
	}
	for _, m := range marksOfPatterns {
		if m.pattern().MatchString(name) {
			found |= m.mark
		}
	}
	return found
}

// marksOfPatterns are for whole classes and ids.
var marksOfPatterns = []struct {
	mark    marks
	pattern func() *regexp.Regexp
}{
	{aside, plain.Pattern(`(?i)(?:cart|basket)[-_]*(?:sub)?(?:total|sum|drawer|preview)|(?:mini|header)[-_]*(?:cart|basket)`)},
	// Not what hides on some screens only, nor what only screen readers get.
	{hidden, plain.Pattern(`^(?:(?:[a-z]{1,3}[-_]{1,2})?(?:hidden|hide)|d-none|invisible|.*--hidden)$`)},
	{disabled, plain.Pattern(`^(?:is-|.*--)?disabled(?:--.*)?$`)},
	{buys, plain.Pattern(`(?i)add[-_]?to[-_]?(?:cart|basket|bag)(?:[-_]*(?:button|btn))?$`)},
	{picked, plain.Pattern(`^(?:is-|.*--)?(?:selected|active|checked)$`)},
	{soldOut, plain.Pattern(`(?i)^(?:is-|product-|stock-)?(?:out[-_]?of[-_]?stock|sold[-_]?out|unavailable)$`)},
}

// shownWhenWide undoes "hidden" on a wide screen, as in class="hidden md:block".
var shownWhenWide = plain.Pattern(`\b(?:(?:sm|md|lg|xl):|d-(?:sm|md|lg|xl)-)(?:block|flex|inline|grid)`)
