package importer

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	must(t, err)
	return string(data)
}

func save(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func read(t *testing.T, path string) Import {
	t.Helper()
	im, err := Read(path)
	must(t, err)
	return im
}

// outcome is the list that an import makes from nothing, then its notes.
func outcome(im Import) string {
	text, _ := Merge("", im)
	return fmt.Sprintf("%s\nFrom %s:\n%s\n%s", text, im.Format, strings.Join(im.Notes, "\n"), im.Settings(text))
}

func TestFormats(t *testing.T) {
	for _, name := range []string{"feeds.opml", "urls.yaml", "jobs.yaml", "datastore"} {
		t.Run(name, func(t *testing.T) {
			im := read(t, filepath.Join("testdata", name))
			got := outcome(im)
			if *update {
				must(t, os.WriteFile(filepath.Join("testdata", name+".golden"), []byte(got), 0o644))
			}
			if diff := cmp.Diff(sample(t, name+".golden"), got); diff != "" {
				t.Error(diff)
			}
			if strings.Contains(got, "SECRET") {
				t.Error("a secret was carried over")
			}
			checkMerge(t, im)
		})
	}
}

// checkMerge wants a list without problems, to which a second import adds nothing.
func checkMerge(t *testing.T, im Import) {
	t.Helper()
	text, _ := Merge("", im)
	if problems := watch.Parse(text, watch.ParseOptions{}).Problems; len(problems) > 0 {
		t.Errorf("%s\nhas problems: %v", text, problems)
	}
	if again, added := Merge(text, im); again != text || len(added) > 0 {
		t.Errorf("a second import into\n%s\nadded %v", text, added)
	}
}

func TestFilesAsTheyAreSaved(t *testing.T) {
	replacing := func(from, to string) func(string) (string, error) {
		return func(text string) (string, error) { return strings.ReplaceAll(text, from, to), nil }
	}
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, name := range []string{"feeds.opml", "urls.yaml"} {
		for way, saved := range map[string]func(string) (string, error){
			"BOM":             unicode.UTF8BOM.NewEncoder().String,
			"UTF-16":          utf16.String,
			"no-break spaces": replacing(`" xml`, "\"\u00a0xml"),
			"CRLF":            replacing("\n", "\r\n"),
		} {
			t.Run(name+" "+way, func(t *testing.T) {
				content, err := saved(sample(t, name))
				must(t, err)
				if diff := cmp.Diff(sample(t, name+".golden"), outcome(read(t, save(t, content)))); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
	t.Run("a declared encoding", func(t *testing.T) {
		content, err := charmap.ISO8859_1.NewEncoder().String(strings.Replace(sample(t, "feeds.opml"), "UTF-8", "ISO-8859-1", 1))
		must(t, err)
		if diff := cmp.Diff(sample(t, "feeds.opml.golden"), outcome(read(t, save(t, content)))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestBackupIsReadLikeItsFolder(t *testing.T) {
	zipped := func(dir string) string {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		must(t, archive.AddFS(os.DirFS(dir)))
		must(t, archive.Close())
		return save(t, data.String())
	}
	for name, path := range map[string]string{
		"backup":            zipped("testdata/datastore"),
		"zipped folder":     zipped("testdata"),
		"its settings file": "testdata/datastore/changedetection.json",
	} {
		if diff := cmp.Diff(sample(t, "datastore.golden"), outcome(read(t, path))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestLesserForms(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{
			"changedetection.io's single file",
			`{"watching": {"a": {"url": "https://a.test", "tags": ["t"]}, "b": {"url": "https://b.test", "tag": "Old", "css_filter": "p"}},
			  "settings": {"application": {"tags": {"t": {"title": "New", "include_filters": ["main"]}}}}}`,
			"== New ==\n* [https://a.test a.test select=main]\n\n== Old ==\n* [https://b.test b.test select=p]\n",
		},
		{
			"a YAML list with anchors",
			"- &base {url: 'https://a.test', name: 2024, filter: [{css: p}]}\n- <<: *base\n  url: https://b.test\n",
			"* [https://a.test 2024 select=p]\n* [https://b.test 2024 select=p name=2024_2]\n",
		},
		{
			"outlines that are never closed",
			"<OPML><OUTLINE TEXT=G><outline text=A xmlUrl=https://a.test/></OUTLINE><outline text=\"H\"><outline text=\"B\"xmlUrl=\"https://b.test\"></outline><outline text=C xmlUrl=https://c.test></opml>",
			"* [https://c.test C]\n\n== G ==\n* [https://a.test A]\n\n== H ==\n* [https://b.test B]\n",
		},
		{
			"OPML that was cut short",
			`<opml><body><outline text="A" xmlUrl="https://a.test"/><outline type="rss" text="B" xmlUrl="https://b.te`,
			"* [https://a.test A]\n",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, _ := Merge("", read(t, save(t, c.content))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestJobDefaults(t *testing.T) {
	path := save(t, "url: https://a.test\n---\nurl: https://b.test\nfilter: []\n")
	must(t, os.WriteFile(filepath.Join(filepath.Dir(path), "urlwatch.yaml"), []byte("job_defaults:\n  url:\n    filter: [html2text]\n"), 0o600))
	if got, _ := Merge("", read(t, path)); got != "* [https://a.test a.test nohtml]\n* [https://b.test b.test]\n" {
		t.Errorf("got %q", got)
	}
}

func TestReadRefuses(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"empty", " \n", "empty"},
		{"addresses", "https://a.test\n", "pasted into the watchlist"},
		{"a web page", "<html><p>\nurl: x", "not OPML"},
		{"a feed", `<?xml version="1.0"?><rss version="2.0"><channel/></rss>`, "one feed"},
		{"other JSON", `{"a": 1}`, "lists no watches"},
		{"broken JSON", "{\n\"watching\": {", "line 2 is not valid JSON"},
		{"broken YAML", "url: https://a.test\n\tname: A\n", "line 2"},
		{"pasted from Markdown", "```yaml\nurl: https://a.test\n```\n", "remove its ``` lines"},
		{"jobs run together", "url: https://a.test\nurl: https://b.test\n", "--- goes between jobs"},
		{"legacy encoding", "url: https://a.test\nname: Caf\xe9\n", "line 2 is not UTF-8"},
		{"half a backup", zipMagic + "more", "download the backup again"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Read(save(t, c.content)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		})
	}
	if _, err := Read(t.TempDir()); err == nil || !strings.Contains(err.Error(), "holds no changedetection.json") {
		t.Errorf("an empty folder gives %v", err)
	}
	if _, err := Read("https://a.test/feeds.opml"); err == nil || !strings.Contains(err.Error(), "download the list first") {
		t.Errorf("an address gives %v", err)
	}
}

func TestAFolderOfJobsIsReadLikeItsFile(t *testing.T) {
	for _, name := range []string{"urls.yaml", "jobs.yaml"} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("name: A\nurl: https://a.test\n"), 0o600))
		if lines := read(t, dir).Lines; len(lines) != 1 || lines[0].Link != "[https://a.test A]" {
			t.Errorf("%s gives %v", name, lines)
		}
	}
}

func TestMerge(t *testing.T) {
	im := Import{Lines: []Line{{Link: "[https://a.test News]", Heading: "Daily"}}}
	for _, c := range []struct{ name, list, added string }{
		{"a name that is taken", "== daily ==\n* [https://b.test News]\n", "* [https://a.test News name=news_2]\n"},
		{"the address for another purpose", "== Daily ==\n* [https://a.test Price select=p]\n", "* [https://a.test News]\n"},
		{"since renamed", "[https://a.test Other]\n", ""},
		{"since given options", "== G nohtml ==\n[https://a.test News select=p]\n", ""},
		{"since broken", "[https://a.test News every=soon]\n", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, added := Merge(c.list, im); got != c.list+c.added || len(added) != strings.Count(c.added, "\n") {
				t.Errorf("got %q, %v; want %q more", got, added, c.added)
			}
		})
	}
}

func TestExportComesBackTheSame(t *testing.T) {
	const text = `[https://a.test/?a=1&b=2&token=t Q & "A" <c> select="a[href]" mask="x&amp;amp;"]
== Papers every=6h ==
[https://b.test Lab] [https://c.test Lab nohtml] [https://d.test Other name=lab]
=== R&D ===
[https://b.test Lab during=sat] [https://b.test Lab mode=items]
`
	describe := func(text string) (lines []string) {
		for _, w := range watch.Parse(text, watch.ParseOptions{}).Watches {
			lines = append(lines, fmt.Sprint(w, w.Groups))
		}
		return slices.Sorted(slices.Values(lines))
	}
	var exported strings.Builder
	must(t, Export(&exported, watch.Parse(text, watch.ParseOptions{})))
	im := read(t, save(t, exported.String()))

	imported, _ := Merge("", im)
	if diff := cmp.Diff(describe(text), describe(imported)); diff != "" || len(describe(text)) != 5 {
		t.Errorf("%s\n%s", imported, diff)
	}
	if _, added := Merge(text, im); len(added) > 0 {
		t.Errorf("the list lacks its own %v", added)
	}
}

func TestJSONPathSelectsTheSameAsJQ(t *testing.T) {
	page := document.Page{ContentType: "application/json", Body: []byte(`{"a": [{"b c": "one", "p": {"q-r": "two"}}, {"p": {"q-r": "three"}}]}`)}
	for path, want := range map[string]string{
		"$.a[0]['b c']": "one",
		"a[-1].p.q-r":   "three",
		"$.a[*].p.*":    "two three",
		"$..q-r":        "two three",
		"$..a[0]..q-r":  "two",
	} {
		doc, err := filter.Extract(page, filter.Options{JQ: jsonPathToJQ(path)})
		must(t, err)
		var values []string
		for _, block := range doc.Blocks {
			values = append(values, block.Text)
		}
		if got := strings.Join(values, " "); got != want {
			t.Errorf("%s as %s gives %q, want %q", path, jsonPathToJQ(path), got, want)
		}
	}
	if got := jsonPathToJQ("$.a[?(@.p)]"); got != "" {
		t.Errorf("a filter expression became %q", got)
	}
}

func FuzzReadList(f *testing.F) {
	for _, name := range []string{"feeds.opml", "urls.yaml", "jobs.yaml"} {
		f.Add(sample(f, name))
	}
	f.Add(`{"watching": {"a": ` + sample(f, "datastore/w1/watch.json") + `, "b": ` + sample(f, "datastore/w2/watch.json") + `}}`)
	f.Fuzz(func(t *testing.T, text string) {
		var im Import
		if text, err := readText(strings.NewReader(text)); err == nil && im.readList(text, "testdata") == nil {
			checkMerge(t, im)
		}
	})
}
