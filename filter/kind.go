package filter

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strings"

	"golang.org/x/net/html/atom"

	"pagefeed/internal/read"
	"pagefeed/internal/read/feed"
	"pagefeed/internal/read/xmlscan"
)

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
	case kind == KindJSON && o.JQ == "" && feed.IsJSON(page.Body):
		return KindFeed
	case kind == KindFeed && narrowed, kind == KindText && narrowed && bytes.HasPrefix(read.Opening(page.Body), []byte("<")):
		return KindXML
	}
	return kind
}

func kindOfContent(page Page, o Options) Kind {
	start := read.Opening(page.Body)
	media, _, _ := mime.ParseMediaType(page.ContentType)
	if followsWarning(start, media) {
		return KindFeed
	}
	if bytes.HasPrefix(start, []byte("<")) {
		return kindOfMarkup(start, media)
	}
	saysJSON := strings.HasSuffix(media, "json") || o.JQ != ""
	container := bytes.HasPrefix(start, []byte("{")) || bytes.HasPrefix(start, []byte("["))
	if container && (saysJSON || feed.IsJSON(page.Body)) || (container || saysJSON) && json.Valid(bytes.TrimPrefix(page.Body, []byte("\uFEFF"))) {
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
	first := xmlscan.RootName(before)
	return (first == "" || first == "br") && xmlscan.IsFeedRoot(xmlscan.RootName(rest)) && xmlscan.RootName(rest) != "rdf"
}

// mostlyText overrules the sniffer, to which one control character makes a page
// binary and the letters "BM" make it a picture.
func mostlyText(start []byte, media string, o Options) bool {
	return o.Charset != "" || strings.HasPrefix(media, "text/") && !bytes.Contains(start, []byte{0}) && !bytes.HasPrefix(start, []byte("%PDF-"))
}

func kindOfMarkup(start []byte, media string) Kind {
	root := xmlscan.RootName(start)
	saysXML := strings.HasSuffix(media, "xml") && media != "application/xhtml+xml"
	switch {
	case xmlscan.IsFeedRoot(root) && (root != "rdf" || bytes.Contains(start, []byte("purl.org/rss/1.0")) || bytes.Contains(start, []byte("netscape.com/rdf"))):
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

// checkOptionsFit refuses an option that chooses a part which this kind of page
// cannot have. To compare the whole page instead would raise false alerts.
func checkOptionsFit(kind Kind, o Options) error {
	name := map[Kind]string{KindFeed: "a feed", KindJSON: "JSON", KindXML: "XML", KindText: "plain text", KindFile: "a file that is not text"}[kind]
	instead := map[Kind]string{KindFeed: "; use when=", KindJSON: "; use jq=", KindXML: "; use xpath=", KindText: "; use mask= or when="}[kind]
	switch {
	case o.JQ != "" && kind != KindJSON:
		return fmt.Errorf("jq= reads JSON, and this page is %s%s", name, instead)
	case (o.Select != "" || o.XPath != "") && kind != KindXML && o.JQ == "": // with jq= they say where the JSON is, and here it is the page
		return fmt.Errorf("select= and xpath= read HTML and XML, and this page is %s%s", name, instead)
	case o.Mode == ModePrice && kind == KindFeed:
		return errors.New("mode=price reads one product's page, and this is a feed; use below= alone")
	case (o.Mode == ModeItems || o.Item != "") && kind != KindFeed:
		return fmt.Errorf("mode=items and item= read HTML pages, and this page is %s; use only=added", name)
	}
	return nil
}

// isHTMLName reports whether a page without an <html> tag might start with this element.
func isHTMLName(name string) bool {
	switch atom.Lookup([]byte(name)) {
	case atom.Head, atom.Body, atom.Meta, atom.Title, atom.Script, atom.Div, atom.P, atom.H1, atom.H2, atom.Ul, atom.Table, atom.Br:
		return true
	}
	return false
}
