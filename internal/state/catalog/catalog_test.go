package catalog

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pagefeed/hashstore"
)

func TestTheSameNewsShowsOnce(t *testing.T) {
	const page, post = "https://example.org/news", "https://example.org/post"
	item := func(watchID int64, title, link string) hashstore.Entry {
		return hashstore.Entry{WatchID: watchID, Feed: fmt.Sprint("feed", watchID), Category: hashstore.Item, Title: title, Link: link}
	}
	change := func(watchID int64, title, html string) hashstore.Entry {
		e := item(watchID, title, fmt.Sprint(page, "#:~:text=", watchID))
		e.Category, e.HTML = hashstore.Changed, html
		return e
	}
	const open, closed = "<del>Closed</del><ins>Open</ins>", "<del>Open</del><ins>Closed</ins>"
	sameFeed, nextWeek := change(2, "b", open), change(2, "b", open)
	sameFeed.Feed, nextWeek.Time = "feed1", time.Time{}.AddDate(0, 0, 7)
	for _, c := range []struct {
		name    string
		entries []hashstore.Entry
		want    string
	}{
		{"a longer title and tracking", []hashstore.Entry{item(1, "Clocks go back", post), item(2, "Clocks Go Back | Town", "http://www.example.org/post/?utm_source=x")}, "Clocks go back[feed2]"},
		{"two articles with one link", []hashstore.Entry{item(1, "Get Foo 2 now", post), item(2, "Get Bar 2 now", post)}, "Get Foo 2 now[] Get Bar 2 now[]"},
		{"a title of one word", []hashstore.Entry{item(1, "Foo", post), item(2, "Foo 2 is out", post)}, "Foo[] Foo 2 is out[]"},
		{"another query", []hashstore.Entry{item(1, "a", post+"?id=1"), item(2, "a", post+"?id=2")}, "a[] a[]"},
		{"another part of a page", []hashstore.Entry{item(1, "a", post+"#v1"), item(2, "a", post+"#v2")}, "a[] a[]"},
		{"no links", []hashstore.Entry{item(1, "a", ""), item(2, "a", "")}, "a[] a[]"},
		{"one link for all of a feed", []hashstore.Entry{item(1, "a", post), item(1, "b", post), item(1, "b", post)}, "a[] b[] b[]"},
		{"one change in other context", []hashstore.Entry{change(1, "a", "<p>Hall</p>"+open), change(2, "b", `<del>Closed</del><ins><a href="x">Open</a></ins>`)}, "a[feed2]"},
		{"one page twice in a feed", []hashstore.Entry{change(1, "a", open), sameFeed}, "a[]"},
		{"two changes of one page", []hashstore.Entry{change(1, "a", open), change(2, "b", closed)}, "a[] b[]"},
		{"a change that comes again", []hashstore.Entry{change(1, "a", open), change(2, "b", open), change(1, "c", open), change(2, "d", open)}, "a[feed2] c[feed2]"},
		{"the same change next week", []hashstore.Entry{change(1, "a", open), nextWeek}, "a[] b[]"},
	} {
		var got []string
		for _, story := range Stories(c.entries) {
			got = append(got, fmt.Sprintf("%s%v", story.Title, story.AlsoIn))
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestUnreachableSince(t *testing.T) {
	at := func(hour int) time.Time { return time.Date(2026, 3, 1, hour, 0, 0, 0, time.UTC) }
	answered := func(hour int) *hashstore.Watch { return &hashstore.Watch{Status: hashstore.Status{Checked: at(hour)}} }
	silent := func(hour int) *hashstore.Watch {
		return &hashstore.Watch{Status: hashstore.Status{Checked: at(12), Unreachable: true, UnreachableSince: at(hour)}}
	}
	for name, c := range map[string]struct {
		watches []*hashstore.Watch
		want    time.Time
	}{
		"nothing checked":                {[]*hashstore.Watch{{}}, time.Time{}},
		"all silent, one for long":       {[]*hashstore.Watch{silent(1), silent(9), silent(9), {}}, at(9)},
		"a weekly watch was not tried":   {[]*hashstore.Watch{answered(1), silent(9), silent(9)}, at(9)},
		"dead hosts beside a living one": {[]*hashstore.Watch{answered(11), silent(9), silent(9)}, time.Time{}},
		"the last two checks failed":     {[]*hashstore.Watch{answered(8), answered(8), silent(9), silent(9)}, time.Time{}},
	} {
		if got := UnreachableSince([]Feed{{Watches: c.watches}}); !got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
