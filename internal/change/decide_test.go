package change

import (
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/watch"
)

func TestNoise(t *testing.T) {
	for name, tc := range map[string]struct {
		before, after string
		rule          string // empty if the documents are the same
	}{
		"no-break space":   {"<p>10&nbsp;km</p>", "<p>10 km</p>", ""},
		"re-wrapped":       {"<p>one two\nthree</p>", "<p>one\n  two three</p>", ""},
		"tokens in code":   {"<style>a{b:1}</style><script>1</script><input type=hidden value=1>", "<style>a{b:2}</style><script>2</script><input type=hidden value=2>", ""},
		"line break":       {"<p>one two<br>three</p>", "<p>one<br>two three</p>", "layout"},
		"English time":     {"<p>Posted 59 minutes ago by the desk</p>", "<p>Posted about an hour ago by the desk</p>", "relative-time"},
		"bare span":        {"<p>Posted: 11 min 53 sec</p>", "<p>Posted: 1 hour 10 min</p>", "relative-time"},
		"vague time":       {"<p>Updated today</p>", "<p>Updated over a week ago</p>", "relative-time"},
		"German time":      {"<p>vor 5 Minuten</p>", "<p>vor einer Stunde</p>", "relative-time"},
		"French time":      {"<p>il y a 5 minutes</p>", "<p>il y a une heure</p>", "relative-time"},
		"Spanish time":     {"<p>hace 5 horas</p>", "<p>hace 2 días</p>", "relative-time"},
		"Portuguese":       {"<p>há 5 dias</p>", "<p>há um mês</p>", "relative-time"},
		"Russian time":     {"<p>5 минут назад</p>", "<p>2 часа назад</p>", "relative-time"},
		"Chinese time":     {"<p>5分钟前</p>", "<p>2小时前</p>", "relative-time"},
		"Japanese time":    {"<p>5分前に更新</p>", "<p>2時間前に更新</p>", "relative-time"},
		"Czech time":       {"<p>před 5 minutami</p>", "<p>před 2 hodinami</p>", "relative-time"},
		"same datetime":    {"<p><time datetime=2026-03-08>ayer</time></p>", "<p><time datetime=2026-03-08>duela bi egun</time></p>", "relative-time"},
		"column of views":  {"<table><tr><th>Topic<th>Views<tr><td>Maps<td>120</table>", "<table><tr><th>Topic<th>Views<tr><td>Maps<td>131</table>", "counter"},
		"views":            {"<p>1,204 views · 9 likes</p>", "<p>1,311 views · 10 likes</p>", "counter"},
		"visitors":         {"<p>Visitors: 5012</p>", "<p>Visitors: 5013</p>", "counter"},
		"visitor number":   {"<p>You are visitor number 5012.</p>", "<p>You are visitor number 5013.</p>", "counter"},
		"label apart":      {"<dl><dt>Views<dd>12</dl>", "<dl><dt>Views<dd>13</dl>", "counter"},
		"request id":       {"<p>Request ID: a81-x</p>", "<p>Request ID: 9b2-y</p>", "token"},
		"render time":      {"<p>Generated in 0.12 s</p>", "<p>Generated in 0.31 s</p>", "token"},
		"copyright":        {"<p>© 2025 Library</p>", "<p>© 2019–2026 Library</p>", "copyright"},
		"date format":      {"<p>From 4 May 2025</p>", "<p>From May 4, 2025</p>", "date-format"},
		"tracking":         {"<a href='/a?id=1&utm_source=x'>Map</a>", "<a href='/a?fbclid=9&id=1'>Map</a>", "tracking"},
		"signature":        {"<a href='/a.pdf?Expires=1&Signature=x'>Map</a>", "<a href='/a.pdf?Expires=2&Signature=y'>Map</a>", "tracking"},
		"session":          {"<a href='/a;jsessionid=1'>Map</a>", "<a href='/a;jsessionid=2'>Map</a>", "tracking"},
		"cache-buster":     {"<img src='map.png?v=1'>", "<img src='map.png?v=2'>", "tracking"},
		"asset hash":       {"<img src='map.0a1b2c3d.png'>", "<img src='map.ffe01234.png'>", "tracking"},
		"spelt-out time":   {"<p>two days ago</p>", "<p>30+ days ago</p>", "relative-time"},
		"Italian time":     {"<p>5 minuti fa</p>", "<p>un'ora fa</p>", "relative-time"},
		"Dutch time":       {"<p>5 minuten geleden</p>", "<p>een uur geleden</p>", "relative-time"},
		"Polish time":      {"<p>5 minut temu</p>", "<p>2 godziny temu</p>", "relative-time"},
		"Swedish time":     {"<p>för 5 minuter sedan</p>", "<p>för en timme sedan</p>", "relative-time"},
		"Danish time":      {"<p>for 5 dage siden</p>", "<p>for 2 uger siden</p>", "relative-time"},
		"Indonesian time":  {"<p>5 menit yang lalu</p>", "<p>2 jam yang lalu</p>", "relative-time"},
		"Ukrainian time":   {"<p>5 хвилин тому</p>", "<p>2 години тому</p>", "relative-time"},
		"Korean time":      {"<p>5분 전</p>", "<p>2시간 전</p>", "relative-time"},
		"Turkish time":     {"<p>5 dakika önce</p>", "<p>2 gün önce</p>", "relative-time"},
		"forum time":       {"<p>Ann · Today at 10:15</p>", "<p>Ann · Yesterday at 10:15</p>", "relative-time"},
		"German forum":     {"<p>Heute, 10:15</p>", "<p>Gestern, 10:15</p>", "relative-time"},
		"age to date":      {"<p>Ann wrote 6 days ago</p>", "<p>Ann wrote on Mar 3, 2026</p>", "relative-time"},
		"read so often":    {"<p>Read 812 times</p>", "<p>Read 815 times</p>", "counter"},
		"subscribers":      {"<p>1.2K subscribers</p>", "<p>1.3K subscribers</p>", "counter"},
		"queries":          {"<p>Page created in 0.1 seconds with 21 queries.</p>", "<p>Page created in 0.3 seconds with 19 queries.</p>", "token"},
		"cached stamp":     {"<p>Page generated on Mon, 2 Feb 2026 04:10:11 UTC</p>", "<p>Page generated on Tue, 3 Feb 2026 06:12:40 UTC</p>", "token"},
		"year first":       {"<p>2025 © Library</p>", "<p>2026 © Library</p>", "copyright"},
		"holder first":     {"<p>Copyright Town Library, Inc. 2025</p>", "<p>Copyright Town Library, Inc. 2026</p>", "copyright"},
		"resized picture":  {"<img src='/image?url=%2Fmap.0a1b2c3d.png&w=64'>", "<img src='/image?url=%2Fmap.ffe01234.png&w=128'>", "tracking"},
		"picture size":     {"<img src='/photo-12?w=64&fm=jpg'>", "<img src='/photo-12?w=128&fm=webp'>", "tracking"},
		"timed access":     {"<a href='/a.pdf?se=2026-03-09T10:00:00Z&sig=a'>Map</a>", "<a href='/a.pdf?se=2026-03-09T11:00:00Z&sig=b'>Map</a>", "tracking"},
		"sign-in state":    {"<a href='/in?state=aaaabbbbccccdddd1'>Sign in</a>", "<a href='/in?state=aaaabbbbccccdddd2'>Sign in</a>", "tracking"},
		"most read":        {"<h3>Most read</h3><ol><li><a href=/a>Old maps</a><li><a href=/b>New rooms</a></ol>", "<h3>Most read</h3><ol><li><a href=/c>A rare find</a><li><a href=/a>Old maps</a></ol>", "related"},
		"page suffix":      {"<a href=/maps/index.html>Map</a>", "<a href=/maps>Map</a>", "tracking"},
		"logo by its text": {"<img src=a.png alt='Library logo'>", "<img src=b.png alt='Library logo'>", "filler"},
		"shares apart":     {"<div>248</div><div>Shares</div>", "<div>249</div><div>Shares</div>", "counter"},
		"quotation marks":  {"<p>The \"map room\" isn't heated - sorry</p>", "<p>The “map room” isn’t heated – sorry</p>", "layout"},
		"permalink":        {"<h2>Maps</h2>", "<h2>Maps<a href=#maps>¶</a></h2>", "layout"},
		"new tab":          {"<p><a href=/m>Maps</a></p>", "<p><a href=/m>Maps (opens in a new tab)</a></p>", "layout"},
		"skip link":        {"", "<div><a href=#main>Skip to main content</a></div>", "filler"},
		"stars":            {"<p>Star 12.1k</p>", "<p>Star 12.2k</p>", "counter"},
		"downloads":        {"<p>1,204 downloads</p>", "<p>1,311 downloads</p>", "counter"},
		"like button":      {"<button>Like 12</button>", "<button>Like 13</button>", "counter"},
		"typed bullets":    {"<ul><li>Maps</ul>", "<p>• Maps</p>", "layout"},
		"build in footer":  {"<footer>This is build 4.1-a81f of 3 May 2025</footer>", "<footer>This is build 4.2-77be of 1 June 2025</footer>", "footer"},
		"count in a menu":  {"<select><option>Maps</select>", "<select><option>Maps (12)</select>", "form"},
		"plea":             {"", "<div role=dialog><h2>Newsletter</h2><p>Get the best of the library in your inbox every week.</p></div>", "dialog"},
		"map credit":       {"", "<div>© Mapbox © OpenStreetMap Improve this map</div>", "copyright"},
		"new no longer":    {"<p><a href=/a>休館日のお知らせ</a> NEW</p>", "<p><a href=/a>休館日のお知らせ</a></p>", "relative-time"},
		"advert label":     {"", "<p>Advertisement</p>", "filler"},
		"order":            {"<ul><li>Maps<li>Books<li>Records</ul>", "<ul><li>Records<li>Maps<li>Books</ul>", "order"},
		"order of pairs":   {"<dl><dt>Maps held here in all<dd>12<dt>Books held here in all<dd>90</dl>", "<dl><dt>Books held here in all<dd>90<dt>Maps held here in all<dd>12</dl>", "order"},
		"navigation":       {"<nav><a href=/a>Home</a></nav>", "<nav><a href=/a>Start</a> <a href=/b>Shop</a></nav>", "navigation"},
		"footer":           {"<footer>web-1</footer>", "<footer>web-2</footer>", "footer"},
		"consent":          {"", "<div class=cookie-banner>We use cookies</div>", "consent"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(libraryPage(tc.before))
			for range longWait + 2 {
				w.wantQuiet(libraryPage(tc.after))
			}
			if tc.rule == "" {
				return
			}
			w.wantWithheld(tc.rule)

			w.in.Options.Filter.Mode = filter.ModeText
			w.in.Baseline = w.download(libraryPage(tc.before))
			w.wantNews("", libraryPage(tc.after))
		})
	}
}

