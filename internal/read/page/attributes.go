package page

import (
	"golang.org/x/net/html"
)

// The attributes that reading a page's text depends on, selectors aside.
// Package strip must keep each of them, so every one added makes its shortcut rarer.
const (
	AttrHref      = "href"          // of a, base and link
	AttrSrc       = "src"           // of img, and of an iframe that embeds something
	AttrLazySrc   = "data-src"      // of img
	AttrLazierSrc = "data-lazy-src" // of img
	AttrSrcSet    = "srcset"        // of an img that has no other source
	AttrAlt       = "alt"           // of img
	AttrRel       = "rel"           // of link
	AttrType      = "type"          // of link and input

	AttrLanguage   = "lang"     // of html
	AttrDateTime   = "datetime" // of time
	AttrColumnSpan = "colspan"  // of td and th
	AttrRowSpan    = "rowspan"  // of td and th

	// Of any element.
	AttrID         = "id"
	AttrClass      = "class"
	AttrRole       = "role"
	AttrHidden     = "hidden"
	AttrAriaHidden = "aria-hidden"
	AttrAriaLabel  = "aria-label" // only of an icon
	AttrExpanded   = "aria-expanded"
	AttrStyle      = "style" // only as far as HiddenByStyle reads it
)

// Attribute returns the value of n's attribute, or "" if it has none.
func Attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
