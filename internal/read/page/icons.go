package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"pagefeed/internal/plain"
	"pagefeed/internal/read/classes"
)

// embedLabel is the text of the link that stands for an embedded video, map, form or document.
const embedLabel = "[embedded]"

var embedAddress = plain.Pattern(`/embed\b|\bembedded=true|/video/\d|\.pdf\b`)

// IsEmbedAddress tells a frame that shows something from one that counts visitors or holds an advert.
func IsEmbedAddress(address string) bool {
	address = strings.ToLower(address)
	// The addresses of adverts are long, and the pattern is slow.
	mayMatch := strings.Contains(address, "embed") || strings.Contains(address, "/video/") || strings.Contains(address, ".pdf")
	return mayMatch && embedAddress().MatchString(address)
}

// embedSource returns the address of what a frame embeds, or "".
func embedSource(frame *html.Node) string {
	for _, name := range []string{AttrLazySrc, AttrSrc} {
		if source := Attribute(frame, name); IsEmbedAddress(source) {
			return source
		}
	}
	return ""
}

// iconText returns what the icon in a table cell with no text says: its label, or
// a tick or a cross if its class names one.
func iconText(cell *html.Node) string {
	sign := ""
	for n := range cell.Descendants() {
		if label := Attribute(n, AttrAriaLabel); label != "" && MayBeIcon(n.DataAtom) {
			return label
		}
		if n.DataAtom == atom.Title && n.FirstChild != nil && n.FirstChild.Type == html.TextNode {
			return n.FirstChild.Data
		}
		if n.DataAtom == atom.Svg || skipBlanks(n.FirstChild) == nil && n.DataAtom != atom.Input {
			sign = cmp.Or(sign, signOf(Attribute(n, AttrClass)))
		}
	}
	return sign
}

// MayBeIcon reports whether pages draw icons with this element.
func MayBeIcon(tag atom.Atom) bool { return tag == atom.Svg || tag == atom.I || tag == atom.Span }

func signOf(names string) string {
	for word, rest := classes.NextWord(names); word != ""; word, rest = classes.NextWord(rest) {
		switch strings.ToLower(word) {
		case "check", "checkmark", "tick":
			return "✓"
		case "times", "xmark", "cross", "close":
			return "✗"
		}
	}
	return ""
}

// imageSource returns the address of an image, which a page that loads it late keeps out of src.
func imageSource(img *html.Node) string {
	source := cmp.Or(Attribute(img, AttrLazySrc), Attribute(img, AttrLazierSrc), Attribute(img, AttrSrc))
	if candidates := strings.Fields(Attribute(img, AttrSrcSet)); len(candidates) > 0 && (source == "" || strings.HasPrefix(source, "data:")) {
		return strings.TrimSuffix(candidates[0], ",")
	}
	return source
}