func TestNewsThatResemblesNoise(t *testing.T) {
	for name, tc := range map[string]struct{ before, after string }{
		"new file":             {"<a href=v1.pdf>Report</a>", "<a href=v2.pdf>Report</a>"},
		"new id":               {"<a href='/watch?v=12'>Talk</a>", "<a href='/watch?v=13'>Talk</a>"},
		"new comic":            {"<img src=/strips/41.png>", "<img src=/strips/42.png>"},
		"waiting time":         {"<p>Wait: 15 min</p>", "<p>Wait: 40 min</p>"},
		"notice period":        {"<p>Fees are published 30 days before they apply.</p>", "<p>Fees are published 14 days before they apply.</p>"},
		"Japanese deadline":    {"<p>30日前までに連絡</p>", "<p>14日前までに連絡</p>"},
		"visitors allowed":     {"<p>Each reader may bring 2 visitors.</p>", "<p>Each reader may bring 1 visitors.</p>"},
		"allowance":            {"<li>10,000 page views</li>", "<li>5,000 page views</li>"},
		"checksum":             {"<p>MD5 0123456789abcdef0123456789abcdef</p>", "<p>MD5 fedcba9876543210fedcba9876543210</p>"},
		"deadline":             {"<p>Apply by 9 March 2026</p>", "<p>Apply by 16 March 2026</p>"},
		"unknown month":        {"<p>Termin: 9 marca 2026</p>", "<p>Termin: 9 kwietnia 2026</p>"},
		"day of unknown month": {"<p>Termin: 20 marca 2026</p>", "<p>Termin: 21 marca 2026</p>"},
		"delivery":             {"<p>Ships in 3 days</p>", "<p>Ships in 10 days</p>"},
		"delivery day":         {"<p>Delivery: today</p>", "<p>Delivery: 12 March</p>"},
		"show time":            {"<p>Next show: today 19:00</p>", "<p>Next show: 12 March 19:00</p>"},
		"stock":                {"<p>Only 3 left</p>", "<p>Only 2 left</p>"},
		"version":              {"<p>Version 2.4.1</p>", "<p>Version 2.4.2</p>"},
		"comments":             {"<p>3 comments</p>", "<p>4 comments</p>"},
		"year limit":           {"<p>2030年前完成</p>", "<p>2035年前完成</p>"},
		"booking":              {"<p>3日前に連絡してください</p>", "<p>5日前に連絡してください</p>"},
		"Korean deadline":      {"<p>3일 전까지 신청</p>", "<p>5일 전까지 신청</p>"},
		"car":                  {"<p>2 door sedan</p>", "<p>4 door sedan</p>"},
		"French count":         {"<p>Il y a 3 sections</p>", "<p>Il y a 4 sections</p>"},
		"German count":         {"<p>vor 3 Tagungen</p>", "<p>vor 4 Tagungen</p>"},
		"plan":                 {"<p>The plan includes 250 page views.</p>", "<p>The plan includes 150 page views.</p>"},
		"house rule":           {"<p>Maximum visitors: 2</p>", "<p>Maximum visitors: 1</p>"},
		"copyright term":       {"<p>The copyright ends in 2031.</p>", "<p>The copyright ends in 2051.</p>"},
		"may be read":          {"<p>A loan can be read 3 times</p>", "<p>A loan can be read 5 times</p>"},
		"sitting":              {"<a href='/bills?session=2025'>Bills</a>", "<a href='/bills?session=2026'>Bills</a>"},
		"other picture":        {"<img src='/image?url=%2F41.png&w=64'>", "<img src='/image?url=%2F42.png&w=64'>"},
		"after most read":      {"<h3>Most read</h3><p><a href=/a>Old maps</a></p><p>Forms</p><p><a href=/f>Form A</a></p>", "<h3>Most read</h3><p><a href=/a>Old maps</a></p><p>Forms</p><p><a href=/f>Form B</a></p>"},
		"states swapped":       {"<p><a href=/l>Lift</a><p>Out of order for now<p><a href=/w>Wifi</a><p>Working as it should<p><a href=/s>Scanner</a><p>Working as it should", "<p><a href=/l>Lift</a><p>Working as it should<p><a href=/w>Wifi</a><p>Working as it should<p><a href=/s>Scanner</a><p>Out of order for now"},
		"digits regrouped":     {"<p>Rooms 1 23</p>", "<p>Rooms 12 3</p>"},
		"other column":         {"<table><tr><td>Yoga<td>x<td></table>", "<table><tr><td>Yoga<td><td>x</table>"},
		"other heading":        {"<h2>On</h2><p>A talk on maps of the town</p><h2>Off</h2>", "<h2>On</h2><h2>Off</h2><p>A talk on maps of the town</p>"},
		"card footer":          {"<div class=card-footer>$10</div>", "<div class=card-footer>$12</div>"},
		"share price":          {"<div class=share-price>10</div>", "<div class=share-price>12</div>"},
		"lunch menu":           {"<div class=menu>Soup</div>", "<div class=menu>Stew</div>"},
		"struck out":           {"<p>Talk on Monday</p>", "<p><s>Talk on Monday</s></p>"},
		"icon in a cell":       {"<table><tr><td>Wifi<td><i class='fa fa-check' aria-hidden=true></i></table>", "<table><tr><td>Wifi<td><i class='fa fa-times' aria-hidden=true></i></table>"},
		"other video":          {"<iframe src=/embed/12></iframe>", "<iframe src=/embed/13></iframe>"},
		"ranking":              {"<ol><li>Maps<li>Books<li>Records</ol>", "<ol><li>Books<li>Maps<li>Records</ol>"},
		"rating":               {"<p>5 stars</p>", "<p>2 stars</p>"},
		"downloads allowed":    {"<li>2,000 downloads</li>", "<li>1,000 downloads</li>"},
		"folded by a button":   {"<h3><button aria-expanded=false>Fee</button></h3><div hidden>$10</div>", "<h3><button aria-expanded=false>Fee</button></h3><div hidden>$12</div>"},
		"dot in a cell":        {"<table><tr><td>Wifi<td>•<td>Free</table>", "<table><tr><td>Wifi<td><td>Free</table>"},
		"closed tab":           {"<div role=tabpanel hidden>Fee 10</div>", "<div role=tabpanel hidden>Fee 12</div>"},
		"slide":                {"<div class=carousel><p>Readers: 10</p></div>", "<div class=carousel><p>Readers: 12</p></div>"},
		"dish in a menu":       {"<ul class=lunch-menu><li><a href=/1>Soup</a><li><a href=/2>Pie</a></ul>", "<ul class=lunch-menu><li><a href=/1>Soup</a><li><a href=/3>Stew</a></ul>"},
		"ref that chooses":     {"<a href='/get?ref=v1.2'>Source</a>", "<a href='/get?ref=v1.3'>Source</a>"},
		"longer deadline":      {"<p>Claim for any journey that ended up to 14 days ago.</p>", "<p>Claim for any journey that ended up to 28 days ago.</p>"},
		"word after a link":    {"<p><a href=/a>Map room</a> closed</p>", "<p><a href=/a>Map room</a></p>"},
		"few visitors":         {"<p>Visitors: 2</p>", "<p>Visitors: 4</p>"},
		"menu section":         {"<nav><ul><li><a href=/>Home</a></ul></nav>", "<nav><ul><li><a href=/>Home</a><li><a href=/f>Flood</a><li><a href=/h>Help</a><li><a href=/d>Donate</a></ul></nav>"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(libraryPage(tc.before))
			w.wantNews("", libraryPage(tc.after))
			w.wantQuiet(libraryPage(tc.after))
		})
	}
}

