package editor

import (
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
	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
)

// watchScreen adds a watch, or shows and edits one.
type watchScreen struct {
	Form    watchForm
	NoForm  error // why this watch can only be edited as text
	Groups  []string
	Preview *preview

	Saved    bool
	Removing bool // it asks before a removal
	Failure  error
	Conflict bool
	Theirs   string // after a conflict, the link as it is now; empty if it was removed

	Stored      *row
	Feed        feedLink
	Bookmarklet template.URL
}

// feedLink is where to subscribe to a watch.
type feedLink struct {
	Name     string
	Address  string
	Official bool // from --base-url, and so not for editor.js to correct
}

// openNew takes the address and title that the bookmarklet sends, and no option.
func (e *editor) openNew(w http.ResponseWriter, r *http.Request) error {
	form := watchForm{fields: fields{URL: r.FormValue("url"), Title: nameFrom(r.FormValue("title"))}}
	text, err := e.listText(r.Context())
	return e.showWatch(w, r, http.StatusOK, watchScreen{Form: form, Groups: groupsOf(text), Failure: err})
}

func nameFrom(pageTitle string) string {
	return plain.Cut(plain.Line(pageTitle), 80)
}

func (e *editor) openWatch(w http.ResponseWriter, r *http.Request) error {
	if !r.Form.Has("id") { // the address bar shows this after a preview
		return e.openNew(w, r)
	}
	stored, ok, err := e.requested(w, r)
	if !ok {
		return err
	}
	s := watchScreen{Saved: r.Form.Has("saved")}
	var text string
	if text, s.NoForm = e.listText(r.Context()); s.NoForm == nil {
		s.Form, s.NoForm = e.formFor(text, stored.ID, stored.Listing.Link)
	}
	s.Form.ID = stored.ID
	return e.showWatch(w, r, http.StatusOK, s)
}

// submitWatch does what the pressed button says. Whatever goes wrong, the form comes back as typed.
func (e *editor) submitWatch(w http.ResponseWriter, r *http.Request) error {
	s := watchScreen{Form: formFrom(r.PostForm)}
	var answered bool
	var err error
	switch action := r.PostFormValue("do"); action {
	case "save":
		answered, err = e.saveWatch(w, r, s.Form)
	case "remove":
		s.Removing = true
	case "really-remove":
		if err = e.removeWatch(r.Context(), s.Form); err == nil {
			access.Redirect(w, "./?removed")
			answered = true
		}
	case "pick":
		answered, err = e.openPicker(w, r, s.Form)
	default:
		s.Form.applyChoice(action, r.PostForm)
		s.Preview, err = e.preview(r.Context(), &s.Form)
	}
	if answered {
		return err
	}
	status := http.StatusOK
	if errors.Is(err, errConflict) {
		status = http.StatusConflict
		if err := e.rebase(r.Context(), &s); err != nil {
			s.Failure = err
		}
	} else if s.Failure = err; err != nil {
		status = http.StatusUnprocessableEntity
	}
	if text, err := e.listText(r.Context()); err == nil {
		s.Groups = groupsOf(text)
	}
	return e.showWatch(w, r, status, s)
}

// applyChoice applies what the picker or a preview's suggestion has sent.
func (f *watchForm) applyChoice(action string, sent url.Values) {
	switch picked := sent.Get("picked"); {
	case action == "select":
		f.Select = picked
	case action == "ignore" && !slices.Contains(splitLines(f.Ignore), picked):
		f.Ignore = strings.TrimSpace(f.Ignore + "\n" + picked)
	case sent.Has("offered"):
		f.fields = fields{URL: sent.Get("offered"), Title: f.Title, Every: f.Every}
	}
}

func (e *editor) saveWatch(w http.ResponseWriter, r *http.Request, form watchForm) (answered bool, err error) {
	var d draft
	err = e.save(r.Context(), func(text string) (string, error) {
		d, err = e.draft(text, form)
		return d.Text, err
	})
	if err != nil {
		return false, err
	}
	watches, err := e.listed(r.Context(), nil)
	canonical := d.Watch.String()
	if i := slices.IndexFunc(watches, func(w hashstore.Watch) bool { return w.Listing.Link == canonical }); i >= 0 {
		access.Redirect(w, "watch?saved&id="+strconv.FormatInt(watches[i].ID, 10))
	} else if err == nil {
		access.Redirect(w, "text?saved")
	}
	return true, err
}

func (e *editor) removeWatch(ctx context.Context, form watchForm) error {
	return e.save(ctx, func(text string) (string, error) {
		old, listed := find(e.parse(text), form.Was)
		if !listed {
			return "", errConflict
		}
		return watch.Replace(text, old, ""), nil
	})
}

// rebase turns a form that met a conflict into one that can be saved: it keeps
// what was typed, and takes the other fields from the watch as it is now.
func (e *editor) rebase(ctx context.Context, s *watchScreen) error {
	// The monitor knows which line has taken the place of the old one.
	if err := e.Reload(ctx); err != nil {
		return err
	}
	stored, err := e.listed(ctx, []int64{s.Form.ID})
	if err != nil {
		return err
	}
	if len(stored) == 0 {
		s.Conflict, s.Form = true, watchForm{fields: s.Form.fields}
		return nil
	}
	text, err := e.listText(ctx)
	if err != nil {
		return err
	}
	theirs, err := e.formFor(text, s.Form.ID, stored[0].Listing.Link)
	if err != nil {
		return errors.Join(errConflict, err)
	}
	s.Form.merge(fieldsOf(s.Form.Written), theirs.fields)
	s.Conflict, s.Theirs, s.Form.Was, s.Form.Written = true, theirs.Written, theirs.Was, theirs.Written
	return nil
}

func (e *editor) showWatch(w http.ResponseWriter, r *http.Request, status int, s watchScreen) error {
	stored, err := e.listed(r.Context(), []int64{s.Form.ID})
	if err != nil {
		return err
	}
	if len(stored) == 0 {
		s.Bookmarklet = bookmarklet(e.gate.Site(r) + "edit/add")
		title := "Add a page"
		if e.Source.Writable() != nil {
			title = "Try a page"
		}
		e.show(w, status, "watch", title, s)
		return nil
	}
	rows, err := e.rows(r.Context(), stored)
	if err != nil {
		return err
	}
	s.Stored = &rows[0]
	if s.Feed, err = e.feedLink(r, s.Stored.Listing.FeedID); err != nil {
		return err
	}
	e.show(w, status, "watch", plain.Cut(s.Stored.Listing.Title, 100), s)
	return nil
}

func (e *editor) feedLink(r *http.Request, feedID string) (feedLink, error) {
	feeds, err := e.Store.Feeds(r.Context())
	link, site := feedLink{Official: e.BaseURL != ""}, e.gate.Site(r)
	if link.Official {
		site = strings.TrimSuffix(e.BaseURL, "/") + "/"
	}
	if i := slices.IndexFunc(feeds, func(f hashstore.Feed) bool { return f.ID == feedID }); i >= 0 {
		link.Name, link.Address = feeds[i].Name, site+"feeds/"+url.PathEscape(feeds[i].Name)+".xml"
	}
	return link, err
}

// bookmarklet opens the form at address for the page that the browser shows.
func bookmarklet(address string) template.URL {
	quoted := url.PathEscape(`"` + template.JSEscapeString(address) + `"`)
	return template.URL("javascript:void(open(" + quoted +
		"+'?url='+encodeURIComponent(location.href)+'&title='+encodeURIComponent(document.title),'_blank','noopener'))")
}
