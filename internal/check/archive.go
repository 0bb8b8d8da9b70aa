package check

import (
	"context"
	"fmt"
	"slices"

	"pagefeed/internal/change"
	"pagefeed/internal/document"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/archive"
)

const maxSummary = 160 // characters

// archive stores the latest download as a version, if it is reported, or becomes the baseline with other words than the last one.
func (c *check) archive(ctx context.Context, decision change.Decision, latest *download) error {
	reported := decision.Verdict == change.Started || decision.Verdict == change.Changed
	if !reported && (!movesBaseline(decision) || c.baseline == nil || sameWords(c.baseline, latest.document)) {
		return nil
	}
	if decision.Verdict == change.Changed && c.baseline != nil && sameWords(c.baseline, latest.document) && c.baseline.Hash() == latest.seen.DocumentHash {
		return nil // the news came from an edit of the line, such as a new below=
	}
	page := latest.page
	version := archive.Version{
		Time: c.began, URL: page.URL, ContentType: page.ContentType, Cut: page.Cut, Summary: summary(decision),
	}
	added, err := archive.Add(ctx, c.checker.Store, c.Watch.ID, c.checker.KeepVersions, version, page.Body, c.Watch.Status.Started.IsZero())
	if err != nil {
		return c.abortOn(err)
	}
	c.Writes, c.writesSize, latest.version = append(c.Writes, added.Write), c.writesSize+added.Size, added.Number
	if !movesBaseline(decision) {
		return c.keepBaselineBytes(ctx)
	}
	return nil
}

// sameWords compares the text of pages, and the titles of items. It leaves out
// addresses and items' bodies, where tokens and counters change at every download.
func sameWords(a, b *document.Document) bool {
	return slices.EqualFunc(a.Blocks, b.Blocks, func(x, y document.Block) bool { return x.Text == y.Text }) &&
		slices.EqualFunc(a.Items, b.Items, func(x, y document.Item) bool { return x.Title == y.Title })
}

func summary(decision change.Decision) string {
	if decision.Verdict != change.Changed || len(decision.News) == 0 {
		return ""
	}
	title := plain.Cut(decision.News[len(decision.News)-1].Title, maxSummary)
	if more := len(decision.News) - 1; more > 0 {
		return fmt.Sprintf("%s (and %d more)", title, more)
	}
	return title
}
