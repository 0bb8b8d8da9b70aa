package change

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// How many checks a doubtful change waits.
const shortWait, longWait = 2, 8

// watcher checks a page hour by hour, keeping what Decide asks to have kept.
type watcher struct {
	t           *testing.T
	in          Input
	contentType string
	downloads   int
	last        Decision
}

func newWatcher(t *testing.T, o filter.Options) *watcher {
	start := time.Date(2026, time.March, 9, 9, 0, 0, 0, time.UTC)
	return &watcher{t: t, contentType: "text/html; charset=utf-8", in: Input{URL: "https://example.org/", Now: start, Options: watch.Options{Filter: o}}}
}

func (w *watcher) download(body string) *document.Document {
	w.t.Helper()
	w.downloads++
	doc, err := filter.Extract(document.Page{URL: w.in.URL, ContentType: w.contentType, Body: []byte(body)}, w.in.Options.Filter)
	if err != nil {
		w.t.Fatal(err)
	}
	return doc
}

// try makes one check, calling serve for each download.
func (w *watcher) try(serve func() string) (Decision, error) {
	w.t.Helper()
	w.in.Now = w.in.Now.Add(time.Hour)
	var second *document.Document
	w.in.Date, w.in.Latest = w.in.Now, w.download(serve())
	w.in.Again = func() *document.Document {
		second = w.download(serve())
		return second
	}
	decision, err := Decide(w.in)
	if err != nil {
		return decision, err
	}
	w.last, w.in.Memory = decision, decision.Memory
	w.in.Baseline = []*document.Document{KeepBaseline: w.in.Baseline, TakeLatest: w.in.Latest, TakeAgain: second}[decision.Baseline]
	return decision, nil
}

// poll makes a check that must not fail, and returns its entry, if any.
func (w *watcher) poll(serve func() string) string {
	w.t.Helper()
	decision, err := w.try(serve)
	if err != nil {
		w.t.Fatal(err)
	}
	if decision.Verdict != Changed {
		return ""
	}
	if decision.News[0].HTML == "" {
		w.t.Fatal("the entry is empty")
	}
	return decision.News[0].HTML
}

// check makes a check whose downloads get the bodies in turn, the last one for good.
func (w *watcher) check(bodies ...string) string {
	w.t.Helper()
	return w.poll(func() string {
		body := bodies[0]
		bodies = bodies[min(1, len(bodies)-1):]
		return body
	})
}

func (w *watcher) wantQuiet(bodies ...string) {
	w.t.Helper()
	if entry := w.check(bodies...); entry != "" {
		w.t.Fatalf("unwanted entry:\n%s", entry)
	}
}

func (w *watcher) wantNews(words string, bodies ...string) string {
	w.t.Helper()
	entry := w.check(bodies...)
	if entry == "" || !strings.Contains(entry, words) {
		w.t.Fatalf("want an entry with %q, got %q; withheld: %+v", words, entry, w.last.Withheld)
	}
	return entry
}

func (w *watcher) wantWithheld(r string) {
	w.t.Helper()
	if !slices.ContainsFunc(w.last.Withheld, func(note Withheld) bool { return note.Rule == r && note.Advice != "" }) {
		w.t.Fatalf("want a note from %s, got %+v", r, w.last.Withheld)
	}
}

// libraryPage sets markup amid the steady text of a small site.
func libraryPage(markup string) string {
	return `<title>Town library</title><h1>Town library</h1>
		<p>The library lends books, maps and records to everyone who lives or works in the town, free of charge.</p>` + markup + `
		<p>Loans last three weeks and can be renewed twice, at the desk or by telephone, unless someone is waiting.</p>
		<p>The reading room on the first floor has thirty desks, two scanners and the archive of the local newspaper.</p>`
}
