package strip

import (
	"bytes"

	"golang.org/x/net/html/atom"
)

// skimmer reads markup in step with the HTML tokenizer, without its allocations
// and without a tree, and takes out what no document depends on.
//
// How the tokenizer reads raw text and CDATA depends on the tree. Where the
// skimmer cannot tell, it goes on only if both readings end at the same byte.
type skimmer struct {
	output
	selectors []byte // of select= and ignore=, in lower case
	selects   bool
	foreign   foreignContent
	blanks    blanks
	lowered   [longestName]byte
}

// skim strips source, and reports whether it came to the end. It stops at the
// first construct that is unfinished or uncertain.
func (s *skimmer) skim(source []byte) bool {
	for len(source) > 0 {
		if start := nextMarkup(source); start > 0 {
			// Tags are dropped from a page that nests too deep, which would let a
			// stray "<" open a tag with the text after them.
			if source[start-1] == '<' && start < len(source) {
				return false
			}
			s.text(source[:start])
			source = source[start:]
			continue
		}
		kept, copied := len(s.kept), s.copied
		length := s.markup(source)
		if length < 0 {
			s.kept, s.copied = s.kept[:kept], copied
			return false
		}
		source = source[length:]
	}
	return true
}

// nextMarkup returns the length of the text that source starts with.
func nextMarkup(source []byte) int {
	for i := 0; ; i++ {
		if i < len(source) && source[i] != '<' {
			skip := bytes.IndexByte(source[i:], '<')
			if skip < 0 {
				return len(source)
			}
			i += skip
		}
		if i+1 >= len(source) {
			return len(source)
		}
		if c := source[i+1]; isASCIILetter(c) || c == '/' || c == '!' || c == '?' {
			return i
		}
	}
}

// markup strips the construct that source starts with and returns its length, or
// -1. So do the methods that it calls.
func (s *skimmer) markup(source []byte) int {
	s.blanks.afterBreak = false
	switch {
	case isASCIILetter(source[1]):
		return s.element(source)
	case source[1] == '/' && len(source) > 2 && isASCIILetter(source[2]):
		return s.endTag(source)
	case bytes.HasPrefix(source, []byte("<!--")):
		length := commentLength(source)
		s.blanks.pending = s.blanks.pending[:0]       // parts are taken out in order
		s.replace(source[:max(length, 0)], "<!---->") // it still parts the text on either side
		return length
	}
	length := bytes.IndexByte(source, '>') + 1
	declaration := source[:length]
	openCDATA := bytes.HasPrefix(declaration, []byte("<![CDATA[")) && !bytes.HasSuffix(declaration, []byte("]]>"))
	if length == 0 || openCDATA && s.foreign.possible() {
		return -1
	}
	return length
}

func commentLength(source []byte) int {
	const start = len("<!--")
	for end := start; ; end++ {
		skip := bytes.IndexByte(source[end:], '>')
		if skip < 0 {
			return -1
		}
		end += skip
		text := source[start:end]
		if len(text) == 0 || string(text) == "-" || bytes.HasSuffix(text, []byte("--")) || bytes.HasSuffix(text, []byte("--!")) {
			return end + 1
		}
	}
}

// element strips a start tag, and the raw text after it if it has any.
func (s *skimmer) element(source []byte) int {
	var tag skimmedTag
	if s.startTag(source, &tag); tag.length < 0 {
		return -1
	}
	s.blanks.openElement(&tag, s.foreign.possible() || tag.atom == atom.Svg)
	s.foreign.open(&tag)
	switch {
	case tag.atom == atom.Plaintext, tag.atom == atom.Frameset: // all that follows is read in another way
		return -1
	case isRawText(tag.atom):
		length := rawTextLength(source[tag.length:], tag)
		if length < 0 || !s.rawText(source[tag.length:tag.length+length], &tag) {
			return -1
		}
		return tag.length + length
	}
	return tag.length
}

func isRawText(tag atom.Atom) bool {
	switch tag {
	case atom.Script, atom.Style, atom.Noscript, atom.Title, atom.Textarea, atom.Iframe, atom.Noembed, atom.Noframes, atom.Xmp:
		return true
	}
	return false
}

// rawText strips the content of a raw-text element, and reports whether the
// tokenizer is sure to reach its end tag.
func (s *skimmer) rawText(text []byte, tag *skimmedTag) bool {
	selected := s.selects && (tag.selectable || bytes.Contains(s.selectors, []byte(tag.atom.String())))
	// In SVG and MathML scripts and styles are ordinary elements, which a tag can end.
	if tag.isCode() && (!s.foreign.possible() || !tag.selfClosing && nextMarkup(text) == len(text)) {
		if !selected {
			s.replace(text, "")
		}
		return true
	}
	// The content of noscript is either unseen or read as markup.
	was := s.verbatim
	s.verbatim = was || selected || tag.atom != atom.Noscript
	sure := s.skim(text)
	s.verbatim = was
	return sure
}

// rawTextLength returns how far it is to the element's end tag. It gives up on a
// script that writes a script inside "<!--", where end tags stop counting.
func rawTextLength(source []byte, tag skimmedTag) int {
	escaped := false
	for i := 0; ; i++ {
		skip := bytes.IndexByte(source[i:], '<')
		if skip < 0 {
			return -1
		}
		i += skip
		switch rest := source[i+1:]; {
		case len(rest) == 0:
			return -1
		case rest[0] == '/' && startsWithName(rest[1:], tag.name):
			return i
		case rest[0] == '!' && tag.atom == atom.Script:
			escaped = escaped || bytes.HasPrefix(rest, []byte("!--"))
		case escaped && startsWithName(rest, tag.name):
			return -1
		}
	}
}

func startsWithName(source, name []byte) bool {
	return len(source) > len(name) && endsName(source[len(name)]) && bytes.EqualFold(source[:len(name)], name)
}

// foreignContent tracks whether the parser may be inside SVG or MathML. Well-nested
// drawings end at their end tag; after any other, there is no telling.
type foreignContent struct {
	elements []skimmedTag
	lost     bool
}

func (f *foreignContent) possible() bool { return f.lost || len(f.elements) > 0 }

func (f *foreignContent) open(tag *skimmedTag) {
	const deepest = 100
	if len(f.elements) == 0 && tag.atom != atom.Svg && tag.atom != atom.Math || f.lost {
		return
	}
	if n := len(f.elements); n == deepest || n > 0 && holdsHTML(f.elements[n-1].atom) {
		f.lost = true
	} else if !tag.selfClosing {
		f.elements = append(f.elements, *tag)
	}
}

func (f *foreignContent) close(name []byte) {
	n := len(f.elements)
	if n == 0 {
		return
	}
	f.lost = f.lost || !bytes.Equal(f.elements[n-1].name, name)
	f.elements = f.elements[:n-1]
}

// holdsHTML reports whether a foreign element's children are HTML again.
func holdsHTML(tag atom.Atom) bool {
	switch tag {
	case atom.Foreignobject, atom.Desc, atom.Title, atom.Mi, atom.Mo, atom.Mn, atom.Ms, atom.Mtext, atom.AnnotationXml:
		return true
	}
	return false
}
