package main

import (
	"context"
	"errors"
	"os"

	"pagefeed/internal/cli/view"
	"pagefeed/internal/report"
)

type previewCommand struct {
	URL     string   `arg:"" help:"The page."`
	Options []string `arg:"" optional:"" name:"tag-or-option" help:"As on a line of the list."`
	JSON    bool     `help:"Print one object."`
}

func (previewCommand) Help() string {
	return `Examples:

    pagefeed preview https://example.org nohtml
    pagefeed preview https://example.org/news mode=items
    pagefeed preview https://shop.example/kettle mode=price below=40`
}

func (c previewCommand) Run(ctx context.Context, a *app) error {
	_, line, err := parseWords(c.URL, c.Options)
	if err != nil {
		return err
	}
	preview, err := a.look(ctx, line)
	switch {
	case preview.Suggested == "": // there is no page
	case c.JSON:
		out := report.NewPreview(line, preview)
		if err != nil {
			out.Error = err.Error()
		}
		err = errors.Join(err, jsonLines().Encode(out))
	default:
		if preview.Document != nil {
			view.Document(os.Stdout, preview, line)
		}
		view.Advice(os.Stdout, preview, line)
	}
	return err
}
