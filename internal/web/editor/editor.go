// Package editor serves /edit: the watchlist for people who use no terminal.
//
// The list's text stays the only record of what is watched. Every save edits
// that text under its lock, so edits by hand keep working beside the editor.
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
	"io/fs"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/semaphore"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/web/editor/access"
	"pagefeed/internal/web/editor/picker"
	"pagefeed/watch"
)

// The limits of a request.
const (
	maxForm        = 10 << 20 // the whole list twice over, URL-encoded
	readTimeout    = 30 * time.Second
	requestTimeout = 90 * time.Second
	maxPreviews    = 4 // at once; more wait
)

const screenPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// Options are what the editor works on, and who may use it.
type Options struct {
	Source                    watch.Source
	Store                     *hashstore.Store
	Password, BaseURL, Listen string // as in access.Gate
	Log                       zerolog.Logger

	Preview  func(context.Context, watch.Watch) (check.Preview, error)
	CheckNow func(ctx context.Context, watchID int64) error
	Reload   func(context.Context) error // reads the list again after a save
}

type editor struct {
	Options
	routes    *http.ServeMux
	templates *template.Template
	gate      access.Gate
	previews  *semaphore.Weighted
	picker    picker.Picker
	parsed    atomic.Pointer[parsedText]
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
		"GET /edit/{$}":    e.overview,
		"POST /edit/check": e.checkNow,
		"GET /edit/add":    e.openNew,
		"GET /edit/watch":  e.openWatch,
		"POST /edit/watch": e.submitWatch,
		"GET /edit/text":   e.openText,
		"POST /edit/text":  e.submitText,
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
	header.Set("Cache-Control", "private, no-cache")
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

// listText returns the list as a form would send it back. A list that has yet to be made is empty.
func (e *editor) listText(ctx context.Context) (string, error) {
	text, err := e.Source.Text(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return withNewlines(text), err
}

func withNewlines(text string) string {
	return strings.ReplaceAll(text, "\r\n", "\n")
}

type parsedText struct {
	text string
	list watch.List
}

// parse remembers its last answer, since most requests ask about the same long
// text. The list is shared and must not be changed.
func (e *editor) parse(text string) watch.List {
	if last := e.parsed.Load(); last != nil && last.text == text {
		return last.list
	}
	list := watch.Parse(text, watch.ParseOptions{Local: !e.Source.Remote(), MinEvery: e.Source.MinEvery})
	e.parsed.Store(&parsedText{text, list})
	return list
}

// save edits the list and has the monitor read it.
func (e *editor) save(ctx context.Context, edit func(text string) (string, error)) error {
	if err := e.Source.Edit(ctx, edit); err != nil {
		return err
	}
	if err := e.Reload(ctx); err != nil {
		// The save stands, and the monitor follows the file by itself.
		e.Log.Warn().Err(err).Msg("the list was saved but not yet reloaded")
	}
	return nil
}

// download gets a page for a preview or the picker.
func (e *editor) download(ctx context.Context, w watch.Watch) (check.Preview, error) {
	if err := e.previews.Acquire(ctx, 1); err != nil {
		return check.Preview{}, fmt.Errorf("other previews kept the server busy; try again: %w", err)
	}
	defer e.previews.Release(1)
	return e.Preview(ctx, w)
}
