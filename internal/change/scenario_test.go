package change

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pagefeed/filter"
)

func TestStatusIsReportedAtEveryTurn(t *testing.T) {
	for name, states := range map[string][2]string{
		"word":       {"<p>Open</p>", "<p>Closed</p>"},
		"sentence":   {"<p>We are open, come on in.</p>", "<p>Closed for maintenance until further notice.</p>"},
		"new markup": {"<p class=green>Open</p>", "<h2 class=red>Closed</h2><p>Sorry!</p>"},
		"button":     {"<form><button>Add to basket</button></form>", "<form><button disabled>Sold out</button></form>"},
		"revealed":   {"<p>Open</p><p hidden>Closed</p>", "<p hidden>Open</p><p>Closed</p>"},
		"icon":       {"<p>Lift <img src=green.png></p>", "<p>Lift <img src=red.png></p>"},
		"swapped":    {"<div>Lift</div><div>Up</div><div>Wifi</div><div>Down</div>", "<div>Lift</div><div>Down</div><div>Wifi</div><div>Up</div>"},
	} {
		for size, page := range map[string]func(string) string{"in a page": libraryPage, "alone": strings.Clone} {
			t.Run(name+" "+size, func(t *testing.T) {
				w := newWatcher(t, filter.Options{})
				w.wantQuiet(page(states[0]))
				for turn := 1; turn <= 8; turn++ {
					w.wantNews("", page(states[turn%2]))
				}
			})
		}
	}
}

func TestPriceIsReportedAtEveryCheck(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(price int) string { return libraryPage(fmt.Sprintf("<p class=price>$%d</p>", price)) }
	w.wantQuiet(page(10))
	for i := range 50 {
		price := 11 + i%4
		w.wantNews(fmt.Sprint(price), page(price))
	}
}

func TestNewsOnOneServerIsHeldAndTeachesNothing(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	before, after := libraryPage("<p>Fee: 10</p>"), libraryPage("<p>Fee: 12</p>")
	w.wantQuiet(before)
	for range 4 {
		w.wantQuiet(after, before)
		w.wantWithheld("one-download")
		if !w.last.Holding {
			t.Fatal("not holding")
		}
	}
	w.wantNews("12", after)
	w.wantNews("14", libraryPage("<p>Fee: 14</p>"))
}

func TestServersThatKeepDisagreeingStopHurryingTheChecks(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	before, after := libraryPage("<p>Fee: 10</p>"), libraryPage("<p>Fee: 12</p>")
	w.wantQuiet(before)
	for range longWait + 1 {
		w.wantQuiet(after, before)
	}
	if w.last.Holding || !w.last.Restless {
		t.Errorf("got %+v", w.last)
	}
	w.wantNews("12", after)
}

func TestPickedPartIsNeverFurnitureOrNoise(t *testing.T) {
	w := newWatcher(t, filter.Options{Select: "footer"})
	page := func(views int) string { return libraryPage(fmt.Sprintf("<footer>%d views</footer>", views)) }
	w.wantQuiet(page(1))
	for views := 2; views < 20; views += 2 {
		w.wantNews(fmt.Sprint(views), page(views), page(views+1))
	}
}

func TestPickedElementMayBeEmpty(t *testing.T) {
	w := newWatcher(t, filter.Options{Select: "#alerts"})
	w.wantQuiet(libraryPage("<div id=alerts></div>"))
	w.wantNews("maintenance", libraryPage("<div id=alerts>Down for maintenance</div>"))
}

func TestRemovalIsReportedOnceItHasLasted(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	with, without := libraryPage("<p>Sale</p>"), libraryPage("")
	w.wantQuiet(with)
	for range 2 {
		for range shortWait {
			w.wantQuiet(without)
			w.wantWithheld("removal")
			if !w.last.Holding {
				t.Fatal("not holding, so a 304 would end the wait")
			}
		}
		w.wantNews("<del>Sale</del>", without)
		w.in.Now = w.in.Now.AddDate(0, 3, 0)
		w.wantNews("<ins>Sale</ins>", with)
	}
}

func TestFlickeringLineWaitsLongerAndIsStillReported(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	with, without := libraryPage("<p>Weather: dry</p>"), libraryPage("")
	for _, page := range []string{with, without, with, without, without, without, without, with} {
		w.wantQuiet(page)
	}
	if w.last.Holding {
		t.Error("still holding after the line came back")
	}
	for range longWait {
		w.wantQuiet(without)
		w.wantWithheld("flicker")
	}
	w.wantNews("Weather", without)
}

func TestClockIsNoise(t *testing.T) {
	for _, layout := range []string{"It is 15:04:05", "3:04 PM", "Today is Monday, January 2, 2006", "02.01.2006 15:04", time.RFC3339, time.RFC1123, "2006年1月2日", "Il est 15h04", "2006년 1월 2일", "15時04分", "Dnes je 2. 1. 2006", "2006. 01. 02. 15:04", "2 marca 2006", "Tänään on 2. maaliskuuta 2006"} {
		t.Run(layout, func(t *testing.T) {
			w, fee := newWatcher(t, filter.Options{}), "10"
			serve := func() string {
				return libraryPage("<p>" + w.in.Now.In(time.FixedZone("IST", 19800)).Format(layout) + "</p><hr><p>Fee: " + fee + "</p>")
			}
			for range 80 {
				if entry := w.poll(serve); entry != "" {
					t.Fatal(entry)
				}
			}
			w.wantWithheld("clock")
			if w.last.Holding {
				t.Error("a proven clock still hurries the next check")
			}
			fee = "12"
			if entry := w.poll(serve); strings.Count(entry, "<ins>") != 1 {
				t.Errorf("want only the fee, got %q", entry)
			}
		})
	}
}

