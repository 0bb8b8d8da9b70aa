package check

import (
	"bytes"
	"context"
	"encoding/gob"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

// The baseline is a body. Its document is stored with it only to save a second parse.

func (c *check) saveBaseline(d *download) { c.Parts.Set(baselinePart, c.newBaseline(d).encode()) }

func (c *check) newBaseline(d *download) storedBody {
	stored := c.newStoredBody(d.page)
	var encoded bytes.Buffer
	// Only a date in an impossible zone cannot be encoded, and then the body will do.
	if gob.NewEncoder(&encoded).Encode(d.document) == nil {
		stored.document, stored.DocumentKey = encoded.Bytes(), c.documentKey(d.page.URL)
	}
	return stored
}

// loadBaseline returns the document to compare latest with. It returns nil if an
// edit of the line has made the two incomparable, and then the watch starts again.
func (c *check) loadBaseline(ctx context.Context, latest *download) (*document.Document, error) {
	old, err := c.loadBody(ctx, baselinePart)
	if err != nil || old.Browser != c.line.Options.Browser {
		return nil, err
	}
	baseline, err := c.readBaseline(old, latest.page.URL)
	if c.newRecipe && (err != nil || baseline.Kind != latest.document.Kind) {
		return nil, nil
	}
	return baseline, err
}

// readBaseline reads the old body with today's options and address, so that an
// edit of the line raises no alert and hides none.
func (c *check) readBaseline(old storedBody, url string) (*document.Document, error) {
	var doc document.Document
	if old.DocumentKey == c.documentKey(url) && gob.NewDecoder(bytes.NewReader(old.document)).Decode(&doc) == nil {
		return &doc, nil
	}
	return filter.Extract(old.page(url), c.line.Options.Filter)
}
