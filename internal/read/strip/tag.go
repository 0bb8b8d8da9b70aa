package strip

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/dom"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// skimmedTag is what the skimmer keeps of a start tag.
type skimmedTag struct {
	name        []byte // as written
	atom        atom.Atom
	length      int // -1 if the page ends inside the tag
	selfClosing bool
	styled      bool // a style attribute has been read
	selectable  bool // it has an attribute that a selector may test
}

func (t *skimmedTag) isCode() bool { return t.atom == atom.Script || t.atom == atom.Style }

// counts reports whether a document can depend on an attribute of the tag,
// selectors aside. It covers the attributes that Extract names, and those that
// steer the parser.
func (t *skimmedTag) counts(attribute []byte) bool {
	switch string(attribute) {
	case page.AttrID, page.AttrClass, page.AttrRole, page.AttrHidden, page.AttrAriaHidden, page.AttrExpanded, page.AttrStyle:
		return !t.isCode()
	case page.AttrLanguage, page.AttrDateTime, page.AttrColumnSpan, page.AttrRowSpan:
		return true
	case page.AttrAriaLabel:
		return page.MayBeIcon(t.atom)
	case page.AttrHref, page.AttrSrc, page.AttrLazySrc, page.AttrLazierSrc, page.AttrSrcSet, page.AttrAlt:
		return !t.isCode() && t.atom != atom.Link
	case page.AttrType: // a link that offers a feed stays whole
		return t.atom == atom.Input
	}
	return t.atom == atom.AnnotationXml // its encoding attribute
}

// startTag reads the tag that source starts with into tag, which is too large to be returned cheaply.
func (s *skimmer) startTag(source []byte, tag *skimmedTag) {
	at := skipName(source, len("<"))
	tag.name, tag.length = source[len("<"):at], -1
	tag.atom = atom.Lookup(s.lower(tag.name))
	s.dropBlanksBefore(tag)
	// The parser compares all attributes of the styling elements that it reopens.
	kept, copied, staysWhole := len(s.kept), s.copied, dom.OnlyStyles(tag.atom)
	valueEnd := 0
	for start := skipGaps(source, at); start < len(source) && source[start] != '>'; start = skipGaps(source, at) {
		name, value, end := nextAttribute(source, start)
		if len(value) > 0 {
			valueEnd = end
		}
		// A name that starts with "=" could become the value of the one before it.
		staysWhole = staysWhole || name[0] == '=' || tag.atom == atom.Link && mayOfferFeed(value)
		switch keepsName, keepsValue := s.reads(tag, name, value); {
		case !keepsName && end < len(source) && (source[end] == '>' || isMarkupSpace(source[end])):
			s.replace(source[at:end], "")
		case !keepsName:
			s.replace(source[at:end], " ")
		case !keepsValue:
			s.replace(source[start+len(name):end], `=""`)
		}
		at = end
	}
	if at = skipGaps(source, at); at >= len(source) {
		return
	}
	slash := source[at-1] == '/'
	tag.length, tag.selfClosing = at+1, slash && valueEnd != at
	// Whether a slash belongs to a bare value depends on the other attributes.
	if staysWhole || slash && !tag.selfClosing {
		s.kept, s.copied = s.kept[:kept], copied
	}
}

// mayOfferFeed reports whether a value could be the type of a feed, such as application/rss+xml.
func mayOfferFeed(value []byte) bool {
	return len(value) < 100 && bytes.ContainsAny(value, "+&") && bytes.Contains(bytes.ToLower(value), []byte("application"))
}

// reads reports whether a document can depend on an attribute's being there, and on its value.
func (s *skimmer) reads(tag *skimmedTag, name, value []byte) (readsName, readsValue bool) {
	if (string(name) == page.AttrClass || string(name) == page.AttrHref) && len(s.selectors) == 0 && !tag.isCode() && tag.atom != atom.Link {
		return true, true // they are most of a page's attributes
	}
	lowered := s.lower(name)
	if string(lowered) == page.AttrStyle && len(s.selectors) == 0 {
		isFirst := !tag.styled // the parser drops any other
		tag.styled = true
		hides := isFirst && !tag.isCode() && (page.HiddenByStyle(string(value)) || bytes.IndexByte(value, '&') >= 0)
		return hides, hides
	}
	if name[0]|0x20 == 'x' {
		lowered = bytes.TrimPrefix(bytes.TrimPrefix(lowered, []byte("xlink:")), []byte("xml:")) // the parser takes these for namespaces
	}
	tested := len(s.selectors) > 0 && s.selectorsTest(lowered)
	counts := tested || tag.counts(lowered)
	tag.selectable = tag.selectable || tested
	if tested || s.selects && selection.HoldsValue(string(lowered)) {
		return true, true
	}
	return counts, counts && (tag.valueCounts(lowered, value) || bytes.IndexByte(value, '&') >= 0)
}

