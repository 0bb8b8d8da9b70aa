package editor

import (
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/watchlist/wikitext"
)

// reportMode is a choice of the form's "Report".
type reportMode struct{ Value, Label string }

var modes = []reportMode{
	{"auto", "Changes, without noise"},
	{"items", "Each new item of a list"},
	{"price", "The price and stock"},
	{"text", "Every change to the text"},
	{"exact", "Any change to the markup"},
}

// modeLabel is empty for an unknown mode.
func modeLabel(value string) string {
	for _, mode := range modes {
		if mode.Value == value {
			return mode.Label
		}
	}
	return ""
}

// watchForm is a watch being added or edited. All of it travels in the form, so
// the server keeps nothing between two steps.
type watchForm struct {
	URL, Title, Group   string
	Mode, Every, Select string
	Ignore              string // a selector a line
	More                string // all other tags and options, as wikitext

	ID            int64  // zero for a new watch
	Was, WasGroup string // the link when editing began
	Named         string // the address and the title, if the title was taken from the page
	Suggested     string // the address for which a mode has been suggested
}

func (f *watchForm) byName() map[string]*string {
	return map[string]*string{
		"url": &f.URL, "title": &f.Title, "group": &f.Group, "mode": &f.Mode, "every": &f.Every, "select": &f.Select,
		"ignore": &f.Ignore, "more": &f.More, "was": &f.Was, "was-group": &f.WasGroup, "named": &f.Named, "suggested": &f.Suggested,
	}
}

func formFrom(values url.Values) (f watchForm) {
	f.ID, _ = strconv.ParseInt(values.Get("id"), 10, 64)
	for name, field := range f.byName() {
		*field = strings.TrimSpace(edit.AsSent(values.Get(name)))
	}
	return f
}

// Values is the form for a screen that has to carry it unseen.
func (f watchForm) Values() map[string]string {
	values := map[string]string{"id": strconv.FormatInt(f.ID, 10)}
	for name, field := range f.byName() {
		values[name] = *field
	}
	return values
}

// formOf shows a link as an edit of was.
func formOf(id int64, link, was edit.Link) watchForm {
	f := watchForm{URL: link.URL, Title: link.Title, Group: link.Group, ID: id, Was: was.String(), WasGroup: was.Group}
	var ignore, more []string
	for _, word := range link.Options() {
		switch {
		case word.Value == "": // a tag, or an option that undoes a heading's
			more = append(more, word.Spelling())
		case word.Key == "ignore":
			ignore = append(ignore, word.Value)
		case word.Key == "select":
			f.Select = word.Value
		case word.Key == "every":
			f.Every = word.Value
		case word.Key == "mode" && modeLabel(word.Value) != "":
			f.Mode = word.Value
		default:
			more = append(more, word.Spelling())
		}
	}
	f.Ignore, f.More = strings.Join(ignore, "\n"), strings.Join(more, " ")
	return f
}

// link returns what the fields say, or what is wrong with them.
func (f watchForm) link() (edit.Link, error) {
	link := edit.Link{URL: f.URL, Title: plain.Line(f.Title), Group: plain.Line(f.Group)}
	if !strings.Contains(link.URL, "://") {
		link.URL = "https://" + link.URL // as a browser's address bar shows it
	}
	if err := link.AddWords(wikitext.Words(plain.Line(f.More))); err != nil {
		return link, err
	}
	add := func(key, value string) {
		if value = strings.TrimSpace(value); value != "" {
			link.Add(key, value)
		}
	}
	add("mode", f.Mode)
	add("select", f.Select)
	for selector := range strings.Lines(f.Ignore) {
		add("ignore", selector)
	}
	add("every", f.Every)
	err := link.CleanAddress()
	return link, err
}

func (f watchForm) was() edit.Link {
	link := edit.ParseLink(f.Was)
	link.Group = f.WasGroup
	return link
}

// Changed reports whether the form holds anything that is not saved.
func (f watchForm) Changed() bool {
	link, err := f.link()
	return f.URL != "" && (err != nil || !link.Equal(f.was()))
}

// change makes in a link, as it is now, the changes that were made in the form.
func (f watchForm) change(now *edit.Link) error {
	link, err := f.link()
	if err == nil && len(now.Apply(f.was(), link)) > 0 {
		return edit.ErrClash
	}
	return err
}

// applyChoice applies what the picker or a preview's suggestion has sent. It returns the options that it had to drop.
func (f *watchForm) applyChoice(action string, sent url.Values) (dropped []string) {
	switch picked := sent.Get("picked"); {
	case action == "select":
		f.Select = picked
	case action == "ignore" && !slices.Contains(strings.Split(f.Ignore, "\n"), picked):
		f.Ignore = strings.TrimSpace(f.Ignore + "\n" + picked)
	case action == "price":
		f.Mode, f.Select = "price", ""
	case action == "item":
		f.setOption(action, sent.Get("picked-all"))
	case action == "title", action == "link", action == "date":
		f.setOption(action, sent.Get("picked-in-item"))
	case sent.Has("offered"):
		return f.switchToFeed(sent.Get("offered"))
	}
	return nil
}

// setOption sets one of a list's options, which the form has among the other options.
func (f *watchForm) setOption(key, value string) {
	if link, err := f.link(); err == nil { // else the preview reports it
		link.Set(key, value)
		f.Mode, f.More = "items", formOf(f.ID, link, link).More
	}
}

// pageOptions tell how to read a page, and mean nothing for its feed.
var pageOptions = []string{
	"mode", "select", "xpath", "jq", "ignore", "item", "title", "link", "date", "pages", "variant", "by", "render", "wait", "click", "scroll", "charset",
}

func (f *watchForm) switchToFeed(address string) (dropped []string) {
	f.URL, f.Named = address, ""
	link, err := f.link()
	if err != nil {
		return nil // the preview reports it
	}
	for _, word := range link.Options() {
		if slices.Contains(pageOptions, word.Key) {
			dropped = append(dropped, word.Raw)
			link.Set(word.Key)
		}
	}
	kept := formOf(f.ID, link, link)
	f.Mode, f.Select, f.Ignore, f.More = kept.Mode, kept.Select, kept.Ignore, kept.More
	return dropped
}
