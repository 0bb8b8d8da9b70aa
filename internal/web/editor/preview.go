package editor

import (
	"context"
	"slices"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

// maxSample is how many lines or items a preview shows.
const maxSample = 200

// preview is what a check would compare if the form were saved.
type preview struct {
	edit.Result
	Failure  error // why a check would fail
	Document *document.Document
	Lines    []document.Block
	Items    []document.Item
	Count    int // of all lines or items
	Unshown  int
	LeftOut  []change.Withheld

	Verdict    string // which amount was taken
	Suggested  bool   // the form has just taken the mode that suits the page
	OfferPrice bool   // the page is a product's, and is followed in another way
}

// preview downloads the form's page. A new watch with no name of its own takes the page's title.
func (e *editor) preview(ctx context.Context, form *watchForm) (*preview, error) {
	d, err := e.List.Try(ctx, form.ID, form.change)
	if err != nil {
		return nil, err
	}
	seen, err := e.download(ctx, d.Watch)
	if !d.Known && form.takeSuggestion(d.Watch, seen.Suggested) {
		p, err := e.preview(ctx, form)
		if err == nil {
			p.Suggested = true
		}
		return p, err
	}
	p := &preview{Result: d, Failure: err, Document: seen.Document, LeftOut: seen.LeftOut, Verdict: seen.Verdict}
	p.OfferPrice = seen.Suggested == check.SuggestPrice && d.Watch.Options.Filter.Mode != filter.ModePrice
	if form.needsName() && !d.Known {
		if form.Title = ""; seen.Document != nil { // else the page may answer by the time of the save
			e.name(form, d.Watch.URL, seen.Document.Title)
		}
		if p.Result, err = e.List.Try(ctx, form.ID, form.change); err != nil {
			return nil, err
		}
	}
	if seen.Document == nil {
		return p, nil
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

// takeSuggestion gives a new watch the mode that suits its page, unless something
// else has been chosen. It does so once for an address, so the choice can be undone.
func (f *watchForm) takeSuggestion(line watch.Watch, suggested string) (taken bool) {
	if f.ID != 0 || f.Suggested == f.URL || suggested == "" {
		return false
	}
	f.Suggested = f.URL
	o := line.Options.Filter
	if suggested == check.SuggestAuto || f.Mode != "" || o.Mode != filter.ModeAuto || o.Select+o.XPath+o.JQ != "" || f.Ignore != "" {
		return false
	}
	f.Mode = suggested
	return true
}
