package feed_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"pagefeed/filter"
	"pagefeed/internal/read/feed"
)

const (
	rssSample = `<?xml version="1.0"?>
<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:content="http://purl.org/rss/1.0/modules/content/">
<channel><title>News &amp; notes</title><image><title>Logo</title></image>
<item><guid isPermaLink="false"> 1 </guid><title>Vec&lt;T&gt; &amp;amp; co</title><link>/posts/1/</link>
<dc:creator>Editor</dc:creator><pubDate>Tue, 03 Mar 2026 11:00:00 +0100</pubDate><description>Short</description>
<content:encoded><![CDATA[<p>See <a href="more">more</a></p><p>of </item></p>]]></content:encoded>
<enclosure url="/1.mp3" type="audio/mpeg" length="12"/></item>
</channel></rss>`
	rdfSample = `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
<channel rdf:about="https://example.org/"><title>News &amp; notes</title><items><rdf:Seq><rdf:li rdf:resource="https://example.org/1"/></rdf:Seq></items></channel>
<item rdf:about="https://example.org/1"><title>One</title><link>https://example.org/1</link><dc:date>2026-03-03T10:00:00Z</dc:date></item>
</rdf:RDF>`
	atomSample = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://example.org/blog/">
<title type="html">News &amp;amp; &lt;b>notes&lt;/b></title><author><name>Editor</name></author>
<entry><id>urn:1</id><title>A &lt;br> tag</title><link href="1"/><link rel="enclosure" href="1.mp3" type="audio/mpeg" length="12"/>
<updated>2026-03-03T10:00:00Z</updated><content type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml"><p>See <img src="a.png"/></p></div></content></entry>
<entry><id>urn:2</id><summary>if a &lt;b then</summary></entry>
</feed>`
	jsonFeedSample = `{"version": "https://jsonfeed.org/version/1.1", "title": "News & notes", "items": [
{"id": 1, "url": "/1", "title": "A <b>", "content_text": "a <b\nc", "tags": "wrong type", "date_published": "2026-03-03T10:00:00Z",
"authors": [null, {"name": "Editor"}], "attachments": [{"url": "/1.mp3", "mime_type": "audio/mpeg", "size_in_bytes": 12}]}]}`
)

func mustReadFeed(t *testing.T, page filter.Page, o filter.Options) *filter.Document {
	t.Helper()
	doc, err := filter.Extract(page, o)
	if err != nil || doc.Kind != filter.KindFeed {
		t.Fatalf("got %+v, %v", doc, err)
	}
	return doc
}

func TestFeedFormats(t *testing.T) {
	date := time.Date(2026, 3, 3, 10, 0, 0, 0, time.UTC)
	episode := func(url string) []filter.Enclosure {
		return []filter.Enclosure{{URL: url, Type: "audio/mpeg", Length: 12}}
	}
	for name, c := range map[string]struct {
		body string
		want []filter.Item
	}{
		"RSS 2.0": {rssSample, []filter.Item{{
			ID: "1", Title: "Vec<T> & co", Link: "https://example.org/posts/1/", Author: "Editor", Published: date, Text: "See more of",
			HTML: `<p>See <a href="https://example.org/posts/1/more">more</a></p><p>of </p>`, Enclosures: episode("https://example.org/1.mp3"),
		}}},
		"RSS 0.91": {`<!DOCTYPE rss SYSTEM "rss-0.91.dtd"><rss version="0.91"><channel><title>News &amp; notes</title>
			<item><title>Caf&eacute;</title><link>javascript:alert(1)</link></item><item><guid>https://example.org/2</guid></item></channel></rss>`,
			[]filter.Item{{Title: "Café"}, {ID: "https://example.org/2", Link: "https://example.org/2"}}},
		"RSS 1.0":  {rdfSample, []filter.Item{{Title: "One", Link: "https://example.org/1", Published: date, Updated: date}}},
		"no items": {`<rss><channel><title>News &amp; notes</title></channel></rss>`, nil},
		"Atom": {atomSample, []filter.Item{{
			ID: "urn:1", Title: "A <br> tag", Link: "https://example.org/blog/1", Author: "Editor", Published: date, Updated: date, Text: "See",
			HTML: `<p>See <img src="https://example.org/blog/a.png"/></p>`, Enclosures: episode("https://example.org/blog/1.mp3"),
		}, {ID: "urn:2", Author: "Editor", Text: "if a <b then", HTML: "if a &lt;b then"}}},
		"JSON Feed": {jsonFeedSample, []filter.Item{{
			ID: "1", Title: "A <b>", Link: "https://example.org/1", Author: "Editor", Published: date, Text: "a <b c",
			HTML: "a &lt;b<br/>c", Enclosures: episode("https://example.org/1.mp3"),
		}}},
	} {
		t.Run(name, func(t *testing.T) {
			doc := mustReadFeed(t, sourcePage("", c.body), filter.Options{})
			if diff := cmp.Diff(&filter.Document{Kind: filter.KindFeed, Title: "News & notes", Items: c.want}, doc); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestItemBodies(t *testing.T) {
	const own, foreign = "<link>https://example.org/blog/one/</link>", "<link>https://example.net/story</link>"
	body := func(markup string) string { return "<description><![CDATA[" + markup + "]]></description>" }
	for name, c := range map[string]struct{ root, item, want string }{
		"a frame":            {"", body(`<iframe src="//example.net/embed/1"></iframe>`), `<a href="https://example.net/embed/1">Embedded: https://example.net/embed/1</a>`},
		"a video":            {"", own + body(`<video title=Tour><source src=1.mp4>No video</video>`), `<a href="https://example.org/blog/one/1.mp4">Video: Tour</a>`},
		"a lazy image":       {"", body(`<img src="data:," data-lazy-src="/a.png">`), `<img src="https://example.org/a.png"`},
		"only a srcset":      {"", body(`<img srcset="/a.png 1x, /b.png 2x">`), `src="https://example.org/a.png"`},
		"a link blog":        {"", foreign + body(`<img src="a.png">`), `"https://example.org/blog/a.png"`},
		"xml:base":           {`xml:base="https://example.com/a/"`, own + body(`<a href="b">c</a>`), `"https://example.com/a/b"`},
		"xhtml:body":         {"", `<x:body xmlns:x="http://www.w3.org/1999/xhtml"><x:p>Long</x:p></x:body>` + body("Short"), "<p>Long</p>"},
		"an input in an svg": {"", body(`<p>Words</p><svg><input><link>x</svg>`), "<p>Words</p>"},
		"broken XML":         {"", `<comments>Words</comments><x y="/>`, "Words"},
	} {
		t.Run(name, func(t *testing.T) {
			text := "<rss " + c.root + "><channel><link>/blog/</link><item>" + c.item + "</item><item><title>Next</title></item></channel></rss>"
			items := mustReadFeed(t, sourcePage("", text), filter.Options{}).Items
			if len(items) != 2 || !strings.Contains(items[0].HTML, c.want) {
				t.Errorf("got %+v", items)
			}
		})
	}
}

func TestFaultyFeedsAreRead(t *testing.T) {
	feed := func(title string) string {
		return "<rss><channel><item><title>" + title + "</title></item><item><title>Next</title></item></channel></rss>"
	}
	for name, c := range map[string]struct{ body, want string }{
		"byte order mark":       {"\uFEFF" + feed("Café"), "Café"},
		"UTF-16":                {inUTF16(`<?xml version="1.0" encoding="UTF-16"?>` + feed("Café")), "Café"},
		"wrongly called UTF-16": {`<?xml version="1.0" encoding="UTF-16"?>` + feed("Café"), "Café"},
		"declared encoding":     {`<?xml version="1.0" encoding="ISO-8859-1"?>` + feed("Caf\xe9"), "Café"},
		"late UTF-8":            {feed(strings.Repeat(" ", 2000) + "Café"), "Café"},
		"forbidden references":  {feed("a&#8;b&#xFFFE;c&#233;"), "abcé"},
		"control character":     {feed("a\x08b"), "ab"},
		"stray byte":            {feed("a\xffb"), "a\uFFFDb"},
		"bare ampersand":        {feed("R&D a=1&copy=2"), "R&D a=1&copy=2"},
		"bare less-than":        {feed("1 < 2"), "1 < 2"},
		"address in brackets":   {strings.Replace(feed("a"), "</item>", "<author>Editor <editor@example.org></author></item>", 1), "a"},
		"stray end tag":         {feed("a</b> c"), "a c"},
		"commented-out item":    {strings.Replace(feed("a"), "<item>", "<!-- <item></item> --><item>", 1), "a"},
		"unclosed item":         {strings.Replace(feed("a"), "</item>", "", 1), "a"},
		"broken-off end":        {strings.Replace(feed("a"), "</channel></rss>", "<item><title>Thi", 1), "a"},
		"junk after the end":    {feed("a") + "<script>count()</script>", "a"},
		"broken channel":        {strings.Replace(feed("a"), "<item>", "<copyright>a < b</copyright><item>", 1), "a"},
	} {
		t.Run(name, func(t *testing.T) {
			items := mustReadFeed(t, sourcePage("text/html", c.body), filter.Options{}).Items
			if len(items) != 2 || items[0].Title != c.want || items[1].Title != "Next" {
				t.Errorf("got %+v, want the titles %q and Next", items, c.want)
			}
		})
	}
}

func TestIgnoreAndMaskApplyToItems(t *testing.T) {
	page := sourcePage("", `<rss><channel><item><title>Tea (3 comments)</title>
		<description>&lt;p>Hot (3 comments)&lt;/p>&lt;p class="ad">Buy&lt;/p></description></item></channel></rss>`)
	item := mustReadFeed(t, page, filter.Options{Ignore: []string{".ad"}, Mask: []string{`\(\d+ comments\)`}}).Items[0]
	if item.Title != "Tea" || item.Text != "Hot" || strings.Contains(item.HTML, "Buy") {
		t.Errorf("got %+v", item)
	}
}

// podcast returns a feed whose dates move by step from one item to the next, and where each item ends.
func podcast(format string, items int, step time.Duration, notes string) (feed []byte, ends []int) {
	parts := map[string][3]string{
		"RSS":  {"<rss><channel>", "<item><guid>%d</guid><pubDate>%s</pubDate><description><![CDATA[%s]]></description></item>", ""},
		"Atom": {"<feed>", "<entry><id>%d</id><updated>%s</updated><summary>%s</summary></entry>", ""},
		"JSON": {`{"version":"https://jsonfeed.org/version/1","items":[`, `{"id":"%d","date_published":"%s","content_html":"%s"}`, ","},
	}[format]
	feed = []byte(parts[0])
	for i := range items {
		feed = fmt.Appendf(feed, parts[1], i, time.Unix(1e9, 0).UTC().Add(time.Duration(i)*step).Format(time.RFC3339), notes)
		ends = append(ends, len(feed))
		feed = append(feed, parts[2]...)
	}
	return feed, ends
}

func TestCutFeedEndsAtItsLastWholeItem(t *testing.T) {
	for _, format := range []string{"RSS", "Atom", "JSON"} {
		t.Run(format, func(t *testing.T) {
			feed, ends := podcast(format, 3, -time.Hour, "Café")
			whole := 0
			for size := ends[0]; size <= len(feed); size++ {
				if whole < len(ends) && ends[whole] == size {
					whole++
				}
				if items := mustReadFeed(t, filter.Page{Body: feed[:size], Cut: true}, filter.Options{}).Items; len(items) != whole {
					t.Fatalf("%s has %d items, want %d", feed[:size], len(items), whole)
				}
			}
			feed, _ = podcast(format, 3, time.Hour, "")
			if _, err := filter.Extract(filter.Page{Body: feed, Cut: true}, filter.Options{}); !errors.Is(err, filter.ErrCut) {
				t.Errorf("oldest first, it gives %v", err)
			}
		})
	}
}

func TestCutFeedKeepsTheBodiesOfItsNewestItems(t *testing.T) {
	body, _ := podcast("RSS", 5, -time.Hour, strings.Repeat("x", feed.CutFeedBodies/3))
	items := mustReadFeed(t, filter.Page{Body: body, Cut: true}, filter.Options{}).Items
	if len(items) != 5 || items[2].HTML == "" || items[3].HTML != "" || items[4].ID != "4" {
		t.Errorf("got %d items, or the wrong bodies", len(items))
	}
}

func TestDeeplyNestedItemIsRefused(t *testing.T) {
	page := sourcePage("", "<rss><channel><item>"+strings.Repeat("<x:a>", feed.MaxItemTags)+"</item></channel></rss>")
	if _, err := filter.Extract(page, filter.Options{}); !strings.Contains(fmt.Sprint(err), "item 1 has more than") {
		t.Errorf("got %s", err)
	}
}

func FuzzReadSource(f *testing.F) {
	for _, seed := range []string{rssSample, atomSample, rdfSample, jsonFeedSample, `{"a":[1,{"b":null}]}`, `<?xml version="1.0"?><a b="c">d</a>`, "text\n", "\x00"} {
		f.Add([]byte(seed), false)
		f.Add([]byte(seed[:len(seed)*3/4]), true)
	}
	f.Fuzz(func(t *testing.T, body []byte, cut bool) {
		page := filter.Page{URL: "https://example.org/", Body: body, Cut: cut}
		doc, err := filter.Extract(page, filter.Options{})
		if err != nil {
			return
		}
		if again, err := filter.Extract(page, filter.Options{}); err != nil || again.Hash() != doc.Hash() {
			t.Errorf("a second reading differs (%v)", err)
		}
	})
}

func TestADateInUnixTimeIsRead(t *testing.T) {
	doc := mustReadFeed(t, sourcePage("", `<rss><channel><item><title>Fair</title><pubDate> 1772532000 </pubDate></item></channel></rss>`), filter.Options{})
	if got := doc.Items[0].Published.Format(time.RFC3339); got != "2026-03-03T10:00:00Z" {
		t.Errorf("got %s", got)
	}
}

func sourcePage(contentType, body string) filter.Page {
	return filter.Page{URL: "https://example.org/news/source", ContentType: contentType, Body: []byte(body)}
}
func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}
