package check

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/state/database"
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

	// What the watch's line said. A body that the first release stored has neither.
	URL     string          `json:"url,omitzero"`
	Options *filter.Options `json:"options,omitzero"`

	body, document []byte
}

func (c *check) newStoredBody(page document.Page) storedBody {
	return storedBody{ContentType: page.ContentType, Cut: page.Cut, Browser: c.line.Options.Browser, body: page.Body}
}

func (s storedBody) page(url string) document.Page {
	return document.Page{URL: url, ContentType: s.ContentType, Body: s.body, Cut: s.Cut}
}

// pack returns the stored form of s with the body of a download.
func (s storedBody) pack(d *download) database.Packed {
	s.DocumentSize = uint(len(s.document))
	header, _ := json.Marshal(s) // plain fields cannot fail
	return slices.Concat(database.Pack(append(header, '\n')), d.packedBody(), database.Pack(s.document))
}

// loadBody returns false if the body is missing or damaged.
func (c *check) loadBody(ctx context.Context, part string) (stored storedBody, ok bool, err error) {
	data, err := c.loadPart(ctx, part)
	header, rest, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || json.Unmarshal(header, &stored) != nil || stored.DocumentSize > uint(len(rest)) {
		return stored, false, err
	}
	end := uint(len(rest)) - stored.DocumentSize
	stored.body, stored.document = rest[:end:end], rest[end:]
	return stored, true, nil
}

// loadPart takes a damaged part for a missing one. The check then writes it anew.
func (c *check) loadPart(ctx context.Context, part string) ([]byte, error) {
	data, err := c.checker.Store.Part(ctx, c.Watch.ID, part)
	if errors.Is(err, database.ErrDamaged) {
		c.checker.Log.Warn().Str("watch", c.Watch.Listing.Title).Str("url", c.Watch.Listing.URL).
			Msgf("its stored %s is damaged, so it starts again from the page as it is now", part)
		return nil, nil
	}
	return data, c.abortOn(err)
}

// Damaged returns the watches of which a stored part cannot be read.
func Damaged(ctx context.Context, store *hashstore.Store) (damaged []hashstore.Watch, err error) {
	watches, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
	for _, w := range watches {
		for _, part := range []string{baselinePart, heldPart, memoryPart} {
			if _, err := store.Part(ctx, w.ID, part); errors.Is(err, database.ErrDamaged) {
				damaged = append(damaged, w)
				break
			} else if err != nil {
				return nil, err
			}
		}
	}
	return damaged, err
}

// abortOn drops the check if the store has failed, which is no fault of the page.
func (c *check) abortOn(err error) error {
	if err != nil {
		c.Aborted = err
	}
	return err
}

// The baseline is a body. Its document is stored with it only to save a second parse.

func (c *check) saveBaseline(d *download) { c.Parts.SetPacked(baselinePart, c.newBaseline(d).pack(d)) }

func (c *check) newBaseline(d *download) storedBody {
	stored := c.newStoredBody(d.page)
	stored.URL, stored.Options = c.line.URL, &c.line.Options.Filter
	// Only a date in an impossible zone cannot be encoded, and then the body will do.
	if encoded, err := document.Encode(d.document); err == nil {
		stored.document, stored.DocumentKey = encoded, c.documentKey(d.page.URL)
	}
	return stored
}

// loadBaseline returns the document to compare latest with, and whether it is from another address. It returns
// nil if the baseline is damaged, or an edit of the line has made the two incomparable. The watch then starts again.
func (c *check) loadBaseline(ctx context.Context, latest *download) (baseline *document.Document, moved bool, err error) {
	old, ok, err := c.loadBody(ctx, baselinePart)
	if !ok || old.Browser != c.line.Options.Browser {
		return nil, false, err
	}
	if c.newRecipe && c.list == nil && c.skippedByShortcut(old, latest) {
		return latest.document, false, nil
	}
	baseline, err = c.readBaseline(old, latest.page.URL)
	if c.newRecipe && (err != nil || baseline.Kind != latest.document.Kind) {
		return nil, false, nil //nolint:nilerr // the edited line cannot read the old body
	}
	return baseline, c.newRecipe && old.URL != c.line.URL && (old.URL != "" || Edited(&c.Watch)), err
}

// skippedByShortcut reports whether latest would be the baseline already, had the fingerprint not spared
// a write. The old body then differs from it only in what was not read, which an edit must not report.
func (c *check) skippedByShortcut(old storedBody, latest *download) bool {
	last := c.beforeEdit
	if !last.IsBaseline || bodyHash(old.page("")) == last.BodyHash {
		return false
	}
	return latest.seen.BodyHash == last.BodyHash ||
		old.Options != nil && last.Fingerprint != "" && filter.Fingerprint(latest.page, *old.Options) == last.Fingerprint
}

// readBaseline reads the old body with today's options and address, so that an
// edit of the line raises no alert and hides none.
func (c *check) readBaseline(old storedBody, url string) (*document.Document, error) {
	if c.list != nil && c.list.Baseline != nil {
		return c.list.Baseline, nil
	}
	if old.DocumentKey == c.documentKey(url) {
		if doc, err := document.Decode(old.document); err == nil {
			return doc, nil
		}
	}
	return filter.Extract(old.page(url), c.line.Options.Filter)
}
