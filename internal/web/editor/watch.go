package editor

import (
	"cmp"
	"context"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
	"pagefeed/internal/state/catalog"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
)

// watchScreen adds a watch, or shows and edits one.
type watchScreen struct {
	Form    watchForm
	NoForm  bool // the watch is stored, but the list's text does not have it
	Preview *preview
	Dropped []string // options that did not suit an offered feed

	Groups      []string
	Defaults    string // the options of the form's heading
	DefaultMode string // what the form's "Report" means if it is left alone
	NoGroup     bool   // the heading has no letter or digit

	Saved    bool
	Added    bool   // the save was of a new watch
	Removing bool   // it asks before a removal
	Skipped  string // why Check now checked nothing
	Failure  error
	Clash    *watchClash

	Stored      *row
	Problems    []watch.Problem // of its lines
	OtherLinks  []string        // if it is written several times
	Feed        feedLink
	Chart       template.HTML
	Bookmarklet template.URL
}

// watchClash is an edit of a watch that has changed since the form was opened.
type watchClash struct {
	Theirs string   // the link as it is now; empty if it was removed
	Fields []string // those that both changed
}

// feedLink is where to subscribe to a watch.
type feedLink struct {
	Path, History string // below the site
	Address       string
	Official      bool // from --base-url, and so not for editor.js to correct
}

// openNew takes the address and title that the bookmarklet sends, and no option.
func (e *editor) openNew(w http.ResponseWriter, r *http.Request) error {
	form := watchForm{URL: r.FormValue("url")}
	form.takeName(r.FormValue("title"))
	return e.showWatch(w, r, http.StatusOK, watchScreen{Form: form})
}

func (e *editor) openWatch(w http.ResponseWriter, r *http.Request) error {
	if !r.Form.Has("id") { // the address bar shows this after a preview
		return e.openNew(w, r)
	}
	stored, ok, err := e.requested(w, r)
	if !ok {
		return err
	}
	found, err := e.List.Find(r.Context(), e.List.Current(r.Context()).Version, stored)
	s := watchScreen{Form: formOf(stored.ID, found.Link, found.Link), Saved: r.Form.Has("saved"), Added: r.Form.Has("added"), NoForm: err != nil}
	if err != nil && !errors.Is(err, edit.ErrNotListed) {
		return err
	}
	return e.showWatch(w, r, http.StatusOK, s)
}

// submitWatch does what the pressed button says. Whatever goes wrong, the form comes back as typed.
func (e *editor) submitWatch(w http.ResponseWriter, r *http.Request) error {
	s, ctx := watchScreen{Form: formFrom(r.PostForm)}, r.Context()
	var next string // the screen to go to
	var err error
	switch action := r.PostFormValue("do"); action {
	case "save":
		next, err = e.saveWatch(ctx, s.Form)
	case "remove":
		s.Removing = true
	case "really-remove":
		// A second click finds the watch gone, which is what it asked for.
		if err = e.List.Remove(ctx, s.Form.ID, new(s.Form.was())); err == nil || errors.Is(err, edit.ErrNotListed) {
			next = "./?removed"
		}
	case "check":
		if s.Skipped, err = e.check(ctx, s.Form.ID); err == nil && s.Skipped == "" && !s.Form.Changed() {
			next = "watch?id=" + strconv.FormatInt(s.Form.ID, 10)
		}
	case "pick":
		var answered bool
		if answered, err = e.openPicker(w, r, s.Form); answered {
			return nil
		}
	default:
		s.Dropped = s.Form.applyChoice(action, r.PostForm)
		s.Preview, err = e.preview(ctx, &s.Form)
	}
	status := http.StatusOK
	switch {
	case next != "":
		access.Redirect(w, next)
		return nil
	case errors.Is(err, edit.ErrClash), errors.Is(err, edit.ErrNotListed):
		status = http.StatusConflict
		s.Clash, s.Failure = e.rebase(ctx, &s.Form)
	case err != nil:
		status, s.Failure = http.StatusUnprocessableEntity, err
	}
	return e.showWatch(w, r, status, s)
}

func (e *editor) saveWatch(ctx context.Context, form watchForm) (next string, err error) {
	var saved edit.Result
	if form.ID != 0 {
		saved, err = e.List.Change(ctx, form.ID, form.change)
	} else if err = e.nameAfterPage(ctx, &form); err == nil {
		link, _ := form.link() // nameAfterPage has checked it
		saved, err = e.List.Add(ctx, link)
	}
	switch {
	case err != nil:
		return "", err
	case saved.ID == 0:
		return "text?saved", nil
	case form.ID == 0:
		return "watch?saved&added&id=" + strconv.FormatInt(saved.ID, 10), nil
	}
	return "watch?saved&id=" + strconv.FormatInt(saved.ID, 10), nil
}

