package editor

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"pagefeed/hashstore"
	"pagefeed/internal/monitor"
)

func TestOnePressOverrulesTheNoiseRules(t *testing.T) {
	site := newSite(t)
	page := func(tip, queue, views int, above string) string {
		return fmt.Sprintf(`<!doctype html><h1>Hall</h1>%s<p>The hall can be hired for weddings, fairs and concerts on every day of the week.</p>
			<div class=tip><p>Tip %d</p></div><p>People waiting: %d</p><p>%d views</p><p>Ask at the desk for the key and for the rules of the house.</p>`, above, tip, queue, views)
	}
	r := newRig(t, "* ["+site.put("/hall", page(1, 1, 101, ""))+" Hall]\n")
	options := r.monitor.Options
	options.KeepVersions = 10
	archiving := monitor.New(options)
	check := func(body string) (entries []hashstore.Entry) {
		t.Helper()
		site.put("/hall", body)
		before, err := options.Store.Entries(t.Context(), hashstore.EntryQuery{NewsOnly: true})
		must(t, err)
		watches, err := options.Store.Watches(t.Context(), hashstore.WatchQuery{})
		must(t, err)
		for _, w := range watches {
			_, err := archiving.CheckNow(t.Context(), w.ID)
			must(t, err)
		}
		after, err := options.Store.Entries(t.Context(), hashstore.EntryQuery{NewsOnly: true})
		must(t, err)
		return after[len(before):]
	}
	check(page(1, 1, 101, ""))
	entries := check(page(2, 2, 107, ""))
	screen := r.open(fmt.Sprint("/edit/watch?id=", entries[0].WatchID)).follow("News or noise").
		want(http.StatusOK, ".change", "Tip 2", "People waiting: 2").want(http.StatusOK, ".held", "107 views")
	if strings.Contains(screen.text(".change"), "views") {
		t.Error("what the entry left out is offered")
	}
	screen = screen.press("Ignore changes here").want(http.StatusOK, ".change", "Ignored").press("Ignore changes here")
	if list := r.list(); strings.Count(list, "ignore=") != 2 || strings.Contains(list, "nth") {
		t.Fatalf("the list is %s", list)
	}
	if entries := check(page(3, 3, 108, "<p>Closed on Monday</p>")); len(entries) != 1 || strings.Count(entries[0].HTML, "<ins>") != 1 {
		t.Fatalf("want only the notice, got %+v", entries)
	}

	screen.press("Report changes here").want(http.StatusOK, ".notice", "second link")
	check(page(3, 3, 108, "<p>Closed on Monday</p>"))
	if entries := check(page(4, 4, 109, "<p>Closed on Monday</p>")); len(entries) != 1 || !strings.Contains(entries[0].HTML, "109") || entries[0].Feed != "hall" {
		t.Fatalf("want the views in the same feed, got %+v from %s", entries, r.list())
	}

	check(page(4, 4, 110, "<p>Shut</p><p>Closed on Monday</p>"))
	for range 3 {
		check(page(4, 4, 110, "<p>Closed on Monday</p>"))
	}
	removal := r.open(fmt.Sprint("/edit/noise?id=", entries[0].WatchID)).text(".change:first-of-type")
	if !strings.Contains(removal, "Shut')") {
		t.Errorf("a line that has gone is not named by its words: %s", removal)
	}
}
