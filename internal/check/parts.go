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
	documentPart = "document" // the baseline as it was read, which spares unpacking and parsing it
	heldPart     = "held"     // the body behind a held change, for when later checks get a 304
	memoryPart   = "memory"   // what package change has learnt
)

// A storedBody is kept as one line of JSON, and the bytes of the page.
type storedBody struct {
	ContentType string `json:"type"`
	Cut         bool   `json:"cut,omitzero"`
	Browser     bool   `json:"browser,omitzero"`
	Trailer     uint   `json:"document,omitzero"` // how many bytes follow the page's, where a document was once kept

	// What the watch's line said. A body that the first release stored has neither.
	URL     string          `json:"url,omitzero"`
	Options *filter.Options `json:"options,omitzero"`

	body []byte // set by loadBody
}

func (s storedBody) page(url string) document.Page {
	return document.Page{URL: url, ContentType: s.ContentType, Body: s.body, Cut: s.Cut}
}

func (c *check) saveBody(part string, d *download) {
	header, _ := json.Marshal(storedBody{ // plain fields cannot fail
		ContentType: d.page.ContentType, Cut: d.page.Cut, Browser: c.line.Options.Browser, URL: c.line.URL, Options: &c.line.Options.Filter,
	})
	c.Parts.SetPacked(part, slices.Concat(database.Pack(append(header, '\n')), d.packedBody()))
}

// loadBody returns false if the body is missing or damaged.
func (c *check) loadBody(ctx context.Context, part string) (stored storedBody, ok bool, err error) {
	data, err := c.loadPart(ctx, part)
	header, rest, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || json.Unmarshal(header, &stored) != nil || stored.Trailer > uint(len(rest)) {
		return stored, false, err
	}
	stored.body = rest[:uint(len(rest))-stored.Trailer]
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
