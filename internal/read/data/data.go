// Package data turns JSON, XML, plain text and files into blocks.
package data

import (
	"cmp"
	"crypto/sha256"
	"fmt"

	"github.com/dustin/go-humanize"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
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
