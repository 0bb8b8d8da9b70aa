package watch_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/PuerkitoBio/goquery"

	"pagefeed/filter"
	"pagefeed/internal/fetch"
	"pagefeed/internal/testenv"
	"pagefeed/watch"
)

func TestMediaWiki(t *testing.T) {
	t.Parallel()
	wiki, client := testenv.MediaWiki(t), fetch.New(fetch.Options{})
	t.Cleanup(client.Close)
	source := func(path string) watch.Source {
		return watch.Source{Location: wiki.URL + path, Download: func(ctx context.Context, url string) (filter.Page, error) {
			response, err := client.Get(ctx, fetch.Request{URL: url, Trusted: true})
			if err != nil {
				return filter.Page{}, err
			}
			return response.Page, nil
		}}
	}
	read := func(t *testing.T, path string) watch.List {
		t.Helper()
		list, err := source(path).Read(t.Context())
		if err != nil || len(list.Problems) > 0 {
			t.Fatalf("%s: %v %v", path, err, list.Problems)
		}
		return list
	}
	wantEach := func(t *testing.T, want string, paths ...string) {
		t.Helper()
		for _, path := range paths {
			if got := summary(read(t, path)); got != want {
				t.Errorf("%s has %s, want %s", path, got, want)
			}
		}
	}
	wiki.Edit(t, "Team/A;B & C", "<!-- ours -->\n* [https://a.test A]") // the wiki's second page, and its third revision

	t.Run("pasted addresses", func(t *testing.T) {
		wantEach(t, "[https://a.test A]", "/wiki/Team/A;B_%26_C#Top", "/Team/A;B_%26_C", "/wiki/index.php/Team/A;B_%26_C",
			"/w/index.php?title=Team/A;B_%26_C&action=edit", "/w/index.php?title=Team/A;B_%26_C&action=raw", "/index.php?curid=2",
			"/wiki/Special:PermanentLink/3", "/Special:Redirect/page/2")
		if line := read(t, "/wiki/Team/A;B_%26_C").Watches[0].Line; line != 2 {
			t.Errorf("the link is on line %d", line)
		}
	})
	t.Run("two moves", func(t *testing.T) {
		wiki.Move(t, "Team/A;B & C", "Team/List")
		wiki.Move(t, "Team/List", "Über uns/List?")
		wantEach(t, "[https://a.test A]", "/wiki/Team/A;B_%26_C", "/Team/A;B_%26_C", "/wiki/index.php/Team/List", "/w/index.php?title=Team/List")
	})

	// These links are as Try a page gives them.
	var pasted []string
	for _, words := range [][]string{
		{"https://b.test/it''s/{{x}}/~~~~?a=1&amp;b|c", "[[B]] ''{{b}}'' ~~~~ <b>", `select=a[href$="]"]`},
		{"http://[::1]:8080/", "C", "when=a|b", `jq={a:{b:.c}}`},
	} {
		link, err := watch.Link(words[0], words[1:]...)
		if err != nil {
			t.Fatal(err)
		}
		pasted = append(pasted, link)
	}
	wiki.Edit(t, "Template:Watch", "* [{{{1}}} {{{2}}}]<noinclude>[https://help.test Help]</noinclude>")
	wiki.Edit(t, "Templates/News", "== [[Main Page|News]] ==\n{{Watch|https://d.test/{{CURRENTYEAR}}|D}}")
	wiki.Edit(t, "Templates", strings.Join(pasted, "\n")+"\n{{:Team/List}}\n{{/News}}")

	t.Run("templates", func(t *testing.T) {
		want := fmt.Sprintf("%s\n[https://a.test A]\n[https://d.test/%d D] news", summary(parse(strings.Join(pasted, "\n"))), time.Now().UTC().Year())
		wantEach(t, want, "/wiki/Templates", "/Templates")
	})
	t.Run("templates that give no link", func(t *testing.T) {
		wiki.Edit(t, "Slips", "{{/News}}\n[[:Category:News]]\n{{deleted one|https://e.test}}\n{{Watch|https://e.test/?a=1|E}}")
		list, err := source("/wiki/Slips").Read(t.Context())
		var lines []int
		for _, problem := range list.Problems {
			lines = append(lines, problem.Line)
		}
		if err != nil || !slices.Equal(lines, []int{1, 3, 4}) {
			t.Errorf("got %v, %v", list.Problems, err)
		}
	})
	t.Run("the wiki shows the same links", func(t *testing.T) {
		wantShown(t, wiki.URL+"/wiki/Templates", read(t, "/wiki/Templates").Watches)
	})
}

// wantShown checks that the wiki renders the page at address with a link for each watch, and no other.
func wantShown(t *testing.T, address string, watches []watch.Watch) {
	t.Helper()
	response, err := http.Get(address + "?action=render")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	page, err := goquery.NewDocumentFromReader(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	links := page.Find("a.external")
	if links.Length() != len(watches) {
		t.Fatalf("it shows %d links:\n%s", links.Length(), page.Text())
	}
	for i, w := range watches {
		if text := links.Eq(i).Text(); !strings.HasPrefix(text, w.Title) || !strings.Contains(text, w.Options.Filter.Select) {
			t.Errorf("it shows %s as %q", w, text)
		}
	}
}
