// Package versions reads a watch's archive for people: it finds the version of
// a given time, and gives its text or its differences from another.
package versions

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/state/archive"
)

// maxChanges is how many changed lines a comparison shows.
const maxChanges = 10_000

// ErrNone means that a watch has no version.
var ErrNone = errors.New("no version is stored: the page has not been read yet, or --keep-versions is 0")

// Timeline is the versions of one watch.
type Timeline struct {
	Versions []archive.Version // oldest first

	store   *hashstore.Store
	watchID int64
	options filter.Options
}

// Open lists a watch's versions. All of them will be read with the given options.
func Open(ctx context.Context, store *hashstore.Store, watchID int64, options filter.Options) (*Timeline, error) {
	all, err := archive.List(ctx, store, watchID)
	return &Timeline{Versions: all, store: store, watchID: watchID, options: options}, err
}

// Page returns a version as it was downloaded.
func (t *Timeline) Page(ctx context.Context, v archive.Version) (document.Page, error) {
	body, err := archive.Body(ctx, t.store, t.watchID, v.Number)
	return document.Page{URL: v.URL, ContentType: v.ContentType, Body: body, Cut: v.Cut}, err
}

// Blocks returns the lines of a version. An item gives its title, and then its text.
func (t *Timeline) Blocks(ctx context.Context, v archive.Version) ([]document.Block, error) {
	page, err := t.Page(ctx, v)
	if err != nil {
		return nil, err
	}
	doc, err := filter.Extract(page, t.options)
	if err != nil {
		return nil, fmt.Errorf("version %d cannot be read with the watch's present options: %w", v.Number, err)
	}
	blocks := doc.Blocks
	for _, item := range doc.Items {
		first := len(blocks)
		// The text of a list's item often starts with its title.
		for text := range strings.Lines(item.Title + "\n" + item.Text) {
			if text = strings.TrimSpace(text); len(blocks) == first+1 && strings.HasPrefix(text, blocks[first].Text) {
				blocks[first].Text = text
			} else if text != "" {
				blocks = append(blocks, document.Block{Text: text, Heading: item.Title, Place: item.Link})
			}
		}
		if len(blocks) > first && item.Link != "" {
			blocks[first].Links = []document.Link{{URL: item.Link, End: len(blocks[first].Text)}}
		}
	}
	return blocks, nil
}

// Compare returns all that differs between two versions, noise included.
func (t *Timeline) Compare(ctx context.Context, from, to archive.Version) ([]diff.Row, error) {
	from.URL = to.URL // or a page that moved would differ in every relative link
	before, err := t.Blocks(ctx, from)
	if err != nil {
		return nil, err
	}
	after, err := t.Blocks(ctx, to)
	if err != nil {
		return nil, err
	}
	return diff.Rows(before, after, maxChanges), nil
}
