package items_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"html"
	"io"
	"maps"
	"os"
	"os/exec"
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
	path := "../../../../shared/corpus/" + name + ".tar.xz"
	if _, err := os.Stat(path); err != nil {
		t.Skip("the corpus is not at " + path)
	}
	archive, err := exec.CommandContext(t.Context(), testenv.Program(t, "xz"), "-dc", path).Output()
	if err != nil {
		t.Fatal(err)
	}
	bodies := map[string][]byte{}
	for files := tar.NewReader(bytes.NewReader(archive)); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			bodies[header.Name], err = io.ReadAll(files)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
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
