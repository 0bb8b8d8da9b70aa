package feedfile

import (
	"bytes"
	"encoding/xml"
	"errors"
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pagefeed/hashstore"
	"pagefeed/internal/state/catalog"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line may choose another
		panic(err)
	}
	os.Exit(m.Run())
}

var found = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)

func sample() Feed {
	return Feed{
		ID: "urn:x:feed", Name: "blog", Title: "Blog", Subtitle: "About <entry>", Link: "https://blog.example/", Self: "https://example.org/feeds/blog", Created: found,
		Entries: []hashstore.Entry{
			{ID: "urn:x:2", Category: hashstore.Changed, Time: found, Title: "a & b", HTML: "<pre>one\r\n\ttwo ]]></pre>"},
			{ID: "urn:x:1", Category: hashstore.Item, Backlog: true, Time: found, Published: found.Add(-time.Hour), Title: "Post", Link: "https://blog.example/1",
				Author: "The editors", Enclosures: []hashstore.Enclosure{{URL: "https://blog.example/1.mp3", Type: "audio/mpeg", Length: 9}, {URL: "https://blog.example/1.pdf"}}},
		},
	}
}

func wellFormed(document []byte) error {
	for decoder := xml.NewDecoder(bytes.NewReader(document)); ; {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

func TestAnyTextIsWellFormed(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"\x00", "\b", "\ufffe", "\uffff", "\xff", "\xed\xa0\x80", "]]>", "<!--", "<entry>", "&", "&#8;", `"`, "\n"})
	pieces := rapid.SliceOfN(rapid.OneOf(awkward, rapid.String()), 0, 6)
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return strings.Join(pieces.Draw(t, "text"), "") }
		feed := Feed{ID: "urn:" + text(), Name: text(), Title: text(), Subtitle: text(), Link: text(), Self: text(), Entries: []hashstore.Entry{{
			ID: "urn:" + text(), Category: hashstore.Item, Time: found, Published: time.Unix(rapid.Int64Range(-1e12, 1e12).Draw(t, "date"), 0),
			Title: text(), FeedTitle: text(), Link: text(), Author: text(), HTML: text(), Enclosures: []hashstore.Enclosure{{URL: text(), Type: text()}},
		}}}
		listed := catalog.Feed{Feed: hashstore.Feed{Name: text(), Title: text()}, Watches: []*hashstore.Watch{{
			Listing: hashstore.Listing{URL: text(), Groups: []hashstore.Group{{Title: text()}}},
		}}}
		atom, atomErr := feed.Atom()
		rss, rssErr := feed.RSS()
		opml, opmlErr := OPML("https://example.org/", []catalog.Feed{listed})
		if err := errors.Join(atomErr, rssErr, opmlErr, wellFormed(atom), wellFormed(rss), wellFormed(opml)); err != nil {
			t.Fatal(err)
		}
		if read, ok := Parse(atom); !ok || len(read.Entries) != 1 {
			t.Fatalf("cannot read back:\n%s", atom)
		}
	})
}

func TestParseGivesBackWhatWasWritten(t *testing.T) {
	want := sample()
	atom, err := want.Atom()
	if err != nil {
		t.Fatal(err)
	}
	got, _ := Parse(atom)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("Parse (-want +got):\n%s", diff)
	}
}

func TestDate(t *testing.T) {
	earlier, lately := found.AddDate(-3, 0, 0), found.AddDate(0, 0, -3)
	for name, c := range map[string]struct {
		published, want time.Time
		backlog         bool
		content         string
	}{
		"none":          {want: found},
		"its own":       {published: lately, want: lately},
		"old backlog":   {published: earlier, want: earlier, backlog: true},
		"old news":      {published: earlier, want: found, content: earlier.Format("<p><i>Dated 2 January 2006</i></p>\n")},
		"in the future": {published: found.AddDate(9000, 0, 0), want: found},
		"the year 26":   {published: found.AddDate(-2000, 0, 0), want: found},
	} {
		e := hashstore.Entry{Time: found, Published: c.published, Backlog: c.backlog}
		if !Date(e).Equal(c.want) || Content(e) != c.content {
			t.Errorf("%s: got %v and %q, want %v and %q", name, Date(e), Content(e), c.want, c.content)
		}
	}
}

func TestTheLimitIsOnTheFile(t *testing.T) {
	entry := hashstore.Entry{ID: "urn:x", Time: found, HTML: strings.Repeat(`<td a="1">&amp;</td>`+"\n", 5000)}
	feed := Feed{Entries: Fit(slices.Repeat([]hashstore.Entry{entry}, 124))}
	for _, encode := range []func() ([]byte, error){feed.Atom, feed.RSS} {
		if file, err := encode(); err != nil || len(file) > MaxSize || len(file) < MaxSize*3/4 {
			t.Errorf("%d entries make %d bytes (%v)", len(feed.Entries), len(file), err)
		}
	}
}

func TestTheChannelsLinkIsAbsoluteWithNoBaseURL(t *testing.T) {
	feeds := []catalog.Feed{{Watches: []*hashstore.Watch{{Listing: hashstore.Listing{URL: "https://me:secret@shop.example/"}}}}}
	for want, feeds := range map[string][]catalog.Feed{"<link>https://shop.example/</link>": feeds, "<link>about:blank</link>": nil} {
		if rss, err := New(catalog.All("urn:x", feeds), "", nil).RSS(); err != nil || !strings.Contains(string(rss), want) {
			t.Errorf("no %s in %s (%v)", want, rss, err)
		}
	}
}

func TestPublic(t *testing.T) {
	for link, want := range map[string]string{
		"https://user:p@ss@example.org/a": "https://example.org/a",
		"https://example.org/@user":       "https://example.org/@user",
		"https://example.org?to=a@b":      "https://example.org?to=a@b",
		"mailto:a@example.org":            "mailto:a@example.org",
	} {
		if got := Public(link); got != want {
			t.Errorf("Public(%q) = %q, want %q", link, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	atom, err := sample().Atom()
	if err != nil {
		f.Fatal(err)
	}
	f.Add(atom)
	f.Add(atom[:len(atom)/2])
	f.Add([]byte("<feed><generator>pagefeed</generator><id>x</id><entry/></feed>"))
	f.Fuzz(func(t *testing.T, data []byte) {
		feed, _ := Parse(data)
		again, err := feed.RSS()
		if err = errors.Join(err, wellFormed(again)); err != nil {
			t.Fatal(err)
		}
	})
}
