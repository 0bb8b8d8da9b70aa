package filter

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"strings"

	"github.com/dustin/go-humanize"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// openingSize is how much of a body tells its kind. Feeds open with long comments.
const openingSize = 16 << 10

// kindOf tells what a page is. Servers mislabel feeds and JSON so often that
// the content decides, and the media type only settles what content leaves open.
func kindOf(page Page, o Options) Kind {
	kind := kindOfContent(page, o)
	narrowed := o.Select != "" || o.XPath != ""
	switch {
	case kind == KindPage || kind == KindFile:
		return kind
	case o.Mode == ModeExact && !narrowed && o.JQ == "" && len(o.Ignore) == 0:
		return KindText
	case kind == KindJSON && o.JQ == "" && isJSONFeed(page.Body):
		return KindFeed
	case kind == KindFeed && narrowed:
		return KindXML
	}
	return kind
}

func kindOfContent(page Page, o Options) Kind {
	start := opening(page.Body)
	media, _, _ := mime.ParseMediaType(page.ContentType)
	if followsWarning(start, media) {
		return KindFeed
	}
	if bytes.HasPrefix(start, []byte("<")) {
		return kindOfMarkup(start, media)
	}
	saysJSON := strings.HasSuffix(media, "json") || o.JQ != ""
	container := bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
	if container && (saysJSON || isJSONFeed(page.Body)) || (container || saysJSON) && json.Valid(bytes.TrimPrefix(page.Body, []byte("\uFEFF"))) {
		return KindJSON
	}
	switch sniffed := http.DetectContentType(start); {
	case !strings.HasPrefix(sniffed, "text/") && !mostlyText(start, media, o):
		return KindFile
	case media == "text/html" || media == "application/xhtml+xml" || len(start) == 0 && media == "":
		return KindPage
	}
	return KindText
}

// followsWarning recognises a feed behind the warnings of the script that made it.
func followsWarning(start []byte, media string) bool {
	before, rest, found := bytes.Cut(start, []byte("<?xml "))
	if !found || len(before) == 0 || !strings.HasSuffix(media, "ml") {
		return false
	}
	first := rootName(before)
	return (first == "" || first == "br") && isFeedRoot(rootName(rest)) && rootName(rest) != "rdf"
}

// mostlyText overrules the sniffer, to which one control character makes a page
// binary and the letters "BM" make it a picture.
func mostlyText(start []byte, media string, o Options) bool {
	return o.Charset != "" || strings.HasPrefix(media, "text/") && !bytes.Contains(start, []byte{0}) && !bytes.HasPrefix(start, []byte("%PDF-"))
}

func kindOfMarkup(start []byte, media string) Kind {
	root := rootName(start)
	saysXML := strings.HasSuffix(media, "xml") && media != "application/xhtml+xml"
	switch {
	case isFeedRoot(root) && (root != "rdf" || bytes.Contains(start, []byte("purl.org/rss/1.0")) || bytes.Contains(start, []byte("netscape.com/rdf"))):
		return KindFeed
	case root == "html":
		return KindPage
	case saysXML:
		return KindXML
	case bytes.HasPrefix(start, []byte("<?xml")) && !bytes.Contains(bytes.ToLower(start), []byte("<!doctype html")) && !isHTMLName(root):
		return KindXML
	case media == "text/plain" && !isHTMLName(root):
		return KindText
	}
	return KindPage
}

// opening returns the start of body from its first visible character, with ASCII readable as ASCII.
func opening(body []byte) []byte {
	start := body[:min(len(body), openingSize)]
	if isUTF16(start) {
		start, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), start)
	}
	return bytes.TrimLeft(start, "\uFEFF \t\r\n")
}

func isUTF16(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xFF\xFE")) || bytes.HasPrefix(body, []byte("\xFE\xFF"))
}

// readSource reads a page that is not HTML.
func readSource(kind Kind, page Page, o Options) (*Document, error) {
	if err := checkOptionsFit(kind, o); err != nil {
		return nil, err
	}
	if kind == KindFeed {
		return readFeed(page, o)
	}
	if page.Cut {
		return nil, ErrCut
	}
	doc := &Document{Kind: kind}
	lines := sourceLines{links: !o.NoLinks && !o.NoHTML}
	var err error
	switch kind {
	case KindFile:
		doc.Blocks = []Block{describeFile(page.Body)}
		return doc, nil
	case KindJSON:
		err = lines.readJSON(page, o)
	case KindXML:
		err = lines.readXML(page, o)
	default:
		doc.AssumedCharset, err = lines.readText(page, o)
	}
	if err = cmp.Or(err, lines.err); err != nil {
		return nil, err
	}
	if doc.Blocks, err = withoutMasked(lines.blocks, o.Mask); err != nil {
		return nil, err
	}
	return doc, nil
}

// checkOptionsFit refuses an option that chooses a part which this kind of page
// cannot have. To compare the whole page instead would raise false alerts.
func checkOptionsFit(kind Kind, o Options) error {
	name := map[Kind]string{KindFeed: "a feed", KindJSON: "JSON", KindXML: "XML", KindText: "plain text", KindFile: "a file that is not text"}[kind]
	instead := map[Kind]string{KindFeed: "; use when=", KindJSON: "; use jq=", KindXML: "; use xpath=", KindText: "; use mask= or when="}[kind]
	switch {
	case o.JQ != "" && kind != KindJSON:
		return fmt.Errorf("jq= reads JSON, and this page is %s%s", name, instead)
	case (o.Select != "" || o.XPath != "") && kind != KindXML:
		return fmt.Errorf("select= and xpath= read HTML and XML, and this page is %s%s", name, instead)
	case (o.Mode == ModeItems || o.Item != "") && kind != KindFeed:
		return fmt.Errorf("mode=items and item= read HTML pages, and this page is %s; use only=added", name)
	}
	return nil
}

// describeFile stands for a file by its size and hash, so that an entry shows both sizes.
func describeFile(body []byte) Block {
	return Block{Text: fmt.Sprintf("%s bytes, SHA-256 %x", humanize.Comma(int64(len(body))), sha256.Sum256(body)), Place: "file"}
}
