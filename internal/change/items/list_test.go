package items_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/change"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

func pageOfItems(items ...string) string {
	return "<!doctype html><html><body><ul><li>" + strings.Join(items, "<li>") + "</ul>"
}

func TestListItemIsEditedOrNew(t *testing.T) {
	const (
		cite  = "A. Author and B. Writer. Sorting networks of small depth for large inputs. "
		blurb = "<p>We are pleased to announce a new release, which mends some faults and adds a few features.</p>"
	)
	for _, c := range []struct {
		name, before, after string
		isNew               bool
	}{
		{"typo", "The libary opens late", "The library opens late", false},
		{"swapped letters", "Teh pool is closed", "The pool is closed", false},
		{"words joined", "Summer work shop", "Summer workshop", false},
		{"case and marks", "Open day - all welcome", "Open Day: all welcome!", false},
		{"counter", "Open day (12 comments)", "Open day (13 comments)", false},
		{"first comment", "Open day, no comments", "Open day, 1 comment", false},
		{"bare counter", "Open day (12)", "Open day (13)", false},
		{"counter in any language", `<a href="/a">Öppet hus</a> <span>12 visningar</span>`, `<a href="/a">Öppet hus</a> <span>340 visningar</span>`, false},
		{"counter and no link", `<h3>Öppet hus</h3>12 visningar`, `<h3>Öppet hus</h3>340 visningar`, false},
		{"citations", cite + "Cited by 4", cite + "Cited by 5", false},
		{"age", "Open day, 59 minutes ago", "Open day, an hour ago", false},
		{"price", "Kettle €44.90", "Kettle €38.50", false},
		{"renumbered", "[4] Sorting networks", "[5] Sorting networks", false},
		{"badge", "Open day NEW!", "Open day", false},
		{"link added", "Open day", `<a href="/a">Open day</a>`, false},
		{"paper published", cite + "To appear, 2024.", cite + "Example Letters 12, 2025.", false},
		{"tracking", `<a href="/a?utm_source=x">Open day</a>`, `<a href="/a?utm_source=y">Open day</a>`, false},
		{"a query that the path makes needless", `<a href="/open-day?pos=1">Open day</a>`, `<a href="/open-day?pos=7">Open day</a>`, false},
		{"headline rewritten", `<a href="/council-votes-on-bridge">Council votes</a>`, `<a href="/council-votes-on-bridge">A new way over the river</a>`, false},
		{"address reworded", `<a href="/news/open-day-soon-3328655">Open day</a>`, `<a href="/news/open-day-today-3328655">Open day</a>`, false},
		{"headline reworded", `<a href="/a">Council votes on new bridge</a>`, `<a href="/a">Council approves new bridge</a>`, false},
		{"body rewritten", `<h3><a href="/a">Open day</a></h3>Come along`, `<h3><a href="/a">Open day</a></h3>Now with cake`, false},
		{"date added", "<h3>Advisory T12</h3>" + blurb, "<h3>Advisory T12 (2025-04-21)</h3>" + blurb, false},
		{"a release's date mended", "Tool 2.5.8 (2025-05-20)", "Tool 2.5.8 (2025-06-20)", false},
		{"typo in Chinese", "图书馆将于下周一起延长开放时问", "图书馆将于下周一起延长开放时间", false},

		{"next release", "Release 2.4.0", "Release 2.4.1", true},
		{"next release, same link and text", `<h3><a href="/get">Release 2.4.0</a></h3>` + blurb, `<h3><a href="/get">Release 2.4.1</a></h3>` + blurb, true},
		{"next release in the text", `<h3><a href="/get">Tool</a></h3>Version 2.4.0`, `<h3><a href="/get">Tool</a></h3>Version 2.4.1`, true},
		{"release after its candidate", "Release 2.4.0-rc1", "Release 2.4.0", true},
		{"release after its beta", `<a href="/get">Release 2.4 beta</a>`, `<a href="/get">Release 2.4</a>`, true},
		{"next beta", "Tool 2.4.0 beta 1 (2025-01-01)", "Tool 2.4.0 beta 2 (2025-02-01)", true},
		{"next number", `<a href="/latest">System 40 released</a>`, `<a href="/latest">System 41 released</a>`, true},
		{"next month", "Minutes for June", "Minutes for July", true},
		{"next part", "Sorting networks, part II", "Sorting networks, part III", true},
		{"next meeting", "<h3>Monthly meeting</h3>2025-01-07" + blurb, "<h3>Monthly meeting</h3>2025-02-04" + blurb, true},
		{"another city", "Senior engineer, Berlin", "Senior engineer, Paris", true},
		{"another job, same text", "<h3>Cook</h3>" + blurb, "<h3>Driver</h3>" + blurb, true},
		{"no words", "🎉", "🎂", true},
		{"another language", "C developer", "C++ developer", true},
		{"same words, another file", `<a href="/1.pdf">Minutes</a>`, `<a href="/2.pdf">Minutes</a>`, true},
		{"same words, another number", `<a href="/ads/red-bike-3328655">Bike</a>`, `<a href="/ads/red-bike-3328656">Bike</a>`, true},
		{"same words and day", `<a href="/of-the-board-20260404">Minutes</a>`, `<a href="/of-the-council-20260404">Minutes</a>`, true},
		{"posted again under another link", `<a href="/a">` + cite + "</a>", `<a href="/b">` + cite + "</a>", true},
		{"same link, other news", `<a href="/news">The pool is closed</a>`, `<a href="/news">Summer fair announced</a>`, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: "li"}})
			w.check(pageOfItems("Something else", c.before, "Another thing"))
			if news := w.check(pageOfItems("Something else", c.after, "Another thing")).News; len(news) > 1 || len(news) == 1 != c.isNew {
				t.Errorf("got news %+v", news)
			}
			w.check(pageOfItems("Something else", c.before, "Another thing"))
			if news := w.check(pageOfItems("Something else", c.after, "Another thing")).News; len(news) > 0 {
				t.Errorf("going back and forth gives news %+v", news)
			}
		})
	}
}

