package editor

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
)

// maxShown is how many problems, or lines that another person changed, are listed.
const maxShown = 100

var (
	errConflict  = errors.New("someone else has changed the list")
	errNewErrors = errors.New("the edit adds errors")
)

// textScreen edits the whole list.
type textScreen struct {
	Text string
	Base string // the list as it was when editing began

	Saved, Linted bool
	Conflict      bool
	TheirChanges  []lineChange
	NewErrors     bool
	Failure       error

	Watches  int
	Problems []lineProblem
	More     int // problems beyond those listed
	Gutter   []gutterRun
	Rows     int
}

type lineProblem struct {
	watch.Problem
	Text string
}

// gutterRun is the numbers of some lines beside the text, then one line that has a problem.
type gutterRun struct {
	Numbers string
	Problem *lineProblem
}

func (e *editor) openText(w http.ResponseWriter, r *http.Request) error {
	text, err := e.listText(r.Context())
	if err != nil {
		return err
	}
	e.showText(w, http.StatusOK, textScreen{Text: text, Base: text, Saved: r.Form.Has("saved")})
	return nil
}

// submitText lints the text, or saves it. Whatever stops a save, the text comes back as typed.
func (e *editor) submitText(w http.ResponseWriter, r *http.Request) error {
	s := textScreen{Text: withNewlines(r.PostFormValue("text")), Base: withNewlines(r.PostFormValue("base"))}
	action := r.PostFormValue("do")
	if action != "save" && action != "force" {
		s.Linted = true
		e.showText(w, http.StatusOK, s)
		return nil
	}
	err := e.save(r.Context(), func(current string) (string, error) {
		current = withNewlines(current)
		if current != s.Text && asSent(current) != asSent(s.Base) {
			s.Text, s.TheirChanges = merge(s.Base, current, s.Text)
			s.Base = current
			return "", errConflict
		}
		if action != "force" && e.addsErrors(current, s.Text) {
			return "", errNewErrors
		}
		return joinLines(splitLines(s.Text)), nil
	})
	switch {
	case err == nil:
		access.Redirect(w, "text?saved")
	case errors.Is(err, errConflict):
		s.Conflict, s.TheirChanges = true, s.TheirChanges[:min(len(s.TheirChanges), maxShown)]
		e.showText(w, http.StatusConflict, s)
	case errors.Is(err, errNewErrors):
		s.NewErrors = true
		e.showText(w, http.StatusUnprocessableEntity, s)
	case e.Source.Writable() != nil:
		s.Failure = err
		e.showText(w, http.StatusForbidden, s)
	default:
		s.Failure = err
		e.showText(w, http.StatusInternalServerError, s)
	}
	return nil
}

// asSent is text after a trip through a browser's form, which keeps neither of these characters.
func asSent(text string) string {
	return strings.NewReplacer("\r", "\n", "\x00", "\uFFFD").Replace(text)
}

// addsErrors reports whether after has a bad line that before did not. Somebody
// else's old mistake should not stop a save.
func (e *editor) addsErrors(before, after string) bool {
	known := map[string]bool{}
	for _, p := range problemsOf(e.parse(before), before) {
		known[p.Text] = known[p.Text] || !p.Warning
	}
	return slices.ContainsFunc(problemsOf(e.parse(after), after), func(p lineProblem) bool { return !p.Warning && !known[p.Text] })
}

// problemsOf returns a list's problems with their lines, in the order of the text.
func problemsOf(list watch.List, text string) []lineProblem {
	lines := splitLines(text)
	problems := make([]lineProblem, len(list.Problems))
	for i, p := range list.Problems {
		problems[i].Problem = p
		if p.Line >= 1 && p.Line <= len(lines) {
			problems[i].Text = lines[p.Line-1]
		}
	}
	slices.SortStableFunc(problems, func(a, b lineProblem) int { return a.Line - b.Line })
	return problems
}

func (e *editor) showText(w http.ResponseWriter, status int, s textScreen) {
	const spareRows = 8
	list := e.parse(s.Text)
	problems := problemsOf(list, s.Text)
	s.Watches, s.Problems, s.More = len(list.Watches), problems[:min(len(problems), maxShown)], max(len(problems)-maxShown, 0)
	s.Rows = strings.Count(s.Text, "\n") + spareRows
	s.Gutter = gutter(s.Rows, problems)
	e.show(w, status, "text", "Edit the list", s)
}

func gutter(rows int, problems []lineProblem) []gutterRun {
	worst := map[int]*lineProblem{}
	for i, p := range problems {
		if worst[p.Line] == nil || worst[p.Line].Warning && !p.Warning {
			worst[p.Line] = &problems[i]
		}
	}
	var runs []gutterRun
	var numbers strings.Builder
	for line := 1; line <= rows; line++ {
		if worst[line] != nil {
			runs = append(runs, gutterRun{Numbers: numbers.String(), Problem: worst[line]})
			numbers.Reset()
		} else {
			numbers.WriteString(strconv.Itoa(line))
		}
		numbers.WriteByte('\n')
	}
	return append(runs, gutterRun{Numbers: numbers.String()})
}
