package list_test

import (
	"fmt"
	"strings"
	"time"
)

// A listLayout is one way of marking up a list. Its item is written once for each sample.
type listLayout struct {
	name        string
	open, close string // round the items of one year
	item        string
	title       string // the wanted title, if it is not {title}
	link, dated bool
}

var listLayouts = []listLayout{
	{name: "citations in a list", open: "<ul>", close: "</ul>", link: true,
		item: `<li>A. Author and B. Writer. <a href="{link}">{title}</a>. <i>Journal of Examples</i>, {year}.</li>`},
	{name: "citations under year headings", open: "<h2>{year}</h2><ol>", close: "</ol>", link: true,
		item: `<li><a href="/~ann/">Ann Author</a>, <a href="https://example.net/">Bo Writer</a>. “{title},” in <em>Proceedings of the Example Conference</em>. [<a href="{link}">pdf</a>] [<a href="x.bib">bib</a>]</li>`},
	{name: "sections for years", open: `<section id="y{year}"><h2>{year}</h2><div class="papers">`, close: "</div></section>", link: true,
		item: `<div class="paper"><div class="paper-title">{title}</div><div class="authors">Ann Author, Bo Writer</div>
			<div class="venue">Example Conference, {year}</div><ul class="links"><li><a href="{link}">PDF</a></li><li><a href="/code">Code</a></li></ul></div>`},
	{name: "years as outer items", open: "<ul><li>{year}<ul>", close: "</ul></li></ul>",
		item: `<li><b>{title}</b><br>Ann Author, Bo Writer<br>Example Letters 12</li>`},
	{name: "citations with details below", open: "<ul>", close: "</ul>", link: true,
		item: `<li><a href="{link}">{title}</a><ul><li>Ann Author, Bo Writer and Cy Penman</li><li>Example Conference on Things, {year}</li></ul></li>`},
	{name: "paragraphs of lines", open: "<h3>{year}</h3>", link: true,
		item: `<p><a href="{link}">{title}</a><br>Ann Author, Bo Writer, Cy Penman.<br><em>Example Conference on Things</em>, {year}</p>`},
	{name: "wrapped paragraphs of lines", link: true,
		item: `<div class="entry"><p><a href="{link}">{title}</a><br>Ann Author, Bo Writer, Cy Penman.<br><em>Example Conference on Things</em>, {year}</p></div>`},
	{name: "plain citations in paragraphs",
		item: `<p>Author, A., &amp; Writer, B. ({year}). {title}. <i>Example Letters</i>, 12, 1-9.</p>`},
	{name: "numbered references", open: `<div class="references">`, close: "</div>",
		item: `<div class="csl-entry"><div class="margin">[{n}]</div><div class="inline">A. Author and B. Writer, “{title}.” Examples {year}.</div></div>`},
	{name: "authors on the first line", open: "<ol>", close: "</ol>",
		item: `<li>Ann Author, Bo Writer and Cy Penman<br>{title}<br><i>Example Conference</i> {year}</li>`},
	{name: "lines between blank lines", link: true,
		item: `<a href="{link}">{title}</a><br>Ann Author and Bo Writer, {year}<br><br>`},
	{name: "lines of news", link: true, dated: true, item: `{iso}: <a href="{link}">{title}</a><br>`},
	{name: "rules between items", link: true, dated: true,
		item: `<b>{title}</b><p>Posted on {date}</p><p>{text} <a href="{link}">More</a></p><hr>`},
	{name: "bibliography table", open: "<table>", close: "</table>", link: true,
		item: `<tr><td>[<a name="k{n}">{n}</a>]</td><td>Ann Author and Bo Writer. <b>{title}</b>. In <em>Examples</em>, {year}. [ <a href="b.html#k{n}">bib</a> | <a href="{link}">.pdf</a> ]</td></tr>`},
	{name: "thumbnails in rows", open: "<table>", close: "</table>", link: true,
		item: `<tr><td><img src="{n}.png"></td><td><a href="{link}"><span class="papertitle">{title}</span></a><br><a href="/~ann">Ann Author</a>, <strong>Bo Writer</strong><br><em>EXC</em>, {year}<p>{text}</p></td></tr>`},
	{name: "table with a head row", open: "<table><tr><th>Date</th><th>Post</th><th>Place</th></tr>", close: "</table>", link: true, dated: true,
		item: `<tr class="{parity}"><td>{iso}</td><td><a href="{link}">{title}</a></td><td>Remote</td></tr>`},
	{name: "dates and descriptions", open: "<dl>", close: "</dl>", dated: true, item: `<dt>{date}</dt><dd>{title}</dd>`},
	{name: "terms and descriptions", open: "<dl>", close: "</dl>", link: true, item: `<dt><a href="{link}">{title}</a></dt><dd>Ann Author</dd><dd>{text}</dd>`},
	{name: "headings and paragraphs", link: true, dated: true,
		item: `<h2 id="s{n}">{title}<a href="#s{n}">¶</a></h2><p><small>{date}</small></p><p>{text}</p><p><a href="{link}">Read more</a></p>`},
	{name: "headings with nothing but text", item: `<h3>{title}</h3><p>{text}</p><p>{text}</p>`},
	{name: "dates as headings", dated: true, item: `<h4>{date}</h4><p>{title}</p>`},
	{name: "changelog", title: "Version 2.{n}.0 ({iso})", dated: true,
		item: `<h2>Version 2.{n}.0 ({iso})</h2><h3>Added</h3><ul><li>{title}</li><li>{text}</li></ul><h3>Fixed</h3><ul><li>{text}</li><li>{text}</li><li>{text}</li></ul>`},
	{name: "whole posts", link: true, dated: true,
		item: `<article class="post-{n} post tag-x"><header><h2><a href="{link}">{title}</a></h2><time datetime="{iso}T00:00:00Z">some days ago</time></header>
			<p>{text}</p><ul><li>{text}</li><li>{text}</li><li>{text}</li></ul><footer><a href="/tag/x">x</a></footer></article>`},
	{name: "cards in a grid", open: `<div class="row">`, close: "</div>", link: true, dated: true,
		item: `<div class="col-md-4"><div class="card"><img src="{n}.jpg" alt=""><a href="/category/lab">Lab</a><h5>{title}</h5><p>{text}</p><span class="date">{date}</span> <a href="{link}">Learn more</a></div></div>`},
	{name: "cards that are links", open: `<div class="grid">`, close: "</div>", link: true,
		item: `<a class="tile" href="{link}"><h3>{title}</h3><p>{text}</p></a>`},
	{name: "cards with generated names", link: true, dated: true,
		item: `<div class="css-1x9f"><div class="css-77a"><a href="{link}">{title}</a></div><div class="css-8b2">{date}</div></div>`},
	{name: "news with a leading date", open: "<ul>", close: "</ul>", dated: true, item: `<li><b>[{date}]</b> {title}</li>`},
	{name: "short job titles", open: "<h2>Open positions</h2><ul>", close: "</ul>", link: true, title: "Engineer {n}",
		item: `<li><a href="{link}">Engineer {n}</a></li>`},
	{name: "rows of two columns under years", open: `<h2 class="bibliography">{year}</h2><ol class="bibliography">`, close: "</ol>", link: true,
		item: `<li><div class="row"><div class="col-sm-2 abbr"><abbr class="badge">EXC</abbr></div><div id="k{n}" class="col-sm-8"><div class="title">{title}</div>
			<div class="author"><em>Ann Author</em>, <a href="https://example.net/">Bo Writer</a></div><div class="periodical"><em>In Examples</em>, {year}</div>
			<div class="links"><a class="abstract btn" role="button">Abs</a> <a href="{link}" class="btn">PDF</a></div><div class="abstract hidden"><p>{text} {text} {text} {text} {text} {text} {text} {text} {text} {text} {text} {text}</p></div></div></div></li>`},
	{name: "citations in spans", link: true,
		item: `<div class="pub-list-item"><i class="icon"></i><span class="article-metadata"><span><a href="/author/ann/">Ann Author</a></span>, <span><a href="/author/bo/">Bo Writer</a></span></span> ({year}).
			<a href="{link}">{title}</a>. In <em>EXC</em>. <p><a class="btn" href="/x.pdf">PDF</a> <a class="btn" href="#">Cite</a></p></div>`},
	{name: "identifiers and descriptions", open: "<h3>New in {year}</h3><dl>", close: "</dl>", link: true,
		item: `<dt><a name="i{n}">[{n}]</a> <a href="{link}">arXiv:2401.0{n}</a> [<a href="/pdf/{n}">pdf</a>]</dt><dd><div class="meta"><div class="list-title"><span class="descriptor">Title:</span> {title}</div>
			<div class="list-authors"><a href="/a/1">Ann Author</a>, <a href="/a/2">Bo Writer</a></div></div></dd>`, title: "Title: {title}"},
	{name: "entries with menus of their own", open: `<ul class="publ-list"><li class="year">{year}</li>`, close: "</ul>", link: true,
		item: `<li class="entry"><nav class="publ"><ul><li><a href="{link}"><img src="p.png"></a><ul><li><a href="{link}">DOI</a></li><li><a href="/export">export record to a file</a></li></ul></li></ul></nav>
			<cite><a href="/pid/1">Ann Author</a>, <a href="/pid/2">Bo Writer</a>:<br><span class="title">{title}</span> <a href="/db/exc">EXC {year}</a>: 1-9</cite></li>`},
	{name: "years as rows", open: `<table><tr><td colspan="2"><b>{year}</b></td></tr>`, close: "</table>",
		item: `<tr><td>{n}.</td><td>A. Author, B. Writer, "{title}", Example Letters.</td></tr>`},
	{name: "two rows an item", open: "<table>", close: "</table>", link: true,
		item: `<tr class="story"><td>{n}.</td><td class="title"><a href="{link}">{title}</a></td></tr><tr><td></td><td class="subtext">12 points by <a href="/user?id=ann">ann</a> <a href="/item?id={n}">3 hours ago</a> | <a href="/item?id={n}">4 comments</a></td></tr>`},
	{name: "three paragraphs an item", link: true,
		item: `<p><strong><a href="{link}">{title}</a></strong></p><p>Ann Author, Bo Writer and Cy Penman</p><p><em>Example Conference on Things, {year}</em></p>`},
	{name: "paragraphs in list items", open: "<h2>{year}</h2><ul>", close: "</ul>", link: true,
		item: `<li><p><a href="{link}">{title}</a> <br>A. Author and B. Writer <br><i>Example Letters</i>, {year}.</p></li>`},
	{name: "a list for each item", link: true,
		item: `<ul><li>A. Author, B. Writer. <a href="{link}">{title}</a>. Example Letters, {year}.</li></ul>`},
	{name: "a table for each item", link: true,
		item: `<table><tr><td><img src="{n}.png"></td><td><b>{title}</b><br>Ann Author, Bo Writer<br>EXC {year}<br><a href="{link}">[paper]</a></td></tr></table>`},
	{name: "wrapped articles", link: true,
		item: `<div class="list__item"><article class="archive__item"><h2><a href="{link}">{title}</a></h2><p>Published in <i>Example Letters</i>, {year}</p><p>{text}</p><p>Recommended citation: Author, A. ({year}). "{title}." <a href="/x.pdf">Download</a></p></article></div>`},
	{name: "jobs by department", open: `<section class="level-0"><h3>Department {n}</h3>`, close: "</section>", link: true, title: "Engineer {n}",
		item: `<div class="opening"><a href="{link}">Engineer {n}</a><br><span class="location">Remote, Europe</span></div>`},
	{name: "releases with notes", link: true, dated: true, title: "v2.{n}.0",
		item: `<section><h2 class="sr-only">v2.{n}.0</h2><div class="d-flex"><div><relative-time datetime="{iso}T00:00:00Z">{date}</relative-time></div><div class="Box"><a href="{link}">v2.{n}.0</a>
			<div class="markdown-body"><h2>What's changed</h2><ul><li>{text} in <a href="/pull/1">#1</a></li><li>{text} in <a href="/pull/2">#2</a></li><li>{text} in <a href="/pull/3">#3</a></li></ul></div></div></div></section>`},
	{name: "files of a directory", open: "<pre>", close: "</pre>", link: true, title: "tool-2.{n}.0.tar.gz",
		item: `<a href="{link}">tool-2.{n}.0.tar.gz</a>   {iso} 10:00  1.2M` + "\n"},
	{name: "archive of posts", open: `<h3>{year}</h3><ul class="post-list">`, close: "</ul>", link: true, dated: true,
		item: `<li><span class="post-meta">{date}</span> » <a href="{link}">{title}</a></li>`},
	{name: "folding years", open: "<details><summary>{year}</summary>", close: "</details>", link: true,
		item: `<div><span>Ann Author and Bo Writer.</span> <a href="{link}">{title}</a>. <span>Examples {year}</span></div>`},
	{name: "items in spans", link: true, dated: true,
		item: `<span class="news-item"><span class="when">{date}</span> <a href="{link}">{title}</a></span>`},
	{name: "plain citations in a table", open: "<table>", close: "</table>",
		item: `<tr><td>[<a name="k{n}">{n}</a>]</td><td>Ann&nbsp;B. Author and Bo Writer. {title}. In <em>Examples</em>, pages 1-9, {year}.</td></tr>`},
	{name: "citations under their keys", open: "<dl>", close: "</dl>",
		item: `<dt>AW{yy}</dt><dd><p>Ann Author and Bo Writer. {title}. Technical report, {year}.</p></dd>`},
	{name: "releases without headings", link: true, title: "version 2.{n}.0",
		item: `<div class="post"><div><a href="{link}">version 2.{n}.0</a></div><div><p>These are the changes.</p>
			<ul><li>{text}</li><li>{text}</li><li>{text} {text}</li><li>{text}</li><li>{text}</li></ul></div></div>`},
	{name: "jobs whose titles look like names", open: "<ul>", close: "</ul>", link: true, title: "Registered Nurse",
		item: `<li><a href="{link}">Registered Nurse</a>, full time, since {year}</li>`},
	{name: "folding jobs", item: `<details><summary>{title}</summary><p>{text}</p><ul><li>Three years in the trade<li>A licence to drive</ul></details>`},
	{name: "rows that scripts open", open: "<table>", close: "</table>", link: true, dated: true, title: "Notice {n}",
		item: `<tr data-href="{link}"><td>{n}<td><a href="javascript:show({n})">Notice {n}</a><td>The office of the clerk<td>{iso}`},
	{name: "Japanese news", open: "<ul>", close: "</ul>", link: true, dated: true, title: "第{n}回研究会を開催しました",
		item: `<li><span>{japanese}</span> <a href="{link}">第{n}回研究会を開催しました</a></li>`},
}

