package check

import (
	"cmp"
	"context"
	"fmt"
	"html"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pagefeed/hashstore"
	"pagefeed/internal/change"
	"pagefeed/internal/diff"
	"pagefeed/internal/document"
	"pagefeed/internal/watchlist/duration"
)

func (c *check) addEntries(ctx context.Context, decision change.Decision, doc *document.Document) error {
	var published []hashstore.Entry
	if decision.Verdict == change.Started {
		c.Entries = append(c.Entries, startedEntry(&c.Watch, doc, c.began))
	}
	if decision.Verdict == change.Started && len(decision.News) > 0 {
		// A feed that was read back from its files, or that starts again, has some of its backlog already.
		var err error
		if published, err = c.checker.Store.Entries(ctx, hashstore.EntryQuery{FeedID: c.Watch.Listing.FeedID, Private: true}); err != nil {
			return c.abortOn(err)
		}
	}
	for _, news := range decision.News {
		entry := newsEntry(&c.Watch, news, c.began)
		same := func(old hashstore.Entry) bool { return old.Link == entry.Link && old.Title == entry.Title }
		if !entry.Backlog || !slices.ContainsFunc(published, same) {
			c.Entries = append(c.Entries, entry)
		}
	}
	return nil
}

func newsEntry(w *hashstore.Watch, news change.News, now time.Time) hashstore.Entry {
	entry := event(w, hashstore.Changed, now, news.Title, news.HTML)
	entry.Link = cmp.Or(news.Link, entry.Link)
	if item := news.Item; item != nil {
		entry.Category, entry.Backlog = hashstore.Item, news.Backlog
		entry.Title, entry.Author, entry.Published = cmp.Or(news.Title, w.Listing.Title), item.Author, item.Published
		if entry.Published.IsZero() {
			entry.Published = item.Updated
		}
		for _, enclosure := range item.Enclosures {
			entry.Enclosures = append(entry.Enclosures, hashstore.Enclosure(enclosure))
		}
	}
	return entry
}

func startedEntry(w *hashstore.Watch, doc *document.Document, now time.Time) hashstore.Entry {
	body := "<p>Now watching " + anchor(w.Listing.URL) + ". Its changes will appear here.</p>\n"
	if len(doc.Feeds) > 0 {
		body += "<p>The page also offers a feed of its own: " + anchor(doc.Feeds[0]) + "</p>\n"
	}
	if len(doc.Blocks) == 0 && !doc.HasItems() {
		body += paragraph("There is nothing to compare yet. If that is a surprise, choose another part, or add render=browser.")
	}
	if doc.AssumedCharset != "" {
		body += paragraph("The page names no encoding at its start, so it was read as " + doc.AssumedCharset +
			". If its text looks wrong, add charset= to its line.")
	}
	return event(w, hashstore.Started, now, "now watching", body+diff.Excerpt(doc.Blocks))
}

func failingEntry(w *hashstore.Watch, now time.Time) hashstore.Entry {
	return event(w, hashstore.Failing, now, "cannot be checked",
		"<p>Checks of "+anchor(w.Listing.URL)+" have failed since "+moment(w.Status.FailingSince)+".</p>\n"+
			paragraph("The last said: "+w.Status.Error)+
			paragraph("They go on, and any change made meanwhile will be reported once the page is back."))
}

func recoveredEntry(w *hashstore.Watch, now time.Time) hashstore.Entry {
	title, body := "is back", "<p>"+anchor(w.Listing.URL)+" can be checked again.</p>\n"
	if since := w.Status.FailingSince; !since.IsZero() && now.Sub(since) >= time.Second {
		title += " after " + strings.TrimSpace(humanize.RelTime(since, now, "", ""))
		body += paragraph("Its checks had failed since " + moment(since) + ".")
	}
	return event(w, hashstore.Recovered, now, title, body+paragraph("The last failed check said: "+w.Status.Error))
}

func removedEntry(w *hashstore.Watch, now time.Time) hashstore.Entry {
	return event(w, hashstore.Ended, now, "no longer watched",
		"<p>"+anchor(w.Listing.URL)+" left the watchlist on "+moment(w.Listing.Removed)+". If it is listed again, this feed goes on.</p>\n")
}

func givenUpEntry(w *hashstore.Watch, after time.Duration, now time.Time) hashstore.Entry {
	return event(w, hashstore.Ended, now, "given up",
		"<p>Checks of "+anchor(w.Listing.URL)+" have failed for "+duration.Format(after)+", and are paused.</p>\n"+
			paragraph("The last said: "+w.Status.Error)+
			paragraph("To revive the watch, edit its line or run pagefeed check with the feed's name."))
}

func event(w *hashstore.Watch, category hashstore.Category, now time.Time, what, body string) hashstore.Entry {
	return hashstore.Entry{Category: category, Time: now, Title: w.Listing.Title + ": " + what, Link: w.Listing.URL, HTML: diff.LinkRest(body, w.Listing.URL)}
}

func paragraph(text string) string { return "<p>" + html.EscapeString(text) + "</p>\n" }

func anchor(url string) string {
	return fmt.Sprintf(`<a href="%[1]s">%[1]s</a>`, html.EscapeString(url))
}

func moment(t time.Time) string { return t.UTC().Format("2 January 2006, 15:04 UTC") }
