package filter

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash"
	"strings"
)

// Fingerprint is a cheap stand-in for the hash of a page's document: pages with
// equal fingerprints give documents with equal hashes. It passes over comments,
// scripts, styles and the attributes that Extract does not read, so a page that
// differs by a nonce need not be parsed.
//
// It is empty where it cannot make that promise: for anything but HTML, for
// ModeExact and lists, for XPath, and for selectors that can depend on more than
// elements and their attributes.
func Fingerprint(page Page, o Options) string {
	selectors := strings.ToLower(o.Select + " " + strings.Join(o.Ignore, " "))
	readsText := (o.Mode == ModeAuto || o.Mode == ModeText) && o.Item == "" && o.XPath == ""
	if page.Cut || !readsText || strings.ContainsAny(selectors, `:*!\`) || kindOf(page, o) != KindPage {
		return ""
	}
	source, _, err := decode(page, o)
	if err != nil {
		return ""
	}
	s := skimmer{selectors: []byte(strings.TrimSpace(selectors)), selects: o.Select != ""}
	s.digest = digest{sum: sha256.New(), pending: make([]byte, 0, digestChunk+2*binary.MaxVarintLen64)}
	s.write(fieldSettings, fmt.Appendf(nil, "%d %q %#v", Version, page.URL, o))
	// What cannot be skimmed with certainty counts byte for byte.
	s.write(fieldRest, s.skim(source))
	s.flush()
	return hex.EncodeToString(s.sum.Sum(nil))
}

// field says what a piece of a fingerprint is.
type field byte

const (
	fieldSettings field = iota
	fieldText
	fieldComment
	fieldDeclaration
	fieldStartTag
	fieldEndTag
	fieldWholeTag
	fieldSelfClosing
	fieldAttribute
	fieldValue
	fieldRawText
	fieldRest
)

// digest hashes fields so that no two sequences of them give the same bytes. It
// gathers them first, as a call to the hash costs more than most fields do.
type digest struct {
	sum     hash.Hash
	pending []byte
}

const digestChunk = 4096

func (d *digest) write(kind field, data []byte) {
	d.pending = binary.AppendUvarint(append(d.pending, byte(kind)), uint64(len(data)))
	if len(d.pending)+len(data) < digestChunk {
		d.pending = append(d.pending, data...)
		return
	}
	d.flush()
	d.sum.Write(data)
}

func (d *digest) flush() {
	d.sum.Write(d.pending)
	d.pending = d.pending[:0]
}
