package check

import (
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

// The parts that the store keeps for a watch.
const (
	baselinePart = "baseline" // the body that the next change is measured from
	heldPart     = "held"     // the body behind a held change, for when later checks get a 304
	memoryPart   = "memory"   // what package change has learnt
)

// A storedBody is kept as one line of JSON, the bytes of the page, and for a baseline its document.
type storedBody struct {
	ContentType  string `json:"type"`
	Cut          bool   `json:"cut,omitzero"`
	Browser      bool   `json:"browser,omitzero"`
	DocumentKey  string `json:"read_with,omitzero"`
	DocumentSize uint   `json:"document,omitzero"`

	body, document []byte
}

func (c *check) newStoredBody(page document.Page) storedBody {
	return storedBody{ContentType: page.ContentType, Cut: page.Cut, Browser: c.line.Options.Browser, body: page.Body}
}

func (s storedBody) page(url string) document.Page {
	return document.Page{URL: url, ContentType: s.ContentType, Body: s.body, Cut: s.Cut}
}

func (s storedBody) encode() []byte {
	s.DocumentSize = uint(len(s.document))
	header, _ := json.Marshal(s) // plain fields cannot fail
	return slices.Concat(header, []byte("\n"), s.body, s.document)
}

func (c *check) loadBody(ctx context.Context, part string) (storedBody, error) {
	var stored storedBody
	data, err := c.loadPart(ctx, part)
	if err != nil {
		return stored, err
	}
	header, rest, _ := bytes.Cut(data, []byte("\n"))
	if err = json.Unmarshal(header, &stored); stored.DocumentSize > uint(len(rest)) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return stored, fmt.Errorf("its stored %s is damaged; `pagefeed purge` starts it afresh: %w", part, err)
	}
	end := uint(len(rest)) - stored.DocumentSize
	stored.body, stored.document = rest[:end:end], rest[end:]
	return stored, nil
}

func (c *check) loadPart(ctx context.Context, part string) ([]byte, error) {
	data, err := c.checker.Store.Part(ctx, c.Watch.ID, part)
	return data, c.abortOn(err)
}

// abortOn drops the check if the store has failed, which is no fault of the page.
func (c *check) abortOn(err error) error {
	if err != nil {
		c.Aborted = err
	}
	return err
}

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
	if c.list != nil && c.list.Baseline != nil {
		return c.list.Baseline, nil
	}
	var doc document.Document
	if old.DocumentKey == c.documentKey(url) && gob.NewDecoder(bytes.NewReader(old.document)).Decode(&doc) == nil {
		return &doc, nil
	}
	return filter.Extract(old.page(url), c.line.Options.Filter)
}