// A list that drops its oldest item for each new one offers a look-alike every time.
func TestEachItemOfASlidingListIsReportedOnce(t *testing.T) {
	names := strings.Fields("Ash Birch Cedar Elm Fir Hazel Larch Maple Oak Pine Rowan Spruce Willow Yew")
	for name, write := range map[string]func(n int) string{
		"releases": func(n int) string { return fmt.Sprintf(`<a href="/download">Release 2.4.%d</a>`, n) },
		"issues": func(n int) string {
			return fmt.Sprintf("Issue %d of our newsletter is out and can be had at the front desk", n)
		},
		"same title": func(n int) string { return fmt.Sprintf("<h3>Weekly report</h3>This is the report for week %d.", n) },
		"same words": func(n int) string {
			return fmt.Sprintf(`<a href="/%d.pdf">Minutes of the last meeting of the board of the society</a>`, n)
		},
		"one word": func(n int) string {
			return "We are glad to welcome " + names[n] + " as a new doctoral student in our group"
		},
		"with counts": func(n int) string { return fmt.Sprintf(`<a href="/%d">About %s</a> %d views`, n, names[n], n) },
	} {
		t.Run(name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: "li"}})
			w.check(pageOfItems(write(3), write(2), write(1), write(0)))
			for n := 4; n < len(names); n++ {
				items := []string{write(n), write(n - 1), write(n - 2), write(n - 3)}
				if news := w.check(pageOfItems(items...)).News; len(news) != 1 {
					t.Errorf("item %d gives news %+v", n, news)
				}
				shuffled := append([]string{}, items...)
				random.Shuffle(len(items), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
				w.expect(pageOfItems(shuffled[1:]...))
				w.expect(pageOfItems(items...))
			}
		})
	}
}

