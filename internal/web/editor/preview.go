package editor

import (
	"context"
	"errors"
	"net/http"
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

type pickScreen struct {
	Form   watchForm
	CopyID string
}

// openPicker downloads the form's page, whole, and shows a copy to point at.
func (e *editor) openPicker(w http.ResponseWriter, r *http.Request, form watchForm) (answered bool, err error) {
	d, err := e.List.Try(r.Context(), form.ID, form.change)
	if err != nil {
		return false, err
	}
	o := d.Watch.Options
	d.Watch.Options = watch.Options{Filter: filter.Options{Charset: o.Filter.Charset}, Browser: o.Browser, Wait: o.Wait, Auth: o.Auth}
	seen, err := e.download(r.Context(), d.Watch)
	if err != nil && len(seen.Page.Body) == 0 {
		return false, err
	}
	if doc := seen.Document; doc != nil && doc.Kind != document.KindPage && doc.Kind != document.KindList {
		return false, errors.New("only HTML pages have parts to point at; use jq=, xpath= or mask= for this one")
	}
	id, err := e.picker.Open(r.Context(), seen.Page, o.Filter.Charset, func(ctx context.Context, address string) document.Page {
		sheet, _ := e.Preview(ctx, watch.Watch{URL: address, Options: watch.Options{Auth: o.Auth}}) // it need not be readable as a document
		return sheet.Page
	})
	if err == nil {
		e.show(w, http.StatusOK, "pick", "Pick a part", pickScreen{Form: form, CopyID: id})
	}
	return err == nil, err
}
