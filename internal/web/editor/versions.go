package editor

import (
	"cmp"
	"fmt"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pagefeed/hashstore"
	"pagefeed/internal/diff"
	"pagefeed/internal/state/archive"
	"pagefeed/internal/versions"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/internal/web/editor/picker"
	"pagefeed/watch"
)

// maxLines is how much of a version's text one screen shows.
const maxLines = 20_000

// archived is the watch that a request names, with its versions.
type archived struct {
	*versions.Timeline
	Watch hashstore.Watch
	line  watch.Watch
}

// withVersions gives a screen its watch's versions. What the screen returns
// says why the version asked for cannot be shown, which is no failure of the editor.
func (e *editor) withVersions(screen func(http.ResponseWriter, *http.Request, archived) error) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		stored, ok, err := e.requested(w, r)
		if !ok {
			return err
		}
		a := archived{Watch: stored, line: reconcile.Parse(&stored).Line}
		if a.Timeline, err = versions.Open(r.Context(), e.Store, stored.ID, a.line.Options.Filter); err != nil {
			return err
		}
		if err := e.previews.Acquire(r.Context(), 1); err != nil { // reading a version costs as much as a preview
			return err
		}
		defer e.previews.Release(1)
		if err := screen(w, r, a); err != nil {
			e.showTimeline(w, http.StatusNotFound, a, err)
		}
		return nil
	}
}

// versionRow is a version as the screens show it.
type versionRow struct {
	archive.Version
	When, Bytes    string
	Previous, Next int // the numbers of its kept neighbours, or zero
}

func (a archived) row(v archive.Version) versionRow {
	row := versionRow{Version: v, When: v.Time.Local().Format("Mon 2 Jan 2006, 15:04 MST"), Bytes: humanize.Bytes(uint64(v.Size))}
	i, _ := slices.BinarySearchFunc(a.Versions, v.Number, func(v archive.Version, number int) int { return v.Number - number })
	if i > 0 {
		row.Previous = a.Versions[i-1].Number
	}
	if i+1 < len(a.Versions) {
		row.Next = a.Versions[i+1].Number
	}
	return row
}

type timelineScreen struct {
	ID      int64
	Rows    []versionRow // newest first
	Failure error
}

func (e *editor) timeline(w http.ResponseWriter, _ *http.Request, a archived) error {
	e.showTimeline(w, http.StatusOK, a, nil)
	return nil
}

func (e *editor) showTimeline(w http.ResponseWriter, status int, a archived, failure error) {
	screen := timelineScreen{ID: a.Watch.ID, Failure: failure}
	for _, v := range slices.Backward(a.Versions) {
		screen.Rows = append(screen.Rows, a.row(v))
	}
	e.show(w, status, "timeline", a.Watch.Listing.Title+": versions", screen)
}

type versionScreen struct {
	versionRow
	ID             int64
	IsHTML, AsPage bool
	Lines          [][]diff.Piece
	More           int // lines that are not shown
	Failure        error
}

func (e *editor) version(w http.ResponseWriter, r *http.Request, a archived) error {
	v, err := a.At(r.FormValue("at"), time.Now())
	if err != nil {
		return err
	}
	screen := versionScreen{versionRow: a.row(v), ID: a.Watch.ID, IsHTML: strings.Contains(v.ContentType, "html")}
	if screen.AsPage = screen.IsHTML && r.Form.Has("page"); !screen.AsPage {
		// If today's options cannot read it, the page and the download may still work.
		blocks, err := a.Blocks(r.Context(), v)
		for _, block := range blocks[:min(len(blocks), maxLines)] {
			screen.Lines = append(screen.Lines, diff.Pieces(block))
		}
		screen.More, screen.Failure = len(blocks)-len(screen.Lines), err
	}
	e.show(w, http.StatusOK, "version", fmt.Sprintf("%s: version %d", a.Watch.Listing.Title, v.Number), screen)
	return nil
}

// versionFile serves a version's bytes as a download, or with ?page a safe copy for a frame.
func (e *editor) versionFile(w http.ResponseWriter, r *http.Request, a archived) error {
	v, err := a.At(r.FormValue("at"), time.Now())
	if err != nil {
		return err
	}
	page, err := a.Page(r.Context(), v)
	if err != nil {
		return err
	}
	if r.Form.Has("page") {
		picker.ServeSnapshot(w, page, a.line.Options.Filter.Charset)
		return nil
	}
	extension := "bin"
	for _, known := range []string{"html", "json", "xml", "txt"} {
		if strings.Contains(strings.Replace(v.ContentType, "text/plain", "txt", 1), known) {
			extension = known
			break
		}
	}
	name := fmt.Sprintf("%s-%d.%s", watch.Name(a.Watch.Listing.Title), v.Number, extension)
	w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	_, _ = w.Write(page.Body) // the visitor has gone
	return nil
}

type compareScreen struct {
	ID       int64
	From, To versionRow
	Layout   string // "side", "inline", or "auto" to go by the screen's width
	Rows     []diff.Row
}

// Gap words a row that stands for lines which are not shown.
func (compareScreen) Gap(row diff.Row) string { return versions.Gap(row) }

func (e *editor) compare(w http.ResponseWriter, r *http.Request, a archived) error {
	to, err := a.At(r.FormValue("to"), time.Now())
	if err != nil {
		return err
	}
	from, err := a.At(cmp.Or(r.FormValue("from"), fmt.Sprint(a.Before(to).Number)), time.Now())
	if err != nil {
		return err
	}
	if from.Number > to.Number {
		from, to = to, from
	}
	screen := compareScreen{ID: a.Watch.ID, From: a.row(from), To: a.row(to), Layout: "auto"}
	if layout := r.FormValue("layout"); layout == "side" || layout == "inline" {
		screen.Layout = layout
	}
	if screen.Rows, err = a.Compare(r.Context(), from, to); err != nil {
		return err
	}
	e.show(w, http.StatusOK, "compare", fmt.Sprintf("%s: version %d → %d", a.Watch.Listing.Title, from.Number, to.Number), screen)
	return nil
}