func TestDoubtfulChangeIsReportedOnceItHasLasted(t *testing.T) {
	const answer = "<p hidden>A lost card is replaced at the desk within three days, for a fee of "
	for name, tc := range map[string]struct {
		before, after string
		rule          string
	}{
		"generated address":   {"<a href=/f/a81x9b2>Report</a>", "<a href=/f/7c3d0e5>Report</a>", "target"},
		"words become link":   {"<p>Results</p>", "<p><a href=r.pdf>Results</a></p>", "target"},
		"new picture":         {"", "<div><img src=poster.png></div>", "target"},
		"owner":               {"<footer>© 2026 Town Library Trust</footer>", "<footer>© 2026 Globex Holdings</footer>", "furniture"},
		"size in stock":       {"<select><option>Large - sold out</select>", "<select><option>Large</select>", "furniture"},
		"announcement":        {"", "<div role=dialog><p>From December the library closes on Mondays and Fridays.</p></div>", "furniture"},
		"aside":               {"<header><aside>Version 1</aside></header>", "<header><aside>Version 2</aside></header>", "side"},
		"age in a rule":       {"<p>You joined at least 6 months ago.</p>", "<p>You joined at least 3 months ago.</p>", "relative-time"},
		"age that goes back":  {"<p>Last incident: 120 days ago</p>", "<p>Last incident: 2 minutes ago</p>", "relative-time"},
		"count that falls":    {"<p>Visitors: 212</p>", "<p>Visitors: 17</p>", "counter"},
		"hours in the footer": {"<footer>Open 8:00–17:00</footer>", "<footer>Open 8:30–17:00</footer>", "furniture"},
		"file at the side":    {"<aside><a href=v1.pdf>Report</a></aside>", "<aside><a href=v2.pdf>Report</a></aside>", "side"},
		"details in a dialog": {"<dialog><p>80% cotton</p></dialog>", "<dialog><p>80% polyester</p></dialog>", "furniture"},
		"folded answer":       {answer + "$2.</p>", answer + "$5.</p>", "furniture"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(libraryPage(tc.before))
			for range shortWait {
				w.wantQuiet(libraryPage(tc.after))
				w.wantWithheld(tc.rule)
			}
			w.wantNews("", libraryPage(tc.after))
		})
	}
}

