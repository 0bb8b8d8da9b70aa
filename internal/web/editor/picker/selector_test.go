package picker

import (
	"strings"
	"testing"

	"pagefeed/internal/document"
)

func copyOfMarkup(t *testing.T, markup string) *pageCopy {
	t.Helper()
	c, err := newCopy(document.Page{ContentType: "text/html; charset=utf-8", Body: []byte(markup)}, "")
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// In each page the element to pick has the attribute "this".
var selectorCases = []struct{ name, page, want string }{
	{"id", `<p id=total class=sum this>`, "#total"},
	{"class", `<p class=price this><p>`, ".price"},
	{"camel case", `<p class=productPrice this>`, ".productPrice"},
	{"numbered block", `<p id=text-3 class=widget this>`, "#text-3"},
	{"numbered record", `<p id=post-3 class=post this>`, ".post"},
	{"record id", `<p id=post-8812 class=post this>`, ".post"},
	{"hashed classes", `<p class="css-abcdef sc-bdVaJa kDhfJe Price_x__3fK2a box_prose__Xukvg cost" this>`, ".cost"},
	{"utility classes", `<p class="flex mt-4 text-lg font-bold cost" this>`, ".cost"},
	{"state classes", `<p class="in-stock is-cheap stock--low active stock" this>`, ".stock"},
	{"class that repeats the text", `<p class="status-degraded status" this>Degraded`, ".status"},
	{"microdata", `<span itemprop=price this></span><span>`, "[itemprop=price]"},
	{"landmark", `<main this>`, "main"},
	{"under a named ancestor", `<div id=offer><div><b class=price this></b></div></div><aside><b class=price>`, "#offer .price"},
	{"nameless under a named ancestor", `<div class=news><div><h2 this></h2></div></div>`, ".news h2"},
	{"position", `<ul id=news><li><li this><li></ul>`, "#news > li:nth-of-type(2)"},
	{"position past what the copy drops", `<main><div></div><script></script><iframe></iframe><div this>`, "main > div:nth-of-type(2)"},
	{"wrappers", `<main><div><div><p><p this></div></div><p>`, "main div > p:nth-of-type(2)"},
	{"cell", `<table><tr><td><td><tr><td><td this>`, "table tbody > tr:nth-of-type(2) > td:nth-of-type(2)"},
	{"tag that CSS cannot spell", `<main><o:p></o:p><o:p this></o:p>`, "main > :nth-child(2)"},
	{"body", `<body this>`, "body"},
}

func TestSelectorFor(t *testing.T) {
	for _, c := range selectorCases {
		t.Run(c.name, func(t *testing.T) {
			root := copyOfMarkup(t, c.page).root
			got, err := selectorFor(t.Context(), root, matching(root, "[this]")[0])
			if err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func FuzzSelectorsMatchTheirElement(f *testing.F) {
	for _, c := range selectorCases {
		f.Add(c.page)
	}
	f.Add(`<nav><a>Home</a> <a>Garden</a></nav><main><h1>Kettle</h1><p class="css-1x2y3z price">44.90<ul><li class=review>Quick<li class=review>Loud`)
	f.Add(`<svg><foreignObject><p id=a><p id=a></foreignObject><html></svg><template><p class=aa></template><p class=aa data-pagefeed=0>`)
	f.Fuzz(func(t *testing.T, markup string) {
		c, err := newCopy(document.Page{Body: []byte(markup)}, "")
		if err != nil {
			t.Skip()
		}
		for _, element := range c.elements {
			selector, err := selectorFor(t.Context(), c.root, element)
			if err != nil {
				t.Fatal(err)
			}
			if found := matching(c.root, selector); len(found) != 1 || found[0] != element {
				t.Fatalf("%q matches %d elements, want only its <%s>", selector, len(found), element.Data)
			}
			if kind := selectorForKind(element); len(matching(c.root, kind)) == 0 {
				t.Fatalf("%q matches nothing", kind)
			}
		}
	})
}

func TestACopyKeepsNothingActive(t *testing.T) {
	c := copyOfMarkup(t, `<base href="https://example.net/"><meta http-equiv=refresh content="0;url=https://example.net/">
<link rel=preconnect href="https://example.net/"><script>run()</script><body onload="run()" background="https://example.net/">
<a href="https://example.net/" ping="https://example.net/">Words</a><img src="https://example.net/" srcset="https://example.net/" onerror="run()">
<iframe srcdoc="run()"></iframe><object data="https://example.net/"></object><embed src="https://example.net/">
<form action="https://example.net/"><button formaction="https://example.net/">Buy</button></form>
<svg><script>run()</script></svg><noscript><img src="https://example.net/"></noscript><my-card onclick="run()">Card</my-card>`)
	c.styles = []string{"</style><script>"}
	copied := c.document(true)
	for _, active := range []string{"example.net", "run()", "</style><script", "<iframe", "<link", "<base"} {
		if strings.Contains(copied, active) {
			t.Errorf("the copy has %q:\n%s", active, copied)
		}
	}
	for _, kept := range []string{">Words</a>", ">Buy</button>", ">Card</my-card>"} {
		if !strings.Contains(copied, kept) {
			t.Errorf("the copy lacks %q:\n%s", kept, copied)
		}
	}
}
