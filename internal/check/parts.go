package check

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/document"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/state/database"
)

// The parts that the store keeps for a watch.
const (
	baselinePart = "baseline" // the body that the next change is measured from
	documentPart = "document" // the baseline as it was read, which spares unpacking and parsing it
	heldPart     = "held"     // the body behind a held change, for when later checks get a 304
	memoryPart   = "memory"   // what package change has learnt
)

// A storedBody is kept as one line of JSON, and then the bytes of the page unless the archive has them.
type storedBody struct {
	ContentType string `json:"type"`
	Cut         bool   `json:"cut,omitzero"`
	Browser     bool   `json:"browser,omitzero"`
	Version     int    `json:"version,omitzero"`  // of the archive, which has the bytes; zero if they follow
	Trailer     uint   `json:"document,omitzero"` // how many bytes follow the page's, where a document was once kept

	// What the watch's line said. A body that the first release stored has neither.
	URL     string          `json:"url,omitzero"`
	Options *filter.Options `json:"options,omitzero"`

	body []byte
}

func (s storedBody) page(url string) document.Page {
	return document.Page{URL: url, ContentType: s.ContentType, Body: s.body, Cut: s.Cut}
}

func (c *check) newStoredBody(page document.Page) storedBody {
	return storedBody{
		ContentType: page.ContentType, Cut: page.Cut, Browser: c.line.Options.Browser, URL: c.line.URL, Options: &c.line.Options.Filter, body: page.Body,
	}
}

func (s storedBody) encode() []byte {
	data, _ := json.Marshal(s) // plain fields cannot fail
	if data = append(data, '\n'); s.Version == 0 {
		data = append(data, s.body...)
	}
	return data
}

// readBody returns false if the body is missing.
func readBody(ctx context.Context, store *hashstore.Store, watchID int64, part string) (stored storedBody, ok bool, err error) {
	data, err := store.Part(ctx, watchID, part)
	header, rest, _ := bytes.Cut(data, []byte("\n"))
	if err != nil || json.Unmarshal(header, &stored) != nil || stored.Trailer > uint(len(rest)) {
		return stored, false, err
	}
	if stored.body = rest[:uint(len(rest))-stored.Trailer]; stored.Version > 0 {
		stored.body, err = archive.Body(ctx, store, watchID, stored.Version)
	}
	return stored, err == nil, err
}

// loadBody returns false if the body is missing or damaged.
func (c *check) loadBody(ctx context.Context, part string) (storedBody, bool, error) {
	stored, ok, err := readBody(ctx, c.checker.Store, c.Watch.ID, part)
	return stored, ok, c.unlessDamage(part, err)
}

// loadPart returns nil if the part is missing or damaged.
func (c *check) loadPart(ctx context.Context, part string) ([]byte, error) {
	data, err := c.checker.Store.Part(ctx, c.Watch.ID, part)
	return data, c.unlessDamage(part, err)
}

// unlessDamage drops the error from reading a damaged part, which the check then writes anew.
func (c *check) unlessDamage(part string, err error) error {
	if isDamage(err) {
		c.checker.Log.Warn().Str("watch", c.Watch.Listing.Title).Str("url", c.Watch.Listing.URL).
			Msgf("its stored %s is damaged, so it may start again from the page as it is now", part)
		return nil
	}
	return c.abortOn(err)
}

func isDamage(err error) bool {
	return errors.Is(err, database.ErrDamaged) || errors.Is(err, archive.ErrDamaged) || errors.Is(err, archive.ErrNotKept)
}

// Damaged returns the watches of which a stored part cannot be read.
func Damaged(ctx context.Context, store *hashstore.Store) (damaged []hashstore.Watch, err error) {
	watches, err := store.Watches(ctx, hashstore.WatchQuery{Private: true})
	for _, w := range watches {
		_, _, baselineErr := readBody(ctx, store, w.ID, baselinePart)
		_, _, heldErr := readBody(ctx, store, w.ID, heldPart)
		_, memoryErr := store.Part(ctx, w.ID, memoryPart)
		if err := errors.Join(baselineErr, heldErr, memoryErr); isDamage(err) {
			damaged = append(damaged, w)
		} else if err != nil {
			return nil, err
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
