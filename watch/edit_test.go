package watch_test

import (
	"strings"
	"testing"

	"pagefeed/watch"
)

func TestLink(t *testing.T) {
	for _, c := range []struct {
		name  string
		words []string
		want  string
	}{
		{"no words", nil, "[https://a.test]"},
		{"words", []string{"My", "Page", "nohtml", ""}, "[https://a.test My Page nohtml]"},
		{"a value with spaces", []string{"A", "select=div p"}, `[https://a.test A select="div p"]`},
		{"a value with markup", []string{`select=a[rel="x"]`}, `[https://a.test select="a[rel=&#34;x&#34;&#93;"]`},
		{"a whole description", []string{`A nohtml select="a[href] b" below=4`}, `[https://a.test A nohtml select="a[href&#93; b" below=4]`},
		{"quotes that the shell kept", []string{`when="a  b" below=4`}, `[https://a.test when="a  b" below=4]`},
		{"markup stays text", []string{"a] [https://b.test <!--\n&lt;"}, "[https://a.test a&#93; &#91;https://b.test &#60;!-- &#38;lt;]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := watch.Link(" https://a.test ", c.words...); got != c.want || err != nil {
				t.Errorf("got %s, %v; want %s", got, err, c.want)
			}
		})
	}
}

func TestLinkRefuses(t *testing.T) {
	for _, c := range []struct{ name, url, word, want string }{
		{"no scheme", "example.org", "", "must start with https://"},
		{"another scheme", "file:///etc/hosts", "", "must start with https://"},
		{"a space in the host", "https://a.test b", "", "not valid"},
		{"a bad value", "https://a.test", "every=soon", "not a duration"},
		{"an unknown option", "https://a.test", "evry=1h", "did you mean every=?"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := watch.Link(c.url, c.word); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
}

func TestAdd(t *testing.T) {
	const sections = "Intro\n\n== A every=6h ==\n* a\n\n=== B ===\n* b <!-- x\ny -->\n\n== C ==\n"
	for _, c := range []struct{ name, text, heading, want string }{
		{"to nothing", "", "", "* NEW\n"},
		{"with a heading to nothing", "", "A", "== A ==\n* NEW\n"},
		{"after a last line with no end", "Intro", "", "Intro\n* NEW\n"},
		{"above the first heading", sections, "", strings.Replace(sections, "Intro\n", "Intro\n* NEW\n", 1)},
		{"above a heading on the first line", "== A ==\n", "", "* NEW\n== A ==\n"},
		{"before subheadings", sections, "a", strings.Replace(sections, "* a\n", "* a\n* NEW\n", 1)},
		{"after a comment", sections, "B", strings.Replace(sections, "-->\n", "-->\n* NEW\n", 1)},
		{"under a new heading", sections, "D nohtml", sections + "\n== D &#110;ohtml ==\n* NEW\n"},
		{"with the text's line ends", "a\r\n", "D", "a\r\n\r\n== D ==\r\n* NEW\r\n"},
		{"before a comment that is never closed", "a\n<!-- b\n", "", "a\n* NEW\n<!-- b\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := watch.Add(c.text, "NEW", c.heading); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestRemove(t *testing.T) {
	for _, c := range []struct {
		name, text, want string
		removed          int
	}{
		{"whole lines", "a\r\n* [https://a.test My Page]\r\nb\r\nhttps://b.test my page", "a\r\nb\r\n", 2},
		{"a comment stays", "* [https://a.test My Page] <!-- why -->\n", "* <!-- why -->\n", 1},
		{"prose stays", "See [https://a.test My Page], or [https://b.test B].\n", "See , or [https://b.test B].\n", 1},
		{"two on a line", "* [https://a.test My Page] [https://b.test X name=my_page]\nb", "b", 2},
		{"a link with an error", "[https://a.test My Page every=soon]\n", "", 1},
		{"prose does not become a watch", "* [https://a.test My Page] https://b.test\n", "* <nowiki/>https://b.test\n", 1},
		{"what is switched off stays", "<!-- [https://a.test My Page] -->\n", "<!-- [https://a.test My Page] -->\n", 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, removed := watch.Remove(c.text, "My Page"); got != c.want || removed != c.removed {
				t.Errorf("got %q, %d; want %q, %d", got, removed, c.want, c.removed)
			}
		})
	}
}

func TestReplace(t *testing.T) {
	const text = `<!-- top -->
== Day every=10m ==
* [https://a.test A] [https://a.test A every=1d] <!-- why -->
* [https://a.test A nohtml]
== Night ==
https://a.test A <!-- bare -->
`
	old := parse(text).Watches[0]
	for replacement, want := range map[string]string{
		"NEW": "<!-- top -->\n== Day every=10m ==\n* NEW <!-- why -->\n* [https://a.test A nohtml]\n== Night ==\nNEW <!-- bare -->\n",
		"":    "<!-- top -->\n== Day every=10m ==\n* <!-- why -->\n* [https://a.test A nohtml]\n== Night ==\n<!-- bare -->\n",
	} {
		if got := watch.Replace(text, old, replacement); got != want {
			t.Errorf("with %q: got %q, want %q", replacement, got, want)
		}
	}
	if old.URL += "/gone"; watch.Replace(text, old, "NEW") != text {
		t.Error("a watch that is not on the list changed it")
	}
}
