package fetch

import (
	"math/bits"
	"sync"
)

// Fresh memory for each body would cost more than its download, so buffers are
// used again. buffers[n] holds those of 1<<n bytes.
var buffers [22]sync.Pool

const (
	smallestBuffer = 4 << 10
	usualBody      = 60_000 // what one of unknown length is taken for
)

// newBuffer returns an empty buffer with room for size bytes.
func newBuffer(size int) []byte {
	class := bits.Len(uint(max(size, smallestBuffer) - 1))
	if class >= len(buffers) {
		return make([]byte, 0, size)
	}
	if used, ok := buffers[class].Get().(*[]byte); ok {
		return (*used)[:0]
	}
	return make([]byte, 0, 1<<class)
}

func recycle(buffer []byte) {
	if class := bits.TrailingZeros(uint(cap(buffer))); class < len(buffers) && cap(buffer) == 1<<class {
		buffers[class].Put(&buffer)
	}
}

// Release lends the memory of Body to a later download, so nothing may read it
// afterwards. A response that is not released is collected as garbage.
func (r *Response) Release() {
	recycle(r.Body)
	r.Body = nil
}
