package filter

import (
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestKindOf(t *testing.T) {
	const jsonFeed = `{"items": [], "version": "https:\/\/jsonfeed.org\/version\/1.1"}`
	for name, c := range map[string]struct {
		contentType, body string
		options           Options
		want              Kind
	}{
		"HTML":                     {"text/html", "<!DOCTYPE html><p>a", Options{}, KindPage},
		"HTML without tags":        {"text/html", "[draft] hello", Options{}, KindPage},
		"HTML without a type":      {"", "<p>a", Options{}, KindPage},
		"HTML with a stray byte":   {"text/html", "a\x08<p>b", Options{}, KindPage},
		"HTML said to be JSON":     {"application/json", "<html><p>Log in", Options{}, KindPage},
		"XHTML":                    {"application/xml", `<?xml version="1.0"?><html/>`, Options{}, KindPage},
		"empty HTML":               {"text/html", "", Options{}, KindPage},
		"RSS as HTML":              {"text/html", "\uFEFF\n<?xml version='1.0'?><!-- <html> --><rss/>", Options{}, KindFeed},
		"RSS behind a warning":     {"text/xml", "<br><b>Warning</b>: line 3<?xml version='1.0'?><rss/>", Options{}, KindFeed},
		"Atom in UTF-16":           {"", inUTF16("<feed/>"), Options{}, KindFeed},
		"RDF that is no feed":      {"application/rdf+xml", "<rdf:RDF><rdf:Description/></rdf:RDF>", Options{}, KindXML},
		"a feed with xpath=":       {"", "<rss/>", Options{XPath: "//title"}, KindXML},
		"JSON Feed":                {"text/plain", jsonFeed, Options{}, KindFeed},
		"JSON Feed with jq=":       {"", jsonFeed, Options{JQ: ".items"}, KindJSON},
		"JSON that quotes a feed":  {"", `{"feed": ` + jsonFeed + `}`, Options{}, KindJSON},
		"JSON as HTML":             {"text/html", ` [1, 2]`, Options{}, KindJSON},
		"a JSON number":            {"application/json", `42`, Options{}, KindJSON},
		"JSON in mode=exact":       {"application/json", `{}`, Options{Mode: ModeExact}, KindText},
		"a sitemap as text":        {"text/plain", `<?xml version="1.0"?><urlset/>`, Options{}, KindXML},
		"an INI file":              {"text/plain", "[section]\na=1", Options{}, KindText},
		"text that starts with BM": {"text/plain", "BMW prices", Options{}, KindText},
		"text as a download":       {"application/octet-stream", "1.2.3\n", Options{}, KindText},
		"an archive as text":       {"text/plain", "PK\x03\x04\x00\x00", Options{}, KindFile},
		"a PDF":                    {"application/pdf", "%PDF-1.4\n", Options{}, KindFile},
	} {
		if got := kindOf(Page{ContentType: c.contentType, Body: []byte(c.body)}, c.options); got != c.want {
			t.Errorf("%s is read as %s, want %s", name, got, c.want)
		}
	}
}

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}
