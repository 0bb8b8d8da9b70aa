package watch_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"pagefeed/watch"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fileSource(t *testing.T, content string) watch.Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "watchlist.txt")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return watch.Source{Location: path}
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func adding(link string) func(string) (string, error) {
	return func(text string) (string, error) { return watch.Add(text, link, "Cafés"), nil }
}

func TestFileIsReadAndEditedAsItWasSaved(t *testing.T) {
	const text = "== Cafés ==\n* [https://a.test Über]\n"
	for _, c := range []struct {
		name, lineEnd string
		encoding      encoding.Encoding
	}{
		{"plain", "\n", unicode.UTF8},
		{"BOM", "\n", unicode.UTF8BOM},
		{"CRLF", "\r\n", unicode.UTF8},
		{"CR", "\r", unicode.UTF8},
		{"UTF-16LE", "\r\n", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-16BE", "\n", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
	} {
		t.Run(c.name, func(t *testing.T) {
			save := func(text string) string {
				saved, err := c.encoding.NewEncoder().String(strings.ReplaceAll(text, "\n", c.lineEnd))
				must(t, err)
				return saved
			}
			source := fileSource(t, save(text))
			if got, err := source.Text(t.Context()); got != text || err != nil {
				t.Errorf("Text = %q, %v", got, err)
			}
			must(t, source.Edit(t.Context(), adding("[https://b.test 日本]")))
			if got, want := content(t, source.Location), save(text+"* [https://b.test 日本]\n"); got != want {
				t.Errorf("saved %q, want %q", got, want)
			}
		})
	}
}

func TestFileThatIsNoListIsRefusedAndKept(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"legacy encoding", "a\nb\n[https://a.test Caf\xe9]\n", "line 3 is not UTF-8 text; save the list as UTF-8"},
		{"legacy encoding after a BOM", "\xef\xbb\xbfa\nCaf\xe9\n", "line 2 is not UTF-8"},
		{"UTF-16 without a BOM", "[\x00h\x00", "save the list as UTF-8"},
		{"rich text", `{\rtf1\ansi [https://a.test A]}`, "save the list as plain text"},
		{"too large", strings.Repeat("x", 64<<20+1), "at most 64 MiB"},
	} {
		t.Run(c.name, func(t *testing.T) {
			source := fileSource(t, c.content)
			if _, err := source.Read(t.Context()); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
			if err := source.Edit(t.Context(), adding("[https://b.test]")); err == nil || content(t, source.Location) != c.content {
				t.Errorf("Edit changed the file, or returned %v", err)
			}
		})
	}
}

func TestEditMakesAMissingFile(t *testing.T) {
	source := watch.Source{Location: filepath.Join(t.TempDir(), "new.txt")}
	if _, err := source.Read(t.Context()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Read = %v", err)
	}
	must(t, source.Edit(t.Context(), adding("[https://a.test]")))
	if got := content(t, source.Location); got != "== Cafés ==\n* [https://a.test]\n" {
		t.Errorf("got %q", got)
	}
}

func TestEditKeepsSymlinkAndMode(t *testing.T) {
	target := fileSource(t, "old\n").Location
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(target, link))
	must(t, watch.Source{Location: link}.Edit(t.Context(), adding("[https://a.test]")))

	if to, err := os.Readlink(link); to != target || !strings.Contains(content(t, target), "a.test") {
		t.Errorf("the link leads to %q, %v; its target has %q", to, err, content(t, target))
	}
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

func TestFailedEditChangesNothing(t *testing.T) {
	source, refusal := fileSource(t, "old\n"), errors.New("no")
	if err := source.Edit(t.Context(), func(string) (string, error) { return "new", refusal }); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
	if err := source.Edit(t.Context(), func(string) (string, error) { return "\xff", nil }); err == nil {
		t.Error("saved what could not be read again")
	}
	if got := content(t, source.Location); got != "old\n" {
		t.Errorf("got %q", got)
	}
}

func TestEditsAtOnceLoseNothing(t *testing.T) {
	const editors = 8
	source := fileSource(t, "")
	var group sync.WaitGroup
	for i := range editors {
		group.Go(func() {
			if err := source.Edit(t.Context(), adding(fmt.Sprintf("[https://a.test/%d]", i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if list, err := source.Read(t.Context()); len(list.Watches) != editors {
		t.Errorf("got %d watches, %v", len(list.Watches), err)
	}
}

func TestWritableGivesTheReason(t *testing.T) {
	for location, want := range map[string]string{
		"https://wiki.test/wiki/List":            "edit it there",
		filepath.Join(t.TempDir(), "no", "list"): "cannot write in the folder",
		t.TempDir():                              "is a directory",
	} {
		if err := (watch.Source{Location: location}).Writable(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", location, err, want)
		}
	}
}

func TestEditKeepsALineAppendedMeanwhile(t *testing.T) {
	source := watch.Source{Location: filepath.Join(t.TempDir(), "list.txt")}
	byHand := []string{"first\n", "first\nsecond\n"}
	err := source.Edit(t.Context(), func(text string) (string, error) {
		if len(byHand) == 0 {
			return text + "saved\n", nil
		}
		defer func() { byHand = byHand[1:] }()
		return text + "saved\n", os.WriteFile(source.Location, []byte(byHand[0]), 0o644)
	})
	if text, _ := source.Text(t.Context()); err != nil || text != "first\nsecond\nsaved\n" {
		t.Errorf("got %q, %v", text, err)
	}
}