// valueCounts is false for the values that Extract reads only to find that they do not matter.
func (t *skimmedTag) valueCounts(attribute, value []byte) bool {
	switch {
	case string(attribute) == page.AttrStyle:
		return page.HiddenByStyle(string(value))
	case t.atom == atom.Iframe && bytes.HasSuffix(attribute, []byte(page.AttrSrc)):
		return page.IsEmbedAddress(string(value))
	}
	return true
}

// selectorsTest reports whether select= or ignore= may read an attribute.
func (s *skimmer) selectorsTest(name []byte) bool {
	if string(name) == page.AttrID || string(name) == page.AttrClass {
		return true
	}
	name = name[bytes.LastIndexByte(name, ':')+1:] // the parser may take a prefix for a namespace
	odd := bytes.ContainsFunc(name, func(r rune) bool { return r == 0 || r > '~' })
	return bytes.IndexByte(s.selectors, '[') >= 0 && (odd || bytes.Contains(s.selectors, name))
}

// endTag leaves the tag as it is.
func (s *skimmer) endTag(source []byte) int {
	at := skipName(source, len("</"))
	name := source[len("</"):at]
	for at = skipGaps(source, at); at < len(source); at = skipGaps(source, at) {
		if source[at] == '>' {
			s.foreign.close(name)
			s.blanks.closeElement(name)
			return at + 1
		}
		_, _, at = nextAttribute(source, at)
	}
	return -1
}

// nextAttribute reads the attribute that starts at source[at].
func nextAttribute(source []byte, at int) (name, value []byte, end int) {
	end = at + 1 // a name may start with "="
	for end < len(source) && byteKinds[source[end]]&endsAttribute == 0 {
		end++
	}
	name = source[at:end]
	if end = skipSpaces(source, end); end == len(source) || source[end] != '=' {
		return name, nil, end
	}
	start := skipSpaces(source, end+1)
	if start < len(source) && (source[start] == '"' || source[start] == '\'') {
		length := bytes.IndexByte(source[start+1:], source[start])
		if length < 0 {
			return name, nil, len(source)
		}
		return name, source[start+1 : start+1+length], start + length + 2
	}
	for end = start; end < len(source) && !isMarkupSpace(source[end]) && source[end] != '>'; {
		end++
	}
	return name, source[start:end], end
}

// longestName is longer than any name that the parser or Extract knows.
const longestName = 64

// lower returns a name in lower case, valid until the next call. Only the start
// of a very long one is kept.
func (s *skimmer) lower(name []byte) []byte {
	name = name[:min(len(name), longestName)]
	var kinds byteKind
	for _, c := range name {
		kinds |= byteKinds[c]
	}
	if kinds&upperCase == 0 {
		return name
	}
	for i, c := range name {
		if byteKinds[c]&upperCase != 0 {
			c += 'a' - 'A'
		}
		s.lowered[i] = c
	}
	return s.lowered[:len(name)]
}

func skipName(source []byte, at int) int {
	for at < len(source) && !endsName(source[at]) {
		at++
	}
	return at
}

func skipSpaces(source []byte, at int) int {
	for at < len(source) && isMarkupSpace(source[at]) {
		at++
	}
	return at
}

// skipGaps passes over what may stand between attributes.
func skipGaps(source []byte, at int) int {
	for at < len(source) && byteKinds[source[at]]&attributeGap != 0 {
		at++
	}
	return at
}

// byteKind is the parts that a byte can play in a tag.
type byteKind uint8

const (
	markupSpace byteKind = 1 << iota
	attributeGap
	endsTagName
	endsAttribute // its name
	upperCase
)

var byteKinds = func() (kinds [256]byteKind) {
	const spaces = " \n\r\t\f"
	for kind, members := range map[byteKind]string{
		markupSpace: spaces, attributeGap: spaces + "/", endsTagName: spaces + "/>", endsAttribute: spaces + "/>=",
		upperCase: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
	} {
		for _, c := range members {
			kinds[c] |= kind
		}
	}
	return kinds
}()

func isMarkupSpace(c byte) bool { return byteKinds[c]&markupSpace != 0 }
func endsName(c byte) bool      { return byteKinds[c]&endsTagName != 0 }
func isASCIILetter(c byte) bool { return c|0x20-'a' <= 'z'-'a' }
