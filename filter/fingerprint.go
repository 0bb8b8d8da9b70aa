package filter

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Fingerprint is a cheap stand-in for the hash of a page's document: pages with
// equal fingerprints give documents with equal hashes. It passes over comments,
// scripts, styles and the attributes that Extract does not read, so a page that
// differs by a nonce need not be parsed. It has 64 bits and is not cryptographic:
// it is for comparing a page with its own last download.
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
	s.sum.Reset()
	s.write(fieldSettings, fmt.Appendf(nil, "%d %q %#v", Version, page.URL, o))
	// What cannot be skimmed with certainty counts byte for byte.
	s.write(fieldRest, s.skim(source))
	s.flush()
	return strconv.FormatUint(s.sum.Sum64(), 16)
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
	sum     xxhash.Digest
	pending [4096]byte
	filled  int
}

func (d *digest) write(kind field, data []byte) {
	const headSize = 8 // the kind and the length
	if d.filled+headSize+len(data) > len(d.pending) {
		d.flush()
	}
	binary.LittleEndian.PutUint64(d.pending[d.filled:], uint64(len(data))<<8|uint64(kind))
	d.filled += headSize
	if len(data) <= len(d.pending)-headSize {
		d.filled += copy(d.pending[d.filled:], data)
		return
	}
	d.flush()
	_, _ = d.sum.Write(data) // a hash cannot fail
}

func (d *digest) flush() {
	_, _ = d.sum.Write(d.pending[:d.filled])
	d.filled = 0
}
