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
func chromeKind(n *html.Node, inItem, inText bool) (kind string, guessed bool) {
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
	var names nameWords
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
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Article, atom.Section, atom.P:
		return true
	}
	return false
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

// region is an element that looks like boilerplate. The first is the page itself.
type region struct {
	kind    string
	guessed bool
	parent  int32
	main    bool // it holds the <main> element
	prose   int  // bytes of text outside links
	linked  int  // and inside them
}

type regions []region

func (r *regions) open(kind string, guessed bool, parent int32) int32 {
	*r = append(*r, region{kind: kind, guessed: guessed, parent: parent})
	return int32(len(*r) - 1)
}

// mark sets the Chrome of each block, once the whole page shows which regions
// are what they looked like. If no text would be left, none is.
func (r regions) mark(blocks []document.Block, regionOf []int32) {
	for i := len(r) - 1; i > 0; i-- {
		parent := &r[r[i].parent]
		parent.prose += r[i].prose
		parent.linked += r[i].linked
		parent.main = parent.main || r[i].main
	}
	guessedText := map[string]int{}
	for _, region := range r[1:] {
		if region.guessed && r[region.parent].kind != region.kind {
			guessedText[region.kind] += region.prose + region.linked
		}
	}
	for i := 1; i < len(r); i++ {
		outer := r[r[i].parent].kind
		if outer != "" && outer != chromeHidden && outer != chromeDecorative || r[i].misleads(r[0], guessedText[r[i].kind]) {
			r[i].kind = outer
		}
	}
	content := false
	for i := range blocks {
		content = content || r[regionOf[i]].kind == "" && blocks[i].Text != ""
	}
	for i := 0; content && i < len(blocks); i++ {
		blocks[i].Chrome = r[regionOf[i]].kind
	}
}

// misleads reports whether what a region holds belies its looks. alike is the
// text in all the regions that were guessed to be of its kind.
func (r region) misleads(page region, alike int) bool {
	const label = 40 // bytes
	switch {
	case r.main:
		return true
	case r.kind == chromeDialog, r.kind == chromeConsent && !r.guessed:
		return false // their small print often outweighs the page
	case r.prose >= enoughText && r.prose > page.prose*2/3:
		return true
	case !r.guessed:
		return false
	case r.kind == chromeNavigation:
		return r.linked == 0 || r.prose > r.linked+label
	case r.kind == chromeShare:
		return r.prose > enoughText || r.prose > r.linked+label
	case r.kind == chromeRelated && r.linked == 0:
		return true
	case r.kind == chromeRelated, r.kind == chromeAdvert, r.kind == chromeCarousel:
		// On a page of classified adverts, they are the content.
		return alike >= enoughText && alike > (page.prose+page.linked)/2
	}
	return r.prose >= enoughText && r.prose > page.prose/2
}