func TestEntryLeavesOutTheNoise(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet(libraryPage("<p>771 views</p><p>Fee: 10</p><footer>web-1</footer>"))
	if entry := w.wantNews("12", libraryPage("<p>985 views</p><p>Fee: 12</p><footer>web-2</footer>")); strings.Contains(entry, "views") || strings.Contains(entry, "web") {
		t.Error(entry)
	}
	if link := w.last.News[0].Link; !strings.HasPrefix(link, "https://example.org/#:~:text=") {
		t.Errorf("link %q", link)
	}
}

func TestOptionsChooseWhatCounts(t *testing.T) {
	const link, token = "<a href=v%.pdf>Report</a>", "<script>%</script>"
	for name, tc := range map[string]struct {
		options filter.Options
		markup  string
		news    bool
	}{
		"link in text mode":  {filter.Options{Mode: filter.ModeText}, link, true},
		"link with nolinks":  {filter.Options{NoLinks: true}, link, false},
		"link with nohtml":   {filter.Options{NoHTML: true}, link, false},
		"token in text mode": {filter.Options{Mode: filter.ModeText}, token, false},
		"token in exact":     {filter.Options{Mode: filter.ModeExact}, token, true},
		"exact with nolinks": {filter.Options{Mode: filter.ModeExact, NoLinks: true}, link, false},
		"masked":             {filter.Options{Mask: []string{`\d`}}, "<p>Run %</p>", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, tc.options)
			w.wantQuiet(libraryPage(strings.ReplaceAll(tc.markup, "%", "1")))
			if entry := w.check(libraryPage(strings.ReplaceAll(tc.markup, "%", "2"))); (entry != "") != tc.news {
				t.Errorf("entry %q, want one: %v", entry, tc.news)
			}
		})
	}
}

