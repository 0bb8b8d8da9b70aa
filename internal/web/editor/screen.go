package editor

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"

	"pagefeed/internal/output/theme"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/edit"
)

var (
	//go:embed templates
	templateFiles embed.FS
	//go:embed static/editor.css
	editorCSS string
	//go:embed static/editor.js
	editorJS string
	//go:embed static/pick.js
	pickJS string

	stylesheet = theme.CSS + editorCSS
)

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"relative": relative,
		"count":    func(n int) string { return humanize.Comma(int64(n)) },
		"cut":      func(limit int, text string) string { return plain.Cut(plain.Line(text), limit) },
		"sentence": sentence,
		"modes":    func() []reportMode { return modes },
		"join":     strings.Join,
		"contains": strings.Contains,
	}).ParseFS(templateFiles, "templates/*.html"))
}

// frame is what every screen has around it.
type frame struct {
	Name, Title string
	LoggedIn    bool
	ReadOnly    error
	List        edit.Reading
	Remote      bool
	ListPage    string // where a list on the web can be edited
	Screen      any    // of the type that the named template takes
}

func (e *editor) show(w http.ResponseWriter, status int, name, title string, screen any) {
	var page bytes.Buffer
	f := frame{Name: name, Title: title, LoggedIn: e.Password != "" && name != "login", Screen: screen}
	if name != "login" {
		f.ReadOnly, f.ListPage = e.List.Source.Writable(), e.listPage()
		f.List, f.Remote = e.List.Last(), e.List.Source.Remote()
	}
	if err := e.templates.ExecuteTemplate(&page, name+".html", f); err != nil {
		e.Log.Error().Err(err).Msg("the editor could not draw a screen")
		http.Error(w, "The editor could not draw this screen. The log says why.", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the visitor has gone
}

// listPage is the address of a list on the web, unless a login or query in it may be a secret.
func (e *editor) listPage() string {
	if address, err := url.Parse(e.List.Source.Location); err == nil && e.List.Source.Remote() && address.User == nil && address.RawQuery == "" {
		return e.List.Source.Location
	}
	return ""
}

// serveAsset answers a request for the stylesheet or a script, and reports whether it was one.
func serveAsset(w http.ResponseWriter, r *http.Request) bool {
	content, found := map[string]string{"/edit/editor.css": stylesheet, "/edit/editor.js": editorJS, "/edit/pick.js": pickJS}[r.URL.Path]
	if found {
		http.ServeContent(w, r, r.URL.Path, time.Time{}, strings.NewReader(content))
	}
	return found
}

func relative(t time.Time) string {
	words := humanize.Time(t)
	if span, ahead := strings.CutSuffix(words, " from now"); ahead {
		return "in " + span
	}
	return words
}

// sentence fits an error's words to a screen. An option such as select= keeps its case.
func sentence(message string) string {
	word, _, _ := strings.Cut(message, " ")
	if first, size := utf8.DecodeRuneInString(message); size > 0 && !strings.ContainsAny(word, "=/.") {
		message = string(unicode.ToUpper(first)) + message[size:]
	}
	if strings.HasSuffix(message, ".") || strings.HasSuffix(message, "?") {
		return message
	}
	return message + "."
}
