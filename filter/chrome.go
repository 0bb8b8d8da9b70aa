package filter

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// The values of Block.Chrome.
const (
	chromeNavigation = "navigation"
	chromeFooter     = "footer"
	chromeHidden     = "hidden"
	chromeForm       = "form"
	chromeConsent    = "consent"
	chromeShare      = "share"
	chromeTranslate  = "translate"
	chromeRelated    = "related"
	chromeAdvert     = "advert"
	chromeFeedback   = "feedback"
)

// chromeKind returns the kind of page furniture that the element is, or "".
// Headers, asides and buttons are not furniture: they carry announcements and
// "Sold out". Nor is the footer of an article.
func chromeKind(n *html.Node, inArticle bool) string {
	switch n.DataAtom {
	case atom.Html, atom.Body, atom.Main, atom.Td, atom.Th:
		return ""
	case atom.Nav:
		return chromeNavigation
	case atom.Footer:
		if !inArticle {
			return chromeFooter
		}
	case atom.Select, atom.Textarea:
		return chromeForm
	}
	kind, hidden := "", false
	for _, a := range n.Attr {
		switch a.Key {
		case attrRole:
			if byRole := chromeByRole(a.Val); byRole != "" {
				return byRole
			}
		case attrID, attrClass:
			if kind == "" && !isProse(n.DataAtom) {
				kind = chromeByNames(a.Val)
			}
		case attrHidden:
			hidden = true
		case attrAriaHidden:
			hidden = hidden || a.Val == "true"
		case attrStyle:
			hidden = hidden || hiddenByStyle(a.Val)
		}
	}
	if kind == chromeFooter && inArticle {
		kind = ""
	}
	if kind == "" && hidden {
		return chromeHidden
	}
	return kind
}

// isProse reports whether the element's id is likely to be made from its words,
// as that of a heading "Cookie consent" is.
func isProse(tag atom.Atom) bool {
	switch tag {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Article:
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
	}
	return ""
}

// hiddenByStyle reports whether a style attribute hides its element.
func hiddenByStyle(style string) bool {
	for declaration := range strings.SplitSeq(style, ";") {
		property, value, _ := strings.Cut(declaration, ":")
		property, value = strings.TrimSpace(property), strings.TrimSpace(value)
		if property == "display" && strings.HasPrefix(value, "none") || property == "visibility" && strings.HasPrefix(value, "hidden") {
			return true
		}
	}
	return false
}

func chromeByNames(names string) string {
	for word := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }) {
		switch strings.ToLower(word) {
		case "nav", "navbar", "navigation", "breadcrumb", "breadcrumbs":
			return chromeNavigation
		case "footer":
			return chromeFooter
		}
	}
	return ""
}

// region is an element that looks like furniture. The first is the page itself.
type region struct {
	kind   string
	parent int32
	main   bool // it holds the <main> element
	prose  int  // bytes of text outside links
}

type regions []region

func (r *regions) open(kind string, parent int32) int32 {
	*r = append(*r, region{kind: kind, parent: parent})
	return int32(len(*r) - 1)
}

// mark sets the Chrome of each block, but not from a region that holds the bulk
// of the page: a name such as "has-nav" on a wrapper has misled us there.
func (r regions) mark(blocks []Block, regionOf []int32) {
	for i, block := range blocks {
		prose := len(block.Text)
		for _, link := range block.Links {
			prose -= link.End - link.Start
		}
		r[regionOf[i]].prose += prose
	}
	for i := len(r) - 1; i > 0; i-- {
		parent := &r[r[i].parent]
		parent.prose += r[i].prose
		parent.main = parent.main || r[i].main
	}
	for i := 1; i < len(r); i++ {
		bulk := r[i].main || r[i].prose >= enoughText && r[i].prose > r[0].prose/2
		if outer := r[r[i].parent].kind; bulk || outer != "" && outer != chromeHidden {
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
