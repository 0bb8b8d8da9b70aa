// Package data turns JSON, XML, plain text and files into blocks.
package data

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/read"
	"pagefeed/internal/read/page"
)

// Read returns the lines of a page of the given kind: JSON, XML, text or a file.
func Read(kind document.Kind, download document.Page, o read.Options) (*document.Document, error) {
	if download.Cut {
		return nil, read.ErrCut
	}
	doc := &document.Document{Kind: kind}
	lines := sourceLines{links: !o.NoLinks && !o.NoHTML}
	var err error
	switch kind {
	case document.KindFile:
		doc.Blocks = []document.Block{describeFile(download.Body)}
		return doc, nil
	case document.KindJSON:
		err = lines.readJSON(download, o)
	case document.KindXML:
		err = lines.readXML(download, o)
	default:
		doc.AssumedCharset, err = lines.readText(download, o)
	}
	if err = cmp.Or(err, lines.err); err != nil {
		return nil, err
	}
	if doc.Blocks, err = read.WithoutMasked(lines.blocks, o.Mask); err != nil {
		return nil, err
	}
	return doc, nil
}

// describeFile stands for a file by its size and hash, so that an entry shows both sizes.
func describeFile(body []byte) document.Block {
	return document.Block{Text: fmt.Sprintf("%s bytes, SHA-256 %x", humanize.Comma(int64(len(body))), sha256.Sum256(body)), Place: "file"}
}

// A block costs two hundred bytes however short it is, and a line of JSON or XML
// repeats its path, so the size limit alone would not bound their memory.
const (
	maxSourceLines = 1_000_000
	maxSourceText  = 128 << 20
)

var errTooManyLines = fmt.Errorf("the page comes to more than %d lines or %d MiB of text; watch a part of it", maxSourceLines, maxSourceText>>20)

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
		l.err = errTooManyLines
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
	lines, count := strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }), len(l.blocks)
	for line := range lines { // counted first, so that a refusal costs no memory
		if strings.TrimSpace(line) != "" {
			count++
		}
	}
	if count > maxSourceLines {
		l.err = errTooManyLines
		return
	}
	for line := range lines {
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
