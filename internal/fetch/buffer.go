package fetch

import (
	"errors"
	"io"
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

// readUpTo returns at most limit bytes, and whether there were more. It expects size of them.
func readUpTo(reader io.Reader, size, limit int64) (body []byte, cut bool, err error) {
	reader = io.LimitReader(reader, limit+1)
	body = newBuffer(int(min(size, limit) + 1))
	for err == nil {
		if len(body) == cap(body) {
			full := body
			body = append(newBuffer(int(min(2*int64(len(full)), limit+1))), full...)
			recycle(full)
		}
		var n int
		n, err = reader.Read(body[len(body):cap(body)])
		if body = body[:len(body)+n]; int64(len(body)) > limit {
			return body[:limit], true, nil
		}
	}
	if !errors.Is(err, io.EOF) {
		return nil, false, err
	}
	return body, false, nil
}
