//go:build linux

package e2e

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A feed is an Atom file as a subscriber reads it, but with its oldest entry first.
type feed struct {
	ID      string  `xml:"id"`
	Entries []entry `xml:"entry"`
}

type entry struct {
	ID       string `xml:"id"`
	Title    string `xml:"title"`
	Content  string `xml:"content"`
	Category struct {
		Term string `xml:"term,attr"`
	} `xml:"category"`
}

// feed returns a published feed, which is empty if its file is not there yet.
func (h *home) feed(name string) feed {
	h.t.Helper()
	var f feed
	data, err := os.ReadFile(h.path("public/feeds/" + name + ".xml"))
	if !errors.Is(err, fs.ErrNotExist) {
		ok(h.t, errors.Join(err, xml.Unmarshal(data, &f)))
	}
	slices.Reverse(f.Entries)
	return f
}

func (f feed) categories() string {
	var terms []string
	for _, e := range f.Entries {
		terms = append(terms, e.Category.Term)
	}
	return strings.Join(terms, " ")
}

func (h *home) wantEntries(name, categories string) {
	h.t.Helper()
	if f := h.feed(name); f.categories() != categories {
		h.t.Fatalf("%s has %q, want %q: %+v", name, f.categories(), categories, f.Entries)
	}
}

func (h *home) awaitEntries(name, categories string) {
	h.t.Helper()
	await(h.t, name+" to have "+categories, func() bool { return h.feed(name).categories() == categories })
}

// published returns the files of public/, but for those that are still being written.
func (h *home) published() (files map[string][]byte, temporary []string) {
	files = map[string][]byte{}
	var paths []string
	for _, pattern := range []string{"*.*", "*/*.*", "private/*/*.*", "private/*/*/*.*"} {
		paths = append(paths, must(filepath.Glob(h.path("public/"+pattern)))...)
	}
	for _, path := range paths {
		if name := must(filepath.Rel(h.path("public"), path)); strings.HasPrefix(filepath.Base(name), ".") {
			temporary = append(temporary, name)
		} else {
			files[name] = must(os.ReadFile(path))
		}
	}
	return files, temporary
}

// wantWholeFiles fails if a published file is broken, or a temporary one is left.
func (h *home) wantWholeFiles() {
	h.t.Helper()
	files, temporary := h.published()
	if len(temporary) > 0 {
		h.t.Errorf("left behind: %s", temporary)
	}
	for name, data := range files {
		ok(h.t, wellFormed(name, data))
	}
}

// complete is the quick part of wellFormed.
func complete(name string, data []byte) error {
	ending := map[string]string{".xml": "</feed>", ".rss": "</rss>", ".opml": "</opml>", ".html": "</html>", ".json": "}", ".css": "}"}[filepath.Ext(name)]
	if filepath.Ext(name) == ".csv" && bytes.HasSuffix(data, []byte("\n")) {
		return nil
	}
	if ending == "" || !bytes.HasSuffix(bytes.TrimSpace(data), []byte(ending)) {
		return fmt.Errorf("%s breaks off: %q", name, data[max(0, len(data)-80):])
	}
	return nil
}

func wellFormed(name string, data []byte) error {
	switch filepath.Ext(name) {
	case ".json":
		if !json.Valid(data) {
			return fmt.Errorf("%s is not JSON", name)
		}
	case ".xml", ".rss", ".opml":
		for decoder := xml.NewDecoder(bytes.NewReader(data)); ; {
			if _, err := decoder.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	return complete(name, data)
}
