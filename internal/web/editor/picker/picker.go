// Package picker lets a person point at a part of a page, in a harmless copy of it, and gives a CSS selector for that part.
package picker

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strconv"
	"sync"

	"pagefeed/internal/document"
	"pagefeed/internal/read/page"
)

// keptCopies is how many pickers can be open at once.
const keptCopies = 4

const copyGone = "This copy of the page is no longer kept. Go back and open the picker again."

// Picker holds the pages that were last opened. Its zero value is ready for use.
type Picker struct {
	mu   sync.Mutex
	kept []*pageCopy
}

// Open makes a copy of the page and returns its id. It gets stylesheets with download.
func (p *Picker) Open(ctx context.Context, source document.Page, charset string, download func(context.Context, string) document.Page) (string, error) {
	c, err := newCopy(source, charset)
	if err != nil {
		return "", err
	}
	c.gatherStyles(ctx, download)
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.kept) == keptCopies {
		p.kept = slices.Delete(p.kept, 0, 1)
	}
	p.kept = append(p.kept, c)
	return c.id, nil
}

func (p *Picker) find(id string) *pageCopy {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, c := range p.kept {
		if c.id == id {
			return c
		}
	}
	return nil
}

// ServeCopy lets the copy run nothing and load nothing. It keeps our origin, so
// that the picker's script, which is outside it, can listen to its clicks.
func (p *Picker) ServeCopy(w http.ResponseWriter, r *http.Request) {
	styled, styles := !r.Form.Has("plain"), "style-src-elem 'unsafe-inline'"
	if styled {
		styles = "style-src 'unsafe-inline'"
	}
	w.Header().Set("Content-Security-Policy",
		"sandbox allow-same-origin; default-src 'none'; "+styles+"; form-action 'none'; base-uri 'none'; frame-ancestors 'self'")
	c := p.find(r.FormValue("id"))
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
	MayMove  bool     `json:"mayMove"`
	InItem   string   `json:"inItem"` // a selector for the element within an item of a list
}

// ServeChoices answers a click with a choice for that element alone and, if
// there are others like it, one for them all.
func (p *Picker) ServeChoices(w http.ResponseWriter, r *http.Request) {
	c := p.find(r.FormValue("id"))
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
	choices := []choice{c.choose(alone, number)}
	if all := c.choose(selectorForKind(c.elements[number]), number); len(all.Elements) > 1 {
		choices = append(choices, all)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(choices) // the visitor has gone
}

func (c *pageCopy) choose(selector string, clicked int) choice {
	chosen := choice{Selector: selector, MayMove: mayMove(selector, c.elements[clicked]), InItem: selectorInItem(c.elements[clicked])}
	for _, element := range matching(c.root, selector) {
		chosen.Elements = append(chosen.Elements, page.Attribute(element, numberKey))
	}
	return chosen
}
