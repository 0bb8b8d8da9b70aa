package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/document"
	"pagefeed/internal/read/classes"
)

// boilerplateKind returns the kind of boilerplate that the element looks like, or
// "", and whether that is only a guess from its id or class. Headers, asides and
// buttons are not boilerplate: they carry announcements and "Sold out". Nor is the
// footer of an article or a list item. inText says that the element follows a
// heading and is inside <main>, where <footer> and <nav> belong to the text unless
// their names say otherwise.
func boilerplateKind(n *html.Node, s setting, afterHeading bool) (kind string, guessed bool) {
	inItem, inText := s.item, s.main && afterHeading
	switch n.DataAtom {
	case atom.Html, atom.Body, atom.Main, atom.Td, atom.Th:
		return "", false
	case atom.Nav:
		if !inText {
			return classes.Navigation, false
		}
	case atom.Select, atom.Textarea:
		return classes.Form, false
	case atom.Dialog:
		return classes.Dialog, false
	}
	var names classes.Guess
	hiddenAs := ""
	for _, a := range n.Attr {
		switch {
		case a.Key == AttrRole:
			if kind := kindByRole(a.Val); kind != "" {
				return kind, false
			}
			names.Add(classes.Read(a.Val, afterHeading))
		case a.Key == AttrClass:
			names.Add(s.classes.guess)
		case a.Key == AttrID && !isNamedByItsWords(n.DataAtom):
			names.Add(classes.Read(a.Val, afterHeading))
		case a.Key == AttrHidden, a.Key == AttrStyle && HiddenByStyle(a.Val):
			hiddenAs = classes.Hidden
		case a.Key == AttrAriaHidden && a.Val == "true" && hiddenAs == "":
			hiddenAs = classes.Decorative
		}
	}
	switch {
	case n.DataAtom == atom.Footer && !inItem && !inText && !names.OfItem:
		return classes.Footer, false
	case names.Kind != "" && (names.Kind != classes.Footer || !inItem):
		return names.Kind, hiddenAs == "" && !names.Vendor
	case names.Folds, hiddenAs != "" && followsToggle(n):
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
	return IsHeading(tag) || tag == atom.Article || tag == atom.Section || tag == atom.P
}

func kindByRole(role string) string {
	switch role {
	case "navigation", "menu", "menubar":
		return classes.Navigation
	case "contentinfo":
		return classes.Footer
	case "search", "listbox":
		return classes.Form
	case "dialog":
		return classes.Dialog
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
	textOf := map[string]int32{}
	for i := int32(1); i < int32(len(l.elements)); i++ {
		if e := &l.elements[i]; e.guessed || e.kind == classes.Navigation || e.kind == classes.Footer {
			textOf[e.kind] += e.text
			i = e.end - 1
		}
	}
	for i := 1; i < len(l.elements); i++ {
		e := &l.elements[i]
		switch outer := &l.elements[e.parent]; {
		case e.kind == "", outer.region == document.Boilerplate && outer.kind != classes.Hidden && outer.kind != classes.Decorative,
			e.isContent(&l.elements[0], textOf):
			e.kind, e.region = outer.kind, outer.region
		case e.guessed && outer.region != document.Boilerplate && e.kind != classes.Footer && e.kind != classes.Consent:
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
// textOf is the text in all the elements that look to be of each kind.
func (e *element) isContent(page *element, textOf map[string]int32) bool {
	const label = 40 // bytes
	prose, pageProse := e.text-e.linked, page.text-page.linked
	switch {
	case e.hasMain:
		return true
	case e.kind == classes.Dialog, e.kind == classes.Consent && !e.guessed:
		return false // their small print often outweighs the page
	case prose >= enoughText && prose > pageProse*2/3:
		return true
	case !e.guessed:
		return false
	case e.kind == classes.Navigation:
		return e.linked == 0 || prose > e.linked+label
	case e.kind == classes.Share:
		return prose > enoughText || prose > e.linked+label
	case e.kind == classes.Related && e.linked == 0:
		return true
	case e.kind == classes.Related, e.kind == classes.Advert, e.kind == classes.Carousel:
		// On a page of classified adverts, they are the content.
		subject := page.text - textOf[classes.Navigation] - textOf[classes.Footer]
		return textOf[e.kind] >= enoughText && textOf[e.kind] > min(page.text/2, subject*3/4)
	}
	return prose >= enoughText && prose > pageProse/2
}
