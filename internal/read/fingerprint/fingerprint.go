// Package fingerprint hashes what package page would read of an HTML page, without parsing it.
package fingerprint

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pagefeed/internal/document"
	"pagefeed/internal/read"
)

// Of returns the fingerprint of a whole HTML page as the given version of the readers
// sees it, or "" if the options read more than a fingerprint covers.
func Of(page document.Page, o read.Options, version int) string {
	selectors := strings.ToLower(o.Select + " " + strings.Join(o.Ignore, " "))
	readsText := (o.Mode == read.ModeAuto || o.Mode == read.ModeText) && o.Item == "" && o.XPath == "" && o.JQ == "" && !o.Product
	if !readsText || strings.ContainsAny(selectors, `:*!\`) {
		return ""
	}
	source, _, err := read.Decode(page, o)
	if err != nil {
		return ""
	}
	s := skimmer{selectors: []byte(strings.TrimSpace(selectors)), selects: o.Select != ""}
	s.sum.Reset()
	s.write(fieldSettings, fmt.Appendf(nil, "%d %q %#v", version, page.URL, o))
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
