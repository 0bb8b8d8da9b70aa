package editor

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// watchForm is a watch being added or edited. All of it travels in the form, so
// the server keeps nothing between two steps.
type watchForm struct {
	fields
	Group string // of a new watch

	// These are empty for a new watch.
	ID      int64
	Was     string // the watch when editing began, with every option spelt out
	Written string // its link then, as it stood in the list
}

func formFrom(values url.Values) watchForm {
	id, _ := strconv.ParseInt(values.Get("id"), 10, 64)
	return watchForm{
		fields: fieldsFrom(values), Group: plain.Line(values.Get("group")),
		ID: id, Was: values.Get("was"), Written: values.Get("written"),
	}
}

// Values is the form for a screen that has to carry it unseen.
func (f watchForm) Values() map[string]string {
	values := map[string]string{"group": f.Group, "id": strconv.FormatInt(f.ID, 10), "was": f.Was, "written": f.Written}
	for name, field := range f.byName() {
		values[name] = *field
	}
	return values
}

// formFor opens a watch of the list, given with every option spelt out.
func (e *editor) formFor(text string, id int64, canonical string) (watchForm, error) {
	old, listed := find(e.parse(text), canonical)
	if !listed {
		return watchForm{}, errors.New("this watch's line has an error, or has only just changed")
	}
	for element := range wikitext.Scan(text) {
		if element.Kind != wikitext.Link || element.Line != old.Line {
			continue
		}
		// Only the watch's one spelling can stand in for it and change nothing.
		if written := text[element.Start:element.End]; watch.Replace(text, old, written) == text {
			return watchForm{fields: fieldsOf(written), ID: id, Was: canonical, Written: written}, nil
		}
	}
	return watchForm{}, errors.New("this watch is written as several links that differ, and one form cannot hold them")
}

func find(list watch.List, canonical string) (watch.Watch, bool) {
	for _, w := range list.Watches {
		if strings.HasPrefix(canonical, "["+wikitext.Address(w.URL)) && w.String() == canonical {
			return w, true
		}
	}
	return watch.Watch{}, false
}

// draft is the list as a form would leave it.
type draft struct {
	Text     string
	Link     string
	Watch    watch.Watch // with what its heading hands down
	Known    bool        // the list has this watch already
	Sharing  int         // other watches in its feed
	Problems []watch.Problem
}

// draft applies a form to the list's text. It fails with errConflict if the
// watch is no longer what it was when the form was opened.
func (e *editor) draft(text string, f watchForm) (d draft, err error) {
	if d.Link, err = f.link(); err != nil {
		return d, err
	}
	before := e.parse(text)
	switch old, listed := find(before, f.Was); {
	case f.Was == "":
		d.Text = watch.Add(text, d.Link, f.Group)
	case !listed:
		return d, errConflict
	case f.fields == fieldsOf(f.Written):
		return draft{Text: text, Link: f.Written, Watch: old}, nil
	default:
		d.Text = watch.Replace(text, old, d.Link)
	}
	after := e.parse(d.Text)
	var ok bool
	if d.Watch, ok = watchOf(d.Link, before, after); !ok {
		return d, errors.New("the link does not fit the options of its heading, or stands in a comment; edit the list's text")
	}
	if twin, listed := find(before, d.Watch.String()); listed && f.Was == "" && slices.Equal(twin.Groups, d.Watch.Groups) {
		return draft{Text: text, Link: d.Link, Watch: twin, Known: true}, nil
	}
	for _, w := range after.Watches {
		if w.Feed == d.Watch.Feed && w.String() != d.Watch.String() {
			d.Sharing++
		}
	}
	d.Problems = slices.DeleteFunc(slices.Clone(after.Problems), func(p watch.Problem) bool { return p.Line != d.Watch.Line })
	return d, nil
}

// watchOf returns the watch that link became in the edited text: a new one of its
// address, or else the one that it repeats.
func watchOf(link string, before, after watch.List) (watch.Watch, bool) {
	alone := watch.Parse(link, watch.ParseOptions{}).Watches[0]
	likeness := func(w watch.Watch) int {
		switch _, old := find(before, w.String()); {
		case !old:
			return 3
		case w.String() == alone.String():
			return 2
		case w.Feed == alone.Feed:
			return 1
		}
		return 0
	}
	var found watch.Watch
	best := 0
	for _, w := range after.Watches {
		if w.URL == alone.URL && likeness(w) > best {
			found, best = w, likeness(w)
		}
	}
	return found, best > 0
}

// groupsOf lists the titles of the list's groups, for the form to suggest.
func groupsOf(text string) []string {
	var titles []string
	for element := range wikitext.Scan(text) {
		if element.Kind == wikitext.Heading {
			titles = append(titles, wikitext.Title(element.Words))
		}
	}
	slices.Sort(titles)
	return slices.Compact(titles)
}
