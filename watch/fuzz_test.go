package watch_test

import (
	"math/rand/v2"
	"slices"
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
	f.Fuzz(checkAnyText)
}

// TestJumbledMarkup reaches the meetings of marks that random bytes seldom do.
func TestJumbledMarkup(t *testing.T) {
	pieces := strings.Split(`[https://a.test |[https://b.test/|https://c.test|[//|]|]|] |[| | | |"|“|'|''|=|==|=== |* |#|A|b|é|con|nohtml|`+
		"when=|mask=\"|name=|every=1h|xx=|<!--|-->|<nowiki>|</nowiki>|<nowiki/>|<pre>|</pre>|<b>|&|&amp;|&#93;|&#32;|;|{{|\n|\n|\n==|==\n|\r\n|\u200b|\u0301|\x7f", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < 1000 && !t.Failed(); i++ {
		var text strings.Builder
		for range 1 + random.IntN(24) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if checkAnyText(t, text.String()); t.Failed() {
			t.Logf("the text was %q", text.String())
		}
	}
}

func checkAnyText(t *testing.T, text string) {
	list := parse(text)
	if !utf8.ValidString(text) || strings.Contains(text, "added.test") {
		return
	}
	for _, w := range list.Watches {
		checkRoundTrip(t, w)
		if w.Feed == "" || w.Feed != watch.Name(w.Feed) || len(w.Feed) > 100 || strings.ContainsAny(w.Feed, `/\:`) {
			t.Errorf("%q is not a safe name", w.Feed)
		}
		edited, _ := watch.Remove(text, w.Feed)
		if slices.ContainsFunc(parse(edited).Watches, func(left watch.Watch) bool { return left.String() == w.String() }) {
			t.Errorf("%q still has %s", edited, w)
		}
	}
	for _, heading := range []string{"", "A"} {
		edited := watch.Add(text, "[https://added.test Added]", heading)
		if added := len(parse(edited).Watches) - len(list.Watches); added != 1 {
			t.Errorf("%q has %d more watches", edited, added)
		}
	}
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
		if len(list.Watches) != 2 || list.Watches[0].Options.When != "x"+strings.NewReplacer("\x00", "\ufffd", "\u00a0", " ").Replace(pattern) {
			t.Errorf("%s gives %+v", link, list)
		}
	})
}
