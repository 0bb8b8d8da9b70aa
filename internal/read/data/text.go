package data

import (
	"fmt"
	"strings"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// A block costs a hundred bytes however short it is, and a line of JSON or XML
// repeats its path, so the size limit alone would not bound their memory.
const (
	maxSourceLines = 1_000_000
	maxSourceText  = 128 << 20
)

var bareURL = plain.Pattern(`https?://[^\s<>"]*[^\s<>"'.,;:!?)\]}]`)

// sourceLines collects the blocks of a text, JSON or XML page.
type sourceLines struct {
	links  bool // URLs in the text become links
	blocks []document.Block
	size   int
	err    error // set once a limit is passed; later lines are dropped
}

func (l *sourceLines) add(block document.Block) {
	if block.Text == "" || l.err != nil {
		return
	}
	if l.size += len(block.Text); len(l.blocks) == maxSourceLines || l.size > maxSourceText {
		l.err = fmt.Errorf("the page comes to more than %d lines or %d MiB of text; watch a part of it", maxSourceLines, maxSourceText>>20)
		return
	}
	if l.links && strings.Contains(block.Text, "://") {
		for _, span := range bareURL().FindAllStringIndex(block.Text, -1) {
			block.Links = append(block.Links, document.Link{URL: block.Text[span[0]:span[1]], Start: span[0], End: span[1]})
		}
	}
	l.blocks = append(l.blocks, block)
}

// addText adds each line of text that is not blank.
func (l *sourceLines) addText(text string) {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		l.add(document.Block{Text: page.CleanText(line)})
	}
}

func (l *sourceLines) readText(download document.Page, o read.Options) (assumed string, err error) {
	text, assumed, err := read.Decode(download, o)
	if err != nil {
		return "", err
	}
	if o.Mode != read.ModeExact {
		l.addText(string(text))
		return assumed, nil
	}
	for line := range strings.Lines(string(text)) {
		l.add(document.Block{Text: strings.TrimRight(line, "\r\n")})
	}
	return assumed, nil
}
