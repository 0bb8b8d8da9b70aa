package strip_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"pagefeed/filter"
	"pagefeed/internal/testenv"
)

// pageHistory is a series of the corpus, which is kept beside the repository.
type pageHistory struct {
	Name, URL   string
	ContentType string `json:"content_type"`
	Steps       []struct{ File, Kind string }
}

const historiesDir = "../../../../shared/corpus"

func pageHistories(t testing.TB) []pageHistory {
	labels, err := os.ReadFile(filepath.Join(historiesDir, "labels.json"))
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the corpus is not at " + historiesDir)
	}
	var corpus struct{ Series []pageHistory }
	if err = errors.Join(err, json.Unmarshal(labels, &corpus)); err != nil {
		t.Fatal(err)
	}
	return corpus.Series
}

// pages returns a page for each step.
func (h pageHistory) pages(t testing.TB) []filter.Page {
	bodies := testenv.Snapshots(t, filepath.Join(historiesDir, h.Name+".tar.xz"))
	pages := make([]filter.Page, len(h.Steps))
	for i, step := range h.Steps {
		pages[i] = filter.Page{URL: h.URL, ContentType: h.ContentType, Body: bodies[step.File]}
	}
	return pages
}

func TestStrippingChangesNoDocumentOfTheCorpus(t *testing.T) {
	markupOnly, spared := 0, 0
	for _, history := range pageHistories(t) {
		previous := ""
		for i, page := range history.pages(t) {
			fingerprint := filter.Fingerprint(page, filter.Options{})
			if history.Steps[i].Kind == "markup-only" {
				markupOnly++
				if fingerprint != "" && fingerprint == previous {
					spared++
				}
			}
			previous = fingerprint
			if i < testenv.Rounds(2, 8) && outcome(page, filter.Options{}) != outcome(page, unstripped(filter.Options{})) {
				t.Errorf("%s: stripping changes the document of %s", history.Name, history.Steps[i].File)
			}
		}
	}
	t.Logf("the parse was spared on %d of %d markup-only steps", spared, markupOnly)
	if spared < markupOnly/3 {
		t.Error("that is less than a third")
	}
}

// BenchmarkFingerprint takes the first page of each history in turn.
func BenchmarkFingerprint(b *testing.B) {
	var pages []filter.Page
	size := 0
	for _, history := range pageHistories(b) {
		page := history.pages(b)[0]
		pages, size = append(pages, page), size+len(page.Body)
	}
	b.SetBytes(int64(size / len(pages)))
	for i := 0; b.Loop(); i++ {
		filter.Fingerprint(pages[i%len(pages)], filter.Options{})
	}
}
