package editor

import (
	"context"
	"errors"
	"net/http"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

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
