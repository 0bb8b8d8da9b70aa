package follow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pagefeed/filter"
	"pagefeed/internal/document"
	"pagefeed/internal/read/page"
	"pagefeed/internal/read/pager"
)

const (
	maxCatchUp  = 10 // pages read, the first included, in search of a known item
	maxGapTries = 24 // checks that try again a further page which fails
	gapKeys     = 30 // items remembered of the page before a gap
)

// A Gap is items that may lie between the last ones read and those known before, on a page that failed.
type Gap struct {
	Until string `json:"until"` // the keys of items from before the gap, with spaces between
	Tries int    `json:"tries"`
}

// Source is what ReadFurther needs from a check.
type Source struct {
	// Get downloads a page.
	Get func(address string) (document.Page, error)
	// Known tells for each item of a document whether the watch has had it.
	Known func(*document.Document) []bool
}

// ReadFurther adds the items of further pages to Latest: those of the first
// `pages` pages, and, if all items are new, those up to the first known one. The
// error is that of a page which failed. The items before it are added all the same.
func (l *List) ReadFurther(pages int, source Source) error {
	if l.empty || l.Latest.Kind != document.KindList {
		return nil
	}
	pages = max(pages, 1)
	r := reader{List: l, source: source, last: l.Page, visited: []string{l.Page.URL}}
	gap, depth := l.Memory.Gap, max(l.Memory.Pages, 1)
	l.Memory.Gap = Gap{}
	from, behind := 0, l.Baseline != nil && !l.Memory.edited // behind: no item from before has been reached
	for n := 1; len(l.Latest.Items) > from; n++ {
		wasBehind, lastOld := behind, -1
		if behind {
			lastOld = r.lastOld(from, gap)
			behind = lastOld < 0
		}
		older := len(l.Latest.Items) - max(from, lastOld+1)
		switch {
		case behind || n <= min(depth, pages):
		case n <= pages:
			l.Backlog += older
		case wasBehind: // what follows the known items was never part of the watch
			l.Latest.Items = l.Latest.Items[:lastOld+1]
		}
		if n >= pages && (!behind || n >= maxCatchUp) {
			break
		}
		from = len(l.Latest.Items)
		if err := r.readNext(); err != nil {
			l.Memory.Pages = min(max(depth, n), pages)
			if behind && gap.Tries < maxGapTries {
				l.Memory.Gap = Gap{Until: cmp.Or(gap.Until, keysOfGone(l.Baseline, l.Latest)), Tries: gap.Tries + 1}
			}
			return err
		}
	}
	l.Memory.Pages = pages
	return nil
}

// A reader goes through the pages of a list.
type reader struct {
	*List
	source  Source
	last    document.Page
	visited []string
}

// lastOld returns the index of the last item, of those from `from` on, that the
// watch had before the present run of new ones. It returns -1 if there is none.
func (r *reader) lastOld(from int, gap Gap) int {
	items := r.Latest.Items
	old := r.source.Known(r.Latest)
	for i := range items {
		old[i] = old[i] && (gap.Until == "" || slices.Contains(strings.Fields(gap.Until), key(items[i])))
	}
	// A few items that keep their places at the top are pinned, and say nothing about the rest.
	pinned := 0
	for from == 0 && pinned < min(len(items), len(r.Baseline.Items)) && key(items[pinned]) == key(r.Baseline.Items[pinned]) {
		pinned++
	}
	if pinned*3 <= len(items) && pinned < len(r.Baseline.Items) {
		from += pinned
	}
	for i := len(items) - 1; i >= from; i-- {
		if old[i] {
			return i
		}
	}
	return -1
}

// readNext adds the items of the next page, if there is one, that Latest lacks.
func (r *reader) readNext() error {
	parsed, err := page.Parse(r.last, r.options)
	if err != nil {
		return err
	}
	next := pager.Next(parsed, r.last.URL)
	if next == "" || slices.Contains(r.visited, next) {
		return nil
	}
	r.visited = append(r.visited, next)
	if r.last, err = r.source.Get(next); err != nil {
		return fmt.Errorf("%s: %w", next, err)
	}
	doc := r.items(r.last, r.Latest.ItemSelector)
	// A front page often shows its stories in other styles than its further pages do.
	if doc == nil {
		if doc, err = filter.Extract(r.last, r.options); err != nil {
			return fmt.Errorf("%s: %w", next, err)
		}
		if r.items(r.Page, doc.ItemSelector) != nil {
			return nil // the list has ended, and this is one that stands beside it
		}
	}
	listed := map[string]bool{}
	for _, item := range r.Latest.Items {
		listed[item.Title+key(item)] = true
	}
	for _, item := range doc.Items {
		if !listed[item.Title+key(item)] {
			r.Latest.Items = append(r.Latest.Items, item)
		}
	}
	return nil
}

// keysOfGone returns the keys of the first items of before that latest lacks.
func keysOfGone(before, latest *document.Document) string {
	var keys []string
	for _, item := range before.Items[:min(len(before.Items), gapKeys)] {
		if !slices.ContainsFunc(latest.Items, func(other document.Item) bool { return key(other) == key(item) }) {
			keys = append(keys, key(item))
		}
	}
	return strings.Join(keys, " ")
}
