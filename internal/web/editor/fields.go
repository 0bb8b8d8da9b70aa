package editor

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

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
