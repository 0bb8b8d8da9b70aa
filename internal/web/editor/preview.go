package editor

import (
	"context"
	"slices"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/document"
)

// maxSample is how many lines or items a preview shows.
const maxSample = 200

// preview is what a check would compare if the form were saved.
type preview struct {
	draft
	Failure  error // why a check would fail
	Document *document.Document
	Lines    []document.Block
	Items    []document.Item
	Count    int // of all lines or items
	Unshown  int
	LeftOut  []change.Withheld
}

// preview downloads the form's page. A new watch with no name takes the page's title.
func (e *editor) preview(ctx context.Context, form *watchForm) (*preview, error) {
	d, err := e.draftNow(ctx, *form)
	if err != nil {
		return nil, err
	}
	seen, err := e.download(ctx, d.Watch)
	p := &preview{draft: d, Failure: err, Document: seen.Document, LeftOut: seen.LeftOut}
	if seen.Document == nil {
		return p, nil
	}
	if form.Was == "" && form.Title == "" && !d.Known {
		form.Title = nameFrom(seen.Document.Title)
		if p.draft, err = e.draftNow(ctx, *form); err != nil {
			return nil, err
		}
	}
	lines, items := seen.Document.Blocks, seen.Document.Items
	if d.Watch.Options.Filter.Mode == filter.ModeAuto { // boilerplate is in LeftOut
		lines = slices.DeleteFunc(slices.Clone(lines), func(b document.Block) bool { return b.Chrome != "" })
	}
	p.Lines, p.Items = lines[:min(len(lines), maxSample)], items[:min(len(items), maxSample)]
	p.Count = len(lines) + len(items)
	p.Unshown = p.Count - len(p.Lines) - len(p.Items)
	return p, nil
}

// draftNow is draft on the list as it is, for a step that saves nothing.
func (e *editor) draftNow(ctx context.Context, form watchForm) (draft, error) {
	text, err := e.listText(ctx)
	if err != nil {
		return draft{}, err
	}
	return e.draft(text, form)
}
