package filter

import "golang.org/x/net/html"

// The attributes that reading a page's text depends on, selectors aside.
// Fingerprint must cover each of them, so every one added makes its shortcut rarer.
const (
	attrHref    = "href"     // of a, base and link
	attrSrc     = "src"      // of img, and of an iframe that embeds something
	attrLazySrc = "data-src" // of img
	attrAlt     = "alt"      // of img
	attrRel     = "rel"      // of link
	attrType    = "type"     // of link

	// Of any element.
	attrID         = "id"
	attrClass      = "class"
	attrRole       = "role"
	attrHidden     = "hidden"
	attrAriaHidden = "aria-hidden"
	attrAriaLabel  = "aria-label" // only of an icon
	attrExpanded   = "aria-expanded"
	attrStyle      = "style" // only as far as hiddenByStyle reads it
)

// attribute returns the value of n's attribute, or "" if it has none.
func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
