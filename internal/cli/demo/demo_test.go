package demo_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/cli/demo"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

const base = "http://example.org"

func download(t *testing.T, site http.Handler, address string) document.Page {
	t.Helper()
	response := httptest.NewRecorder()
	site.ServeHTTP(response, httptest.NewRequest(http.MethodGet, address, nil))
	if response.Code != http.StatusOK {
		t.Fatalf("%s answered %d", address, response.Code)
	}
	return document.Page{URL: address, ContentType: response.Header().Get("Content-Type"), Body: response.Body.Bytes()}
}

// follow checks a watch every two seconds from the site's start, and returns the
// news that the checks after the first one found.
func follow(t *testing.T, w watch.Watch, span time.Duration) (news []change.News) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		site := demo.Site(start)
		read := func() *document.Document {
			doc, err := filter.Extract(download(t, site, w.URL), w.Options.Filter)
			if err != nil {
				t.Fatal(err)
			}
			return doc
		}
		in := change.Input{Options: w.Options, URL: w.URL}
		for ; time.Since(start) <= span; time.Sleep(2 * time.Second) {
			var second *document.Document
			in.Latest, in.Now, in.Date = read(), time.Now(), time.Now()
			in.Again = func() *document.Document {
				second = read()
				return second
			}
			decision, err := change.Decide(in)
			if err != nil {
				t.Fatal(err)
			}
			if in.Baseline != nil {
				news = append(news, decision.News...)
			}
			in.Memory = decision.Memory
			in.Baseline = map[change.Choice]*document.Document{
				change.KeepBaseline: in.Baseline, change.TakeLatest: in.Latest, change.TakeAgain: second,
			}[decision.Baseline]
		}
	})
	return news
}

func watches(t *testing.T) map[string]watch.Watch {
	list := watch.Parse(demo.Watchlist(base+"/"), watch.ParseOptions{Local: true})
	if len(list.Problems) > 0 {
		t.Fatal(list.Problems)
	}
	byFeed := map[string]watch.Watch{}
	for _, w := range list.Watches {
		byFeed[w.Feed] = w
	}
	return byFeed
}

func TestEveryWatchHasNewsWithinFifteenSeconds(t *testing.T) {
	for feed, w := range watches(t) {
		t.Run(feed, func(t *testing.T) {
			news := follow(t, w, 14*time.Second)
			if len(news) == 0 {
				t.Fatal("no news")
			}
			download(t, demo.Site(time.Now().Add(-time.Minute)), regexp.MustCompile("#.*").ReplaceAllString(news[0].Link, ""))
		})
	}
}

func TestTheStory(t *testing.T) {
	const ferry = "Island ferry: Status "
	for feed, want := range map[string][]string{
		"ferries": slices.Repeat([]string{ferry + "On time → Delayed by fog", ferry + "Delayed by fog → On time", ferry + "On time → Cancelled", ferry + "Cancelled → On time"}, 2),
		"library": {"Mondays → Tuesdays", "Tuesdays → Wednesdays"},
	} {
		t.Run(feed, func(t *testing.T) {
			var got []string
			for _, news := range follow(t, watches(t)[feed], 40*time.Second) {
				got = append(got, news.Title)
			}
			if !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestTheNoisyPageChangesAtEveryCheck(t *testing.T) {
	library := watches(t)["library"]
	library.Options.Filter.Mode = filter.ModeText
	if got := len(follow(t, library, 20*time.Second)); got != 10 {
		t.Errorf("got %d entries from 10 checks", got)
	}
}

func TestEveryLinkOfTheHomePageWorks(t *testing.T) {
	site := demo.Site(time.Now())
	for _, link := range regexp.MustCompile(`href="(.*?)"`).FindAllSubmatch(download(t, site, base+"/").Body, -1) {
		address, err := url.JoinPath(base, string(link[1]))
		if err != nil {
			t.Fatal(err)
		}
		download(t, site, address)
	}
}
