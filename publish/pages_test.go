package publish_test

import (
	"fmt"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"pagefeed/hashstore"
)

func (s *site) page(file string) *goquery.Document {
	page, err := goquery.NewDocumentFromReader(strings.NewReader(s.read(file)))
	must(s.t, err)
	return page
}

func texts(selection *goquery.Selection) []string {
	return selection.Map(func(_ int, s *goquery.Selection) string { return s.Text() })
}

func TestLinksAreRelativeAndLeadSomewhere(t *testing.T) {
	s := sampleSite(t)
	s.log(s.add("Café 東京", "https://example.org/", hashstore.Group{Name: "été", Title: "Été"}), hashstore.Entry{Category: hashstore.Item, Time: start})
	s.write()
	files := s.files()
	for file := range files {
		if path.Ext(file) != ".html" {
			continue
		}
		page := s.page(file)
		same(t, "autodiscovery links in "+file, page.Find(`link[rel=alternate][type$="+xml"]`).Length(), 2)
		same(t, "outside assets in "+file, page.Find(`script, [src], link[href^=http]`).Length(), 0)
		for _, link := range page.Find("[href]").EachIter() {
			target, err := url.Parse(link.AttrOr("href", ""))
			must(t, err)
			if target.IsAbs() || target.Path == "" {
				continue
			}
			linked := path.Join(path.Dir(file), target.Path)
			if path.IsAbs(target.Path) || files[linked] == nil {
				t.Errorf("%s links to %s, which is not there", file, target)
			} else if target.Fragment != "" {
				s.shows(linked, `id="`+target.Fragment+`"`)
			}
		}
	}
}

func TestOutsideTextStaysText(t *testing.T) {
	const attack = `"><script>alert(1)</script>`
	s := newSite(t)
	id := s.add("Page", "https://example.org/"+attack, hashstore.Group{Name: "group", Title: attack})
	feed := s.feed("page")
	feed.Title = attack
	must(t, s.store.Arrange(t.Context(), hashstore.Arrangement{Feeds: []hashstore.Feed{feed}}))
	s.log(id, hashstore.Entry{Category: hashstore.Item, Time: start, Title: attack, Author: attack, Link: "javascript:alert(1)"})
	s.withhold(id, hashstore.Withheld{Time: start, Rule: attack, Text: attack, Advice: attack})
	s.check(id, func(r *hashstore.Result) { r.Watch.Status.Failing, r.Watch.Status.Error = true, attack })
	s.write()
	for _, file := range []string{"index.html", "history/page.html"} {
		same(t, "scripts in "+file, s.page(file).Find(`script, [href^="javascript:"]`).Length(), 0)
	}
	same(t, "heading", s.page("history/page.html").Find("h1").Text(), attack)
}

func TestAnEntryCannotSpillOverThePage(t *testing.T) {
	s := newSite(t)
	id := s.add("Page", "https://example.org/")
	for _, html := range []string{"last", strings.Repeat("<b>", 600), "</div></article></main><table><tr><td><a href='https://example.org/'>open"} {
		s.log(id, hashstore.Entry{Category: hashstore.Item, Time: start, HTML: html})
	}
	s.write()
	contents := texts(s.page("history/page.html").Find("main > article > .content"))
	same(t, "entries", len(contents), 3)
	same(t, "first and last", contents[0]+" "+contents[2], "open last")
}

func TestHistoryShowsWhatWasHeldBack(t *testing.T) {
	s := sampleSite(t)
	s.write()
	s.hides("history/kettle.html", "Held back")
	s.withhold(1, hashstore.Withheld{Time: start, Rule: "counter", Text: "12 views → 13 views", Advice: "use mode=text to see it"})
	s.write()
	s.shows("history/kettle.html", "Held back", ">counter<", "12 views → 13 views", "use mode=text to see it", priceDrop)
}

