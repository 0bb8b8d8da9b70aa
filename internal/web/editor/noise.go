package editor

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"pagefeed/hashstore"
	"pagefeed/internal/passage"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web/editor/access"
)

// noiseScreen lets a reader overrule the noise rules, in either direction, with one press.
type noiseScreen struct {
	ID      int64
	Done    string // what the last press did: "ignore" or "report"
	Ignored []string
	Changes []passage.Change
	Notes   []heldNote
}

type heldNote struct {
	hashstore.Withheld
	Selector string
}

// Ignores reports whether the watch already leaves out what a selector finds.
func (s noiseScreen) Ignores(selector string) bool { return slices.Contains(s.Ignored, selector) }

func (e *editor) openNoise(w http.ResponseWriter, r *http.Request, a archived) (err error) {
	ctx, options := r.Context(), a.line.Options.Filter
	s := noiseScreen{ID: a.Watch.ID, Done: r.FormValue("done"), Ignored: options.Ignore}
	if s.Changes, err = passage.Latest(ctx, e.Store, s.ID, options); err != nil {
		return err
	}
	notes, err := e.Store.Withheld(ctx, s.ID)
	if err != nil {
		return err
	}
	selectors, err := passage.OfNotes(ctx, e.Store, s.ID, options, notes)
	if err != nil {
		return err
	}
	for i, note := range notes {
		s.Notes = append(s.Notes, heldNote{note, selectors[i]})
	}
	e.show(w, http.StatusOK, "noise", plain.Cut(a.Watch.Listing.Title, 100)+": news or noise", s)
	return nil
}

// submitNoise adds an ignore= to the watch, or adds a second link to its feed that reports every change of one part.
func (e *editor) submitNoise(w http.ResponseWriter, r *http.Request) error {
	stored, ok, err := e.requested(w, r)
	if !ok {
		return err
	}
	ctx, done := r.Context(), "ignore"
	if selector := r.PostFormValue("ignore"); selector != "" {
		_, err = e.List.Change(ctx, stored.ID, func(link *edit.Link) error {
			if !slices.Contains(link.Get("ignore"), selector) {
				link.Add("ignore", selector)
			}
			return nil
		})
	} else {
		var found edit.Found
		done = "report"
		if found, err = e.List.Find(ctx, e.List.Current(ctx).Version, stored); err == nil {
			_, err = e.List.Add(ctx, everyChangeOf(found.Link, r.PostFormValue("report")))
		}
	}
	if _, invalid := errors.AsType[edit.InvalidError](err); invalid || errors.Is(err, edit.ErrNotListed) {
		e.show(w, http.StatusUnprocessableEntity, "message", "Not saved", sentence(err.Error()))
		return nil
	} else if err != nil {
		return err
	}
	access.Redirect(w, "noise?done="+done+"&id="+strconv.FormatInt(stored.ID, 10))
	return nil
}

// everyChangeOf returns a link with the same name, and so the same feed, to which no noise rule applies.
// Without a selector it is the whole page.
func everyChangeOf(link edit.Link, selector string) edit.Link {
	second := edit.ParseLink(link.String())
	second.Group = link.Group
	second.Set("mode", "text")
	if selector != "" {
		second.Set("xpath")
		second.Set("select", selector)
	}
	return second
}
