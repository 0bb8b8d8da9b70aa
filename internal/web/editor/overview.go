package editor

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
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

// The activity plot has a bar a day. Its size in row.html follows from these.
const (
	plotDays   = 30
	barWidth   = 4
	plotHeight = 20
)

// row is a watch as the screens show it.
type row struct {
	hashstore.Watch
	Health, Tone string // a word, and its colour's class
	Overdue      bool
	Checking     bool   // its line is new or edited, and its check is due
	Error        string // why it fails; not that of a line as it was before an edit
	News         int    // entries in the plot
	Plot         string // an SVG path
}

func (e *editor) rows(ctx context.Context, watches []hashstore.Watch) ([]row, error) {
	ids := make([]int64, len(watches))
	for i, w := range watches {
		ids[i] = w.ID
	}
	now := time.Now()
	news, err := e.Store.NewsTimes(ctx, ids, now.Add(-plotDays*24*time.Hour))
	if err != nil {
		return nil, err
	}
	rows := make([]row, len(watches))
	for i, w := range watches {
		rows[i] = row{Watch: w, Overdue: w.Due.Before(now), News: len(news[w.ID]), Plot: plot(news[w.ID], now)}
		rows[i].Health, rows[i].Tone = health(w)
		switch list := e.List.Last(); {
		case w.Listing.Broken:
			if place, found := list.BadLink(w); found {
				problems := slices.DeleteFunc(list.FindingsAt(place), func(p watch.Problem) bool { return p.Warning })
				rows[i].Error = fmt.Sprintf("line %d: %s", place.Line, problems[0].Message)
			}
		case check.Edited(&w):
			rows[i].Checking = rows[i].Overdue && !w.Due.IsZero()
		default:
			rows[i].Error = w.Status.Error
		}
	}
	return rows, nil
}

func health(w hashstore.Watch) (word, tone string) {
	switch status := w.Status; {
	case w.Listing.Broken:
		return "bad line", "bad"
	case check.Edited(&w):
		return "not checked yet", ""
	case status.Ended:
		return "given up", "bad"
	case status.Failing:
		return "failing", "bad"
	case status.Failures > 0:
		return "check failed", "warn"
	default:
		return "ok", "good"
	}
}

// plot draws the days that had news. A bar grows by one step each time its count
// doubles, so that all watches share a scale and a single change still shows.
func plot(news []time.Time, now time.Time) string {
	var counts [plotDays]uint
	for _, found := range news {
		age := int(now.Sub(found) / (24 * time.Hour))
		counts[plotDays-1-min(max(age, 0), plotDays-1)]++
	}
	var path strings.Builder
	for day, count := range counts {
		if count > 0 {
			fmt.Fprintf(&path, "M%d %dv-%d", day*barWidth+barWidth/2, plotHeight, min(4+4*bits.Len(count), plotHeight))
		}
	}
	return path.String()
}
