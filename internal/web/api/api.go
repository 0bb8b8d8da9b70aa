// Package api serves /api/v1: the watches, their versions and the log as JSON,
// for programs. Its OpenAPI description is made from the types in this package.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/versions"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
)

const (
	root        = "/api/v1"
	maxPreviews = 4 // at once; more wait
)

// Options are what the API works on, and who may use it.
type Options struct {
	Token string // without one the API is off
	List  *edit.List
	Store *hashstore.Store
	Log   zerolog.Logger

	Preview  func(context.Context, watch.Watch) (check.Preview, error)
	CheckNow func(ctx context.Context, watchID int64) (check.Report, error)
}

type server struct {
	Options
	api      huma.API
	routes   *http.ServeMux
	previews *semaphore.Weighted
}

// New returns the handler of all below /api/.
func New(o Options) http.Handler {
	s := &server{Options: o, routes: http.NewServeMux(), previews: semaphore.NewWeighted(maxPreviews)}
	if o.Token == "" {
		return s
	}
	config := huma.DefaultConfig("pagefeed", "1")
	config.OpenAPIPath, config.Servers = "/openapi", []*huma.Server{{URL: root}}
	// The page of documentation would load scripts from elsewhere, and the hook would add a field to every answer.
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}}
	config.RejectUnknownQueryParameters = true // a filter that does not exist must not seem to work
	config.Security = []map[string][]string{{"token": {}}}
	s.api = humago.NewWithPrefix(s.routes, root, config)

	route(s, "GET /watches", "List the watches", http.StatusOK, s.listWatches)
	route(s, "POST /watches", "Add a watch", http.StatusCreated, s.addWatch)
	route(s, "GET /watches/{id}", "Get a watch", http.StatusOK, s.getWatch)
	route(s, "PATCH /watches/{id}", "Change a watch", http.StatusOK, s.changeWatch)
	route(s, "DELETE /watches/{id}", "Remove a watch", http.StatusNoContent, s.removeWatch)
	route(s, "POST /watches/{id}/check", "Check a watch", http.StatusOK, s.checkWatch)
	route(s, "GET /watches/{id}/versions", "List the versions", http.StatusOK, s.listVersions)
	route(s, "GET /watches/{id}/versions/{when}", "Get a version", http.StatusOK, s.getVersion)
	route(s, "GET /watches/{id}/diff", "Compare two versions", http.StatusOK, s.compareVersions)
	route(s, "GET /entries", "List the entries", http.StatusOK, s.listEntries)
	route(s, "POST /preview", "Preview a page", http.StatusOK, s.preview)
	return s
}

// answer is a response that is nothing but its body.
type answer[T any] struct{ Body T }

func route[I, O any](s *server, pattern, summary string, status int, handle func(context.Context, *I) (*O, error)) {
	method, path, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: strings.ReplaceAll(strings.ToLower(summary), " ", "-"), Method: method, Path: path, Summary: summary, DefaultStatus: status,
	}
	huma.Register(s.api, operation, func(ctx context.Context, input *I) (*O, error) {
		output, err := handle(ctx, input)
		if err == nil {
			return output, nil
		}
		if _, decided := errors.AsType[huma.StatusError](err); decided {
			return nil, err
		}
		status := statusOf(err)
		if status >= http.StatusInternalServerError && ctx.Err() == nil {
			s.Log.Error().Err(err).Str("route", pattern).Msg("the API failed")
		}
		return nil, huma.NewError(status, err.Error())
	})
}

func statusOf(err error) int {
	if _, invalid := errors.AsType[edit.InvalidError](err); invalid {
		return http.StatusUnprocessableEntity
	}
	if errors.Is(err, edit.ErrNotListed) || errors.Is(err, archive.ErrNotKept) || errors.Is(err, versions.ErrNone) {
		return http.StatusNotFound
	}
	return http.StatusServiceUnavailable
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch {
	case s.Token == "":
		refuse(w, http.StatusNotFound, "the API is off; set PAGEFEED_API_TOKEN and start pagefeed again")
	case !access.SameSecret(strings.TrimSpace(token), s.Token) || !strings.EqualFold(scheme, "Bearer"):
		w.Header().Set("WWW-Authenticate", `Bearer realm="pagefeed"`)
		refuse(w, http.StatusUnauthorized, `send the value of PAGEFEED_API_TOKEN in the header "Authorization: Bearer TOKEN"`)
	default:
		// A body is always JSON, though `curl -d` calls it a form. No other site's form can send the token.
		r.Header.Set("Content-Type", "application/json")
		if _, pattern := s.routes.Handler(r); pattern == "" {
			w = noRoute{w}
		}
		s.routes.ServeHTTP(w, r)
	}
}

// noRoute turns the router's plain 404 or 405 into an error like the others.
type noRoute struct{ http.ResponseWriter }

func (w noRoute) WriteHeader(status int) {
	refuse(w.ResponseWriter, status, "no route has this method and path; "+root+"/openapi.json lists them")
}

func (noRoute) Write(text []byte) (int, error) { return len(text), nil }

// refuse answers in the form of the routes' own errors.
func refuse(w http.ResponseWriter, status int, cause string) {
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(huma.NewError(status, cause)) // the client has gone
}

// PageQuery picks one page of a list.
type PageQuery struct {
	After int64 `query:"after" minimum:"0" doc:"The value of next in the last answer"`
	Limit int   `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

// Paging says where a page of a list ends.
type Paging struct {
	Next int64 `json:"next" doc:"Give this as after to get what follows, now or later"`
	More bool  `json:"more" doc:"Whether anything follows now"`
}

// pageOf returns one page of items, which are in the order of their keys.
func pageOf[T any](items []T, query PageQuery, key func(T) int64) ([]T, Paging) {
	for len(items) > 0 && key(items[0]) <= query.After {
		items = items[1:]
	}
	page, paging := items[:min(len(items), query.Limit)], Paging{Next: query.After, More: len(items) > query.Limit}
	if len(page) > 0 {
		paging.Next = key(page[len(page)-1])
	}
	return page, paging
}
