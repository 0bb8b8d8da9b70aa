package edit

import (
	"context"
	"slices"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/wikitext"
	"pagefeed/watch"
)

// Result is the list after an operation, and the watch in it.
type Result struct {
	Text     string
	ID       int64       // zero if the watch is not stored yet
	Watch    watch.Watch // with its heading's options
	Link     string      // as it is written
	Known    bool        // the list had the added watch already
	Sharing  int         // other watches in its feed
	Warnings []watch.Problem
}

func (l *List) add(before *Version, link Link) (Result, error) {
	if err := link.CleanAddress(); err != nil {
		return Result{}, err
	}
	text, at := insert(before.Text, link)
	r, err := l.result(text, at, nil)
	if err != nil {
		return r, err
	}
	for _, p := range before.Places {
		if p.Watch < 0 || p.URL != r.Watch.URL {
			continue
		}
		w := before.Watches[p.Watch]
		nothingNew := w.String() == r.Watch.String() && slices.Equal(w.Groups, r.Watch.Groups)
		// A copy outside any group would only override the schedule of the link's heading.
		repeated := link.Group == "" && before.linkAt(p).String() == link.String() && w.Options.String() == r.Watch.Options.String()
		if nothingNew || repeated {
			r.Text, r.Watch, r.Known = before.Text, w, true
		}
	}
	return r, nil
}

// insert adds a link to its group's section, and returns where the addition starts.
func insert(text string, link Link) (edited string, at int) {
	edited = watch.Add(text, link.String(), plain.Line(link.Group))
	for at < len(text) && text[at] == edited[at] {
		at++
	}
	return edited, at
}

func (l *List) change(ctx context.Context, before *Version, stored hashstore.Watch, change func(*Link) error) (Result, error) {
	old, err := l.Find(ctx, before, stored)
	if err != nil {
		return Result{}, err
	}
	link := old.Link
	if err := change(&link); err != nil {
		return Result{}, err
	}
	text, at := before.Text, old.Places[0].Start
	if !link.Equal(old.Link) {
		if err := link.CleanAddress(); err != nil {
			return Result{}, err
		}
		edits := rewrite(before, old, link)
		if SameGroup(link.Group, old.Link.Group) {
			text = wikitext.Apply(text, edits)
		} else {
			edits[0].Text = ""
			text, at = insert(wikitext.Apply(text, edits), link)
		}
	}
	r, err := l.result(text, at, before.FindingsAt(old.Places...))
	if after := l.Parse(text); err == nil && len(after.Watches) < len(before.Watches) {
		err = InvalidError("another watch has this address, name and options; change one of them, or remove this watch")
	}
	return r, err
}

// rewrite changes a watch's first link to link, and its other links alike. Those keep
// a schedule of their own, unless they only repeat the first at another interval.
func rewrite(v *Version, old Found, link Link) []wikitext.Edit {
	edits := []wikitext.Edit{{Start: old.Places[0].Start, End: old.Places[0].End, Text: link.String()}}
	for _, p := range old.Places[1:] {
		own := v.linkAt(p)
		other := own
		other.Apply(old.Link, link)
		other.Group = own.Group
		sameSection := p.Heading == old.Places[0].Heading
		if !sameSection || !slices.Equal(own.Get("during"), old.Link.Get("during")) {
			for _, key := range []string{"every", "during"} {
				if !slices.Equal(own.Get(key), old.Link.Get(key)) {
					other.copyOption(key, own)
				}
			}
		}
		edit := wikitext.Edit{Start: p.Start, End: p.End}
		if !sameSection || !other.Equal(link) {
			edit.Text = other.String()
		}
		edits = append(edits, edit)
	}
	return edits
}

// result reads the first link at or after an offset of the edited text. It refuses a link
// with an error or a mistyped word, but not for a problem that the line had before.
func (l *List) result(text string, at int, known []watch.Problem) (Result, error) {
	after := l.Parse(text)
	i := slices.IndexFunc(after.Places, func(p watch.Place) bool { return p.Start >= at })
	if i < 0 {
		return Result{}, InvalidError("the link would stand in a comment; edit the list's text")
	}
	place := after.Places[i]
	r := Result{Text: text, Link: text[place.Start:place.End], Warnings: after.FindingsAt(place)}
	alone := watch.Parse(r.Link, watch.ParseOptions{}).Problems
	for _, problem := range r.Warnings {
		same := func(other watch.Problem) bool { return other.Message == problem.Message }
		if !problem.Warning && place.Watch < 0 || !slices.ContainsFunc(known, same) && (!problem.Warning || slices.ContainsFunc(alone, same)) {
			return Result{}, InvalidError(problem.Message)
		}
	}
	r.Watch = after.Watches[place.Watch]
	for j, w := range after.Watches {
		if w.Feed == r.Watch.Feed && j != place.Watch {
			r.Sharing++
		}
	}
	return r, nil
}

// without returns text without the links at these places.
func without(text string, places []watch.Place) string {
	edits := make([]wikitext.Edit, len(places))
	for i, p := range places {
		edits[i] = wikitext.Edit{Start: p.Start, End: p.End}
	}
	return wikitext.Apply(text, edits)
}
