// Package classes guesses from an element's id and classes whether it is boilerplate.
package classes

import (
	"cmp"
	"strings"
)

// The kinds of boilerplate, which are the values of Block.Chrome.
const (
	Navigation = "navigation"
	Footer     = "footer"
	Hidden     = "hidden"
	Decorative = "decorative" // hidden from screen readers only
	Form       = "form"
	Dialog     = "dialog"
	Consent    = "consent"
	Share      = "share"
	Translate  = "translate"
	Related    = "related"
	Advert     = "advert"
	Carousel   = "carousel"
	Widget     = "widget"
)

// Guess is what the words in an element's id and classes suggest.
type Guess struct {
	Kind   string // of boilerplate
	Vendor bool   // the name is that of a product for asking consent
	Folds  bool   // content that is hidden until the reader unfolds it
	OfItem bool   // a part of a card or a product, not of the page
}

// Add takes in the guess from a later name.
func (g *Guess) Add(later Guess) {
	*g = Guess{Kind: cmp.Or(g.Kind, later.Kind), Vendor: g.Vendor || later.Vendor, Folds: g.Folds || later.Folds, OfItem: g.OfItem || later.OfItem}
}

// A hint is what one word of a name says. Most words are ambiguous alone: "share"
// is boilerplate in "share-buttons" and not in "share-price".
type hint struct {
	kind    string
	certain bool // the word needs no other
	early   bool // it counts only above the text: a "menu" further down may list dishes
	alone   bool // the word is enough if it is the whole name
	part    bool // the word names a piece of an interface, and so confirms another
	item    bool
	folds   bool
	denies  bool // the name describes a state, or something worth watching
}

func hintOf(word string) hint {
	switch word {
	case "nav", "navbar", "navigation", "megamenu", "submenu", "breadcrumb", "breadcrumbs", "pagination", "pager", "toc":
		return hint{kind: Navigation, certain: true}
	case "menu":
		return hint{kind: Navigation, certain: true, early: true}
	case "footer":
		return hint{kind: Footer, certain: true}
	case "onetrust", "cookiebot", "didomi", "usercentrics", "osano", "truste", "cky", "cmplz",
		"cookieconsent", "cookiebanner", "cookiebar":
		return hint{kind: Consent, certain: true}
	case "cookie", "cookies", "gdpr":
		return hint{kind: Consent}
	case "consent":
		return hint{kind: Consent, part: true}
	case "addthis", "sharethis", "addtoany", "sharedaddy":
		return hint{kind: Share, certain: true}
	case "share", "sharing", "social":
		return hint{kind: Share, alone: true, part: true}
	case "skiptranslate", "gtranslate", "goog", "weglot":
		return hint{kind: Translate, certain: true}
	case "language", "lang", "locale":
		return hint{kind: Translate}
	case "related", "outbrain", "taboola":
		return hint{kind: Related, certain: true}
	case "adsbygoogle", "advertisement", "adslot", "adsense":
		return hint{kind: Advert, certain: true}
	case "ad", "ads", "advert", "sponsored":
		return hint{kind: Advert, alone: true}
	case "captcha", "recaptcha", "grecaptcha", "livechat", "chatbot", "honeypot":
		return hint{kind: Widget, certain: true}
	case "carousel", "slider", "slideshow", "swiper", "slick":
		return hint{kind: Carousel, certain: true}
	case "feedback", "chat", "newsletter":
		return hint{kind: Widget}
	case "banner", "bar", "notice", "popup", "dialog", "overlay", "button", "buttons", "btn", "icons", "links", "tools",
		"widget", "switcher", "selector", "picker", "slot", "unit", "signup", "form", "launcher":
		return hint{part: true}
	case "modal":
		return hint{part: true, item: true}
	case "card", "product", "item", "tile", "table", "offer", "plan", "event":
		return hint{item: true}
	case "panel":
		return hint{item: true, folds: true}
	case "accordion", "collapse", "collapsible", "tab", "tabs", "tabpanel", "faq", "answer", "slide":
		return hint{folds: true}
	case "has", "with", "no", "without", "above", "below", "pre", "price", "alert", "announcement", "documents", "downloads", "files", "attachments":
		return hint{denies: true}
	}
	return hint{}
}

// Read guesses from the names of an id, class or role attribute. afterHeading says that the page's text has begun.
func Read(names string, afterHeading bool) (g Guess) {
	for name := range strings.FieldsSeq(names) {
		// Utility classes such as "md:top-[--nav-height]" describe looks, not purpose.
		if !strings.Contains(name, ":") && !strings.Contains(name, "[") {
			g.Add(readName(name, afterHeading))
		}
	}
	return g
}

func readName(name string, afterHeading bool) (g Guess) {
	var first hint // of the first word that suggests a kind
	confirmed, words := false, 0
	for word, rest := NextWord(name); word != ""; word, rest = NextWord(rest) {
		h := hintOf(strings.ToLower(word))
		if h.denies {
			return Guess{Folds: g.Folds}
		}
		if words++; h.kind != "" && (!h.early || !afterHeading) && (first.kind == "" || h.certain && !first.certain) {
			first = h
		} else {
			confirmed = confirmed || h.part
		}
		g.OfItem, g.Folds = g.OfItem || h.item, g.Folds || h.folds
	}
	if (first.certain || confirmed || first.alone && words == 1) && (first.kind != Footer || !g.OfItem) {
		g.Kind, g.Vendor = first.kind, first.certain && first.kind == Consent
	}
	return g
}

// NextWord splits off the first run of letters, which also ends where camelCase begins a word.
func NextWord(name string) (word, rest string) {
	isLetter := func(b byte) bool { return 'a' <= b|0x20 && b|0x20 <= 'z' }
	start := 0
	for start < len(name) && !isLetter(name[start]) {
		start++
	}
	end := min(start+1, len(name))
	for end < len(name) && isLetter(name[end]) && (name[end] >= 'a' || name[end-1] < 'a') {
		end++
	}
	return name[start:end], name[end:]
}