// rebase turns a form that met a clash into one that can be saved: it keeps
// what was typed, and takes the other fields from the watch as it is now.
func (e *editor) rebase(ctx context.Context, form *watchForm) (*watchClash, error) {
	stored, err := e.List.Stored(ctx, form.ID)
	var found edit.Found
	if err == nil {
		found, err = e.List.Find(ctx, e.List.Current(ctx).Version, stored)
	}
	if errors.Is(err, edit.ErrNotListed) {
		form.ID, form.Was, form.WasGroup = 0, "", ""
		return &watchClash{}, nil
	} else if err != nil {
		return nil, err
	}
	clash, merged := &watchClash{Theirs: found.Link.String()}, found.Link
	if typed, err := form.link(); err == nil {
		clash.Fields = merged.Apply(form.was(), typed)
	}
	*form = formOf(form.ID, merged, found.Link)
	return clash, nil
}

func (e *editor) showWatch(w http.ResponseWriter, r *http.Request, status int, s watchScreen) error {
	list := e.List.Current(r.Context()).Version
	stored, err := e.List.Stored(r.Context(), s.Form.ID)
	if errors.Is(err, edit.ErrNotListed) {
		s.describeGroups(list, watch.Heading{})
		s.Bookmarklet = bookmarklet(e.gate.Site(r) + "edit/add")
		title := "Add a page"
		if e.List.Source.Writable() != nil {
			title = "Try a page"
		}
		e.show(w, status, "watch", title, s)
		return nil
	} else if err != nil {
		return err
	}
	if found, err := e.List.Find(r.Context(), list, stored); err == nil {
		s.describeGroups(list, found.Places[0].Heading)
		s.Problems = list.FindingsAt(found.Places...)
		for _, p := range found.Places[1:] {
			s.OtherLinks = append(s.OtherLinks, list.Text[p.Start:p.End])
		}
	}
	rows, err := e.rows(r.Context(), []hashstore.Watch{stored})
	if err != nil {
		return err
	}
	s.Stored = &rows[0]
	if s.Chart, err = e.chart(r.Context(), stored); err != nil {
		return err
	}
	if s.Feed, err = e.feedLink(r, s.Stored.Listing.FeedID); err != nil {
		return err
	}
	e.show(w, status, "watch", plain.Cut(s.Stored.Listing.Title, 100), s)
	return nil
}

// describeGroups fills in the groups to choose from, and what the form's own gives to its link.
func (s *watchScreen) describeGroups(list *edit.Version, heading watch.Heading) {
	if i := slices.IndexFunc(list.Headings, func(h watch.Heading) bool { return edit.SameGroup(h.Title, s.Form.Group) }); !edit.SameGroup(heading.Title, s.Form.Group) {
		if heading = (watch.Heading{}); i >= 0 && s.Form.Group != "" {
			heading = list.Headings[i]
		}
	}
	s.Defaults, s.DefaultMode = heading.Defaults, modeLabel("auto")
	s.NoGroup = s.Form.Group != "" && watch.Name(s.Form.Group) == ""
	for _, h := range list.Headings {
		s.Groups = append(s.Groups, h.Title)
		if modeOf(h) != "" && s.Form.ID == 0 && s.Form.Group == "" {
			s.DefaultMode = "As its group says, or else changes"
		}
	}
	if mode := modeOf(heading); mode != "" {
		s.DefaultMode = modeLabel(mode) + " (from its group)"
	}
	slices.Sort(s.Groups)
	s.Groups = slices.Compact(s.Groups)
}

// modeOf returns the mode that a heading gives to its links, or "".
func modeOf(h watch.Heading) string {
	defaults := edit.ParseLink("[https://example.org " + h.Defaults + "]")
	if defaults.Get("item") != nil {
		return "items"
	}
	return cmp.Or(defaults.Get("mode")...)
}

func (e *editor) feedLink(r *http.Request, feedID string) (feedLink, error) {
	feeds, err := e.Store.AllFeeds(r.Context())
	link, site := feedLink{Official: e.BaseURL != ""}, e.gate.Site(r)
	if link.Official {
		site = strings.TrimSuffix(e.BaseURL, "/") + "/"
	}
	if i := slices.IndexFunc(feeds, func(f hashstore.Feed) bool { return f.ID == feedID }); i >= 0 {
		place := catalog.Place{Name: url.PathEscape(feeds[i].Name), Secret: feeds[i].Secret}
		link.Path, link.History = place.Stem()+".xml", place.History()
		link.Address = site + link.Path
	}
	return link, err
}

// bookmarklet opens the form at address for the page that the browser shows.
func bookmarklet(address string) template.URL {
	quoted := url.PathEscape(`"` + template.JSEscapeString(address) + `"`)
	return template.URL("javascript:void(open(" + quoted +
		"+'?url='+encodeURIComponent(location.href)+'&title='+encodeURIComponent(document.title),'_blank','noopener'))")
}