func TestUnmetConditionMovesTheBaseline(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.in.Options.When = "Berlin"
	w.wantQuiet(libraryPage("<p>Berlin</p>"))
	w.wantQuiet(libraryPage("<p>Berlin</p><p>Paris</p>"))
	w.wantWithheld("when=")
	if entry := w.wantNews("Berlin", libraryPage("<p>Berlin</p><p>Paris</p><p>West Berlin</p>")); strings.Contains(entry, "<ins>Paris") {
		t.Error(entry)
	}
}

func TestOnlyAddedShowsOnlyTheAdditions(t *testing.T) {
	w := newWatcher(t, filter.Options{Mode: filter.ModeText})
	w.in.Options.OnlyAdded = true
	w.wantQuiet("<p>Chess club</p>" + libraryPage("<p>Out of stock</p><p>Rooms</p><p>Talks on maps and globes</p>") + "<p>Yoga</p>")
	entry := w.wantNews("<ins>Poetry night</ins>", libraryPage("<p>In stock</p><p>Rooms</p><p>Talks on maps</p>")+"<p>Poetry night</p><p>Chess club</p>")
	for _, unwanted := range []string{"<del>", "−", "Out of", "Talks", "Yoga", "<ins>Chess"} {
		if strings.Contains(entry, unwanted) {
			t.Errorf("%q is in %s", unwanted, entry)
		}
	}
	if title := w.last.News[0].Title; title != "+ In stock (and 1 more change)" {
		t.Errorf("title %q", title)
	}
	w.wantQuiet(libraryPage("<p>In stock</p>"))
	w.wantWithheld("only=added")
}

