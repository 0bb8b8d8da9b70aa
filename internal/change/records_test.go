package change

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pagefeed/filter"
)

var subjects = strings.Fields("river bridge harbour school market theatre museum railway forest airport castle library")

// frontPage lists six stories from the given one on, each with the detail that is made for it.
func frontPage(from int, detail func(story int) string) string {
	page := "<title>News</title><h1>News</h1>"
	for story := from + 5; story >= from; story-- {
		page += fmt.Sprintf("<div><h2><a href=/s/%d>A long report on the %s</a></h2><p>What the council plans for the %[2]s.</p><div>%s</div></div>",
			story, subjects[story], detail(story))
	}
	return page
}

func TestCountsBesideStoriesAreNoise(t *testing.T) {
	for _, format := range []string{"%d komentářů", "Ozviny: %d", "%d", "(%d)", "1.%03d puntos", "コメント%d件", "%d iruzkin"} {
		t.Run(format, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			counts := func(round int) func(int) string {
				return func(story int) string { return fmt.Sprintf(format, 3+story*7+round) }
			}
			for round := range 5 {
				w.wantQuiet(frontPage(0, counts(round)))
			}
			w.wantWithheld("counter")
			entry := w.wantNews("museum", frontPage(1, counts(9)))
			if strings.Contains(entry, "school") || strings.Index(entry, "<ins>") != strings.Index(entry, `<ins><a href="https://example.org/s/6">`) {
				t.Errorf("want the story first and no counts, got %s", entry)
			}
			if title := w.last.News[0].Title; title != "+ A long report on the museum" {
				t.Errorf("title %q", title)
			}
			w.wantNews("railway", frontPage(3, counts(9)))
			if title := w.last.News[0].Title; title != "+ A long report on the forest (and 1 more)" {
				t.Errorf("title %q", title)
			}
		})
	}
}

func TestQuantitiesBesideStoriesAreNews(t *testing.T) {
	for _, format := range []string{"%d €", "$%d", "%d Kč", "%d,-", "%d%%", "%d.5", "%d in stock", "Rp %d.000", "AED %d", "%d900", "%d. toukokuuta", "The report finds that %d of the council's homes need repair."} {
		t.Run(format, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			for round := range 5 {
				entry := w.check(frontPage(0, func(story int) string { return fmt.Sprintf(format, 20+story+round) }))
				if round > 0 && entry == "" {
					t.Fatalf("round %d: no entry; withheld %+v", round, w.last.Withheld)
				}
			}
		})
	}
}

func TestCountsInOtherDigitsAreNoise(t *testing.T) {
	w, round := newWatcher(t, filter.Options{}), 0
	w.wantQuietFor(8, func() string {
		round++
		return frontPage(0, func(story int) string { return fmt.Sprintf("%c%c تعليق", '١'+story, '٠'+round) })
	})
}

func TestNumbersThatRiseOnceAreReported(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(rise int) string {
		return frontPage(0, func(story int) string { return fmt.Sprintf("Build %d", 21+story+rise) })
	}
	w.wantQuiet(page(0))
	w.wantQuietFor(longWait, func() string { return page(10) })
	w.wantNews("31", page(10))
}

func TestOneFallIsForgotten(t *testing.T) {
	w, count := newWatcher(t, filter.Options{}), 20
	page := func() string {
		count++
		return frontPage(0, func(story int) string { return fmt.Sprintf("%d ohlasů", count+story) })
	}
	w.wantQuiet(page())
	count -= 3
	for range 8 {
		w.check(page())
	}
	w.wantQuietFor(longWait+2, page)
}

// withDetail returns a front page on which one story has a detail.
func withDetail(which int, detail string) string {
	return frontPage(0, func(story int) string { return map[int]string{which: detail}[story] })
}

func TestStoryThatGrowsOldIsNoise(t *testing.T) {
	for name, details := range map[string][2]string{
		"label goes":   {"NEU", ""},
		"age goes":     {"vor 3 Stunden", ""},
		"time to date": {"08:15", "09.03."},
		"other credit": {"© dpa", "© Getty Images"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(withDetail(2, details[0]))
			w.wantQuietFor(longWait+2, func() string { return withDetail(2, details[1]) })
		})
	}
}

func TestPostponedDateIsNoRank(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(withDetail(2, "1. 5. 2026"))
	w.wantNews("8", withDetail(2, "8. 5. 2026"))
}

func TestStoryMayMoveToAnotherSection(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(folder string) string {
		return strings.Replace(withDetail(0, ""), "/s/2", folder+"/a-long-report-on-the-harbour", 1)
	}
	w.wantQuiet(page("/2025/town"))
	w.wantQuietFor(longWait+2, func() string { return page("/2025/trade/ports") })
	w.wantNews("harbour", page("/2026/town"))
}

func TestLabelThatHasGoneBeforeHasToLast(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(withDetail(1, "Paikalla"))
	w.wantQuietFor(shortWait, func() string { return withDetail(1, "") })
	w.wantNews("Paikalla", withDetail(1, ""))
	w.wantQuietFor(shortWait, func() string { return withDetail(4, "Paikalla") })
	w.wantNews("Paikalla", withDetail(4, "Paikalla"))
}

