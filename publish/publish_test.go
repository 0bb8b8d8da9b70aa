package publish_test

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/state/values"
	"pagefeed/publish"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestGoldenFiles(t *testing.T) {
	s := sampleSite(t)
	must(t, values.Set(t.Context(), s.store, values.Value{Key: catalog.SiteIDKey, Data: []byte(urn(0, 0))}))
	same(t, "files", s.write(), []string{
		"all.rss", "all.xml", "feeds.opml",
		"feeds/blog.rss", "feeds/blog.xml", "feeds/kettle.rss", "feeds/kettle.xml", "feeds/timetable.rss", "feeds/timetable.xml",
		"groups/reading.rss", "groups/reading.xml", "groups/shopping.rss", "groups/shopping.xml",
		"history/blog.html", "history/kettle.html", "history/timetable.html", "index.html", "pagefeed.css", "status.json",
	})
	for _, file := range []string{"feeds/blog.xml", "feeds/blog.rss", "feeds/kettle.xml", "feeds/timetable.rss", "all.rss", "groups/shopping.xml", "feeds.opml", "status.json"} {
		golden := filepath.Join("testdata", strings.ReplaceAll(file, "/", "-"))
		if *update {
			must(t, os.WriteFile(golden, []byte(s.read(file)), 0o644))
		}
		want, err := os.ReadFile(golden)
		must(t, err)
		same(t, file, s.read(file), string(want))
	}
}

// Each edit must rewrite the files that it concerns and no others, and leave
// what a first pass into an empty directory would give.
func TestWhatAnEditRewrites(t *testing.T) {
	later := start.Add(24 * time.Hour)
	const kettle = "feeds/kettle.rss feeds/kettle.xml "
	status := func(edit func(*hashstore.Status)) func(*site) {
		return func(s *site) { s.check(1, func(r *hashstore.Result) { edit(&r.Watch.Status) }) }
	}
	for name, c := range map[string]struct {
		edit func(*site)
		want string
	}{
		"nothing":              {func(*site) {}, ""},
		"a check with no news": {status(func(s *hashstore.Status) { s.Checked, s.Outcome = later, hashstore.OutcomeNoise }), "status.json"},
		"one failure":          {status(func(s *hashstore.Status) { s.Error, s.Failures, s.FailingSince = "timed out", 1, later }), "status.json"},
		"an outage":            {status(func(s *hashstore.Status) { s.Failing = true }), "history/kettle.html index.html status.json"},
		"a change": {
			func(s *site) {
				s.log(1, hashstore.Entry{Category: hashstore.Changed, Time: later, Title: "Kettle: sold out"})
			},
			"all.rss all.xml " + kettle + "groups/shopping.rss groups/shopping.xml history/kettle.html index.html status.json",
		},
		"a first check": {
			func(s *site) { s.log(3, hashstore.Entry{Category: hashstore.Started, Time: start}) },
			"feeds/timetable.rss feeds/timetable.xml history/timetable.html index.html status.json",
		},
		"something held back": {func(s *site) { s.withhold(1, hashstore.Withheld{Time: later, Rule: "counter"}) }, "history/kettle.html"},
		"a new URL": {
			func(s *site) { s.relist(1, func(l *hashstore.Listing) { l.URL += "2" }) },
			"feeds.opml " + kettle + "history/kettle.html index.html status.json",
		},
		"a second group": {
			func(s *site) { s.relist(1, func(l *hashstore.Listing) { l.Groups = append(l.Groups, reading) }) },
			"groups/reading.rss groups/reading.xml history/kettle.html index.html",
		},
		"a line taken off the list": {
			func(s *site) { s.relist(1, func(l *hashstore.Listing) { l.Removed = later }) },
			"feeds.opml history/kettle.html index.html status.json",
		},
		"a new title": {
			func(s *site) {
				feed := s.feed("blog")
				feed.Title = "BLOG"
				must(s.t, s.store.Arrange(s.t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{feed}}))
			},
			"all.rss all.xml feeds.opml feeds/blog.rss feeds/blog.xml groups/reading.rss groups/reading.xml history/blog.html index.html",
		},
		"lost stamps": {func(s *site) { must(s.t, values.Delete(s.t.Context(), s.store, "publish:site", "publish:stamps")) }, ""},
		"a fresh checkout": {
			func(s *site) {
				for _, file := range s.names() {
					must(s.t, os.Chtimes(s.path(file), later, later))
				}
			}, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := sampleSite(t)
			s.write()
			c.edit(s)
			same(t, "rewritten", strings.Join(s.write(), " "), c.want)
			edited := s.contents()
			s.Dir = t.TempDir()
			s.write()
			same(t, "files", edited, s.contents())
		})
	}
}

