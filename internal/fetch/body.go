package fetch

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

const (
	acceptEncoding = "gzip, br, zstd"
	maxEncodings   = 3
	maxZstdWindow  = 8 << 20 // the limit for HTTP, from RFC 9659
	scratchSize    = 512 << 10
)

// workspace is what reading a body needs, kept from one download to the next.
type workspace struct {
	scratch []byte
	gunzip  gunzipper
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// readBody returns at most limit bytes of a body, decompressed, and whether there were more.
func readBody(answer *http.Response, limit int64) (body []byte, cut bool, err error) {
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(answer.Header["Content-Encoding"], ",")),
		func(r rune) bool { return r == ',' || r == ' ' })
	if len(encodings) == 0 && answer.ContentLength >= 0 {
		body = make([]byte, min(answer.ContentLength, limit))
		_, err = io.ReadFull(answer.Body, body)
		return body, answer.ContentLength > limit, err
	}
	if len(encodings) > maxEncodings {
		return nil, false, fmt.Errorf("the page is compressed %d times over", len(encodings))
	}
	space := workspaces.Get().(*workspace)
	defer workspaces.Put(space)
	var reader io.Reader = answer.Body
	for i, encoding := range slices.Backward(encodings) {
		gunzip := &space.gunzip
		if i > 0 {
			gunzip = new(gunzipper)
		}
		decoder, err := decompress(reader, encoding, gunzip)
		if errors.Is(err, io.EOF) {
			return nil, false, nil
		}
		if err != nil {
			return nil, false, fmt.Errorf("the page is not in %s, as its header says: %w", encoding, err)
		}
		defer decoder.Close()
		reader = decoder
	}
	return space.readUpTo(reader, limit)
}

func decompress(reader io.Reader, encoding string, gunzip *gunzipper) (io.ReadCloser, error) {
	switch encoding {
	case "gzip", "x-gzip":
		return gunzip, gunzip.open(reader)
	case "br":
		return io.NopCloser(brotli.NewReader(reader)), nil
	case "deflate":
		return zlib.NewReader(reader)
	case "zstd":
		decoder, err := zstd.NewReader(reader, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return nil, err
		}
		return decoder.IOReadCloser(), nil
	}
	// Servers put "none" and "UTF-8" here, and browsers pay no attention.
	return io.NopCloser(reader), nil
}

// gunzipper ignores what follows a complete stream, such as a newline or a cache
// plug-in's closing comment, as browsers do.
type gunzipper struct {
	gzip.Reader
	source bufio.Reader
}

func (g *gunzipper) open(source io.Reader) error {
	g.source.Reset(source)
	return g.nextMember()
}

func (g *gunzipper) nextMember() error {
	err := g.Reset(&g.source)
	g.Multistream(false)
	return err
}

func (g *gunzipper) Read(buffer []byte) (int, error) {
	n, err := g.Reader.Read(buffer)
	if errors.Is(err, io.EOF) {
		if magic, _ := g.source.Peek(2); string(magic) == "\x1f\x8b" {
			err = g.nextMember()
		}
	}
	return n, err
}

// Close has nothing to release, and Read has told every error.
func (g *gunzipper) Close() error { return nil }

// readUpTo reads a body of unknown length. Most fit the scratch buffer, and so
// cost one allocation of their own size.
func (w *workspace) readUpTo(reader io.Reader, limit int64) (body []byte, cut bool, err error) {
	if w.scratch == nil {
		w.scratch = make([]byte, scratchSize)
	}
	reader = io.LimitReader(reader, limit+1)
	filled := 0
	for filled < len(w.scratch) && err == nil {
		var n int
		n, err = reader.Read(w.scratch[filled:])
		filled += n
	}
	switch {
	case err == nil:
		body, err = io.ReadAll(io.MultiReader(bytes.NewReader(w.scratch), reader))
	case errors.Is(err, io.EOF):
		body, err = bytes.Clone(w.scratch[:filled]), nil
	}
	if int64(len(body)) > limit {
		return body[:limit], true, nil
	}
	return body, false, err
}
