// Package strip takes out of an HTML page what reading its text never looks at: the
// content of scripts, styles and comments, and most attributes. The rest is quicker
// to parse, and its hash tells whether it needs parsing at all.
package strip

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"pagefeed/internal/read"
)

// Suits reports whether the options read no more of a page than Markup leaves.
func Suits(o read.Options) bool {
	readsText := (o.Mode == read.ModeAuto || o.Mode == read.ModeText) && o.Item == "" && o.XPath == "" && o.JQ == "" && !o.Product
	return readsText && !strings.ContainsAny(selectorsOf(o), `:*!\`)
}

func selectorsOf(o read.Options) string {
	return strings.TrimSpace(strings.ToLower(o.Select + " " + strings.Join(o.Ignore, " ")))
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Markup returns a page in UTF-8 without what the options do not read. The result is valid until release is called.
func Markup(source []byte, o read.Options) (kept []byte, release func()) {
	buffer := buffers.Get().(*[]byte)
	s := skimmer{output: output{source: source, kept: slices.Grow((*buffer)[:0], len(source))}, selectors: []byte(selectorsOf(o)), selects: o.Select != ""}
	s.skim(source) // what cannot be skimmed with certainty stays as it is
	s.kept = append(s.kept, source[s.copied:]...)
	kept = s.kept
	return kept, func() {
		const largestReused = 1 << 20
		if *buffer = kept; cap(kept) <= largestReused {
			buffers.Put(buffer)
		}
	}
}

// Fingerprint hashes the result of Markup with all else that its document depends on.
func Fingerprint(kept []byte, address string, o read.Options, version int) string {
	sum := xxhash.New()
	fmt.Fprintf(sum, "%d %q %#v\n", version, address, o)
	_, _ = sum.Write(kept) // a hash cannot fail
	return strconv.FormatUint(sum.Sum64(), 16)
}

// output is a copy of the source in the making.
type output struct {
	source   []byte
	kept     []byte // what is left of source[:copied]
	copied   int
	verbatim bool // nothing may be taken out here
}

// replace puts text in the place of a part of the source, which must be a slice of it that follows those before.
func (o *output) replace(part []byte, text string) {
	if start := cap(o.source) - cap(part); !o.verbatim && len(part) > 0 {
		o.kept = append(append(o.kept, o.source[o.copied:start]...), text...)
		o.copied = start + len(part)
	}
}
