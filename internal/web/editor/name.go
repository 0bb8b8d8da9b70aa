package editor

import (
	"context"
	"slices"
	"strings"
	"time"

	"pagefeed/internal/plain"
	"pagefeed/watch"
)

const (
	maxNameLength = 80
	nameTimeout   = 5 * time.Second // how long a save waits for the page's title
)

// takeName gives the form a name that nobody typed.
func (f *watchForm) takeName(title string) {
	f.Title = plain.Cut(plain.Line(title), maxNameLength)
	f.Named = strings.TrimSpace(f.URL + " " + f.Title)
}

// needsName reports whether a new watch has no name, or that of a page whose address it no longer has.
func (f watchForm) needsName() bool {
	return f.ID == 0 && (f.Title == "" || strings.HasSuffix(f.Named, " "+f.Title) && f.Named != f.URL+" "+f.Title)
}

// nameAfterPage checks a new watch's form, and downloads its page if it needs a name.
func (e *editor) nameAfterPage(ctx context.Context, form *watchForm) error {
	if _, err := form.link(); err != nil || !form.needsName() {
		return err
	}
	form.Title = ""
	d, err := e.List.Try(ctx, 0, form.change)
	if err != nil || d.Known {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, nameTimeout)
	defer cancel()
	title := ""
	if seen, _ := e.download(ctx, d.Watch); seen.Document != nil { // the first check reports a failure
		title = seen.Document.Title
	}
	e.name(form, d.Watch.URL, title)
	return nil
}

// name names the form after its page. The address stands in for a missing title, and
// its path is added to one that another page has, so that the two get a feed each.
func (e *editor) name(form *watchForm, address, title string) {
	words := strings.FieldsFunc(address, func(r rune) bool { return strings.ContainsRune("/?&=#", r) })[1:] // without the scheme
	host, path := words[0], strings.Join(words[1:], " ")
	isTaken := func() bool {
		name := watch.Name(form.Title)
		return name == "" || slices.ContainsFunc(e.List.Last().Watches, func(w watch.Watch) bool { return w.Feed == name && w.URL != address })
	}
	if form.takeName(title); isTaken() {
		form.takeName(plain.Cut(plain.Line(title), maxNameLength/2) + " " + path)
	}
	if watch.Name(title) == "" || isTaken() {
		form.takeName(host + " " + path)
	}
	if isTaken() { // long addresses may differ only at their ends
		form.Title = plain.Cut(host+" "+path, 10*maxNameLength)
		form.Named = form.URL + " " + form.Title
	}
}
