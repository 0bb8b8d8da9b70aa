package list_test

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pagefeed/filter"
	"pagefeed/internal/read/list"
)

func extractList(body string, o filter.Options) (*filter.Document, error) {
	o.Mode = filter.ModeItems
	return filter.Extract(filter.Page{URL: "https://example.org/lab/", ContentType: "text/html; charset=utf-8", Body: []byte("<!doctype html><body>" + body)}, o)
}

func itemTitles(doc *filter.Document) (titles []string) {
	for _, item := range doc.Items {
		titles = append(titles, item.Title)
	}
	return titles
}

func TestListIsFoundInEachLayoutAsItGrows(t *testing.T) {
	for _, layout := range listLayouts {
		t.Run(layout.name, func(t *testing.T) {
			for _, count := range []int{3, 4, 8} {
				for frame, page := range listFrames(layout.list(count)) {
					if err := layout.check(page, count); err != nil {
						t.Errorf("%d items, %s: %v", count, frame, err)
					}
				}
			}
		})
	}
}

func (l listLayout) check(page string, count int) error {
	doc, err := extractList(page, filter.Options{})
	if err != nil {
		return err
	}
	if len(doc.Items) != count {
		return fmt.Errorf("%s gives %d items, first %q", doc.ItemSelector, len(doc.Items), doc.Items[0].Title)
	}
	for i, item := range doc.Items {
		n := count - 1 - i
		want := filter.Item{Title: sampleItem(cmp.Or(l.title, "{title}"), n)}
		if l.link {
			want.Link = sampleItem("https://example.org/lab/{link}", n)
		}
		if l.dated {
			want.Published = sampleDate(n)
		}
		if item.Title != want.Title || item.Link != want.Link || !item.Published.Equal(want.Published) {
			return fmt.Errorf("%s gives %q %q %v, want %q %q %v", doc.ItemSelector, item.Title, item.Link, item.Published, want.Title, want.Link, want.Published)
		}
	}
	pasted, err := extractList(page, filter.Options{Item: doc.ItemSelector})
	if err != nil || !reflect.DeepEqual(pasted.Items, doc.Items) {
		return fmt.Errorf("item=%q gives other items, or %w", doc.ItemSelector, err)
	}
	return nil
}

func TestShortListsAreFound(t *testing.T) {
	lines := listLayout{link: true, item: `<b><a href="{link}">{title}</a></b><br>Ann Author, Bo Writer.<br><i>Example Letters</i>.<br><br>`}
	if err := lines.check("<article><h1>Publications</h1><p>"+lines.list(4)+"</p></article>", 4); err != nil {
		t.Errorf("lines in the page's only article: %v", err)
	}
	for frame, page := range listFrames("<h2>Publications</h2>" + listLayouts[0].list(1)) {
		if err := listLayouts[0].check(page, 1); err != nil {
			t.Errorf("a first paper, %s: %v", frame, err)
		}
	}
}

func TestRulesLeaveOutThePagesHeadAndFoot(t *testing.T) {
	layout := listLayout{dated: true, item: `<hr><h3>{title}</h3><p>{date}: {text}</p>`}
	page := "<div>Example Group, since 1999</div>" + layout.list(4) + "<hr><p>Last changed on 3 May 2024</p>"
	doc, err := extractList(page, filter.Options{Item: "hr"})
	if err != nil || len(doc.Items) != 4 {
		t.Fatalf("got %v, %v", doc, err)
	}
	if doc, err = extractList("<p>Closed on 5 May 2024</p>"+layout.list(4), filter.Options{Item: "hr"}); err != nil || len(doc.Items) != 5 {
		t.Fatalf("with a dated notice on top, got %v, %v", doc, err)
	}
}

