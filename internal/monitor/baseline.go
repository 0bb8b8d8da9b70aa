package monitor

import (
	"bytes"
	"encoding/gob"
	"runtime/debug"
	"sync"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

// The baseline is a body. The document that was read from it is stored with it,
// and spares a second parse for as long as a parse could give nothing else.

// build tells one build of the program from another.
var build = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return ""
})

// readWith hashes all that a document depends on, besides the stored body.
func (c *check) readWith(url string) string {
	return shortHash(c.seen.Recipe + " " + build() + " " + url)
}

func (c *check) saveBaseline(r reading) {
	stored := c.stored(r.page)
	var encoded bytes.Buffer
	// Only a date in an impossible zone cannot be encoded, and then the body will do.
	if gob.NewEncoder(&encoded).Encode(r.document) == nil {
		stored.document, stored.ReadWith = encoded.Bytes(), c.readWith(r.page.URL)
	}
	c.Parts.Set(baselinePart, stored.encode())
}

// readBaseline reads the old body with today's options and address, so that an
// edit of the line raises no alert and hides none.
func (c *check) readBaseline(old storedBody, url string) (*document.Document, error) {
	var doc document.Document
	if old.ReadWith == c.readWith(url) && gob.NewDecoder(bytes.NewReader(old.document)).Decode(&doc) == nil {
		return &doc, nil
	}
	return filter.Extract(document.Page{URL: url, ContentType: old.ContentType, Body: old.body, Cut: old.Cut}, c.line.Options.Filter)
}
