package editor

import (
	"errors"
	"fmt"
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

// fields are one link as a form shows it. They hold the link's own words only,
// so that a save never copies a heading's options into the line.
type fields struct {
	URL, Title          string
	Mode, Every, Select string
	Ignore              string // a selector a line
	More                string // all other tags and options, as wikitext
}

func (f *fields) byName() map[string]*string {
	return map[string]*string{
		"url": &f.URL, "title": &f.Title, "mode": &f.Mode, "every": &f.Every, "select": &f.Select, "ignore": &f.Ignore, "more": &f.More,
	}
}

func fieldsFrom(form url.Values) (f fields) {
	for name, field := range f.byName() {
		*field = strings.TrimSpace(withNewlines(form.Get(name)))
	}
	return f
}

// fieldsOf reads a link as it is written in the list.
func fieldsOf(link string) (f fields) {
	var ignore, more []string
	for element := range wikitext.Scan(link) {
		if element.Kind != wikitext.Link {
			continue
		}
		f.URL, f.Title = element.URL, wikitext.Title(element.Words)
		for _, word := range element.Words {
			switch {
			case word.Key == "":
			case word.Value == "": // a tag, or an option that undoes a heading's
				more = append(more, word.Raw)
			case word.Key == "ignore":
				ignore = append(ignore, word.Value)
			case word.Key == "select":
				f.Select = word.Value
			case word.Key == "every":
				f.Every = word.Value
			case word.Key == "mode" && slices.Contains([]string{"text", "exact", "items"}, word.Value):
				f.Mode = word.Value
			default:
				more = append(more, word.Raw)
			}
		}
	}
	f.Ignore, f.More = strings.Join(ignore, "\n"), strings.Join(more, " ")
	return f
}

// link writes the fields as wikitext, or says what is wrong with them.
func (f fields) link() (string, error) {
	address := f.URL
	if !strings.Contains(address, "://") {
		address = "https://" + address // as a browser's address bar shows it
	}
	bare, err := watch.Link(address)
	if err != nil {
		return "", err
	}
	words := []string{strings.TrimSuffix(bare, "]"), wikitext.Escape(plain.Line(f.Title))}
	for _, word := range wikitext.Words(plain.Line(f.More)) {
		switch {
		case word.Key == "":
			return "", fmt.Errorf("%.40q is neither a tag nor an option; write it like nolinks or when=\"in stock\"", word.Raw)
		case word.Fault != "":
			return "", fmt.Errorf("%s=: %s", word.Key, word.Fault)
		case word.Tag:
			words = append(words, word.Key)
		default:
			words = append(words, wikitext.Option(word.Key, word.Value))
		}
	}
	add := func(key, value string) {
		if value = strings.TrimSpace(value); value != "" {
			words = append(words, wikitext.Option(key, value))
		}
	}
	add("mode", f.Mode)
	add("select", f.Select)
	for selector := range strings.Lines(f.Ignore) {
		add("ignore", selector)
	}
	add("every", f.Every)
	link := strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), " ") + "]"
	if problems := watch.Parse(link, watch.ParseOptions{}).Problems; len(problems) > 0 {
		return "", errors.New(problems[0].Message)
	}
	return link, nil
}

// merge takes from theirs each field that f has left as it was in base.
func (f *fields) merge(base, theirs fields) {
	for name, field := range f.byName() {
		if *field == *base.byName()[name] {
			*field = *theirs.byName()[name]
		}
	}
}