func TestReleaseLeadsToItselfAndNotToWhatItMentions(t *testing.T) {
	const bullets = `<ul><li>Mend a crash (<a href="/bugs/7">bug 7</a>) in <a href="/api">read1()</a></li><li><a href="/pull/8">Add a flag</a></li></ul>`
	const sentence = `<p>This one needs <a href="/libs">newer libraries</a> than the last one did.</p>`
	for name, c := range map[string]struct{ item, want string }{
		"an id on the section":    {`<section id="version-2-1"><h2>Version 2.1</h2>` + sentence + bullets + "</section>", "lab/#version-2-1"},
		"an id on the heading":    {`<section><h2 id="v2.1">v2.1</h2>` + bullets + "</section>", "lab/#v2.1"},
		"an id that only counts":  {`<section id="id2"><h2>Version 2.1</h2>` + bullets + "</section>", ""},
		"no id, and one sentence": {"<section><h2>Version 2.1</h2>" + sentence + "</section>", "libs"},
		"buttons as bullets":      {`<section><h2>Version 2.1</h2><ul><li><a href="/get">Project page</a></li></ul></section>`, "get"},
		"an id and a button":      {`<section id="version-2-1"><h2>Version 2.1</h2><a href="/get">Get it now</a></section>`, "get"},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := extractList(c.item, filter.Options{Item: "section"})
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.TrimPrefix(doc.Items[0].Link, "https://example.org/"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestPageWithoutListIsAnError(t *testing.T) {
	for name, content := range map[string]string{
		"nothing":  "",
		"prose":    sampleItem("<p>{text}</p><p>{text} {text}</p><p>{text} See <a href=/x>this</a>.</p><p>{text}</p>", 0),
		"address":  "<h2>Contact</h2><p>Example Group<br>1 Example Street<br>Exampleton</p>",
		"contents": `<ul><li><a href="#a">What we do all day long</a><li><a href="#b">Where to find us in town</a><li><a href="#c">Whom to ask for help</a></ul>`,
	} {
		for frame, page := range listFrames(content) {
			t.Run(name+"/"+frame, func(t *testing.T) {
				doc, err := extractList(page, filter.Options{})
				if err == nil {
					t.Fatalf("%s gives %q", doc.ItemSelector, itemTitles(doc))
				}
				if !errors.Is(err, list.ErrNoList) {
					t.Fatal(err)
				}
			})
		}
	}
}

func TestListOptions(t *testing.T) {
	const page = `<base href="https://example.org/base/"><nav><ul><li><a href="/">Home</a></li><li><a href="/a">About</a></li></ul></nav>
		<ul id="news">
		<li><a href="one">The first piece of news</a> <span class="seen">seen 12 times</span><img src="1.png"><script>x()</script></li>
		<li><a href="javascript:go()">The second piece of news</a></li>
		<li>The third piece of news</li></ul>
		<div class="box"><h3>Alpha</h3><p>One</p></div><div class="box"><h3>Beta</h3><p>Two</p></div>`
	news := []string{"The first piece of news", "The second piece of news", "The third piece of news"}
	const link, text = "https://example.org/base/one", "The first piece of news seen 12 times"
	for _, c := range []struct {
		name             string
		options          filter.Options
		titles           []string
		link, text, html string // of the first item
	}{
		{"none", filter.Options{}, news, link, text,
			`<div><a href="` + link + `">The first piece of news</a> <span>seen 12 times</span><img src="https://example.org/base/1.png"/></div>`},
		{"nolinks and noimgs", filter.Options{NoLinks: true, NoImages: true}, news, "", text, `<div><span>The first piece of news</span> <span>seen 12 times</span></div>`},
		{"nohtml", filter.Options{NoHTML: true}, news, "", text, "<p>" + text + "</p>"},
		{"mask", filter.Options{Mask: []string{`seen \d+ times`}, NoImages: true}, news, link, news[0], `<div><a href="` + link + `">The first piece of news</a> <span></span></div>`},
		{"ignore", filter.Options{Ignore: []string{".seen, img"}}, news, link, news[0], `<div><a href="` + link + `">The first piece of news</a> </div>`},
		{"item may name a menu", filter.Options{Item: "nav li"}, []string{"Home", "About"}, "https://example.org/", "Home", ""},
		{"select may name a menu", filter.Options{Select: "nav"}, []string{"Home", "About"}, "https://example.org/", "Home", ""},
		{"select names the items", filter.Options{Select: ".box"}, []string{"Alpha", "Beta"}, "", "Alpha\nOne", ""},
		{"a heading takes what follows", filter.Options{Item: "h3"}, []string{"Alpha", "Beta"}, "", "Alpha\nOne", "<h3>Alpha</h3><p>One</p>"},
		{"item within select", filter.Options{Select: "#news", Item: "li"}, news, link, text, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			doc, err := extractList(page, c.options)
			if err != nil {
				t.Fatal(err)
			}
			first := doc.Items[0]
			if !slices.Equal(itemTitles(doc), c.titles) || first.Link != c.link || first.Text != c.text || c.html != "" && first.HTML != c.html {
				t.Errorf("got %q, first %+v", itemTitles(doc), first)
			}
			if second := doc.Items[1]; strings.Contains(second.Link+second.HTML, "javascript") {
				t.Errorf("a script is a link in %+v", second)
			}
		})
	}
	if _, err := extractList(page, filter.Options{Item: ".gone"}); err == nil || !strings.Contains(err.Error(), `item=".gone" matches no item`) {
		t.Errorf("a selector that matches nothing gives %v", err)
	}
}

func TestAPartThatNoItemHasIsAnError(t *testing.T) {
	page := "<ul>" + strings.Repeat(`<li><a href="/a">A job at the works</a>`, 4) + "</ul>"
	if _, err := extractList(page, filter.Options{Item: "li", ItemTitle: "a", ItemLink: ".aply"}); err == nil || !strings.Contains(err.Error(), `link=".aply" matches nothing`) {
		t.Errorf("got %v", err)
	}
}

func TestOptionsNameAnItemsParts(t *testing.T) {
	job := func(name, more string) string {
		return `<li><h3><a href="/firm">Example Works</a></h3>Founded 3 May 1999 ` + more + "<p>" + name
	}
	page := "<ul>" + job("", `<b>Baker</b><span><a href="/baker">Apply</a></span><i>9 June 2024, 14:30</i>`) + job("No parts", "") + "</ul>"
	doc, err := extractList(page, filter.Options{Item: "li", ItemTitle: "b", ItemLink: "span", ItemDate: "i"})
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, item := range doc.Items {
		got = append(got, fmt.Sprint(item.Title, " ", item.Link, " ", item.Published.Format(time.DateTime)))
	}
	want := []string{"Baker https://example.org/baker 2024-06-09 14:30:00", "Example Works https://example.org/firm 1999-05-03 00:00:00"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPastedSelectorTakesNewYearsAndNotTheJumpList(t *testing.T) {
	layout := listLayouts[1]
	page := func(count int) string {
		return `<div id="content"><ol><li><a href="#a">2022</a><li><a href="#b">2021</a><li><a href="#c">2020</a></ol>` + layout.list(count) + "</div>"
	}
	doc, err := extractList(page(6), filter.Options{})
	if err != nil {
		t.Fatal(err)
	}
	later, err := extractList(page(10), filter.Options{Item: doc.ItemSelector})
	if err != nil || len(doc.Items) != 6 || len(later.Items) != 10 {
		t.Errorf("%s gives %q, then %v, %v", doc.ItemSelector, itemTitles(doc), later, err)
	}
}

func TestListWorkGrowsWithThePage(t *testing.T) {
	for name, write := range map[string]func(int) string{
		"items":    listLayouts[1].list,
		"headings": func(n int) string { return strings.Repeat(sampleItem("<h2>{title}</h2><p>{text}</p>", 1), n) },
		"lines":    func(n int) string { return strings.Repeat(sampleItem("{iso} <a href=x>{title}</a><br>", 1), n) },
		"nesting":  func(n int) string { return strings.Repeat(sampleItem("<div><h2>{title}</h2><p>{text}</p>", 1), n) },
	} {
		t.Run(name, func(t *testing.T) {
			work := func(n int) float64 {
				page := write(n)
				return testing.AllocsPerRun(1, func() { _, _ = extractList(page, filter.Options{}) })
			}
			if small, large := work(50), work(400); large > small*12 {
				t.Errorf("8 times the page takes %.0f times the allocations", large/small)
			}
		})
	}
}

func FuzzList(f *testing.F) {
	for _, layout := range listLayouts {
		f.Add(layout.list(4), "")
	}
	f.Add("<svg><a><li>x</li></a></svg><x-y>a<br>b</x-y>", "svg, x-y")
	f.Fuzz(func(t *testing.T, page, selected string) {
		doc, err := extractList(page, filter.Options{Select: selected})
		if err != nil || doc.Kind != filter.KindList {
			return
		}
		for _, item := range doc.Items {
			if item.Title == "" || item.Link != "" && !strings.HasPrefix(item.Link, "http") {
				t.Errorf("item %+v", item)
			}
		}
		if pasted, err := extractList(page, filter.Options{Select: selected, Item: doc.ItemSelector}); err != nil || !reflect.DeepEqual(pasted.Items, doc.Items) {
			t.Errorf("item=%q gives other items, or %v", doc.ItemSelector, err)
		}
	})
}

func BenchmarkList(b *testing.B) {
	for _, count := range []int{200, 20_000} {
		page := listFrames(listLayouts[1].list(count))["semantic"]
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			b.SetBytes(int64(len(page)))
			for b.Loop() {
				if _, err := extractList(page, filter.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