func sampleDate(n int) time.Time {
	return time.Date(2020+n/3, time.Month(1+n%3), 14, 0, 0, 0, 0, time.UTC)
}

// sampleItem fills a template with the nth sample. Each year has three.
func sampleItem(template string, n int) string {
	subjects := []string{"sorting networks", "river deltas", "glass bridges", "quiet engines", "paper maps"}
	date := sampleDate(n)
	return strings.NewReplacer(
		"{title}", fmt.Sprintf("Notes on %s and their uses, part %d", subjects[n%len(subjects)], n),
		"{text}", "We describe what was tried, what came of it and what is left to do for those who come after us.",
		"{link}", fmt.Sprintf("items/%d.html", n), "{n}", fmt.Sprint(n), "{parity}", []string{"even", "odd"}[n%2],
		"{year}", date.Format("2006"), "{yy}", date.Format("06"), "{iso}", date.Format(time.DateOnly), "{date}", date.Format("January 2, 2006"),
		"{japanese}", date.Format("2006年1月2日"),
	).Replace(template)
}

// list writes samples count-1 down to 0.
func (l listLayout) list(count int) string {
	var out strings.Builder
	for n := count - 1; n >= 0; n-- {
		if n == count-1 || n%3 == 2 {
			out.WriteString(sampleItem(l.open, n))
		}
		out.WriteString(sampleItem(l.item, n))
		if n%3 == 0 {
			out.WriteString(l.close)
		}
	}
	return out.String()
}

