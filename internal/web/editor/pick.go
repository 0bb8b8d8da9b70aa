package editor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/net/html"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/watch"
)

// keptCopies is how many pickers can be open at once.
const keptCopies = 4

const copyGone = "This copy of the page is no longer kept. Go back and open the picker again."

// copies holds the pages that were last opened in the picker.
type copies struct {
	mu   sync.Mutex
	kept []*pageCopy
}

func (s *copies) keep(c *pageCopy) {
	s.mu.Lock()
	defer s.mu.Unlock()
	c.id = rand.Text()
	if len(s.kept) == keptCopies {
		s.kept = slices.Delete(s.kept, 0, 1)
	}
	s.kept = append(s.kept, c)
}

func (s *copies) find(id string) *pageCopy {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, c := range s.kept {
		if c.id == id {
			return c
		}
	}
	return nil
}

type pickScreen struct {
	Form   watchForm
	CopyID string
}

func (e *editor) openPicker(w http.ResponseWriter, r *http.Request, form watchForm) (answered bool, err error) {
	d, err := e.draftNow(r.Context(), form)
	if err != nil {
		return false, err
	}
	c, err := e.copyOf(r.Context(), d.Watch)
	if err != nil {
		return false, err
	}
	e.show(w, http.StatusOK, "pick", "Pick a part", pickScreen{Form: form, CopyID: c.id})
	return true, nil
}

// copyOf downloads a watch's page, whole, and keeps a copy to point at.
func (e *editor) copyOf(ctx context.Context, w watch.Watch) (*pageCopy, error) {
	w.Options = watch.Options{
		Filter:  filter.Options{Charset: w.Options.Filter.Charset},
		Browser: w.Options.Browser, Wait: w.Options.Wait, Auth: w.Options.Auth,
	}
	preview, err := e.look(ctx, w)
	if err != nil && len(preview.Page.Body) == 0 {
		return nil, err
	}
	if preview.Document != nil && !isHTML(preview.Document) {
		return nil, errors.New("only HTML pages have parts to point at; use jq=, xpath= or mask= for this one")
	}
	c, err := newCopy(preview.Page, w.Options.Filter.Charset)
	if err != nil {
		return nil, err
	}
	e.gatherStyles(ctx, c, preview.Page.URL, w.Options.Auth)
	e.copies.keep(c)
	return c, nil
}

func isHTML(doc *document.Document) bool {
	return doc.Kind == document.KindPage || doc.Kind == document.KindList
}

// serveCopy lets the copy run nothing and load nothing. It keeps our origin, so
// that the picker's script, which is outside it, can listen to its clicks.
func (e *editor) serveCopy(w http.ResponseWriter, r *http.Request) {
	styled, styles := !r.Form.Has("plain"), "style-src-elem 'unsafe-inline'"
	if styled {
		styles = "style-src 'unsafe-inline'"
	}
	w.Header().Set("Content-Security-Policy",
		"sandbox allow-same-origin; default-src 'none'; "+styles+"; form-action 'none'; base-uri 'none'; frame-ancestors 'self'")
	c := e.copies.find(r.FormValue("id"))
	if c == nil {
		http.Error(w, copyGone, http.StatusGone)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, c.document(styled)) // the visitor has gone
}

// choice is a selector, and the numbers of the elements that it matches in the original page.
type choice struct {
	Selector string   `json:"selector"`
	Elements []string `json:"elements"`
}

// serveChoices answers a click with a choice for that element alone and, if
// there are others like it, one for them all.
func (e *editor) serveChoices(w http.ResponseWriter, r *http.Request) {
	c := e.copies.find(r.FormValue("id"))
	number, err := strconv.Atoi(r.FormValue("element"))
	if c == nil || err != nil || number < 0 || number >= len(c.elements) {
		http.Error(w, copyGone, http.StatusGone)
		return
	}
	alone, err := selectorFor(r.Context(), c.root, c.elements[number])
	if err != nil {
		http.Error(w, "No selector was found in time. Try a wider part.", http.StatusServiceUnavailable)
		return
	}
	choices := []choice{choose(c.root, alone)}
	if all := choose(c.root, selectorForKind(c.elements[number])); len(all.Elements) > 1 {
		choices = append(choices, all)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(choices) // the visitor has gone
}

func choose(root *html.Node, selector string) choice {
	c := choice{Selector: selector}
	for _, element := range matching(root, selector) {
		c.Elements = append(c.Elements, attribute(element, numberKey))
	}
	return c
}