func TestFirstCheckBeyondABoundIsNews(t *testing.T) {
	w, bound := newWatcher(t, filter.Options{Select: ".price"}), 40.0
	w.in.Options.Below = &bound
	w.check("<p class=price>38.50</p>")
	if w.last.Verdict != Started || len(w.last.News) != 1 || w.last.News[0].Title != "38.50" {
		t.Errorf("got %+v", w.last)
	}
	if _, err := w.try(func() string { return "<p class=price>Ask us</p>" }); err == nil {
		t.Error("no number is no failure")
	}
}

func TestStandInPageIsAFailedCheck(t *testing.T) {
	for name, tc := range map[string]struct {
		body, cause string
		atFirst     bool
	}{
		"empty":         {"", "blank", true},
		"no text":       {"<html><body><div></div></body></html>", "blank", true},
		"shell":         {"<html><div id=app></div><script src=app.js></script>", "render=browser", true},
		"loading":       {"<html><div id=app>Loading…</div><script src=app.js></script>", "render=browser", true},
		"challenge":     {"<title>Just a moment...</title><p>Checking your browser before you go on.</p>", "challenge page", true},
		"proof of work": {"<h1>Making sure you're not a bot!</h1>", "challenge page", true},
		"other country": {"<h1>Sorry, this is not available in your country.</h1>", "error page", false},
		"queue":         {"<h1>You are now in line</h1><p>About 5 minutes to go.</p>", "queue page", true},
		"maintenance":   {"<h1>Town library</h1><p>We are down for maintenance.</p>", "maintenance page", false},
		"in German":     {"<h1>Wartungsarbeiten</h1>", "maintenance page", false},
		"login form":    {"<h1>Kirjaudu</h1><form><input name=u><input type=password><button>OK</button></form>", "login form", true},
		"captcha":       {"<h1>Hetkinen</h1><div class=g-recaptcha></div>", "challenge page", false},
		"cookie wall":   {"<h1>Než budete pokračovat</h1><p>Používáme cookies.</p><button>Přijmout cookies</button>", "cookie wall", false},
		"status code":   {"<title>Chyba 503</title><h1>Služba není dostupná</h1>", "error page", false},
		"error":         {"<h1>500</h1><p>Internal Server Error</p>", "error page", false},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWatcher(t, filter.Options{})
			w.wantQuiet(libraryPage(""))
			if _, err := w.try(func() string { return tc.body }); err == nil || !strings.Contains(err.Error(), tc.cause) {
				t.Fatalf("got %v, want %q", err, tc.cause)
			}
			if _, err := Explain(w.in.Latest, watch.Options{}); (err != nil) != tc.atFirst {
				t.Errorf("with no baseline: %v", err)
			}
			w.wantQuiet(libraryPage(""))
			w.wantNews("Closed", libraryPage("<p>Closed</p>"), tc.body)
		})
	}
}

