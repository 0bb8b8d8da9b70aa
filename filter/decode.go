package filter

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
)

// decode returns the body as UTF-8 with no byte order mark; it may share the
// body's memory. assumed names the encoding if nothing vouched for it and the
// body has bytes that it affects.
func decode(page Page, o Options) (text []byte, assumed string, err error) {
	encoding, name := charset.Lookup(o.Charset)
	if encoding == nil {
		encoding, name, _ = charset.DetermineEncoding(page.Body, page.ContentType)
	}
	// The bare charmap is the library's last resort; a declared encoding comes wrapped.
	if encoding == charmap.Windows1252 && slices.ContainsFunc(page.Body, func(b byte) bool { return b >= utf8.RuneSelf }) {
		assumed = name
	}
	text = page.Body
	if name != "utf-8" {
		if text, err = encoding.NewDecoder().Bytes(text); err != nil {
			return nil, "", fmt.Errorf("the page is not in %s; name its encoding with charset=: %w", name, err)
		}
	} else if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	return bytes.TrimPrefix(text, []byte("\uFEFF")), assumed, nil
}
