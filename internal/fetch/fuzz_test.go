package fetch

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
)

func FuzzBodyKeepsToItsLimit(f *testing.F) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, _ = packer.Write(make([]byte, 600))
	_ = packer.Close() // a buffer cannot fail
	for _, encoding := range []string{"", "gzip", "GZIP, none", "br", "zstd", "deflate", "gzip,gzip"} {
		f.Add(encoding, bytes.Repeat(packed.Bytes(), 2))
	}
	f.Fuzz(func(t *testing.T, encoding string, data []byte) {
		const limit = 1000
		answer := &http.Response{Header: http.Header{"Content-Encoding": {encoding}}, ContentLength: -1, Body: io.NopCloser(bytes.NewReader(data))}
		if body, cut, err := readBody(answer, limit, nil); err == nil && (len(body) > limit || cut && len(body) != limit) {
			t.Errorf("got %d bytes, cut %v", len(body), cut)
		}
	})
}

func FuzzCredentialsStayUnderTheirPrefix(f *testing.F) {
	for _, seed := range []string{"/public/a", "/public/%2e%2e/a", "/publicity", "@other.example/public/", `/public/..\a`, ":443/public"} {
		f.Add(seed)
	}
	credentials := Credentials{URLs: []string{"https://wiki.example/public/"}}
	f.Fuzz(func(t *testing.T, rest string) {
		address, err := url.Parse("https://wiki.example" + rest)
		if err != nil || !credentials.covers(address) {
			return
		}
		resolved := path.Clean(strings.ReplaceAll(address.Path, `\`, "/")) + "/"
		if Host(address.String()) != "wiki.example:443" || !strings.HasPrefix(resolved, "/public/") {
			t.Errorf("%s is taken to be under the prefix", address)
		}
	})
}
