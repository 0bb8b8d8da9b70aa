package data_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/text/encoding/unicode"

	"pagefeed/filter"
	"pagefeed/internal/read/data"
)

func sourcePage(contentType, body string) filter.Page {
	return filter.Page{URL: "https://example.org/news/source", ContentType: contentType, Body: []byte(body)}
}

// linesOfSource returns the text of each block, or the error behind "error: ".
func linesOfSource(page filter.Page, o filter.Options) string {
	doc, err := filter.Extract(page, o)
	if err != nil {
		return "error: " + err.Error()
	}
	var lines []string
	for _, block := range doc.Blocks {
		lines = append(lines, block.Text)
	}
	return strings.Join(lines, "\n")
}

func inUTF16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestSourceLines(t *testing.T) {
	const shop = `{"shop": "Kettles", "items": [{"price": 44.90, "name": "Blue", "tags": ["a", "b"]}, {"name": "Red", "price": 385e-1, "tags": []}]}`
	const catalog = `<?xml version="1.0"?><catalog xmlns="urn:c" xmlns:dc="urn:dc">
		<book lang="en" bookId="7"><dc:title>Tea &amp; more</dc:title><title>Other</title><listPrice>9.50</listPrice><inStock/></book></catalog>`
	for name, c := range map[string]struct {
		body    string
		options filter.Options
		want    string
	}{
		"text":            {"one\u00a0 two\r\n\r\n three\rfour", filter.Options{}, "one two\nthree\nfour"},
		"text, exact":     {"one  two\r\n three", filter.Options{Mode: filter.ModeExact}, "one  two\n three"},
		"text, masked":    {"Version 2\nBuilt at 12:30", filter.Options{Mask: []string{`Built.*`}}, "Version 2"},
		"text, charset=":  {"\xcf\xf0\xe8", filter.Options{Charset: "windows-1251"}, "При"},
		"text, selected":  {"one", filter.Options{Select: "p"}, "error: select= and xpath= read HTML and XML, and this page is plain text; use mask= or when="},
		"file":            {"\x00\x01\x02", filter.Options{}, "3 bytes, SHA-256 ae4b3280e56e2faf83f414a6e3dabe9d5fbe18976544c05fed121accb85b53fc"},
		"JSON":            {shop, filter.Options{}, "• items[].name: \"Blue\"\nitems[].price: 44.9\nitems[].tags[]: \"a\"\nitems[].tags[]: \"b\"\n• items[].name: \"Red\"\nitems[].price: 38.5\nitems[].tags: []\nshop: \"Kettles\""},
		"JSON, odd keys":  {`{"a.b": 12345678901234567890, "": "\n"}`, filter.Options{}, `"": "\n"` + "\n" + `"a.b": 12345678901234567890`},
		"JSON, late é":    {`[` + strings.Repeat(" ", 2000) + `"é"]`, filter.Options{}, `"é"`},
		"JSON in UTF-16":  {inUTF16(`{"a": "é"}`), filter.Options{JQ: "."}, `a: "é"`},
		"JSON, too deep":  {strings.Repeat("[", 300) + strings.Repeat("]", 300), filter.Options{}, "error: the JSON is nested more than 200 deep"},
		"JSON, broken":    {`{"a": `, filter.Options{JQ: "."}, "error: the page is not valid JSON: unexpected EOF"},
		"JSON Lines":      {"{\"a\": 1}\n{\"a\": 2}\n", filter.Options{JQ: ".a"}, "1\n2"},
		"jq, a number":    {shop, filter.Options{JQ: `.items[] | select(.name == "Red").price`}, "38.5"},
		"jq, strings":     {shop, filter.Options{JQ: `.items[] | "\(.name): \(.price * 2)"`}, "Blue: 89.8\nRed: 77"},
		"jq, empty array": {shop, filter.Options{JQ: `[.items[] | select(.price < 1)]`}, "[]"},
		"jq, no match":    {shop, filter.Options{JQ: ".gone"}, `error: jq=".gone" matches nothing on the page; if that is to be expected, put the query in [ ]`},
		"jq on XML":       {catalog, filter.Options{JQ: "."}, "error: jq= reads JSON, and this page is XML; use xpath="},
		"XML":             {catalog, filter.Options{}, "catalog/book bookId=\"7\" lang=\"en\"\ncatalog/book/dc:title: Tea & more\ncatalog/book/title: Other\ncatalog/book/listPrice: 9.50\ncatalog/book/inStock"},
		"XML, prefix":     {catalog, filter.Options{XPath: "//dc:title"}, "Tea & more"},
		"XML, no prefix":  {catalog, filter.Options{XPath: "/catalog/book[@bookId=7]/title"}, "Other"},
		"XML, attribute":  {catalog, filter.Options{XPath: "//@bookId"}, "7"},
		"XML, count":      {catalog, filter.Options{XPath: "count(//listPrice)"}, "1"},
		"XML, CSS":        {catalog, filter.Options{Select: "book[bookId] > listPrice"}, "9.50"},
		"XML, ignore=":    {catalog, filter.Options{Ignore: []string{"book"}}, "catalog"},
		"XML, no match":   {catalog, filter.Options{XPath: "//gone"}, `error: xpath="//gone" matches nothing on the page`},
		"XML, declared":   {"<?xml version='1.0' encoding='windows-1251'?><a>\xcf\xf0\xe8&#8;</a>", filter.Options{}, "a: При"},
		"XML, entities":   {`<?xml version="1.0"?><!DOCTYPE a [<!ENTITY e "long">]><a>&e;</a>`, filter.Options{}, "a: &e;"},
		"XML, broken off": {`<?xml version="1.0"?><a><b>1</b>`, filter.Options{}, "error: the page cannot be read as XML (mode=exact compares it as text): it ends inside <a>"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := linesOfSource(sourcePage("", c.body), c.options); got != c.want {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestJSONIsComparedByValue(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		same          bool
	}{
		"keys in another order": {`{"a": 1, "b": {"c": 2, "d": 3}}`, "{\n\"b\":{\"d\":3,\"c\":2},\"a\":1}", true},
		"another spelling":      {`["é/", 1.0, 100]`, `["\u00e9\/", 1, 1e2]`, true},
		"a number as a string":  {`[1]`, `["1"]`, false},
		"objects regrouped":     {`[{"a": 1}, {"b": 2}]`, `[{"a": 1, "b": 2}]`, false},
		"arrays regrouped":      {`[[1, 2], [3]]`, `[[1], [2, 3]]`, false},
		"a dot in a key":        {`{"a": {"b": 1}}`, `{"a.b": 1}`, false},
	} {
		before, after := linesOfSource(sourcePage("", c.before), filter.Options{}), linesOfSource(sourcePage("", c.after), filter.Options{})
		if (before == after) != c.same {
			t.Errorf("%s: got\n%s\nand\n%s", name, before, after)
		}
	}
}

func TestURLsInSourcesAreLinks(t *testing.T) {
	doc, err := filter.Extract(sourcePage("text/plain", "Get it (https://example.org/v2.tar.gz)."), filter.Options{})
	if want := []filter.Link{{URL: "https://example.org/v2.tar.gz", Start: 8, End: 37}}; err != nil || !slices.Equal(doc.Blocks[0].Links, want) {
		t.Errorf("got %+v, %v", doc, err)
	}
}

func TestOnlyAFeedMayBeCut(t *testing.T) {
	for _, body := range []string{"text", `{"a": 1`, `<?xml version="1.0"?><a>`, "\x00", "<rss><channel><item><title>"} {
		if _, err := filter.Extract(filter.Page{Body: []byte(body), Cut: true}, filter.Options{}); !errors.Is(err, filter.ErrCut) {
			t.Errorf("%q gives %v", body, err)
		}
	}
}

func TestJQKeepsItsMeaningWhenMetered(t *testing.T) {
	page := sourcePage("", `{"a": [{"n": 2, "s": "x-y"}, {"n": 1, "s": "z"}], "time": 5}`)
	for query, want := range map[string]string{
		`del(.time, .a[] | select(type == "object" and .n > 1)) | .a | length`: "1",
		`(.a[] | select(.n == 1) | .n) |= . * 7 | [.a[].n]`:                    "[2,7]",
		`.time = null | .b[1] += 1 | .time //= 3 | .time *= 2 | [.time, .b]`:   "[6,[null,1]]",
		`.a | sort_by(.n) | map(.s | gsub("-"; "+")) | join(",")`:              `"z,x+y"`,
		`def twice(f): f | f; reduce .a[] as {$n} (0; twice(. + $n))`:          "6",
		`del(first(.a[]), (.. | numbers))`:                                     `{"a":[{"s":"z"}]}`,
		`pick(.a[0].n) | setpath(["b"]; 1) | fromstream(tostream)`:             `{"a":[{"n":2}],"b":1}`,
		`[.a[] | [.n, .s]] | transpose | .[0]`:                                 "[2,1]",
		`[env, $ENV]`:                                                          "[{},{}]",
	} {
		if got := linesOfSource(page, filter.Options{JQ: "(" + query + ") | tojson"}); got != want {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
}

func TestJQPatternsKeepTheirMeaning(t *testing.T) {
	const query = `[test("B"), test("B"; "i"), test(["B", "i"]), match("b").offset, capture("(?<x>b.)").x, scan("a."), splits("b"), split("B"; "i")[0], ` +
		`sub("a"; "-"), gsub("a"; "-")] | map(tostring) | join(" ")`
	if got := linesOfSource(sourcePage("application/json", `"abac"`), filter.Options{JQ: query}); !strings.Contains(got, "false true true 1 ba ab ac a ac a -bac -b-c") {
		t.Errorf("got %s", got)
	}
}

func TestJQIsBounded(t *testing.T) {
	costly := data.ErrJQCost.Error()
	for query, want := range map[string]string{
		`def f: f; f`:                                 costly,
		`def f: 1 + f; f`:                             costly,
		`[range(1e9)]`:                                costly,
		`repeat(1)`:                                   costly,
		`try (def f: f; f) catch 1`:                   costly,
		`reduce range(60) as $i ("x"; . + .)`:         costly,
		`reduce range(60) as $i ("x"; "\(.)\(.)")`:    costly,
		`reduce range(60) as $i (1; [., .]) | tojson`: costly,
		`reduce range(60) as $i (3; . * .)`:           costly,
		`null | .[500000000] = 1`:                     costly,
		`null | setpath([500000000]; 1)`:              costly,
		`null | pick(.[500000000])`:                   costly,
		`[range(50000)] | tojson as $s | join($s)`:    costly,
		`"x" | test([range(30) | ".{1000}"] | add)`:   "too large",
		`range(1e4) | tostring | test(".{1000}" + .)`: costly,
		`"x" * 2000000000`:                            "cannot be multiplied",
		`_multiply("x"; 2000000000)`:                  "reserved",
		`def _weigh: .; 1`:                            "reserved",
		`now`:                                         "not available",
	} {
		if got := linesOfSource(sourcePage("", "{}"), filter.Options{JQ: query}); !strings.HasPrefix(got, "error") || !strings.Contains(got, want) {
			t.Errorf("%s gives %.200s", query, got)
		}
	}
}

func TestJQHasRoomForALargePage(t *testing.T) {
	var elements []string
	for i := range 10_000 {
		elements = append(elements, fmt.Sprintf(`{"id":%d,"name":"v%d-rc","tags":["a","b"]}`, i, i%100))
	}
	page := sourcePage("", "["+strings.Join(elements, ",")+"]")
	const query = `map(select(.tags | any(. == "b")) | {id, name: (.name | sub("-rc"; ""))}) | group_by(.name) | length`
	// The clock stands still, so that the budget is tested and not the machine's speed.
	synctest.Test(t, func(t *testing.T) {
		if got := linesOfSource(page, filter.Options{JQ: query}); got != "100" {
			t.Errorf("got %s", got)
		}
	})
}
