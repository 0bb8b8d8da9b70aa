package check

import (
	"bytes"
	"context"

	"pagefeed/filter"
	"pagefeed/internal/document"
)

// The baseline is a body. Its document is stored too, after its documentKey, only to save a second parse.
// While the body is the newest version in the archive, the baseline holds just its number.

func (c *check) saveBaseline(d *download) {
	body := c.newStoredBody(d.page)
	body.Version = d.version
	c.Parts.Set(baselinePart, body.encode())
	stored, err := document.Append([]byte(c.documentKey(d.page.URL)), d.document)
	if err != nil {
		stored = nil // only a date in an impossible zone cannot be encoded, and then the body will do
	}
	c.Parts.Set(documentPart, stored)
}

// keepBaselineBytes is for a baseline that stays while a version is added, since that may delete the older ones.
func (c *check) keepBaselineBytes(ctx context.Context) error {
	body, ok, err := c.loadBody(ctx, baselinePart)
	if ok && body.Version > 0 {
		body.Version = 0
		c.Parts.Set(baselinePart, body.encode())
	}
	return err
}

// storedDocument returns the baseline's document, or nil unless its body would give the same today.
func (c *check) storedDocument(ctx context.Context, url string) *document.Document {
	stored, _ := c.checker.Store.Part(ctx, c.Watch.ID, documentPart) // without it, the body is read
	if encoded, current := bytes.CutPrefix(stored, []byte(c.documentKey(url))); current {
		if doc, err := document.Decode(encoded); err == nil {
			return doc
		}
	}
	return nil
}

// knownBaseline returns the baseline's document if that takes no parse, and else nil.
func (c *check) knownBaseline(ctx context.Context, url string) *document.Document {
	if c.list != nil && c.list.Baseline != nil {
		return c.list.Baseline
	}
	return c.storedDocument(ctx, url)
}

// loadBaseline returns the document to compare latest with, and whether it is from another address. It returns
// nil if the baseline is damaged, or an edit of the line has made the two incomparable. The watch then starts again.
func (c *check) loadBaseline(ctx context.Context, latest *download) (baseline *document.Document, moved bool, err error) {
	if !c.newRecipe {
		if baseline := c.knownBaseline(ctx, latest.page.URL); baseline != nil {
			return baseline, false, nil
		}
	}
	old, ok, err := c.loadBody(ctx, baselinePart)
	if !ok || old.Browser != c.line.Options.Browser {
		return nil, false, err
	}
	if c.newRecipe && c.list == nil && c.skippedByShortcut(old, latest) {
		return latest.document, false, nil
	}
	baseline, err = c.readBaseline(ctx, old, latest.page.URL)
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
func (c *check) readBaseline(ctx context.Context, old storedBody, url string) (*document.Document, error) {
	if doc := c.knownBaseline(ctx, url); doc != nil {
		return doc, nil
	}
	return filter.Extract(old.page(url), c.line.Options.Filter)
}
