// Package editor serves /edit: the watchlist for people who use no terminal.
//
// The list's text stays the only record of what is watched. Every save goes
// through package edit, so edits by hand keep working beside the editor.
//
// All screens are siblings under /edit/ and every link is relative, so that a
// reverse proxy may put the editor under any path. No GET request downloads a
// watched page or changes anything, since any site can cause one.
package editor

import (
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web/editor/access"
	"pagefeed/internal/web/editor/picker"
	"pagefeed/watch"
)

// The limits of a request.
const (
	maxForm        = 10 << 20 // the whole list twice over, URL-encoded
	readTimeout    = 30 * time.Second
	requestTimeout = 90 * time.Second
	reloadTimeout  = 15 * time.Second
	maxPreviews    = 4 // at once; more wait
)

const screenPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options are what the editor works on, and who may use it.
type Options struct {
	List                      *edit.List
	Store                     *hashstore.Store
	Password, BaseURL, Listen string // as in access.Gate
	Log                       zerolog.Logger

	Preview  func(context.Context, watch.Watch) (check.Preview, error)
	CheckNow func(ctx context.Context, watchID int64) (check.Report, error)
}

type editor struct {
	Options
	routes    *http.ServeMux
	templates *template.Template
	gate      access.Gate
	previews  *semaphore.Weighted
	picker    picker.Picker
}

// New returns the handler of /edit and all below it.
func New(o Options) http.Handler {
	e := &editor{
		Options:   o,
		routes:    http.NewServeMux(),
		templates: parseTemplates(),
		gate:      access.Gate{Password: o.Password, BaseURL: o.BaseURL, Listen: o.Listen, Log: o.Log},
		previews:  semaphore.NewWeighted(maxPreviews),
	}
	for pattern, screen := range map[string]func(http.ResponseWriter, *http.Request) error{
		"GET /edit/{$}":     e.overview,
		"POST /edit/check":  e.checkNow,
		"POST /edit/reload": e.reload,
		"GET /edit/add":     e.openNew,
		"GET /edit/watch":   e.openWatch,
		"POST /edit/watch":  e.submitWatch,
		"GET /edit/text":    e.openText,
		"POST /edit/text":   e.submitText,

		"GET /edit/readings":     e.readingsFile,
		"GET /edit/versions":     e.withVersions(e.timeline),
		"GET /edit/version":      e.withVersions(e.version),
		"GET /edit/version-file": e.withVersions(e.versionFile),
		"GET /edit/noise":        e.withVersions(e.openNoise),
		"POST /edit/noise":       e.submitNoise,
		"GET /edit/compare":      e.withVersions(e.compare),
	} {
		e.routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := screen(w, r); err != nil {
				e.Log.Error().Err(err).Str("path", r.URL.Path).Msg("the editor failed")
				e.show(w, http.StatusInternalServerError, "message", "That did not work", sentence(err.Error()))
			}
		})
	}
	e.routes.HandleFunc("GET /edit/copy", e.picker.ServeCopy)
	e.routes.HandleFunc("GET /edit/choices", e.picker.ServeChoices)
	e.gate.Start()
	return e
}

func (e *editor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", screenPolicy)
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cache-Control", "no-store")
	if reason := e.gate.Refusal(r); reason != "" {
		http.Error(w, reason, http.StatusForbidden)
		return
	}
	if r.URL.Path == "/edit" {
		access.Redirect(w, "edit/")
		return
	}
	showLogin := func(status int, form access.Login) { e.show(w, status, "login", "Log in", form) }
	if serveAsset(w, r) || !readForm(w, r) || !e.gate.Admit(w, r, showLogin) {
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
	defer cancel()
	e.routes.ServeHTTP(w, r.WithContext(ctx))
}

// readForm reports whether the request's form could be read. If not, it has been answered.
func readForm(w http.ResponseWriter, r *http.Request) bool {
	// A connection that takes no deadlines keeps the server's own.
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(readTimeout))
	_ = control.SetWriteDeadline(time.Now().Add(requestTimeout + 2*readTimeout))
	r.Body = http.MaxBytesReader(w, r.Body, maxForm)
	err := r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		http.Error(w, fmt.Sprintf("The form is over %d MiB. Edit a list this long as a file.", maxForm>>20), http.StatusRequestEntityTooLarge)
	} else if err != nil {
		http.Error(w, "The form could not be read: "+err.Error(), http.StatusBadRequest)
	} else {
		_ = control.SetReadDeadline(time.Time{}) // or its passing would cancel a slow preview
	}
	return err == nil
}

// download gets a page for a preview or the picker.
func (e *editor) download(ctx context.Context, w watch.Watch) (check.Preview, error) {
	if err := e.previews.Acquire(ctx, 1); err != nil {
		return check.Preview{}, fmt.Errorf("other previews kept the server busy; try again: %w", err)
	}
	defer e.previews.Release(1)
	return e.Preview(ctx, w)
}
