package page

import (
	"bytes"
	"fmt"
	"io"

	"pagefeed/internal/read/metered"
)

// The size limit alone does not bound a page's tree. A tag of three bytes makes a node of a
// hundred, and the parser copies every unclosed styling element into each later paragraph, so
// that 100 kB can make ten million nodes. Only the heap's growth shows the latter.
const (
	maxStartTags                        = 1_000_000
	parseHeapGrowth, parseGrowthPerByte = 384 << 20, 8
)

var errPageCost = fmt.Errorf("the page has more than %d elements, or takes too much memory to parse", maxStartTags)

func hasTooManyTags(source []byte) bool {
	if bytes.Count(source, []byte("<")) <= maxStartTags {
		return false
	}
	starts := 0
	for i := range len(source) - 1 {
		if letter := source[i+1] | 0x20; source[i] == '<' && (letter >= 'a' && letter <= 'z' || source[i+1] == '!' || source[i+1] == '?') {
			starts++
		}
	}
	return starts > maxStartTags
}

// A heapWatcher hands a page to the parser in small pieces, and fails once the heap has grown too much.
type heapWatcher struct {
	rest    []byte
	read    int
	maxHeap uint64
}

func (w *heapWatcher) Read(buffer []byte) (int, error) {
	const piece = 1024
	switch {
	case len(w.rest) == 0:
		return 0, io.EOF
	case w.read == 0: // most items of a feed end within it
	case w.maxHeap == 0:
		w.maxHeap = metered.LiveHeap() + parseHeapGrowth
	case metered.LiveHeap() > w.maxHeap+uint64(parseGrowthPerByte*w.read):
		return 0, errPageCost
	}
	n := copy(buffer, w.rest[:min(len(w.rest), piece)])
	w.rest, w.read = w.rest[n:], w.read+n
	return n, nil
}
