package filter_test

import (
	"strings"
	"testing"

	"pagefeed/filter"
)

func TestSelectionsHaveValues(t *testing.T) {
	for _, c := range []struct {
		before, after string
		options       filter.Options
		want          string // of the page after
	}{
		{`<meta name=p content=1>`, `<meta name=p content=2>`, filter.Options{Select: "meta"}, "2"},
		{`<input id=n value=1>`, `<input id=n value=2>`, filter.Options{Select: "#n"}, "2"},
		{`<p id=n><input type=hidden value=x><input value=1>`, `<p id=n><input type=hidden value=y><input value=2>`, filter.Options{Select: "#n"}, "2"},
		{`<input type=checkbox>`, `<input type=checkbox checked>`, filter.Options{Select: "input"}, "[checked]"},
		{`<link rel=next href=/1>`, `<link rel=next href=/2>`, filter.Options{Select: "link"}, "/2"},
		{`<a href=/1><i></i></a>`, `<a href=/2><i></i></a>`, filter.Options{Select: "a"}, "/2"},
		{`<button>Buy</button>`, `<button disabled>Buy</button>`, filter.Options{Select: "button"}, "Buy [disabled]"},
		{`<button disabled=1>`, `<button disabled>`, filter.Options{XPath: "//button/@disabled"}, "disabled"},
		{`<b>$9</b>`, `<del><b>$9</b></del><b>$7</b>`, filter.Options{Select: "b"}, "~~$9~~|$7"},
		{`<script>{"n":1}</script>`, `<script>{"n":2}</script>`, filter.Options{Select: "script", JQ: ".n"}, "2"},
		{`<p data-x='{"n":1}'>`, `<p data-x='{"n":2.5}'>`, filter.Options{XPath: "//@data-x", JQ: ".n", Mode: filter.ModePrice}, "Price: 2.5"},
		{`<p>$29`, `<p>$29<sup>99</sup><p>1.299<span>50</span> €<p>10<sup>12</sup> ants`, filter.Options{}, "$29.99|1.299,50 €|1012 ants"},
		{`<p>29`, "<p>29<sup>99</sup>\n<span>\n<b></b></span>\n<span>€</span>", filter.Options{}, "29.99 €"},
		{`<p>a`, "<pre><table><td>a<td><svg><tr>\n99", filter.Options{}, "a | 99"},
	} {
		page := func(body string) filter.Page {
			return filter.Page{URL: "https://example.org/", ContentType: "text/html; charset=utf-8", Body: []byte("<html>" + body)}
		}
		doc, err := filter.Extract(page(c.after), c.options)
		if err != nil {
			t.Fatalf("%s: %v", c.after, err)
		}
		var lines []string
		for _, block := range doc.Blocks {
			lines = append(lines, block.Text)
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%s gave %q, want %q", c.after, got, c.want)
		}
		if sum := filter.Fingerprint(page(c.after), c.options); sum != "" && sum == filter.Fingerprint(page(c.before), c.options) {
			t.Errorf("the fingerprint misses %s → %s", c.before, c.after)
		}
	}
}
