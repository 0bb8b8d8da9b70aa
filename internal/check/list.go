package check

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"pagefeed/filter"
	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/change/items"
	"pagefeed/internal/check/follow"
	"pagefeed/internal/document"
	"pagefeed/internal/entry"
	"pagefeed/internal/read/list"
)

// readList gives the download of a list its document, with the items of further pages.
// It leaves other pages alone, and a list that is as it was.
func (c *check) readList(ctx context.Context, latest *download) error {
	o := c.line.Options
	if o.Filter.Mode != filter.ModeItems && o.Filter.Item == "" {
		return nil
	}
	memory := c.listMemory()
	if latest.notModified || !memory.WantsMore(o.Pages) && bodyHash(latest.page) == c.previous.BodyHash {
		return nil
	}
	c.startReading()
	earlier, known, err := c.earlierList(ctx, latest)
	if err != nil {
		return err
	}
	followed, err := follow.Read(latest.page, earlier, memory, o.Filter)
	if err != nil {
		return err
	}
	err = followed.ReadFurther(o.Pages, follow.Source{
		Get: func(address string) (document.Page, error) {
			request := c.request
			request.URL = address
			return c.getFurther(ctx, request)
		},
		Known: func(doc *document.Document) []bool {
			return items.Known(items.Input{Baseline: followed.Baseline, Latest: doc, Memory: known, Now: c.began})
		},
	})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		c.checker.Log.Warn().Err(err).Str("url", c.line.URL).Msg("a further page of the list cannot be read; the next check tries again")
	}
	c.list, latest.page, latest.document = followed, followed.Page, followed.Latest
	latest.seen.List, latest.seen.DocumentHash = followed.Memory, followed.Latest.Hash()
	c.previous.BodyHash = "" // it is the document that tells whether further pages have changed
	if followed.Memory.WantsMore(o.Pages) {
		latest.seen.ETag, latest.seen.LastModified = "", ""
	}
	return nil
}

// listMemory returns what is remembered of the list. It outlasts a new release, and edits of options that read no page.
func (c *check) listMemory() follow.Memory {
	var last seen
	_ = json.Unmarshal(c.Watch.Status.Seen, &last) // without it, the list is chosen anew
	return last.List.For(shortHash(fmt.Sprint(c.line.URL, c.line.Options.Filter)))
}

// earlierList returns the baseline, and the memory of items.
func (c *check) earlierList(ctx context.Context, latest *download) (earlier follow.Earlier, known []byte, err error) {
	if c.Watch.Status.Started.IsZero() {
		return earlier, nil, nil
	}
	// What is damaged is for the decision to report.
	if old, ok, _ := c.loadBody(ctx, baselinePart); ok && old.Browser == c.line.Options.Browser {
		page := old.page(latest.page.URL)
		earlier.Page = &page
		earlier.Document, _ = c.readBaseline(ctx, old, latest.page.URL)
	}
	known, _ = c.loadPart(ctx, memoryPart)
	return earlier, known, c.Aborted
}

// completeItems finishes the entries of new items: it tells backlog from news, gets the full text, and dates them.
func (c *check) completeItems(ctx context.Context, decision *change.Decision) error {
	if c.list != nil && c.list.Backlog > 0 && decision.Verdict == change.Changed {
		if c.Entries = c.markBacklog(c.Entries); !slices.ContainsFunc(c.Entries, func(e hashstore.Entry) bool { return !e.Backlog }) {
			decision.Verdict, decision.News = change.Unchanged, nil
		}
	}
	if c.line.Options.Full {
		c.addArticles(ctx)
	}
	for i := range c.Entries {
		c.Entries[i].Backlog = c.Entries[i].Backlog && !c.awaitedFirstItems()
		dateAsFound(&c.Entries[i])
	}
	return ctx.Err()
}

// awaitedFirstItems reports whether the page has had no list since it was added, as a jobs page with no
// openings has none. Its first items are then news. One such check may have been a fault of the site.
func (c *check) awaitedFirstItems() bool {
	last := c.Watch.Status
	return last.Started.IsZero() && last.Failures > 1 && strings.Contains(last.Error, list.ErrNoList.Error()) && !Edited(&c.Watch)
}

// markBacklog marks the items that are seen only because pages= was raised, and keeps as many as a first check would.
func (c *check) markBacklog(entries []hashstore.Entry) []hashstore.Entry {
	older := c.list.Latest.Items[len(c.list.Latest.Items)-c.list.Backlog:]
	places := map[[2]string]int{}
	for i := range older {
		places[[2]string{entry.ItemTitle(&older[i]), cmp.Or(older[i].Link, c.line.URL)}] = i + 1
	}
	place := func(e hashstore.Entry) int { return places[[2]string{e.Title, e.Link}] } // 0 for news
	for i, e := range entries {
		entries[i].Backlog = place(e) > 0
	}
	slices.SortStableFunc(entries, func(a, b hashstore.Entry) int { return place(b) - place(a) })
	return slices.DeleteFunc(entries, func(e hashstore.Entry) bool { return place(e) > c.checker.Backlog })
}

// longPast is the age at which readers would sort an item far down, or file it as read.
const longPast = 14 * day

// dateAsFound moves the date of news that is dated long ago into its body.
func dateAsFound(e *hashstore.Entry) {
	if !e.Backlog && !e.Published.IsZero() && e.Time.Sub(e.Published) > longPast {
		e.HTML, e.Published = paragraph("Dated "+e.Published.Format("2 January 2006")+".")+e.HTML, time.Time{}
	}
}