func TestIndexShowsHealth(t *testing.T) {
	s := sampleSite(t)
	s.check(1, func(r *hashstore.Result) {
		r.Watch.Status.Failing, r.Watch.Status.FailingSince, r.Watch.Status.Error = true, start, "502 Bad Gateway"
	})
	s.relist(2, func(l *hashstore.Listing) { l.Removed = start })
	s.relist(s.add("Typo", "https://example.org/"), func(l *hashstore.Listing) { l.Broken = true })
	s.write()
	page := s.page("index.html")
	same(t, "sections", texts(page.Find("h2")), []string{"Latest news", "Feeds", "Shopping", "No longer watched"})
	same(t, "badges", texts(page.Find(".badge")), []string{"waiting", "broken", "failing", "removed"})
	same(t, "warning", texts(page.Find(".notice a")), []string{"Kettle", "Typo"})
	s.shows("index.html", "502 Bad Gateway")
	s.shows("feeds/blog.xml", "An old post")
}

func TestIndexIsPaged(t *testing.T) {
	s := newSite(t)
	s.addMany(501)
	s.write()
	first, second := s.page("index.html"), s.page("index-2.html")
	same(t, "feeds on the first page", first.Find("h3").Length(), 500)
	same(t, "feeds on the second", texts(second.Find("h3")), []string{"page_000501"})
	same(t, "next", first.Find("[rel=next]").AttrOr("href", ""), "index-2.html")
	same(t, "previous", second.Find("[rel=prev]").AttrOr("href", ""), "index.html")

	must(t, s.store.Purge(t.Context(), urn(1, 1)))
	s.write()
	same(t, "a second page", s.files()["index-2.html"] != nil, false)
	s.hides("index.html", "index-2")
}

func TestTheIndexAndStatusSayWhenNothingCanBeReached(t *testing.T) {
	s := sampleSite(t)
	s.write()
	s.hides("index.html", "could be reached")
	s.hides("status.json", "unreachable_since")
	since := start.AddDate(0, 0, 1)
	for id := range int64(3) {
		s.check(id+1, func(r *hashstore.Result) {
			r.Watch.Status.Checked, r.Watch.Status.Unreachable, r.Watch.Status.UnreachableSince = since, true, since
		})
	}
	s.write()
	s.shows("index.html", `Nothing could be reached since <time datetime="`+since.Format(time.RFC3339))
	s.shows("status.json", `"unreachable_since":"`+since.Format(time.RFC3339)+`","watches"`)
}

func TestAChangeOfAPageListedTwiceShowsOnce(t *testing.T) {
	s := newSite(t)
	for _, name := range []string{"Hall", "Town hall"} {
		s.log(s.add(name, "https://example.org/"), hashstore.Entry{Category: hashstore.Changed, Time: start, Title: name + ": open", Link: "https://example.org/", HTML: "<ins>open</ins>"})
	}
	s.write()
	latest := texts(s.page("index.html").Find(".latest li"))
	if len(latest) != 1 || !strings.Contains(latest[0], "also in Hall") {
		t.Errorf("the latest news is %q", latest)
	}
}

func TestGroupsAndFailingFeedsAreEasyToFind(t *testing.T) {
	s := sampleSite(t)
	for i := range 12 {
		s.check(s.add(fmt.Sprint("Down ", 10+i), "https://example.org/"), func(r *hashstore.Result) {
			r.Watch.Status.Failing, r.Watch.Status.Error = true, "502 Bad Gateway"
		})
	}
	s.write()
	index := s.page("index.html")
	same(t, "the list of groups", texts(index.Find(".contents a")), []string{"Feeds 13", "Reading 1", "Shopping 1"})
	same(t, "the eleventh failing feed and on", texts(index.Find(".notice li")), []string{"Down 20 502 Bad Gateway", "Down 21 502 Bad Gateway"})
	same(t, "a history page's group", texts(s.page("history/kettle.html").Find(`header nav a[href*="#"]`)), []string{"Shopping"})
}
