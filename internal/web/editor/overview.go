package editor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/web/editor/access"
)

const rowsPerPage = 50

type overviewScreen struct {
	Search, Group  string // a group's name
	GroupTitle     string
	OnlyFailing    bool
	Total, Failing int
	Found          int
	Rows           []row
	Page, Pages    int
	Problems       int    // of the list's text
	Removed        bool   // a watch has just been removed
	Checked        int64  // the watch that has just been checked
	Skipped        string // why it was not
}

// overview is drawn from the state, a page at a time.
func (e *editor) overview(w http.ResponseWriter, r *http.Request) error {
	return e.showOverview(w, r, r.Form, "")
}

func (e *editor) showOverview(w http.ResponseWriter, r *http.Request, query url.Values, skipped string) error {
	watches, err := e.listed(r.Context(), nil)
	if err != nil {
		return err
	}
	s := overviewScreen{
		Search: strings.TrimSpace(query.Get("q")), Group: query.Get("group"), GroupTitle: query.Get("group"), OnlyFailing: query.Has("failing"),
		Total: len(watches), Problems: len(e.List.Current(r.Context()).Findings), Removed: query.Has("removed"), Skipped: skipped,
	}
	s.Checked, _ = strconv.ParseInt(query.Get("checked"), 10, 64)
	words := strings.Fields(strings.ToLower(s.Search))
	var found []hashstore.Watch
	for _, each := range watches {
		if isFailing(each) {
			s.Failing++
		}
		group := slices.IndexFunc(each.Listing.Groups, func(g hashstore.Group) bool { return g.Name == s.Group })
		if group >= 0 {
			s.GroupTitle = each.Listing.Groups[group].Title
		}
		// A watch that has just been checked stays in sight, to show how that went.
		if (!s.OnlyFailing || isFailing(each) || each.ID == s.Checked) && (s.Group == "" || group >= 0) && mentions(each.Listing, words) {
			found = append(found, each)
		}
	}
	slices.SortStableFunc(found, func(a, b hashstore.Watch) int {
		return cmp.Compare(strings.ToLower(a.Listing.Title), strings.ToLower(b.Listing.Title))
	})
	s.Found, s.Pages = len(found), max(1, (len(found)+rowsPerPage-1)/rowsPerPage)
	page, _ := strconv.Atoi(query.Get("page"))
	s.Page = min(max(page, 1), s.Pages)
	if s.Rows, err = e.rows(r.Context(), found[(s.Page-1)*rowsPerPage:min(s.Page*rowsPerPage, len(found))]); err != nil {
		return err
	}
	e.show(w, http.StatusOK, "overview", "Watches", s)
	return nil
}

// Query is that of the page so many pages on.
func (s overviewScreen) Query(step int) string {
	query := url.Values{"page": {strconv.Itoa(s.Page + step)}}
	if s.Search != "" {
		query.Set("q", s.Search)
	}
	if s.Group != "" {
		query.Set("group", s.Group)
	}
	if s.OnlyFailing {
		query.Set("failing", "on")
	}
	return query.Encode()
}

// Link leads to the page so many pages on.
func (s overviewScreen) Link(step int) string {
	return "./?" + s.Query(step)
}

// FailingLink turns "Only failing" on or off.
func (s overviewScreen) FailingLink() string {
	s.OnlyFailing = !s.OnlyFailing
	return s.Link(1 - s.Page)
}

// listed returns the watches with these ids, or all for nil, that are on the list.
func (e *editor) listed(ctx context.Context, ids []int64) ([]hashstore.Watch, error) {
	watches, err := e.Store.Watches(ctx, hashstore.WatchQuery{IDs: ids, Private: true})
	return slices.DeleteFunc(watches, func(w hashstore.Watch) bool { return !w.Listing.Removed.IsZero() }), err
}

func isFailing(w hashstore.Watch) bool {
	return w.Listing.Broken || w.Status.Failures > 0 && !check.Edited(&w)
}

// mentions reports whether a watch's title, address, options or groups have all the words.
func mentions(l hashstore.Listing, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := l.Title + " " + l.URL + " " + l.Link
	for _, group := range l.Groups {
		text += " " + group.Title
	}
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// checkNow checks one watch and returns to the overview.
func (e *editor) checkNow(w http.ResponseWriter, r *http.Request) error {
	stored, ok, err := e.requested(w, r)
	if !ok {
		return err
	}
	skipped, err := e.check(r.Context(), stored.ID)
	if err != nil {
		return err
	}
	id := strconv.FormatInt(stored.ID, 10)
	query, _ := url.ParseQuery(r.FormValue("overview")) // what can be read of it will do
	if query.Set("checked", id); skipped != "" {
		return e.showOverview(w, r, query, skipped)
	}
	access.Redirect(w, "./?"+query.Encode()+"#w"+id)
	return nil
}

// check checks a watch, or says why that was left undone.
func (e *editor) check(ctx context.Context, id int64) (skipped string, err error) {
	report, err := e.CheckNow(ctx, id)
	if report.Outcome == hashstore.OutcomeSkipped {
		skipped = report.Error
	}
	return skipped, err
}

// reload reads a list on the web without waiting for its turn. The next screen shows how that went.
func (e *editor) reload(w http.ResponseWriter, r *http.Request) error {
	ctx, cancel := context.WithTimeout(r.Context(), reloadTimeout)
	defer cancel()
	if err := e.List.Reload(ctx); err != nil && e.List.Last().Err == nil {
		return fmt.Errorf("the list has not been read: %w", err)
	}
	access.Redirect(w, "./")
	return nil
}

// requested returns the watch that the request's id names. If there is none it answers the request.
func (e *editor) requested(w http.ResponseWriter, r *http.Request) (stored hashstore.Watch, ok bool, err error) {
	id, _ := strconv.ParseInt(r.FormValue("id"), 10, 64) // no watch has the id 0
	watches, err := e.listed(r.Context(), []int64{id})
	if err != nil {
		return stored, false, err
	}
	if len(watches) == 0 {
		e.show(w, http.StatusNotFound, "message", "No such watch", "This watch is not on the list. Someone may have removed it.")
		return stored, false, nil
	}
	return watches[0], true, nil
}
