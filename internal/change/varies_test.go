package change

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pagefeed/filter"
)

// adServer makes up what differs in each response.
type adServer struct {
	*rand.Rand
	responses int
}

var wares = strings.Fields("cheap fine socks hats boats travel cloud garden music coffee winter paint shoes cheese")

func (s *adServer) phrase(length int) string {
	var picked []string
	for range length {
		picked = append(picked, wares[s.IntN(len(wares))])
	}
	return strings.Join(picked, " ")
}

// The shapes that are steady in their number of lines come to need no second download.
var advertShapes = map[string]struct {
	steady bool
	markup func(*adServer) string
}{
	"numbered":    {true, func(s *adServer) string { return fmt.Sprintf("<p>Offer number %d ends soon</p>", s.IntN(1e6)) }},
	"free text":   {true, func(s *adServer) string { return "<p>" + s.phrase(4+s.IntN(6)) + "</p>" }},
	"template":    {true, func(s *adServer) string { return "<p>Buy " + s.phrase(2) + " and " + s.phrase(1) + " today</p>" }},
	"round-robin": {true, func(s *adServer) string { return "<div>Buy " + wares[s.responses%3] + "</div>" }},
	"odometer": {false, func(s *adServer) string {
		return "<div>" + wares[s.responses/7%7] + " with " + wares[s.responses%7] + " or " + wares[s.responses/5%5] + "</div>"
	}},
	"two in turn": {false, func(s *adServer) string { return "<div>Buy " + wares[s.responses%2] + "</div>" }},
	"picture": {true, func(s *adServer) string {
		return fmt.Sprintf("<div><a href=/go/%d><img src=/b/%[1]d.png></a></div>", s.IntN(1e6))
	}},
	"link and picture": {true, func(s *adServer) string {
		return fmt.Sprintf("<div><a href=https://%s.example/%d><img src=/b/%[2]d.png>%s</a></div>", s.phrase(1), s.IntN(1e6), s.phrase(3))
	}},
	"card": {false, func(s *adServer) string {
		return fmt.Sprintf("<div class=box><h3>%s</h3><p>%s</p><p>$%d</p><p><a href=/go/%d>Learn more</a></p></div>", s.phrase(2), s.phrase(7), s.IntN(20), s.IntN(1e6))
	}},
	"varying count": {false, func(s *adServer) string {
		box := "<div class=box>"
		for range 1 + s.IntN(3) {
			box += "<p>" + s.phrase(5) + "</p>"
		}
		return box + "</div>"
	}},
	"sometimes absent": {false, func(s *adServer) string {
		return strings.Repeat("<div class=box>"+s.phrase(5)+"</div>", min(1, s.IntN(8)))
	}},
	"two places": {true, func(s *adServer) string {
		return "<div>" + s.phrase(4) + "</div><p>Our partners pay for the heating.</p><div>" + s.phrase(4) + "</div>"
	}},
}

func (w *watcher) wantQuietFor(checks int, serve func() string) {
	w.t.Helper()
	for check := range checks {
		if entry := w.poll(serve); entry != "" {
			w.t.Fatalf("check %d: %s", check, entry)
		}
	}
}

func TestRandomAdvertIsNoiseAndAnEditBesideItIsNews(t *testing.T) {
	for name, shape := range advertShapes {
		for seed := range uint64(2) {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) {
				w, ads, day := newWatcher(t, filter.Options{}), &adServer{Rand: rand.New(rand.NewPCG(seed, 1)), responses: int(seed)}, "Monday"
				serve := func() string {
					ads.responses++
					return libraryPage(shape.markup(ads) + "<p>The children's hour is on " + day + " in the garden room.</p>")
				}
				w.wantQuietFor(50, serve)
				if shape.steady && w.downloads > 70 {
					t.Errorf("%d downloads in 50 checks: the place was not learnt", w.downloads)
				}
				day = "Friday"
				if entry := w.poll(serve); !strings.Contains(entry, "<ins>Friday</ins>") || strings.Count(entry, "<ins>") != 1 {
					t.Fatalf("want only the edit, got %q", entry)
				}
				w.wantQuietFor(longWait+2, serve)
			})
		}
	}
}

func TestFewAdvertsMayAgreeByChanceOnceTheirPlaceIsKnown(t *testing.T) {
	adverts := []string{"Buy warm socks", "Buy a boat", "Buy paint", "Visit the coast"}
	page := func(i int) string { return libraryPage("<div>" + adverts[i] + "</div>") }
	w, r := newWatcher(t, filter.Options{}), rand.New(rand.NewPCG(1, 1))
	w.wantQuiet(page(0))
	w.wantQuiet(page(1), page(2))
	w.wantQuiet(page(3), page(3))
	w.wantQuietFor(200, func() string { return page(r.IntN(len(adverts))) })
	w.wantNews("Closed", page(1)+"<p>Closed</p>")
}

func TestNewsRoundATokenIsReportedAtEveryCheck(t *testing.T) {
	w, serial, price, day := newWatcher(t, filter.Options{}), 1000, 10, "Monday"
	serve := func() string {
		serial++
		return libraryPage(fmt.Sprintf("<p>A card costs $%d (quote %d) until %s (queue %[2]d).</p>", price, serial, day))
	}
	w.wantQuietFor(5, serve)
	for price = 11; price < 15; price++ {
		if entry := w.poll(serve); !strings.Contains(entry, fmt.Sprint("<ins>", price)) {
			t.Fatalf("%d is not in %q", price, entry)
		}
	}
	price, day = 14, "Friday"
	if entry := w.poll(serve); !strings.Contains(entry, "Friday") {
		t.Fatalf("the day is not in %q", entry)
	}
	w.wantQuietFor(20, serve)
}

func TestNewsRoundVaryingWordsIsReportedOnceItHasLasted(t *testing.T) {
	w, ads, price := newWatcher(t, filter.Options{}), &adServer{Rand: rand.New(rand.NewPCG(1, 1))}, 10
	serve := func() string {
		return libraryPage(fmt.Sprintf("<p>A card costs $%d. Read about %s.</p>", price, wares[ads.IntN(4)]))
	}
	w.wantQuiet(libraryPage("<p>A card costs $10. Read about maps.</p>"))
	w.wantQuiet(libraryPage("<p>A card costs $10. Read about tea.</p>"), serve())
	w.wantQuietFor(10, serve)
	price = 12
	w.wantQuietFor(longWait, serve)
	if !w.last.Restless {
		t.Error("the next check would not be decided")
	}
	if entry := w.poll(serve); !strings.Contains(entry, "<ins>12") {
		t.Fatalf("the price is not in %q", entry)
	}
}

func TestNoticeThatStaysInAVaryingPlaceIsReported(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(text string) string { return libraryPage("<div>" + text + "</div>") }
	w.wantQuiet(page("socks"))
	w.wantQuiet(page("hats"), page("boats"))
	w.wantQuiet(page("tea"), page("paint"))
	for range longWait {
		w.wantQuiet(page("Closed by flooding"))
		if !w.last.Holding && !w.last.Restless {
			t.Fatal("the next check would not be decided")
		}
	}
	w.wantNews("flooding", page("Closed by flooding"))
}