func sampleLinks(format string, labels string) string {
	var out strings.Builder
	for label := range strings.SplitSeq(labels, ",") {
		fmt.Fprintf(&out, format, strings.ToLower(strings.ReplaceAll(label, " ", "-")), label)
	}
	return out.String()
}

// listFrames put content among menus, archives, tags and footers, marked up well and badly.
func listFrames(content string) map[string]string {
	const item = `<li><a href="/%s">%s</a></li>`
	menu := sampleLinks(item, "Home,About us,People,Research,Teaching,Publications,Software,News,Join us,Contact,Directions,Imprint")
	archive := sampleLinks(item, "May 2024,April 2024,March 2024,February 2024,January 2024,December 2023,November 2023,October 2023")
	tags := sampleLinks(`<a href="/tag/%s">%s</a> `, "maps,rivers,glass,engines,sorting,bridges,paper,networks,deltas,noise,history,tools")
	intro := `<h1>Example Group</h1><p>We are a small group that studies many things. See <a href="/about">what we do</a>.</p>`
	return map[string]string{
		"bare": content,
		"semantic": `<header><nav><ul>` + menu + `</ul></nav></header><main>` + intro + content + `</main><aside><ul>` + archive +
			`</ul><div>` + tags + `</div></aside><footer><ul>` + menu + `</ul><p>© 2024 Example</p></footer>`,
		"unnamed boxes": `<div><ul>` + menu + `</ul></div><div><div>` + intro + content + `</div></div><div><ul>` + archive +
			`</ul><p>` + tags + `</p></div><div>© 2024 Example</div>`,
		"sections": `<div class="page has-sidebar"><div class="top"><ul class="links">` + menu + `</ul></div><section class="band"><div class="box">` + intro +
			`</div></section><section class="band"><div class="box">` + content + `</div></section><section class="band"><div class="box"><h2>Contact</h2>
			<p>Write to <a href="/contact">the office</a>, which has been open since 2019.</p></div></section></div>`,
		"layout table": `<table><tr><td><ul>` + menu + `</ul></td><td>` + intro + content + `</td></tr><tr><td>© 2024 Example</td></tr></table>`,
	}
}
