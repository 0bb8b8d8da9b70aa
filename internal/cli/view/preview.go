// Package view writes the results of commands as text for a terminal.
package view

import (
	"cmp"
	"fmt"
	"io"
	"time"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/check"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/watch"
)

const previewWidth = 200

// Document shows what would be compared on a page, and what would be left out.
func Document(out io.Writer, preview check.Preview, line watch.Watch) {
	doc := preview.Document
	printBlocks(out, doc.Blocks)
	printItems(out, doc.Items)
	if len(preview.LeftOut) > 0 {
		fmt.Fprintln(out, "\nLeft out as noise:")
	}
	for _, left := range preview.LeftOut {
		printWithheld(out, left.Rule, left.Text, left.Advice)
	}

	size := english.Plural(len(doc.Blocks), "line", "")
	if doc.Kind == document.KindList || doc.Kind == document.KindFeed {
		size = english.Plural(len(doc.Items), "item", "")
	}
	fmt.Fprintf(out, "\nRead as %s: %s.\n", doc.Kind, size)
	if len(doc.Blocks)+len(doc.Items) == 0 {
		fmt.Fprintln(out, "There is nothing to compare yet. If that is a surprise, choose another part.")
	}
	if doc.ItemSelector != "" {
		fmt.Fprintf(out, "The items were found by item=\"%s\"\n", plain.Line(doc.ItemSelector))
	}
	if doc.AssumedCharset != "" {
		fmt.Fprintf(out, "The page names no encoding at its start, so %s was assumed. If its text looks wrong, add charset=.\n", doc.AssumedCharset)
	}
	if doc.NeedsBrowser && !line.Options.Browser {
		fmt.Fprintln(out, "The page has next to no text without its scripts. Try render=browser.")
	}
}

// Advice says which amount was taken, which mode suits the page, and which feeds it has of its own.
func Advice(out io.Writer, preview check.Preview, line watch.Watch) {
	if preview.Verdict != "" {
		fmt.Fprintln(out, plain.Line(preview.Verdict))
	}
	advice := map[string]string{check.SuggestPrice: "as a price", check.SuggestItems: "as a list", check.SuggestAuto: "for changes to its text"}[preview.Suggested]
	if mode := cmp.Or(string(line.Options.Filter.Mode), check.SuggestAuto); mode != preview.Suggested {
		advice += ", with mode=" + preview.Suggested
	}
	if preview.Document == nil || preview.Document.Kind != document.KindFeed {
		fmt.Fprintf(out, "The page is best followed %s.\n", advice)
	}
	for _, feed := range cmp.Or(preview.Document, &document.Document{}).Feeds {
		fmt.Fprintln(out, "The page offers a feed of its own:", plain.Line(feed))
	}
}

func printBlocks(out io.Writer, blocks []document.Block) {
	for _, block := range blocks {
		if block.Chrome != "" {
			continue // it is among what is left out
		}
		if block.Text != "" {
			fmt.Fprintln(out, plain.Line(block.Text))
		}
		for _, link := range block.Links {
			fmt.Fprintln(out, "    link:", plain.Line(link.URL))
		}
		for _, image := range block.Images {
			fmt.Fprintln(out, "    image:", plain.Cut(plain.Line(image.URL), previewWidth))
		}
	}
}

func printItems(out io.Writer, items []document.Item) {
	for _, item := range items {
		fmt.Fprintln(out, "*", plain.Line(item.Title))
		if !item.Published.IsZero() {
			fmt.Fprintln(out, "   ", item.Published.Format(time.DateOnly))
		}
		if item.Link != "" {
			fmt.Fprintln(out, "   ", plain.Line(item.Link))
		}
		if item.Text != "" && item.Text != item.Title {
			fmt.Fprintln(out, "   ", plain.Cut(plain.Line(item.Text), previewWidth))
		}
	}
}

func printWithheld(out io.Writer, rule, text, advice string) {
	fmt.Fprintf(out, "  [%s] %s\n      %s\n", plain.Line(rule), plain.Line(text), plain.Line(advice))
}
