package fetch

import (
	"bufio"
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
)

var gunzippers = sync.Pool{New: func() any { return new(gunzipper) }}

// readBody returns at most limit bytes of a body, decompressed, and whether there were more.
func readBody(answer *http.Response, limit int64, share *Share) (body []byte, cut bool, err error) {
	encodings := strings.FieldsFunc(strings.ToLower(strings.Join(answer.Header["Content-Encoding"], ",")),
		func(r rune) bool { return r == ',' || r == ' ' })
	if len(encodings) == 0 && answer.ContentLength >= 0 {
		return readUpTo(answer.Body, answer.ContentLength, min(limit, answer.ContentLength), share)
	}
	if len(encodings) > maxEncodings {
		return nil, false, fmt.Errorf("the page is compressed %d times over", len(encodings))
	}
	var reader io.Reader = answer.Body
	for _, encoding := range slices.Backward(encodings) {
		gunzip := gunzippers.Get().(*gunzipper)
		defer gunzippers.Put(gunzip)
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
	return readUpTo(reader, usualBody, limit, share)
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

// readUpTo returns at most limit bytes, and whether there were more. It expects size of them.
func readUpTo(reader io.Reader, size, limit int64, share *Share) (body []byte, cut bool, err error) {
	if err := share.grow(min(size, limit), limit); err != nil {
		return nil, false, err
	}
	reader = io.LimitReader(reader, limit+1)
	body = newBuffer(int(min(size, limit) + 1))
	for err == nil {
		if len(body) == cap(body) {
			full := body
			if err := share.grow(min(2*int64(len(full)), limit), limit); err != nil {
				return nil, false, err
			}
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
