package web

import (
	"bytes"
	"io"
	"net/http"
	"sync"

	"github.com/klauspost/compress/gzip"

	"pagefeed/internal/plain"
)

// A large file is compressed once for all its readers. A small one costs too little to keep.
const (
	largeFile       = 32 << 10
	largestFile     = 32 << 20
	compressedBytes = 32 << 20 // kept in all
)

var acceptsGzip = plain.Pattern(`(?i)\bgzip\s*(?:,|$|;\s*q=(?:1|0\.0*[1-9]))`)

func sharesCompressed(r *http.Request, name string, size int64) bool {
	return size >= largeFile && size <= largestFile && mediaType(name) != "" &&
		r.Header.Get("Range") == "" && acceptsGzip().MatchString(r.Header.Get("Accept-Encoding"))
}

// compressedFiles keeps the gzip form of the large files that were asked for.
type compressedFiles struct {
	mu     sync.Mutex
	byName map[string]compressedFile
	size   int
}

type compressedFile struct {
	version string
	data    []byte
}

// get returns a version of a file, which it compresses if it has not yet. One file
// is compressed at a time, so readers that come together share the work.
func (c *compressedFiles) get(name, version string, file io.Reader) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if kept := c.byName[name]; kept.version == version {
		return kept.data, nil
	}
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	if _, err := io.Copy(writer, file); err != nil {
		return nil, err
	}
	_ = writer.Close() // a buffer takes everything
	c.forget(name)
	for other := range c.byName {
		if c.size+compressed.Len() <= compressedBytes {
			break
		}
		c.forget(other)
	}
	c.byName[name] = compressedFile{version, bytes.Clone(compressed.Bytes())}
	c.size += compressed.Len()
	return c.byName[name].data, nil
}

func (c *compressedFiles) forget(name string) {
	c.size -= len(c.byName[name].data)
	delete(c.byName, name)
}
