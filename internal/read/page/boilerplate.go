package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
)

// The values of Block.Chrome.
const (
	chromeNavigation = "navigation"
	chromeFooter     = "footer"
	chromeHidden     = "hidden"
	chromeDecorative = "decorative" // hidden from screen readers only
	chromeForm       = "form"
	chromeDialog     = "dialog"
	chromeConsent    = "consent"
	chromeShare      = "share"
	chromeTranslate  = "translate"
	chromeRelated    = "related"
	chromeAdvert     = "advert"
	chromeCarousel   = "carousel"
	chromeWidget     = "widget"
)

// chromeKind returns the kind of boilerplate that the element looks like, or
// "", and whether that is only a guess from its id or class. Headers, asides and
// buttons are not boilerplate: they carry announcements and "Sold out". Nor is the
// footer of an article or a list item. inText says that the element follows a
// heading and is inside <main>, where <footer> and <nav> belong to the text unless
// their names say otherwise.
func chromeKind(n *html.Node, inItem, inMain, afterHeading bool) (kind string, guessed bool) {
	inText := inMain && afterHeading
	switch n.DataAtom {
	case atom.Html, atom.Body, atom.Main, atom.Td, atom.Th:
		return "", false
	case atom.Nav:
		if !inText {
			return chromeNavigation, false
		}
	case atom.Select, atom.Textarea:
		return chromeForm, false
	case atom.Dialog:
		return chromeDialog, false
	}
	names := nameWords{afterHeading: afterHeading}
	hiddenAs := ""
	for _, a := range n.Attr {
		switch {
		case a.Key == AttrRole:
			if kind := chromeByRole(a.Val); kind != "" {
				return kind, false
			}
			names.read(a.Val)
		case a.Key == AttrClass, a.Key == AttrID && !isNamedByItsWords(n.DataAtom):
			names.read(a.Val)
		case a.Key == AttrHidden, a.Key == AttrStyle && HiddenByStyle(a.Val):
			hiddenAs = chromeHidden
		case a.Key == AttrAriaHidden && a.Val == "true" && hiddenAs == "":
			hiddenAs = chromeDecorative
		}
	}
	switch {
	case n.DataAtom == atom.Footer && !inItem && !inText && !names.ofItem:
		return chromeFooter, false
	case names.kind != "" && (names.kind != chromeFooter || !inItem):
		return names.kind, hiddenAs == "" && !names.vendor
	case names.folds, hiddenAs != "" && followsToggle(n):
		return "", false
	}
	return hiddenAs, false
}

// followsToggle reports whether the element comes after the control that unfolds
// it, which may be wrapped in a heading.
func followsToggle(n *html.Node) bool {
	before := n.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		before = before.PrevSibling
	}
	if before == nil {
		return false
	}
	for child := range before.ChildNodes() {
		if Attribute(child, AttrExpanded) != "" {
			return true
		}
	}
	return Attribute(before, AttrExpanded) != ""
}

// isNamedByItsWords reports whether the element's id is likely to be made from
// what it says, as that of a section on "Cookie consent" is.
func isNamedByItsWords(tag atom.Atom) bool {
	return isHeading(tag) || tag == atom.Article || tag == atom.Section || tag == atom.P
}

func chromeByRole(role string) string {
	switch role {
	case "navigation", "menu", "menubar":
		return chromeNavigation
	case "contentinfo":
		return chromeFooter
	case "search", "listbox":
		return chromeForm
	case "dialog":
		return chromeDialog
	}
	return ""
}

// HiddenByStyle reports whether a style attribute hides its element.
func HiddenByStyle(style string) bool {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property, value = strings.TrimSpace(property), strings.TrimSpace(value)
		switch {
		case property == "display" && strings.HasPrefix(value, "none"),
			property == "visibility" && strings.HasPrefix(value, "hidden"),
			(property == "left" || property == "top") && (strings.HasPrefix(value, "-999") || strings.HasPrefix(value, "-10000")):
			return true
		}
	}
	return false
}

// findBoilerplate settles which elements are what they looked like, now that the whole
// page is known. If no text would be left, none is.
func (l *Layout) findBoilerplate() {
	guessedText := map[string]int32{}
	for i := int32(1); i < int32(len(l.elements)); i++ {
		if e := &l.elements[i]; e.guessed {
			guessedText[e.kind] += e.text
			i = e.end - 1
		}
	}
	for i := 1; i < len(l.elements); i++ {
		e := &l.elements[i]
		switch outer := &l.elements[e.parent]; {
		case e.kind == "", outer.region == document.Boilerplate && outer.kind != chromeHidden && outer.kind != chromeDecorative,
			e.isContent(&l.elements[0], guessedText[e.kind]):
			e.kind, e.region = outer.kind, outer.region
		case e.guessed && outer.region != document.Boilerplate && e.kind != chromeFooter && e.kind != chromeConsent:
			e.region = document.Side // a name is too weak a sign for more
		default:
			e.region = document.Boilerplate
		}
	}
	if l.weigh(); l.elements[0].content == 0 {
		for i := range l.elements {
			l.elements[i].kind, l.elements[i].region = "", document.Main
		}
	}
}

// isContent reports whether an element that is marked as boilerplate is really content.
// alike is the text in all the elements that were guessed to be of its kind.
func (e *element) isContent(page *element, alike int32) bool {
	const label = 40 // bytes
	prose, pageProse := e.text-e.linked, page.text-page.linked
	switch {
	case e.hasMain:
		return true
	case e.kind == chromeDialog, e.kind == chromeConsent && !e.guessed:
		return false // their small print often outweighs the page
	case prose >= enoughText && prose > pageProse*2/3:
		return true
	case !e.guessed:
		return false
	case e.kind == chromeNavigation:
		return e.linked == 0 || prose > e.linked+label
	case e.kind == chromeShare:
		return prose > enoughText || prose > e.linked+label
	case e.kind == chromeRelated && e.linked == 0:
		return true
	case e.kind == chromeRelated, e.kind == chromeAdvert, e.kind == chromeCarousel:
		// On a page of classified adverts, they are the content.
		return alike >= enoughText && alike > page.text/2
	}
	return prose >= enoughText && prose > pageProse/2
}
