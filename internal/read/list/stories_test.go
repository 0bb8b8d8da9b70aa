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
		"a title cut short":       `<div class="box"><h4><a href="{link}" title="{title}">Notes on…</a></h4><p>{text}</p></div>`,
		"a name only in a label":  `<div class="tile"><a href="{link}"><span>Winter clearance sale</span><img src="{n}.jpg" alt="{title}"></a><div>$1{n}.00</div></div>`,
		"spans with no space":     `<a class="job" href="{link}"><span class="name">{title}</span><span class="place">Hamburg</span></a>`,
		"a place in the heading":  `<div class="show"><h3><a href="/halls/{n}">Hall {n}</a></h3><a href="{link}"><img src="{n}.jpg"></a><a href="{link}">{title}</a></div>`,
		"microdata": `<div itemscope itemtype="https://schema.org/Event"><h3><a href="/at/the-great-hall-{n}">The Great Hall {n}</a></h3>
			<p><a itemprop="url" href="{link}"><span itemprop="name">{title}</span></a></p></div>`,
		"a heading by its role": `<div role="listitem"><div>Department {n}</div><div role="heading">{title}</div><p>{text}</p><a href="{link}">Read more</a></div>`,
		"buttons below a heading": `<div class="show"><h3>{title}</h3><p>{text}</p><a href="https://example.net/tickets/{n}">Buy tickets now</a>
			<a href="{link}">Mer</a> <a href="https://example.net/share?url={link}">Share this with your friends</a></div>`,
		"a forum's row": `<ul class="topic"><li class="name"><a href="{link}">{title}</a><p><a href="/users/a{n}/"><img src="a.png"></a></p><li class="posts">{n}
			<li class="last"><a href="{link}#post-{n}">{n} hours and 17 minutes ago</a><p><a href="/users/b{n}/"><img src="b.png"></a></p></ul>`,
		"a tracked publisher": `<article>` + strings.Repeat(`<a href="/daily?from={n}"><img src="d.png"></a><div><a href="/daily?from={n}">The Daily</a></div>`, 2) +
			`<a href="{link}"><h2>{title}</h2></a></article>`,
		"the source in a heading": `<article><h2><a href="{link}">{title}</a> <a href="https://example.net/{n}">(example.net)</a></h2><p>{text}</p></article>`,
	} {
		t.Run(name, func(t *testing.T) { wantStories(t, "<main><div>"+stories(card, 0, 5)+"</div></main>", 6) })
	}
}

func TestHeadOfAListIsNoItem(t *testing.T) {
	for name, markup := range map[string]string{
		"links that sort": `<table><tr><td><a href="?sort=title">Title of the thread</a><td><a href="?sort=date">Date</a>` +
			stories(`<tr><td><a href="{link}">{title}</a><td>{date}`, 0, 5) + "</table>",
		"the page's title": sampleItem(`<ul><li><h1>News</h1><p>{text}</p><a href="/about">More</a>`, 0) + stories("<li>"+plainCard, 0, 5) + "</ul>",
	} {
		t.Run(name, func(t *testing.T) { wantStories(t, "<main>"+markup+"</main>", 6) })
	}
}

func TestCardWithLittleBesideItsHeadingIsAnItem(t *testing.T) {
	const card = `<div><h3><a href="{link}">{title}</a></h3><span>%s</span></div>`
	wantStories(t, "<main>"+stories(fmt.Sprintf(card, "Bonn"), 0, 0)+stories(fmt.Sprintf(card, "Frankfurt am Main"), 1, 5)+"</main>", 6)
}

func TestIsMain(t *testing.T) {
	const post = `<meta property="og:type" content="article"><meta property="article:published_time" content="2026-03-01">`
	prose := strings.Repeat(sampleItem("<p>{text} {text} {text}</p>", 0), 8)
	for markup, want := range map[string]bool{
		"<h1>News</h1>" + stories(plainCard, 0, 5):                                     true,
		fmt.Sprintf("<h1>Story</h1>%s<div>%s</div>", prose, stories(plainCard, 0, 3)):  false,
		"<h1>Kettles</h1><div>" + stories(plainCard, 0, 10) + "</div>" + prose + prose: true,
		post + "<h1>Five kettles</h1>" + stories(plainCard, 0, 5):                      false,
		"<h1>Story</h1>" + prose: false,
	} {
		parsed, err := page.Parse(filter.Page{URL: "https://example.org/", Body: []byte(markup)}, filter.Options{})
		if err != nil || list.IsMain(parsed) != want {
			t.Errorf("%.60s: want %v (%v)", markup, want, err)
		}
	}
}