func TestHeadlinesAfterThePagesOwnListAreAtTheSide(t *testing.T) {
	list := func(heading, folder string, from, to int) string {
		box := "<div><h2>" + heading + "</h2><ul>"
		for n := from; n < to; n++ {
			box += fmt.Sprintf("<li><a href=%s/%d>All about the %s and the %s</a>", folder, n, subjects[n%12], subjects[n/12])
		}
		return box + "</ul></div>"
	}
	for name, tc := range map[string]struct {
		address, menu string
		own           int
		isNews        bool
	}{
		"by its address":     {address: "boards/", own: 10},
		"by its menu":        {address: "?id=7", menu: "<nav><a href=/boards>Boards</a></nav>", own: 10},
		"on the front page":  {own: 10, isNews: true},
		"after a short list": {address: "boards", own: 4, isNews: true},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.in.URL += tc.address
			page := func(own, newest int) string {
				return tc.menu + list("Boards", "/boards", 0, own) + list("Uutiset", "/news", newest, newest+12)
			}
			w.wantQuiet(page(tc.own, 20))
			if entry := w.check(page(tc.own, 21)); (entry != "") != tc.isNews {
				t.Errorf("entry %q", entry)
			}
			w.wantNews("/boards/", page(tc.own+1, 21))
		})
	}
}

func TestCountsThatAlsoFallAreNews(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(change int) string {
		return frontPage(0, func(story int) string { return fmt.Sprintf("%d volných", 20+story+change) })
	}
	w.wantQuiet(page(0))
	w.wantQuiet(page(-1))
	w.wantQuiet(page(-2))
	w.wantNews("17", page(-3))
	w.wantNews("25", page(5))
}

func TestFiguresThatRiseAreNews(t *testing.T) {
	for name, format := range map[string]string{
		"table":     "<table><tr><th>Region<th>Cases" + strings.Repeat("<tr><td><a href=/n>The northern region of the country</a><td>%[1]d", 3) + "</table>",
		"dashboard": "<article><a href=/all>See all the figures of the week</a><div class=a>%[1]d cases</div><div class=b>%[1]d deaths</div></article>",
		"sections":  strings.Repeat("<h2>The figures for the whole country</h2><p>%[1]d tests</p><p>See also the <a href=/m>methods that were used</a> for the counting of all the tests.</p>", 3),
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(libraryPage(fmt.Sprintf(format, 100)))
			for figure := 101; figure < 106; figure++ {
				w.wantNews(fmt.Sprint(figure), libraryPage(fmt.Sprintf(format, figure)))
			}
		})
	}
}

func TestValueGoesWithItsRecord(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	soldOut := func(which int) func(int) string {
		return func(story int) string {
			return map[bool]string{true: "Sold out", false: "Add to basket"}[story == which]
		}
	}
	w.wantQuiet(frontPage(0, soldOut(1)))
	w.wantNews("Sold out", frontPage(0, soldOut(2)))
}

func TestPickedCountsAreNeverLearnt(t *testing.T) {
	w := newWatcher(t, filter.Options{Select: "div div"})
	for round := range 4 {
		if entry := w.check(frontPage(0, func(story int) string { return fmt.Sprintf("%d views", 31+story+round) })); round > 0 && entry == "" {
			t.Fatalf("round %d: no entry", round)
		}
	}
}

func ticker(newest int) string {
	box := "<aside><ul>"
	for n := newest; n > newest-3; n-- {
		box += fmt.Sprintf("<li><a href=/t/%d>Elsewhere on the site: %s %s</a>", n, subjects[n%12], subjects[n/12%12])
	}
	return box + "</ul></aside>"
}

func TestTickerAtTheSideStaysOutUntilItIsStill(t *testing.T) {
	w, n := newWatcher(t, filter.Options{}), 10
	page := func(fee string) string { return libraryPage("<p>Fee: "+fee+"</p>") + ticker(n) }
	w.wantQuietFor(30, func() string { n++; return page("10") })
	if w.last.Holding {
		t.Error("the side hurries the next check")
	}
	if entry := w.wantNews("12", page("12")); strings.Contains(entry, "Elsewhere") {
		t.Errorf("the ticker is in %s", entry)
	}
	entries := ""
	for range longWait + 2 {
		entries += w.check(page("12"))
	}
	if strings.Count(entries, "<ins>") != 3 {
		t.Errorf("want the three headlines that stayed, got %q", entries)
	}
}

func TestNoticeBesideATickerIsReported(t *testing.T) {
	w, n, notice := newWatcher(t, filter.Options{}), 10, ""
	page := func() string { n++; return libraryPage("") + ticker(n) + "<aside><p>" + notice + "</p></aside>" }
	w.wantQuietFor(10, func() string { return page() })
	for _, subject := range subjects[:5] {
		notice = "The reading room is closed for work on the " + subject + "."
		w.wantQuiet(page())
		w.wantQuiet(page())
		w.wantNews(subject, page())
	}
}

