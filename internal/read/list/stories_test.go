package list_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/read/list"
	"pagefeed/internal/read/page"
)

func storyTitle(n int) string { return sampleItem("{title}", n) }

func storyLink(n int) string {
	return "/2026/03/" + strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(storyTitle(n)))
}

// stories fills a template with the stories from one number up to another.
func stories(template string, from, to int) (markup string) {
	for n := from; n <= to; n++ {
		markup += sampleItem(strings.ReplaceAll(template, "{link}", storyLink(n)), n)
	}
	return markup
}

const plainCard = `<div class="card"><a href="{link}"><img src="{n}.jpg"></a><h3><a href="{link}">{title}</a></h3><p>{text}</p></div>`

func wantStories(t *testing.T, markup string, count int) {
	t.Helper()
	doc, err := extractList(markup, filter.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, item := range doc.Items {
		got = append(got, item.Title+" "+item.Link)
	}
	for n := range count {
		want = append(want, storyTitle(n)+" https://example.org"+storyLink(n))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s gives\n%s", doc.ItemSelector, strings.Join(got, "\n"))
	}
}

func TestFrontPageGivesEachStoryOnce(t *testing.T) {
	wantStories(t, `<nav>`+stories(`<a href="{link}">{title}</a>`, 30, 32)+`</nav><main>`+
		stories(`<section class="hero"><img src="big.jpg"><h1><a href="{link}">{title}</a></h1><p>{text}</p></section>`, 0, 0)+
		`<ul class="top">`+stories(`<li><h2><a href="{link}">{title}</a></h2>`, 1, 2)+`</ul><div class="river">`+
		stories(plainCard, 3, 6)+`<div class="card">Advertisement</div>`+stories(plainCard, 7, 9)+stories(plainCard, 0, 0)+
		`<div class="card"><a href="/archive">See all our stories</a></div></div>`+
		`<div class="offer"><a href="/subscribe"><img src="o.jpg"><h3>Subscribe today and get a month free</h3></a></div></main>`+
		`<aside>`+stories(`<h4><a href="{link}">{title}</a></h4>`, 20, 23)+`</aside>`, 10)
}

func TestCardsHaveTheirOwnTitleAndLink(t *testing.T) {
	for name, card := range map[string]string{
		"a section's label first": `<article><h4><a href="/section/s{n}">Science</a></h4><h2><a href="{link}">{title}</a></h2><p>{text}</p></article>`,
		"the author first":        `<div class="post"><a href="/members/ann.{n}0000/"><img src="a.png"></a><a href="/members/ann.{n}0000/">Ann Author</a><div><a href="{link}">{title}</a></div><time>{date}</time></div>`,
		"a link laid over it":     `<li><a href="{link}" aria-label="{title}"></a><img src="{n}.jpg"><h3><div>Analysis</div><span>{title}</span></h3></li>`,
		"one link round it all":   `<a class="tile" href="{link}"><img src="{n}.jpg"><div>Top rated</div><div>{title}</div><div>$1{n}.00</div></a>`,
		"the source in a heading": `<article><h2><a href="{link}">{title}</a> <a href="https://example.net/{n}">(example.net)</a></h2><p>{text}</p></article>`,
	} {
		t.Run(name, func(t *testing.T) { wantStories(t, "<main><div>"+stories(card, 0, 5)+"</div></main>", 6) })
	}
}

func TestIsMain(t *testing.T) {
	prose := strings.Repeat(sampleItem("<p>{text} {text} {text}</p>", 0), 8)
	for markup, want := range map[string]bool{
		"<h1>News</h1>" + stories(plainCard, 0, 5):                                    true,
		fmt.Sprintf("<h1>Story</h1>%s<div>%s</div>", prose, stories(plainCard, 0, 3)): false,
		"<h1>Story</h1>" + prose:                                                      false,
	} {
		parsed, err := page.Parse(filter.Page{URL: "https://example.org/", Body: []byte(markup)}, filter.Options{})
		if err != nil || list.IsMain(parsed) != want {
			t.Errorf("%.60s: want %v (%v)", markup, want, err)
		}
	}
}
