package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"pagefeed/hashstore"
	"pagefeed/internal/plain"
	"pagefeed/internal/report"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// WatchID names a watch in a path.
type WatchID struct {
	ID int64 `path:"id"`
}

// ListedWatch is a watch as `list --json` has it, and its line.
type ListedWatch struct {
	ID int64 `json:"id"`
	report.Watch
	Description string   `json:"description" doc:"The link's own words: its title, tags and options"`
	Group       string   `json:"group" doc:"The title of the heading above it"`
	Problems    []string `json:"problems,omitzero" doc:"What lint finds in its line"`
}

type watchPage struct {
	Watches []ListedWatch `json:"watches"`
	Paging
}

type newWatch struct {
	URL         string `json:"url"`
	Description string `json:"description,omitempty" doc:"A title, with any tags and options among its words" example:"Kettle select=.price below=40"`
	Title       string `json:"title,omitempty" doc:"A title that is taken as it is, in place of the description's"`
	Group       string `json:"group,omitempty" doc:"The title of a heading, which is made if the list has none of that name"`
}

func (n newWatch) fill(link *edit.Link) error {
	link.URL, link.Group = n.URL, plain.Line(n.Group)
	err := link.Describe(n.Description)
	link.Title = cmp.Or(plain.Line(n.Title), link.Title)
	return err
}

type watchChange struct {
	URL         *string `json:"url,omitempty"`
	Description *string `json:"description,omitempty" doc:"Replaces the title, tags and options"`
	Title       *string `json:"title,omitempty" doc:"Replaces the title alone"`
	Group       *string `json:"group,omitempty" doc:"Moves the link under this heading, or if empty above the first"`
}

func (c watchChange) apply(link *edit.Link) (err error) {
	if c.URL != nil {
		link.URL = *c.URL
	}
	if c.Description != nil {
		err = link.Describe(*c.Description)
	}
	if c.Title != nil {
		link.Title = plain.Line(*c.Title)
	}
	if c.Group != nil {
		link.Group = plain.Line(*c.Group)
	}
	return err
}

func (s *server) listWatches(ctx context.Context, query *PageQuery) (*answer[watchPage], error) {
	all, err := s.Store.Watches(ctx, hashstore.WatchQuery{Private: true})
	if err != nil {
		return nil, err
	}
	all = slices.DeleteFunc(all, func(w hashstore.Watch) bool { return !w.Listing.Removed.IsZero() })
	page, paging := pageOf(all, *query, func(w hashstore.Watch) int64 { return w.ID })
	watches, err := s.describe(ctx, page)
	return &answer[watchPage]{watchPage{watches, paging}}, err
}

func (s *server) describe(ctx context.Context, watches []hashstore.Watch) ([]ListedWatch, error) {
	lines, stored := make([]watch.Watch, len(watches)), make([]*hashstore.Watch, len(watches))
	for i, w := range reconcile.ParseAll(watches) {
		lines[i], stored[i] = w.Line, w.Watch
		for _, group := range w.Listing.Groups {
			lines[i].Groups = append(lines[i].Groups, watch.Group(group))
		}
	}
	rows, err := report.Watches(ctx, s.Store, lines, stored)
	list, described := s.List.Current(ctx).Version, make([]ListedWatch, len(rows))
	for i, row := range rows {
		found := edit.Found{Link: edit.ParseLink(watches[i].Listing.Link)} // all there is while the list cannot be read
		if inText, err := s.List.Find(ctx, list, watches[i]); err == nil {
			found = inText
		}
		described[i] = ListedWatch{ID: watches[i].ID, Watch: row, Description: found.Link.Description(), Group: found.Link.Group}
		for _, problem := range list.FindingsAt(found.Places...) {
			described[i].Problems = append(described[i].Problems, problem.Message)
		}
	}
	return described, err
}

func (s *server) getWatch(ctx context.Context, in *WatchID) (*answer[ListedWatch], error) {
	stored, err := s.List.Stored(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	described, err := s.describe(ctx, []hashstore.Watch{stored})
	if err != nil {
		return nil, err
	}
	return &answer[ListedWatch]{described[0]}, nil
}

// saved returns the watch that an operation has left.
func (s *server) saved(ctx context.Context, result edit.Result) (*answer[ListedWatch], error) {
	if result.ID == 0 {
		return nil, huma.Error503ServiceUnavailable("the list is saved, but the watch is not stored yet; the log says why")
	}
	return s.getWatch(ctx, &WatchID{result.ID})
}

// refuseReadOnly fails for a list on a wiki, or in a file that cannot be written.
func (s *server) refuseReadOnly() error {
	if err := s.List.Source.Writable(); err != nil {
		return huma.Error403Forbidden("the list is read-only: " + err.Error())
	}
	return nil
}

type added struct {
	Status   int    // 200 if the list had the watch already
	Location string `header:"Location"`
	Body     ListedWatch
}

func (s *server) addWatch(ctx context.Context, in *struct{ Body newWatch }) (*added, error) {
	var link edit.Link
	if err := cmp.Or(s.refuseReadOnly(), in.Body.fill(&link)); err != nil {
		return nil, err
	}
	result, err := s.List.Add(ctx, link)
	if err != nil {
		return nil, err
	}
	w, err := s.saved(ctx, result)
	if err != nil {
		return nil, err
	}
	out := &added{Status: http.StatusCreated, Location: fmt.Sprint("watches/", result.ID), Body: w.Body}
	if result.Known {
		out.Status = http.StatusOK
	}
	return out, nil
}

type changeRequest struct {
	WatchID
	Body watchChange
}

func (s *server) changeWatch(ctx context.Context, in *changeRequest) (*answer[ListedWatch], error) {
	if err := s.refuseReadOnly(); err != nil {
		return nil, err
	}
	result, err := s.List.Change(ctx, in.ID, in.Body.apply)
	if err != nil {
		return nil, err
	}
	return s.saved(ctx, result)
}

func (s *server) removeWatch(ctx context.Context, in *WatchID) (*struct{}, error) {
	if err := s.refuseReadOnly(); err != nil {
		return nil, err
	}
	return &struct{}{}, s.List.Remove(ctx, in.ID, nil)
}

type checkedWatch struct {
	ListedWatch
	Outcome hashstore.Outcome `json:"outcome" enum:"started,unchanged,noise,changed,failed,skipped"`
	Reason  string            `json:"reason,omitzero" doc:"Why the check failed or was skipped"`
}

func (s *server) checkWatch(ctx context.Context, in *WatchID) (*answer[checkedWatch], error) {
	stored, err := s.List.Stored(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if stored.Listing.Broken {
		return nil, huma.Error409Conflict("the watch's line has an error, so it cannot be checked; its problems say which")
	}
	checked, err := s.CheckNow(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	w, err := s.getWatch(ctx, in)
	if err != nil {
		return nil, err
	}
	return &answer[checkedWatch]{checkedWatch{w.Body, checked.Outcome, checked.Error}}, nil
}

func (s *server) preview(ctx context.Context, in *struct{ Body newWatch }) (*answer[report.Preview], error) {
	result, err := s.List.Try(ctx, 0, in.Body.fill)
	if err == nil {
		err = s.previews.Acquire(ctx, 1)
	}
	if err != nil {
		return nil, err
	}
	defer s.previews.Release(1)
	seen, err := s.Preview(ctx, result.Watch)
	if seen.Document == nil {
		return nil, huma.Error422UnprocessableEntity("the page cannot be checked: " + err.Error())
	}
	preview := report.NewPreview(result.Watch, seen)
	if err != nil {
		preview.Error = err.Error()
	}
	return &answer[report.Preview]{preview}, nil
}
