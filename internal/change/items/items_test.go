package items_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/change/items"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// itemWatch plays the monitor's part: it keeps a body and the memory between checks.
type itemWatch struct {
	t        *testing.T
	url      string
	options  watch.Options
	backlog  int
	now      time.Time
	baseline []byte
	memory   []byte
}

func newItemWatch(t *testing.T, o watch.Options) *itemWatch {
	return &itemWatch{t: t, url: "https://example.org/", options: o, backlog: 50, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
}

func (w *itemWatch) check(body string) change.Decision {
	w.t.Helper()
	extract := func(body []byte) *document.Document {
		doc, err := filter.Extract(document.Page{URL: w.url, ContentType: "text/html; charset=utf-8", Body: body}, w.options.Filter)
		if err != nil {
			w.t.Fatal(err)
		}
		return doc
	}
	w.now = w.now.Add(time.Hour)
	in := change.Input{Latest: extract([]byte(body)), Memory: w.memory, Options: w.options, URL: w.url, Now: w.now, Backlog: w.backlog}
	if w.baseline != nil {
		in.Baseline = extract(w.baseline)
	}
	decision, err := change.Decide(in)
	if err != nil || decision.Baseline != change.TakeLatest {
		w.t.Fatalf("got %+v, %v", decision, err)
	}
	w.baseline, w.memory = []byte(body), decision.Memory
	return decision
}

// expect checks a body and wants news with these titles, oldest first.
func (w *itemWatch) expect(body string, titles ...string) change.Decision {
	w.t.Helper()
	decision := w.check(body)
	var got []string
	for _, news := range decision.News {
		got = append(got, news.Title)
	}
	if !slices.Equal(got, titles) {
		w.t.Errorf("got news %q, want %q", got, titles)
	}
	return decision
}

// rssOf makes a feed of items written "id|link|title|text|day of January".
func rssOf(items ...string) string {
	var out strings.Builder
	for _, item := range items {
		out.WriteString("<item>")
		for i, value := range strings.Split(item, "|") {
			if value != "" {
				fmt.Fprintf(&out, []string{`<guid isPermaLink="false">%s</guid>`, "<link>https://example.org/%s</link>", "<title>%s</title>",
					"<description>%s</description>", "<pubDate>%s Jan 2025 00:00:00 GMT</pubDate>"}[i], value)
			}
		}
		out.WriteString("</item>")
	}
	return `<rss version="2.0"><channel><title>Feed</title>` + out.String() + "</channel></rss>"
}

func TestFeedItemIdentity(t *testing.T) {
	type items = []string
	for _, c := range []struct {
		name                string
		options             watch.Options
		before, after, want items
	}{
		{name: "a new id", before: items{"1|a|A"}, after: items{"3|c|C", "2|b|B", "1|a|A"}, want: items{"B", "C"}},
		{name: "all but the id is edited", before: items{"1|a|A|x|01"}, after: items{"1|b|B|y|02"}},
		{name: "reordered", before: items{"1||A", "2||B"}, after: items{"2||B", "1||A"}},
		{name: "no id, title edited", before: items{"|a|A"}, after: items{"|b|B", "|a|A2"}, want: items{"B"}},
		{name: "no id and no link", before: items{"||A|x", "|||y"}, after: items{"|||y", "||A|z", "||A|x"}, want: items{"A"}},
		{name: "no id and one link for all", before: items{"|s|B", "|s|A"}, after: items{"|s|C", "|s|B"}, want: items{"C"}},
		{name: "one link for all, text edited", before: items{"|s|B|x", "|s|A"}, after: items{"|s|B|y", "|s|A"}},
		{name: "one id for all", before: items{"1|b|B", "1|a|A"}, after: items{"1|c|C", "1|b|B"}, want: items{"C"}},
		{name: "listed twice", before: items{"1|a|A"}, after: items{"2|b|B|x", "2|b|B|y", "2|b|B|x", "1|a|A"}, want: items{"B"}},
		{name: "ids change", before: items{"1|a|A", "2|b|B"}, after: items{"5|c|C", "3|a|A", "4|b|B"}, want: items{"C"}},
		{name: "the only id changes", before: items{"1|a|A|x"}, after: items{"2|a|A|x"}},
		{name: "ids and links change", before: items{"1|a?1|A", "2|b?1|B"}, after: items{"3|a?2|A", "4|b?2|B"}},
		{name: "ids and dates change", before: items{"1|a|A|x|01", "2|b|B|y|01"}, after: items{"3|a|A|x|02", "4|b|B|z|02"}},
		{name: "the same words on another day", before: items{"2|s|Up|ok|02", "1|s|Up|ok|01"}, after: items{"3|s|Up|ok|03", "2|s|Up|ok|02"}, want: items{"Up"}},
		{name: "the same words on other days", before: items{"2|s|Up|ok|02", "1|s|Up|ok|01"}, after: items{"4|s|Up|ok|04", "3|s|Up|ok|03"}, want: items{"Up", "Up"}},
		{name: "ids appear", before: items{"|a|A"}, after: items{"1|a|A"}},
		{name: "dates give the order", before: items{"1||A||01"}, after: items{"2||B||02", "4||D||04", "3||C||03"}, want: items{"B", "C", "D"}},
		{name: "it grows at the end", before: items{"1||A"}, after: items{"1||A", "2||B", "3||C"}, want: items{"B", "C"}},
		{name: "id=guid", options: watch.Options{ID: "guid"}, before: items{"1|a|A"}, after: items{"2|a|A"}, want: items{"A"}},
		{name: "id=link", options: watch.Options{ID: "link"}, before: items{"1|a|A"}, after: items{"2|a|B", "3|a|C", "1|d|D"}, want: items{"D"}},
		{name: "id=title", options: watch.Options{ID: "title"}, before: items{"1|a|A"}, after: items{"2|b|A", "1|a|B"}, want: items{"B"}},
		{name: "updates=yes", options: watch.Options{Updates: true}, before: items{"1||A||02", "2||B||02", "3||C"},
			after: items{"1||A||03", "2||B||01", "3||C||01"}, want: items{"A"}},
		{name: "when=", options: watch.Options{When: "Berlin"}, before: items{"1||Berlin"}, after: items{"3||C|in Berlin", "2||Paris", "1||Berlin"}, want: items{"C"}},
		{name: "unless=", options: watch.Options{Unless: "^Ad"}, before: items{"1||A"}, after: items{"3||C", "2||Advert", "1||A"}, want: items{"C"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newItemWatch(t, c.options)
			w.check(rssOf(c.before...))
			w.expect(rssOf(c.after...), c.want...)
			w.expect(rssOf(c.after...))
			w.expect(rssOf(c.before...))
			w.expect(rssOf(c.after...))
		})
	}
}

func TestBacklogIsTheNewestItems(t *testing.T) {
	for name, feed := range map[string]string{
		"newest first": rssOf("3||C", "2||B", "1||A"),
		"oldest first": rssOf("1||A||01", "2||B||02", "3||C||03"),
	} {
		t.Run(name, func(t *testing.T) {
			w := newItemWatch(t, watch.Options{})
			w.backlog, w.memory = 2, []byte("the memory of the page rules")
			if d := w.expect(feed, "B", "C"); d.Verdict != change.Started || !d.News[0].Backlog || d.News[0].Link != w.url {
				t.Errorf("got %+v", d)
			}
			if d := w.expect(feed); d.Verdict != change.Unchanged {
				t.Errorf("the next check gives %+v", d)
			}
			w.baseline = nil
			if d := w.expect(feed); d.Verdict != change.Started {
				t.Errorf("starting again gives %+v", d)
			}
		})
	}
}

func TestItemMemoryIsBoundedAndKeepsWhatIsListed(t *testing.T) {
	w := newItemWatch(t, watch.Options{})
	for round := range 15 {
		items := []string{"pinned||Pinned"}
		for i := range 200 {
			items = append(items, fmt.Sprintf("%d-%d||Item %[1]d-%[2]d", round, i))
		}
		w.now = w.now.AddDate(0, 2, 0)
		if news := w.check(rssOf(items...)).News; round > 0 && len(news) != 200 {
			t.Fatalf("round %d has %d new items", round, len(news))
		}
	}
	if marks := items.Remembered(w.memory); marks != 201+items.MostDeparted {
		t.Errorf("%d items are remembered", marks)
	}
	w.now = w.now.AddDate(3, 0, 0)
	w.expect(rssOf())
	w.expect(rssOf("pinned||Pinned"))
}

func TestLongFeedSurvivesBeingEmpty(t *testing.T) {
	const many = 2 * items.MostDeparted
	var items []string
	for i := range many {
		items = append(items, fmt.Sprintf("%d||Item %[1]d", i))
	}
	w := newItemWatch(t, watch.Options{})
	w.check(rssOf(items...))
	w.expect(rssOf())
	w.expect(rssOf())
	w.expect(rssOf(items...))
}

func TestEditOfIDOrWhenReportsNothingOld(t *testing.T) {
	w := newItemWatch(t, watch.Options{When: "B"})
	w.expect(rssOf("2|b|B", "1|a|A"), "B")
	if d := w.expect(rssOf("3|c|C", "2|b|B")); d.Verdict != change.Noise || len(d.Withheld) != 1 {
		t.Errorf("got %+v", d)
	}
	w.options = watch.Options{ID: "title"}
	w.expect(rssOf("4|d|D", "3|c|C", "2|b|B", "1|a|A"), "D")
}

func FuzzItemMemory(f *testing.F) {
	f.Add([]byte(items.MemoryHeader+strings.Repeat("x", 56)), "Release 2.4.1 (3 comments)", "Relaese 2.4.1")
	f.Add([]byte("{}"), "", "第3回")
	f.Add([]byte{}, "0", "")
	f.Fuzz(func(t *testing.T, memory []byte, one, other string) {
		list := func(text string) *document.Document {
			return &document.Document{Kind: document.KindList, Items: []document.Item{{Title: "First"}, {Title: text, Text: text, HTML: text}}}
		}
		first, err := change.Decide(change.Input{Baseline: list(one), Latest: list(other), Memory: memory})
		if err != nil {
			t.Fatal(err)
		}
		if again, err := change.Decide(change.Input{Baseline: list(other), Latest: list(other), Memory: first.Memory}); err != nil || len(again.News) > 0 {
			t.Errorf("the same list again gives %+v, %v", again.News, err)
		}
	})
}
