package editor

import (
	"testing"

	"pagefeed/internal/watchlist/edit"
	"pagefeed/watch"
)

func FuzzFieldsGiveOneWatchAndReadBack(f *testing.F) {
	f.Add("example.org", "A page", ".price", ".ad\n#banner", `nolinks when="in stock"`)
	f.Add("https://example.org/[a]?b=1&copy=2", "] [https://example.net/ nohtml x=y", `a[href$=".pdf"]`, "", `mask="\[\d+\]" ignore=""`)
	f.Add("http://[::1]:80/", "<!-- &amp; ''a'' {{b}}", "", "a > b", "below=40 during=“mon-fri 08:00-18:00”")
	f.Fuzz(func(t *testing.T, address, title, selector, ignore, more string) {
		typed, err := watchForm{URL: address, Title: title, Select: selector, Ignore: ignore, More: more}.link()
		link := typed.String()
		if err != nil || len(watch.Parse(link, watch.ParseOptions{}).Problems) > 0 {
			t.Skip()
		}
		reopened, err := formOf(1, edit.ParseLink(link), typed).link()
		again := reopened.String()
		if err != nil {
			t.Fatalf("%s cannot be saved again: %v", link, err)
		}
		first, second := watch.Parse(link, watch.ParseOptions{}).Watches, watch.Parse(again, watch.ParseOptions{}).Watches
		if len(first) != 1 || len(second) != 1 || first[0].String() != second[0].String() {
			t.Errorf("%s read back as %s", link, again)
		}
	})
}
