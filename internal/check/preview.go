package check

import (
	"context"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/change/price"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/watch"
)

// Preview is what a check of a watch would see.
type Preview struct {
	Page     document.Page // set even if the page could not be read
	Document *document.Document
	LeftOut  []change.Withheld

	Suggested string           // the mode that suits the page; set even if the line cannot read it
	Reading   document.Reading // the price, or the number that below= and above= are about
	Verdict   string           // the same in words
}

// Look downloads and reads a watch's page, and stores nothing.
func Look(ctx context.Context, client *fetch.Client, line watch.Watch) (Preview, error) {
	response, err := client.Get(ctx, requestFor(line))
	if err != nil {
		return Preview{}, err
	}
	line = withProduct(line)
	preview := Preview{Page: response.Page, Suggested: suggest(response.Page, line.Options.Filter.Charset)}
	if preview.Document, err = filter.Extract(response.Page, line.Options.Filter); err != nil {
		return preview, err
	}
	preview.LeftOut, err = change.Explain(preview.Document, line.Options)
	if doc := preview.Document; err == nil && (doc.Product != nil || !doc.HasItems() && !price.BoundsOf(line.Options).IsZero()) {
		preview.Reading, preview.Verdict, err = price.Explain(price.Input{Latest: doc, Options: line.Options})
	}
	return preview, err
}