func TestLinksThatChangeOnEveryDownload(t *testing.T) {
	page := func(session string, titles ...string) string {
		for i, title := range titles {
			titles[i] = fmt.Sprintf(`<a href="/%s?visit=%s">%[1]s</a>`, title, session)
		}
		return pageOfItems(titles...)
	}
	w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: "li"}})
	w.check(page("1", "Cook", "Driver"))
	w.expect(page("2", "Baker", "Cook", "Driver"), "Baker")
}

func TestItemsThatDifferInOneParameter(t *testing.T) {
	job := func(ref int) string {
		return fmt.Sprintf(`<a href="/job?ref=%d">Registered nurse for the night shift on ward seven</a>`, ref)
	}
	w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: "li"}})
	w.check(pageOfItems(job(2), job(1)))
	w.expect(pageOfItems(job(3), job(2)), "Registered nurse for the night shift on ward seven")
}

func TestBoundsApplyToEachItemsOwnAmount(t *testing.T) {
	bike := func(name, price string) string { return "<h3>" + name + "</h3><p>" + price }
	w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: "li"}, Below: new(100.0)})
	old := bike("Red racer", "€90")
	w.expect(pageOfItems(old, bike("Blue tourer", "€180")), "Red racer")
	d := w.expect(pageOfItems(bike("Carbon 28", "€4,000"), bike("Green 700", "<s>€150</s> €50"), bike("Folder 16", "Ask us"), old), "Green 700")
	if len(d.Withheld) != 2 || !strings.Contains(d.Withheld[1].Advice, "is not below 100") {
		t.Errorf("withheld %+v", d.Withheld)
	}
}

func BenchmarkDecideList(b *testing.B) {
	list := func(from int) *document.Document {
		doc := &document.Document{Kind: document.KindList}
		for n := from; n < from+1000; n++ {
			title := fmt.Sprintf("Sorting networks of depth %d for large inputs", n)
			doc.Items = append(doc.Items, document.Item{Title: title, Text: "A. Author and B. Writer. " + title + ". Example Letters 12, pages 1-9, 2024."})
		}
		return doc
	}
	in := change.Input{Baseline: list(0), Latest: list(1)}
	for b.Loop() {
		if d, err := change.Decide(in); err != nil || len(d.News) != 1 {
			b.Fatal(d.News, err)
		}
	}
}

func TestAnotherListDoesNotFlood(t *testing.T) {
	list := func(class, format string, from, to int) string {
		page := `<ul class="` + class + `">`
		for n := to; n >= from; n-- {
			page += "<li>" + fmt.Sprintf(format, n)
		}
		return page + "</ul>"
	}
	const news, talks = "2025-03-%02d: Something happened in the group", "2024-03-%02d: A talk was given to the public"
	t.Run("the options are edited", func(t *testing.T) {
		w := newItemWatch(t, watch.Options{Filter: filter.Options{Item: ".news li"}})
		w.check(list("news", news, 1, 3) + list("talks", talks, 1, 20))
		w.options.Filter = filter.Options{Item: ".talks li", Mask: []string{" to the public"}}
		w.expect(list("news", news, 1, 4)+list("talks", talks, 1, 21), "A talk was given")
	})
	t.Run("the page's main list is another", func(t *testing.T) {
		w := newItemWatch(t, watch.Options{Filter: filter.Options{Mode: filter.ModeItems}})
		w.check(list("news", news, 1, 5))
		d := w.expect(list("talks", talks, 1, 20))
		if d.Verdict != change.Noise || len(d.Withheld) != 1 || !strings.Contains(d.Withheld[0].Advice, "ul.talks > li") {
			t.Errorf("got %+v", d)
		}
		w.expect(list("talks", talks, 1, 21), "A talk was given to the public")
		w.expect(list("news", news, 1, 6), "Something happened in the group")
	})
	t.Run("the site is redesigned", func(t *testing.T) {
		w := newItemWatch(t, watch.Options{Filter: filter.Options{Mode: filter.ModeItems}})
		w.check(list("news", news, 1, 5))
		w.expect(list("fresh", "<h3>Other words</h3>2025-03-%02d", 1, 6), "Other words")
	})
}
