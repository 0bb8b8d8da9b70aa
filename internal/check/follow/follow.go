// Package follow reads a list page as a watch follows it over time: it keeps to
// the list that the watch had, and reads further pages so that no item is lost.
package follow

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/internal/read/list"
)

// Memory is what a watch remembers about its list between checks.
type Memory struct {
	Line     string `json:"line,omitzero"`     // stands for the address and the options that the rest is about
	Selector string `json:"selector,omitzero"` // of the items that the finder has chosen so far
	Pages    int    `json:"pages,omitzero"`    // how many of the list's pages have been read before
	Gap      Gap    `json:"gap,omitzero"`

	edited bool
}

// For returns the memory that still holds for a line.
func (m Memory) For(line string) Memory {
	if m.Line != line {
		return Memory{Line: line, edited: m.Line != ""}
	}
	return m
}

// WantsMore reports whether further pages are to be read even if the first has not changed.
func (m Memory) WantsMore(pages int) bool { return pages > 1 || m.Gap != Gap{} }

// maxSelectorParts bounds the styles of item that a watch remembers. Those of the latest page are kept first.
const maxSelectorParts = 32

// A List is the latest page of a list, and what it is compared with.
type List struct {
	Page     document.Page // the first
	Latest   *document.Document
	Baseline *document.Document // nil if the watch starts, or starts again
	Memory   Memory
	// Backlog is how many of the last items of Latest are seen only because more pages are read than before.
	Backlog int

	empty   bool
	options filter.Options
}

// Earlier is the last page that had the list, and its document. Both are nil at a first check.
type Earlier struct {
	Page     *document.Page
	Document *document.Document // also nil if no list was found on Page
}

// Read reads the first page of a list. An empty list is no news, so the last page that had items stands for it.
func Read(page document.Page, earlier Earlier, memory Memory, o filter.Options) (*List, error) {
	l := &List{Baseline: earlier.Document, Memory: memory, Page: page, options: o}
	found, err := filter.Extract(page, o)
	if l.Latest = found; earlier.Page == nil || err == nil && found.Kind != document.KindList {
		return l, err
	}
	if earlier.Document != nil && earlier.Document.Kind != document.KindList {
		l.Baseline = nil
		return l, err
	}
	if o.Item != "" {
		l.Memory.Selector = o.Item
	} else if memory.Selector == "" && earlier.Document != nil {
		l.Memory.Selector = earlier.Document.ItemSelector
	}
	if err != nil && (!errors.Is(err, list.ErrNoList) || l.Memory.Selector == "") {
		return nil, err
	}
	if err == nil && found.ItemSelector == l.Memory.Selector && earlier.Document != nil && earlier.Document.ItemSelector == found.ItemSelector {
		return l, nil
	}
	return l, l.choose(found, *earlier.Page, err)
}

// choose settles what the list is, now that the finder's choice is not the
// remembered one. If the finder found none, found is nil and notFound says so.
func (l *List) choose(found *document.Document, earlier document.Page, notFound error) error {
	remembered := l.Memory.Selector
	kept := l.items(l.Page, remembered)
	// Another list that stood beside ours before is still not ours.
	if found != nil && l.options.Item == "" && (remembered == "" || sharesItem(found, kept) || l.items(earlier, found.ItemSelector) == nil || kept == nil && sharesItem(found, l.Baseline)) {
		l.Memory.Selector = joinSelectors(found.ItemSelector, remembered)
	}
	if l.Latest = l.items(l.Page, l.Memory.Selector); l.Latest == nil {
		return l.takeAsEmpty(earlier, notFound)
	}
	// Both pages are read alike, so nothing that was already there is new.
	if l.Baseline == nil || l.Baseline.ItemSelector != l.Memory.Selector {
		l.Baseline = l.items(earlier, l.Memory.Selector)
	}
	if kept == nil && l.Baseline != nil && (l.Baseline.Title != l.Latest.Title || sharesItem(l.Latest, l.Baseline)) {
		l.Baseline.ItemSelector = remembered // this tells package items that the page was redesigned
	}
	return nil
}

// takeAsEmpty accepts a page without items, unless it is another page, such as an
// error, or the list is there in markup that item= no longer matches.
func (l *List) takeAsEmpty(earlier document.Page, notFound error) error {
	if l.Baseline = l.items(earlier, l.Memory.Selector); l.Baseline == nil {
		return cmp.Or(notFound, list.ErrNoList)
	}
	whole, err := filter.Extract(l.Page, filter.Options{Mode: filter.ModeText, Charset: l.options.Charset})
	if err != nil || whole.NeedsBrowser || len(whole.Blocks) == 0 || withoutNumbers(whole.Title) != withoutNumbers(l.Baseline.Title) || showsItems(whole, l.Baseline) {
		return cmp.Or(notFound, list.ErrNoList)
	}
	l.Page, l.Latest, l.empty = earlier, l.Baseline, true
	return nil
}

// items reads a page with a given selector. It returns nil if that matches no item.
func (l *List) items(page document.Page, selector string) *document.Document {
	o := l.options
	if o.Item = selector; selector == "" {
		return nil
	}
	doc, _ := filter.Extract(page, o)
	return doc
}

// joinSelectors makes one of two selectors that the finder wrote, whose parts hold no commas.
func joinSelectors(newer, older string) string {
	var parts []string
	for part := range strings.SplitSeq(newer+", "+older, ", ") {
		if part != "" && !slices.Contains(parts, part) && len(parts) < maxSelectorParts {
			parts = append(parts, part)
		}
	}
	slices.Sort(parts) // as the finder's are
	return strings.Join(parts, ", ")
}

func sharesItem(a, b *document.Document) bool {
	if a == nil || b == nil {
		return false
	}
	inA := map[string]bool{}
	for _, item := range a.Items {
		inA[key(item)] = true
	}
	return slices.ContainsFunc(b.Items, func(item document.Item) bool { return inA[key(item)] })
}

// showsItems reports whether most titles of a list are in the text of a page.
func showsItems(page, list *document.Document) bool {
	const sample = 20
	items, shown := list.Items[:min(len(list.Items), sample)], 0
	for _, item := range items {
		if slices.ContainsFunc(page.Blocks, func(b document.Block) bool { return strings.Contains(b.Text, item.Title) }) {
			shown++
		}
	}
	return shown*2 > len(items)
}

// withoutNumbers lets a title count its items, as "Jobs (3)" does.
func withoutNumbers(title string) string {
	return strings.Join(strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
}

// key is a short hash that tells an item from the others of its list.
func key(item document.Item) string {
	return strconv.FormatUint(xxhash.Sum64String(cmp.Or(item.Link, item.Title))>>24, 36)
}