func TestCountdownIsNoiseUntilItsEndMoves(t *testing.T) {
	for name, format := range map[string]func(hours int) string{
		"days":  func(hours int) string { return fmt.Sprintf("%d days left to enrol", hours/24) },
		"hours": func(hours int) string { return fmt.Sprintf("Sale ends in %dd %dh 10m", hours/24, hours%24) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			page := func(hours int, fee string) string {
				return libraryPage("<p>" + format(hours) + "</p><p>Fee: " + fee + "</p>")
			}
			for hours := 300; hours > 240; hours-- {
				w.wantQuiet(page(hours, "10"))
			}
			w.wantWithheld("countdown")
			if entry := w.wantNews("12", page(240, "12")); strings.Count(entry, "<ins>") != 1 {
				t.Errorf("want only the fee, got %q", entry)
			}
			w.wantQuiet(page(239, "12"))
			w.wantNews("", page(238+48, "12"))
			w.wantNews("", page(48, "12"))
		})
	}
}

func TestBoundPassesOverAFormerPrice(t *testing.T) {
	w, limit := newWatcher(t, filter.Options{Select: ".price"}), 40.0
	w.in.Options.Below = &limit
	w.wantQuiet("<p class=price>$45</p>")
	w.wantNews("39", "<p class=price><del><b>$</b>45</del> <ins>$39</ins></p>")
}

func TestTimeThatStaysIsContent(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(line string) string { return libraryPage("<p>" + line + "</p>") }
	w.wantQuiet(page("Doors open at 10:00"))
	w.wantQuiet(page("Doors open at 11:00")) // by chance, the time of each check
	w.wantNews("11", page("Doors open at 11:00"))

	w.wantNews("March", page("Last updated 9 March 2026"))
	w.in.Now = w.in.Now.AddDate(0, 0, 1)
	for range shortWait {
		w.wantQuiet(page("Last updated 10 March 2026"))
	}
	w.wantNews("10", page("Last updated 10 March 2026"))
}

func TestOlderCopyIsHeld(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	older, newer := libraryPage("<p>On 1/5/2025 we had 800 readers</p>"), libraryPage("<p>On 2/5/2025 we had 815 readers</p>")
	w.wantQuiet(older)
	w.wantNews("815", newer)
	w.wantQuiet(older)
	w.wantWithheld("older-copy")
	w.wantQuiet(newer)
}

func TestAnotherPageIsHeld(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	english, dutch := strings.Repeat("<p>Books are lent for three weeks.</p>", 60), strings.Repeat("<p>Boeken worden drie weken uitgeleend.</p>", 60)
	for _, page := range []string{english, dutch, english, dutch, dutch} {
		w.wantQuiet(page)
	}
	w.wantWithheld("replaced")
	w.wantNews("Boeken", dutch)
}

func TestPageThatIsAllNewAtEveryCheckIsReported(t *testing.T) {
	w, entries := newWatcher(t, filter.Options{}), ""
	for _, word := range wares[:2+shortWait] {
		entries += w.check(strings.Repeat("<p>"+strings.Repeat(word+" ", 10)+"</p>", 60))
	}
	if entries == "" {
		t.Error("no entry")
	}
}

func TestPageWhoseEveryLineIsEditedIsNotAnotherPage(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(strings.Repeat("<p>One euro buys 1.10 of this currency.</p>", 60))
	w.wantNews("12", strings.Repeat("<p>One euro buys 1.12 of this currency.</p>", 60))
}

func TestPageOfSuggestionsIsContent(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	const page = "<h1>Most read</h1><ol><li><a href=/a>Old maps of the town</a>"
	w.wantQuiet(page)
	w.wantNews("A rare find", page+"<li><a href=/b>A rare find</a>")
}

func TestMemoryIsBoundedAndExpires(t *testing.T) {
	w, serial := newWatcher(t, filter.Options{}), 0
	serve := func(edition int) func() string {
		return func() string {
			var page strings.Builder
			for line := range 150 {
				serial++
				fmt.Fprintf(&page, "<p>Shelf %d</p><p>edition %d of %[1]d</p><p>Row %[1]d</p><div>%[3]d</div>", line, edition, serial)
			}
			return page.String()
		}
	}
	for edition := range 8 {
		w.poll(serve(edition))
	}
	if size := len(w.in.Memory); size < 1000 || size > 40_000 {
		t.Errorf("the memory has %d bytes", size)
	}
	w.in.Now, w.in.Baseline = w.in.Now.AddDate(0, 0, 31), w.download(libraryPage(""))
	w.wantQuiet(libraryPage(""))
	if size := len(w.in.Memory); size > 100 {
		t.Errorf("%d bytes are left after the memory's time", size)
	}
}

func TestForeignMemoryIsIgnored(t *testing.T) {
	for _, memory := range []string{"\x00\x01", `{"page":99,"held":7}`, `{"items":[]}`, "null"} {
		w := newWatcher(t, filter.Options{})
		w.wantQuiet(libraryPage("<p>Open</p>"))
		w.in.Memory = []byte(memory)
		w.wantNews("Closed", libraryPage("<p>Closed</p>"))
	}
}