func TestAnnouncedMaintenanceIsNews(t *testing.T) {
	w := newWatcher(t, filter.Options{})
	w.wantQuiet("<h1>Status</h1><p>All systems work.</p>")
	w.wantNews("maintenance", "<h1>Status</h1><p>Down for maintenance</p>")
}

func TestExplainNamesWhatIsLeftOut(t *testing.T) {
	doc := newWatcher(t, filter.Options{}).download(libraryPage("<p class=age>2 days ago</p><footer>Imprint</footer>"))
	leftOut, err := Explain(doc, watch.Options{})
	if err != nil || len(leftOut) != 1 || leftOut[0].Text != "Imprint" || !strings.Contains(leftOut[0].Advice, `select="footer"`) {
		t.Errorf("got %+v, %v", leftOut, err)
	}
}

// Whatever the rules do on the way, a page that keeps a new sentence is reported.
func FuzzLastingNewsIsReported(f *testing.F) {
	f.Add("<p>a</p><p>b</p>", "<p>b</p><nav>c</nav>", "<p>5 min ago</p>")
	f.Add("<p>10:00</p>", "<p>11:00</p><img src=a.png>", "<table><tr><td>1<td>2</table>")
	f.Fuzz(func(t *testing.T, first, second, third string) {
		w := newWatcher(t, filter.Options{})
		const news = "<html><p>The roof is mended.</p>"
		steady := libraryPage("")
		w.check("<html>" + steady + first)
		w.check("<html>"+steady+second, "<html>"+steady+third)
		entries := ""
		for range longWait + 1 {
			entries += w.check(news + steady + third)
		}
		if entries == "" {
			t.Error("no entry")
		}
	})
}
