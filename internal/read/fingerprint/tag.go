package fingerprint

import (
	"bytes"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/read/page"
	"pagefeed/internal/read/selection"
)

// skimmedTag is what the skimmer keeps of a start tag.
type skimmedTag struct {
	name        []byte // as written
	atom        atom.Atom
	length      int // -1 if the page ends inside the tag
	selfClosing bool
	selectable  bool // it has an attribute that a selector may test
}

func (t *skimmedTag) isCode() bool { return t.atom == atom.Script || t.atom == atom.Style }

// counts reports whether a document can depend on an attribute of the tag,
// selectors aside. It covers the attributes that Extract names, and those that
// steer the parser.
func (t *skimmedTag) counts(attribute []byte) bool {
	const prefix = "xlink:"
	if len(attribute) > len(prefix) && string(attribute[:len(prefix)]) == prefix {
		attribute = attribute[len(prefix):]
	}
	switch string(attribute) {
	case page.AttrID, page.AttrClass, page.AttrRole, page.AttrHidden, page.AttrAriaHidden, page.AttrExpanded, page.AttrStyle:
		return !t.isCode()
	case page.AttrDateTime, page.AttrColumnSpan, page.AttrRowSpan:
		return true
	case page.AttrAriaLabel:
		return page.MayBeIcon(t.atom)
	case page.AttrHref, page.AttrSrc, page.AttrLazySrc, page.AttrLazierSrc, page.AttrSrcSet, page.AttrAlt, page.AttrRel, page.AttrType:
		// The feeds that link elements offer are no part of a document's hash.
		return !t.isCode() && t.atom != atom.Link
	}
	return t.atom == atom.AnnotationXml // its encoding attribute
}

// startTag reads the tag that source starts with into tag, which is too large to be returned cheaply.
func (s *skimmer) startTag(source []byte, tag *skimmedTag) {
	at := skipName(source, len("<"))
	tag.name, tag.length = source[len("<"):at], -1
	tag.atom = atom.Lookup(s.lower(tag.name))
	s.write(fieldStartTag, tag.name)
	valueEnd := 0
	for at = skipGaps(source, at); at < len(source) && source[at] != '>'; at = skipGaps(source, at) {
		var name, value []byte
		name, value, at = nextAttribute(source, at)
		if len(value) > 0 {
			valueEnd = at
		}
		s.attribute(tag, name, value)
	}
	if at >= len(source) {
		return
	}
	tag.length = at + 1
	slash := source[at-1] == '/'
	tag.selfClosing = slash && valueEnd != at
	switch {
	// The parser compares all attributes of the styling elements that it reopens,
	// and whether a slash belongs to a bare value depends on the other attributes.
	case page.OnlyStyles(tag.atom) || slash && !tag.selfClosing:
		s.write(fieldWholeTag, source[:tag.length])
	case slash:
		s.write(fieldSelfClosing, nil)
	}
}

func (s *skimmer) attribute(tag *skimmedTag, name, value []byte) {
	lowered := s.lower(name)
	tested := len(s.selectors) > 0 && s.selectorsTest(lowered)
	if s.selects && selection.HoldsValue(string(lowered)) {
		s.write(fieldAttribute, name)
		s.write(fieldValue, value)
	}
	if !tested && !tag.counts(lowered) {
		return
	}
	tag.selectable = tag.selectable || tested
	s.write(fieldAttribute, name)
	if tested || bytes.IndexByte(value, '&') >= 0 || tag.valueCounts(lowered, value) {
		s.write(fieldValue, value)
	}
}

// valueCounts is false for the values that Extract reads only to find that they do not matter.
func (t *skimmedTag) valueCounts(attribute, value []byte) bool {
	switch {
	case string(attribute) == page.AttrStyle:
		return page.HiddenByStyle(string(value))
	case t.atom == atom.Iframe && bytes.HasSuffix(attribute, []byte(page.AttrSrc)):
		return page.EmbedAddress().Match(value)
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

func (s *skimmer) endTag(source []byte) int {
	at := skipName(source, len("</"))
	name := source[len("</"):at]
	for at = skipGaps(source, at); at < len(source); at = skipGaps(source, at) {
		if source[at] == '>' {
			s.write(fieldEndTag, name)
			s.foreign.close(name)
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
