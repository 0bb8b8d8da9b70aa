package watch_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"pagefeed/watch"
)

func checkRoundTrip(t *testing.T, w watch.Watch) {
	t.Helper()
	w.Groups, w.Line = nil, 1
	if diff := cmp.Diff(watch.List{Watches: []watch.Watch{w}}, watch.Parse(w.String(), watch.ParseOptions{})); diff != "" {
		t.Errorf("%s is read back differently:\n%s", w, diff)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"== A every=6h ==\n* [https://a.test/?a=1&amp;b B ''c'' nohtml select=\"a[href]\"]\n",
		"https://a.test A <nowiki>when=\"]\"</nowiki><!-- x\n--> mask='a b'\n=== B ===\n# [//b.test] [http://[::1]:80/ CON]",
		"[https://a.test &#110;ohtml a&#61;b {{c}} name=é below=.5 during=“sat 1-2”] <pre>x</pre> <!--",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			parse(text)
			return
		}
		list := parse(text)
		for _, w := range list.Watches {
			checkRoundTrip(t, w)
			if w.Feed == "" || w.Feed != watch.Name(w.Feed) || len(w.Feed) > 100 || strings.ContainsAny(w.Feed, `/\:`) {
				t.Errorf("%q is not a safe name", w.Feed)
			}
		}
		for _, heading := range []string{"", "A"} {
			const link = "[https://added.test Added by the test]"
			edited := watch.Add(text, link, heading)
			after := parse(edited)
			if added := len(after.Watches) - len(list.Watches); added != 1 && !strings.Contains(text, "added.test") {
				t.Errorf("%q has %d more watches", edited, added)
			}
		}
	})
}

func FuzzLink(f *testing.F) {
	f.Add("https://a.test/?a[]=1&copy; x", "A ] <!-- [https://b.test B]", `a[b="c"] &amp; ''d''`)
	f.Add("http://[::1]/", "\n== B ==\n", "“x”\x00 ")
	f.Fuzz(func(t *testing.T, url, title, pattern string) {
		link, err := watch.Link(url, title, "when=x"+pattern)
		if err != nil || !utf8.ValidString(url+" "+title+" "+pattern) {
			return
		}
		list := watch.Parse(link+"\n[https://next.test Next]", watch.ParseOptions{})
		if len(list.Watches) != 2 || list.Watches[0].Options.When != "x"+strings.ReplaceAll(pattern, "\x00", "\ufffd") {
			t.Errorf("%s gives %+v", link, list)
		}
	})
}