func (s *site) withhold(id int64, withheld hashstore.Withheld) {
	s.check(id, func(r *hashstore.Result) {
		r.Watch.Status.Withheld = withheld.Time
		must(s.t, r.Parts.SetWithheld([]hashstore.Withheld{withheld}))
	})
}

func TestUnchangedFeedsAreNotRead(t *testing.T) {
	s := sampleSite(t)
	s.write()
	must(t, publish.Write(t.Context(), s.store, publish.Options{Dir: t.TempDir()})) // as a standby does
	before := s.files()["feeds/kettle.xml"]
	s.put("feeds/kettle.xml", strings.Repeat("x", int(before.Size())))
	must(t, os.Chtimes(s.path("feeds/kettle.xml"), before.ModTime(), before.ModTime()))
	same(t, "rewritten", s.write(), nil)
}

func TestEveryFileIsMended(t *testing.T) {
	s := sampleSite(t)
	s.write()
	whole := s.contents()
	for name, damage := range map[string]func(file string) error{
		"deleted":                os.Remove,
		"emptied by a power cut": func(file string) error { return os.Truncate(file, 0) },
	} {
		for file := range whole {
			must(t, damage(s.path(file)))
			same(t, "rewritten when "+name, s.write(), []string{file})
		}
	}
	must(t, os.RemoveAll(s.Dir))
	s.write()
	same(t, "files", s.contents(), whole)
}

func TestLeftoversGoAndStrangersStay(t *testing.T) {
	s := sampleSite(t)
	s.write()
	strangers := []string{"CNAME", "feeds/mine.xml", "groups/mine.xml", "history/mine.html", "index-old.html"}
	for _, file := range strangers {
		s.put(file, "<feed>not from pagefeed</feed>")
	}
	want := s.names()
	s.put(".pagefeed-1.tmp", "half")
	s.put("feeds/.pagefeed-2.tmp", "half")
	s.write()
	same(t, "files after a pass", s.names(), want)
	must(t, publish.Remove(s.Dir, hashstore.Feed{Name: "mine"}))
	must(t, publish.RemoveAll(s.Dir))
	same(t, "files after RemoveAll", s.names(), strangers)
	must(t, publish.RemoveAll(s.path("missing")))
}

func TestPurge(t *testing.T) {
	s := sampleSite(t)
	s.rename("kettle", "jug")
	s.write()
	feed := s.feed("jug")
	must(t, s.store.Purge(t.Context(), feed.ID))
	must(t, publish.Remove(s.Dir, feed))
	s.write()
	for file, text := range s.contents() {
		for _, trace := range []string{"kettle", "jug", "shopping"} {
			if strings.Contains(strings.ToLower(file+text), trace) {
				t.Errorf("%s still has %q", file, trace)
			}
		}
	}
}

func TestAPurgeReachesEveryDirectory(t *testing.T) {
	s := sampleSite(t)
	s.rename("kettle", "pot")
	s.write()
	s.put("feeds/lost.xml", strings.ReplaceAll(s.read("feeds/pot.xml"), s.feed("pot").ID, urn(9, 9)))
	must(t, catalog.Purge(t.Context(), s.store, []hashstore.Feed{s.feed("pot")}))
	s.write()
	for _, file := range s.names() {
		if strings.Contains(file, "kettle") || strings.Contains(file, "pot") {
			t.Errorf("%s is left", file)
		}
	}
	s.shows("feeds/lost.xml", urn(9, 9))
}

func TestFormerNames(t *testing.T) {
	s := sampleSite(t)
	s.write()
	s.rename("kettle", "jug")
	s.write()
	same(t, "the former address", s.read("feeds/kettle.rss"), s.read("feeds/jug.rss"))
	s.shows("feeds/kettle.xml", urn(1, 1), `href="https://example.org/watch/feeds/jug.xml" rel="self"`)

	s.add("Kettle", "https://other.example/")
	s.write()
	s.shows("feeds/kettle.xml", urn(1, 4))
	same(t, "rewritten once the name is taken", s.write(), nil)
}

func TestBaseURL(t *testing.T) {
	s := sampleSite(t)
	s.add("Café", "https://example.org/")
	s.write()
	s.shows("feeds/café.rss", "https://example.org/watch/feeds/caf%C3%A9.rss")
	id := s.parse("groups/reading.xml").ID

	s.BaseURL = ""
	s.write()
	for file, text := range s.contents() {
		if strings.Contains(file+text, "feeds.opml") || strings.Contains(text, `rel="self"`) {
			t.Errorf("%s needs a base URL", file)
		}
	}
	same(t, "the group's id", s.parse("groups/reading.xml").ID, id)
}

func (s *site) parse(file string) feedfile.Feed {
	s.t.Helper()
	feed, ok := feedfile.Parse([]byte(s.read(file)))
	if !ok {
		s.t.Fatalf("%s is not a feed", file)
	}
	return feed
}

