package check

import (
	"context"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/watch"
)

// Preview is what a check of a watch would see.
type Preview struct {
	Page     document.Page // set even if the page could not be read
	Document *document.Document
	LeftOut  []change.Withheld
}

// Look downloads and reads a watch's page, and stores nothing.
func Look(ctx context.Context, client *fetch.Client, line watch.Watch) (Preview, error) {
	response, err := client.Get(ctx, Request(line))
	if err != nil {
		return Preview{}, err
	}
	preview := Preview{Page: response.Page}
	if preview.Document, err = filter.Extract(response.Page, line.Options.Filter); err != nil {
		return preview, err
	}
	preview.LeftOut, err = change.Explain(preview.Document, line.Options)
	return preview, err
}
