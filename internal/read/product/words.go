package product

import (
	"strings"
	"unicode"

	"pagefeed/internal/plain"
)

// What shops write, in the languages with the most shops.
var (
	buyWords = plain.Pattern(`(?i)^\PL*(?:add(?: \pL+)? to(?: \pL+){0,2} (?:cart|bag|basket|trolley)|buy(?: it)?(?: now)?\PL*$|pre-?order|order now|in den (?:warenkorb|einkaufswagen)|(?:jetzt )?kaufen|` +
		`ajouter au panier|acheter|(?:añadir|agregar) a(?:l| la| mi) (?:carr|cesta|bolsa)|comprar|aggiungi al carrello|acquista|adicionar ao (?:carrinho|cesto)|in (?:mijn |de )?winkel(?:wagen|mand)|` +
		`lägg i (?:varu|kund)|legg i handle|læg i kurv|köp|kjøp|køb|lisää ostoskoriin|(?:dodaj |přidat |pridať |vložit |vložiť )?do (?:koszyka|košíku|košíka)|koupit|kúpiť|kup teraz|kosárba|adaug[aă] [iî]n co|` +
		`sepete ekle|(?:добавить )?в корзину|купит[ьи]|προσθήκη στο καλάθι|הוס[ףפ]\pL* לסל|أضف إلى|カートに(?:入れる|追加)|加入购物车|加入購物車|立即购买|立即購買|장바구니|구매하기|thêm vào giỏ)`)

	soldOutWords = plain.Pattern(`(?i)(?:^|\PL)(?:sold ?out|out of stock|not in stock|no longer (?:available|sold|in stock)|(?:currently|temporarily) (?:unavailable|not available)|^(?:unavailable|not available|discontinued)\PL*$|` +
		`(?:notify|e-?mail) me when (?:\pL+ ){0,3}(?:available|in stock)|` +
		`ausverkauft|vergriffen|nicht (?:mehr )?(?:verfügbar|lieferbar|auf lager|vorrätig)|épuisée?|rupture de stock|indisponible|plus disponible|agotad[oa]|sin (?:stock|existencias)|no (?:está )?disponible|` +
		`esaurit[oa]|non (?:è )?(?:più )?disponibile|esgotad[oa]|indisponível|uitverkocht|niet (?:meer )?(?:op voorraad|leverbaar)|slutsåld|slut i lager|utsolgt|udsolgt|ikke på lager|loppuunmyyty|` +
		`niedostępny|wyprzedan[ey]|brak w magazynie|vyprodáno|vypredané|není skladem|nie je (?:na sklade|skladom)|nedostupn[éý]|elfogyott|stoc epuizat|tükendi|stokta yok|нет в наличии|распродан\pL*|немає в наявності|` +
		`εξαντλ\pL+|אזל\pL*|(?:לא|אינו|חסר) במלאי|غير متوفر|hết hàng|stok habis)(?:\PL|$)|在庫切れ|売り切れ|在庫なし|缺货|缺貨|售罄|已售完|품절`)

	inStockWords = plain.Pattern(`(?i)(?:^|\PL)(?:in stock|only \d+ left|auf lager|sofort (?:lieferbar|verfügbar)|vorrätig|en stock|disponibilità immediata|em (?:estoque|stock)|op voorraad|i lager|på lager|` +
		`varastossa|w magazynie|skladem|skladom|na sklade|raktáron|[iî]n stoc|stokta|в наличии|в наявності|במלאי)(?:\PL|$)|在庫あり|有货|有貨`)

	// otherWords head a section of other products.
	otherWords = plain.Pattern(`(?i)(?:may|might) also|also (?:bought|viewed|like)|(?:related|similar|other|more|recommended) (?:products|items)|bought together|recently viewed|recommended for|` +
		`kauften auch|ähnliche (?:produkte|artikel)|auch (?:gefallen|interessieren)|produits (?:similaires|associés)|aimerez aussi|pro[dt]u?c?tos relacionados|prodotti (?:correlati|simili)|gerelateerde producten|podobn[eé] produkty|похожие товары`)

	basketName = plain.Pattern(`(?i)(?:cart|basket)[-_]*(?:sub)?(?:total|sum|drawer|preview)|(?:mini|header)[-_]*(?:cart|basket)`)

	// conditionWords make a sentence about stock a general one.
	conditionWords = plain.Pattern(`(?i)(?:^|\PL)(?:if|almost|nearly|before|until|wenn|falls|fast|si|se|casi|quasi|bientôt|presque|stores?|pick-?up|delivery|shipping|collection|image|video|reviews?)(?:\PL|$)|\?`)
)

// A marks value is what an element's names, and those of the elements around it, say of its text.
type marks uint8

const (
	hidden marks = 1 << iota
	struck
	aside   // navigation, a basket, or other products
	choice  // an option of a menu
	priced  // named as a price
	current // named as the price that holds now
	former
	extra
)

// marksOfWords are for the words of classes and ids.
var marksOfWords = func() map[string]marks {
	table := map[string]marks{}
	for mark, words := range map[marks]string{
		struck:  "strike strikethrough strikeout striked struck linethrough through crossed crossedout slashed barre",
		aside:   "related recommended recommendations recommendation recommend similar upsell upsells crosssell carousel recently sponsored accessories suggestions footer breadcrumb breadcrumbs navbar megamenu reviews",
		priced:  "price prices pricing preis prix precio prezzo preco prijs pris cena",
		current: "current final sale sales special now new our actual offer",
		former:  "old was compare original previous before list msrp rrp uvp regular",
		extra:   "save saving savings shipping delivery installment installments instalment monthly unit excl excluding",
	} {
		for word := range strings.FieldsSeq(words) {
			table[word] = mark
		}
	}
	return table
}()

// marksOfName reads one class or id, such as "price--old" or "wasPrice".
func marksOfName(name string) (found marks) {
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
	if basketName().MatchString(name) {
		found |= aside
	}
	if hidingClass().MatchString(name) {
		found |= hidden
	}
	return found
}

// hidingClass leaves out what hides on some screens only, and what only screen readers get.
var hidingClass = plain.Pattern(`^(?:(?:[a-z]{1,3}[-_]{1,2})?(?:hidden|hide)|d-none|invisible|.*--hidden)$`)