func TestHowManyEntries(t *testing.T) {
	for name, c := range map[string]struct {
		limit, stored int
		gap           time.Duration
		size, want    int
	}{
		"fewer than the limit":     {limit: 5, stored: 3, gap: 72 * time.Hour, want: 3},
		"a slow feed":              {limit: 5, stored: 20, gap: 24 * time.Hour, want: 5},
		"the default":              {stored: 60, gap: 24 * time.Hour, want: 50},
		"a busy feed":              {limit: 5, stored: 100, gap: time.Hour, want: 49},
		"a burst":                  {limit: 5, stored: 206, want: 206},
		"a burst of large entries": {limit: 2, stored: 4, size: 3 << 20, want: 2},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.Entries = c.limit
			var entries []hashstore.Entry
			for i := range c.stored {
				entries = append(entries, hashstore.Entry{Category: hashstore.Changed, Time: start.Add(time.Duration(i) * c.gap), Title: fmt.Sprint(i)})
				if c.size > 0 {
					entries[i].HTML = strings.Repeat("x", c.size)
				}
			}
			s.log(s.add("Page", "https://example.org/"), entries...)
			s.write()
			for _, file := range []string{"feeds/page.xml", "all.xml"} {
				same(t, "entries in "+file, strings.Count(s.read(file), "<entry>"), c.want)
			}
			s.shows("feeds/page.xml", fmt.Sprintf("<title>%d</title>", c.stored-1))
			same(t, "pointer to older entries", strings.Contains(s.read("history/page.html"), "older entries"), c.want < c.stored)
		})
	}
}

func TestTwoWritersAtOnce(t *testing.T) {
	state, dir := filepath.Join(t.TempDir(), "state.db"), t.TempDir()
	first, second := openSite(t, state, dir), openSite(t, state, dir)
	first.fill()
	var writers sync.WaitGroup
	for _, s := range []*site{first, second} {
		writers.Go(func() {
			for range 5 {
				if err := publish.Write(t.Context(), s.store, s.Options); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for i := range 10 {
		first.log(1, hashstore.Entry{Category: hashstore.Changed, Time: start, Title: fmt.Sprint(i)})
	}
	writers.Wait()
	first.write()
	same(t, "entries", len(first.parse("feeds/kettle.xml").Entries), 12)
	same(t, "rewritten by the other", second.write(), nil)
}

func TestRefusals(t *testing.T) {
	for name, c := range map[string]struct {
		prepare func(*site)
		want    string
	}{
		"no directory":        {func(s *site) { s.Dir = "" }, "--out"},
		"a file in its place": {func(s *site) { s.put("file", ""); s.Dir = s.path("file") }, "--out must be a folder"},
		"another site":        {func(s *site) { s.put("index.html", "<h1>Home</h1>") }, "index.html belongs to another site"},
	} {
		t.Run(name, func(t *testing.T) {
			s := sampleSite(t)
			c.prepare(s)
			if err := publish.Write(t.Context(), s.store, s.Options); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		})
	}
}

func TestOneBadFileSparesTheRest(t *testing.T) {
	s := sampleSite(t)
	s.put("feeds/blog.xml/in-the-way", "")
	if err := publish.Write(t.Context(), s.store, s.Options); err == nil || !strings.Contains(err.Error(), "cannot write "+s.path("feeds/blog.xml")) {
		t.Errorf("got %v, want an error that names the file", err)
	}
	s.shows("feeds/kettle.xml", "38.50")
	must(t, os.RemoveAll(s.path("feeds/blog.xml")))
	same(t, "rewritten", s.write(), []string{"feeds/blog.rss", "feeds/blog.xml"})
}

func TestCancelled(t *testing.T) {
	s := sampleSite(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := publish.Write(ctx, s.store, s.Options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want the context's error", err)
	}
}

func TestEmptyState(t *testing.T) {
	s := newSite(t)
	s.write()
	s.shows("index.html", "Nothing is watched yet")
	same(t, "status.json is JSON", json.Valid([]byte(s.read("status.json"))), true)
	same(t, "entries", len(s.parse("all.xml").Entries), 0)
	must(t, publish.RemoveAll(s.Dir))
	same(t, "files left", s.names(), nil)
}

func TestPasswordsInURLsAreNotPublished(t *testing.T) {
	s := newSite(t)
	const link = "https://user:hunter2@example.org/a@b"
	s.log(s.add("Page", link), hashstore.Entry{Category: hashstore.Changed, Time: start, Link: link, Enclosures: []hashstore.Enclosure{{URL: link}}})
	s.write()
	if leak := slices.IndexFunc(s.names(), func(file string) bool { return strings.Contains(s.read(file), "hunter2") }); leak >= 0 {
		t.Errorf("%s holds the password", s.names()[leak])
	}
	s.shows("feeds/page.xml", `href="https://example.org/a@b"`)
}