func TestDateThatKeepsUpIsLearnt(t *testing.T) {
	for name, tc := range map[string]struct {
		step    time.Duration
		entries int
	}{"daily": {24 * time.Hour, 2}, "weekly": {7 * 24 * time.Hour, 7}} {
		t.Run(name, func(t *testing.T) {
			w, entries := newWatcher(t, filter.Options{}), 0
			for range 8 {
				page := libraryPage("<p>Last updated " + w.in.Now.Format("2 January 2006") + "</p>")
				for range 4 {
					entries += min(len(w.check(page)), 1)
				}
				w.in.Now = w.in.Now.Add(tc.step - 4*time.Hour)
			}
			if entries != tc.entries {
				t.Errorf("%d entries, want %d", entries, tc.entries)
			}
		})
	}
}

func TestAgeThatGoesBackLastsThoughItsWordsChange(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	page := func(age string) string { return libraryPage("<p>Last incident: " + age + " ago</p>") }
	w.wantQuiet(page("120 days"))
	w.wantQuiet(page("2 minutes"))
	w.wantQuiet(page("1 hour"))
	w.wantNews("hours", page("2 hours"))
	w.wantQuiet(page("3 hours"))
}

func TestPageRewordedThroughoutIsNewsAtOnce(t *testing.T) {
	page := func(ending string) (body string) {
		for rule := range 40 {
			body += fmt.Sprintf("<p>Under rule %d the council shall review each permit for a road%s.</p>", rule, ending)
		}
		return body
	}
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(page(""))
	w.wantNews("bridge", page(" or a bridge"))
}

func TestPageThatHalvesIsHeld(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	whole := strings.Repeat(libraryPage(""), 8)
	w.wantQuiet(whole)
	w.wantQuiet(libraryPage("<p>Tämä osio ei ole käytettävissä.</p>"))
	w.wantWithheld("replaced")
	w.wantQuiet(whole)
	w.wantQuietFor(2*shortWait, func() string { return libraryPage("<p>The rest has moved.</p>") })
	w.wantNews("moved", libraryPage("<p>The rest has moved.</p>"))
}

func TestShortPageThatCollapsesIsHeld(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	for _, page := range []string{libraryPage(""), "<title>Town library</title><p>Palaamme pian.</p>", libraryPage("")} {
		w.wantQuiet(page)
	}
}

func TestUpgradeRaisesNoAlertAndHidesNone(t *testing.T) {
	page := func(tip, fee string) string {
		return libraryPage("<p>Fee: "+fee+"</p>") + "<div class=feedback-form><p>Did you know that the library has " + tip + " too?</p></div>"
	}
	upgraded := func(memory string, seenBefore bool) *watcher {
		w := newWatcher(t, filter.Options{})
		w.wantQuiet(page("maps", "10"))
		w.in.Memory, w.in.SeenBefore = []byte(memory), seenBefore
		return w
	}
	for _, seenBefore := range []bool{true, false} {
		w := upgraded(`{"page":1,"taken":1773050400}`, seenBefore)
		w.wantQuietFor(longWait+2, func() string { return page("globes", "10") })
		w.wantNews("globes", page("globes", "12"))
	}
	upgraded(`{"page":1,"taken":1773050400}`, false).wantNews("12", page("maps", "12"))

	// Today's rules take this for news at once, and the release saw it and did not.
	w := upgraded(`{"page":1,"taken":1773050400}`, true)
	w.wantQuietFor(longWait+2, func() string { return page("maps", "12") })
	w.wantWithheld("upgrade")
	w.wantNews("14", page("maps", "14"))

	w = upgraded(`{"page":1,"taken":1773050400,"held":{"7":{"n":1,"line":9}}}`, true)
	without := strings.Replace(page("maps", "10"), "<p>Fee: 10</p>", "", 1)
	w.wantQuietFor(shortWait-1, func() string { return without }) // the release has seen it once
	w.wantNews("Fee", without)
}

func TestNewsInBoilerplateIsReportedAtAnUpgrade(t *testing.T) {
	page := func(day string) string {
		return libraryPage("") + "<div class=carousel><p>The reading room is closed on " + day + " for the painters.</p></div>"
	}
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(page("Monday"))
	w.in.Memory = []byte(`{"page":1,"taken":1773050400}`)
	w.wantNews("Friday", page("Friday"))
}

func TestAnotherPageAtAnotherAddressStartsAgain(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(libraryPage("<p>Fee: 10</p>"))
	w.in.Moved = true
	w.wantNews("12", libraryPage("<p>Fee: 12</p>"))
	if w.wantQuiet(frontPage(0, func(int) string { return "" })); w.last.Verdict != Started {
		t.Errorf("got %+v", w.last)
	}
}

func TestShortWaitEndsAtTheNextDailyCheck(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(libraryPage("<p>Sale</p>"))
	w.wantQuiet(libraryPage(""))
	w.in.Now = w.in.Now.Add(22 * time.Hour)
	w.wantNews("<del>Sale</del>", libraryPage(""))
}
