package items_test

import (
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/plain"
	"pagefeed/internal/testenv"
	"pagefeed/watch"
)

// newsHistory returns the snapshots of a page in the corpus beside the repository, oldest first.
func newsHistory(t *testing.T, name string) (snapshots []string) {
	bodies := testenv.Snapshots(t, "../../../../shared/corpus/"+name+".tar.xz")
	for _, file := range slices.Sorted(maps.Keys(bodies)) {
		snapshots = append(snapshots, string(bodies[file]))
	}
	return snapshots
}

// What each site announces is read from its markup by a pattern, apart from the code under test.
func TestRealNewsPagesGiveEachAnnouncementOnce(t *testing.T) {
	trimmings := regexp.MustCompile(`<[^>]*>|\(\d{4}-\d\d-\d\d\)`)
	name := func(title string) string {
		return plain.Line(html.UnescapeString(trimmings.ReplaceAllString(title, "")))
	}
	for history, announcement := range map[string]*regexp.Regexp{
		"gnupg-home":  regexp.MustCompile(`<h3 id="[^"]*">(.*)</h3>`),
		"lucene-home": regexp.MustCompile(`corenews.html#[^"]*">(.*?)</a>`),
	} {
		t.Run(history, func(t *testing.T) {
			w := newItemWatch(t, watch.Options{Filter: filter.Options{Mode: filter.ModeItems}})
			announced := map[string]bool{}
			for step, snapshot := range newsHistory(t, history) {
				var got, want []string
				for _, m := range announcement.FindAllStringSubmatch(snapshot, -1) {
					if title := name(m[1]); !announced[title] {
						announced[title], want = true, append(want, title)
					}
				}
				for _, news := range w.check(snapshot).News {
					got = append(got, name(news.Title))
				}
				slices.Sort(got)
				if slices.Sort(want); !slices.Equal(got, want) {
					t.Errorf("snapshot %d gives\n%s\nwant\n%s", step, strings.Join(got, "\n"), strings.Join(want, "\n"))
				}
			}
			if t.Log(len(announced), "announcements"); len(announced) < 20 {
				t.Error("the pattern finds too few")
			}
		})
	}
}
