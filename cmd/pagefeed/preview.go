package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/report"
	"pagefeed/watch"
)

const previewWidth = 200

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
			printDocument(preview, line)
		}
		printAdvice(preview, line)
	}
	return err
}

func printDocument(preview check.Preview, line watch.Watch) {
	doc := preview.Document
	printBlocks(doc.Blocks)
	printItems(doc.Items)
	if len(preview.LeftOut) > 0 {
		fmt.Println("\nLeft out as noise:")
	}
	for _, left := range preview.LeftOut {
		printWithheld(left.Rule, left.Text, left.Advice)
	}

	size := english.Plural(len(doc.Blocks), "line", "")
	if doc.Kind == document.KindList || doc.Kind == document.KindFeed {
		size = english.Plural(len(doc.Items), "item", "")
	}
	fmt.Printf("\nRead as %s: %s.\n", doc.Kind, size)
	if len(doc.Blocks)+len(doc.Items) == 0 {
		fmt.Println("There is nothing to compare yet. If that is a surprise, choose another part.")
	}
	if doc.ItemSelector != "" {
		fmt.Printf("The items were found by item=\"%s\"\n", plain.Line(doc.ItemSelector))
	}
	if doc.AssumedCharset != "" {
		fmt.Printf("The page names no encoding at its start, so %s was assumed. If its text looks wrong, add charset=.\n", doc.AssumedCharset)
	}
	if doc.NeedsBrowser && !line.Options.Browser {
		fmt.Println("The page has next to no text without its scripts. Try render=browser.")
	}
}

// printAdvice says which amount was taken, which mode suits the page, and which feeds it has of its own.
func printAdvice(preview check.Preview, line watch.Watch) {
	if preview.Verdict != "" {
		fmt.Println(plain.Line(preview.Verdict))
	}
	advice := map[string]string{check.SuggestPrice: "a price", check.SuggestItems: "a list", check.SuggestAuto: "changes"}[preview.Suggested]
	if mode := cmp.Or(string(line.Options.Filter.Mode), check.SuggestAuto); mode != preview.Suggested {
		advice += ", with mode=" + preview.Suggested
	}
	if preview.Document == nil || preview.Document.Kind != document.KindFeed {
		fmt.Printf("The page is best followed as %s.\n", advice)
	}
	for _, feed := range cmp.Or(preview.Document, &document.Document{}).Feeds {
		fmt.Println("The page offers a feed of its own:", plain.Line(feed))
	}
}

func printBlocks(blocks []document.Block) {
	for _, block := range blocks {
		if block.Chrome != "" {
			continue // it is among what is left out
		}
		if block.Text != "" {
			fmt.Println(plain.Line(block.Text))
		}
		for _, link := range block.Links {
			fmt.Println("    link:", plain.Line(link.URL))
		}
		for _, image := range block.Images {
			fmt.Println("    image:", plain.Cut(plain.Line(image.URL), previewWidth))
		}
	}
}

func printItems(items []document.Item) {
	for _, item := range items {
		fmt.Println("*", plain.Line(item.Title))
		if !item.Published.IsZero() {
			fmt.Println("   ", item.Published.Format(time.DateOnly))
		}
		if item.Link != "" {
			fmt.Println("   ", plain.Line(item.Link))
		}
		if item.Text != "" && item.Text != item.Title {
			fmt.Println("   ", plain.Cut(plain.Line(item.Text), previewWidth))
		}
	}
}

func printWithheld(rule, text, advice string) {
	fmt.Printf("  [%s] %s\n      %s\n", plain.Line(rule), plain.Line(text), plain.Line(advice))
}
