package read

import (
	"bytes"
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pagefeed/internal/document"
	"pagefeed/internal/plain"
)

// Decode returns the body as UTF-8 with no byte order mark; it may share the
// body's memory. assumed names the encoding if nothing vouched for it and the
// body has bytes that it affects.
func Decode(page document.Page, o Options) (text []byte, assumed string, err error) {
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

// ErrCut is the error for a page that was cut at the size limit and cannot be
// compared in part.
var ErrCut = errors.New("the page is larger than the size limit; raise --max-size")

var xmlDeclaration = plain.Pattern(`^<\?xml[^>]*\sencoding\s*=\s*["']([\w.:-]+)`)

// StatedCharset returns the encoding that a JSON or XML page states, in the order
// of RFC 7303: a byte order mark, the header, the XML declaration.
func StatedCharset(page document.Page) string {
	_, parameters, _ := mime.ParseMediaType(page.ContentType)
	if encoding, _ := charset.Lookup(parameters["charset"]); encoding != nil || isUTF16(page.Body) || bytes.HasPrefix(page.Body, []byte("\uFEFF")) {
		_, name, _ := charset.DetermineEncoding(page.Body, page.ContentType)
		return name
	}
	if declared := xmlDeclaration().FindSubmatch(Opening(page.Body)); declared != nil {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		if _, name := charset.Lookup(string(declared[1])); !strings.HasPrefix(name, "utf-16") {
			return name
		}
	}
	return ""
}

// openingSize is how much of a body tells its kind. Feeds open with long comments.
const openingSize = 16 << 10

// Opening returns the start of body from its first visible character, with ASCII readable as ASCII.
func Opening(body []byte) []byte {
	start := body[:min(len(body), openingSize)]
	if isUTF16(start) {
		start, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), start)
	}
	return bytes.TrimLeft(start, "\uFEFF \t\r\n")
}

func isUTF16(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xFF\xFE")) || bytes.HasPrefix(body, []byte("\xFE\xFF"))
}
