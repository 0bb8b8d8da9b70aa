package editor

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/watchlist/merge"
	"pagefeed/internal/web/editor/access"
	"pagefeed/watch"
)

// maxShown is how many problems or clashes are listed.
const maxShown = 100

var errAskFirst = errors.New("the save needs a confirmation")

// textScreen edits the whole list.
type textScreen struct {
	edit.Draft

	Saved, Merged, Linted, Settled bool
	NewErrors                      bool
	Lost, Before                   int // the watches that a save would drop, if that needs a confirmation, and of how many
	Questions                      []question
	Failure                        error

	Watches  int
	Clashes  []merge.Clash
	Problems []lineProblem
	More     int // problems beyond those listed
	Gutter   []gutterRun
	Rows     int
}

// question asks whether a link with a new name and address is still the same watch.
type question struct {
	edit.Replacement
	Field, Answer string // in the form; the answer is "same", "other" or none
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
	text := edit.AsSent(e.List.Current(r.Context()).Text)
	e.showText(w, http.StatusOK, textScreen{Draft: edit.Draft{Text: text, Base: text}, Saved: r.Form.Has("saved"), Merged: r.Form.Has("merged")})
	return nil
}

// submitText lints the text, settles a clash, or saves. Whatever stops a save, nothing that was typed is lost.
func (e *editor) submitText(w http.ResponseWriter, r *http.Request) error {
	s := textScreen{Draft: edit.Draft{Text: edit.AsSent(r.PostFormValue("text")), Base: edit.AsSent(r.PostFormValue("base"))}}
	action, typed := r.PostFormValue("do"), s.Text
	if action != "save" && action != "force" {
		s.Text = settle(s.Text, action)
		s.Linted, s.Settled = s.Text == typed, s.Text != typed
		e.showText(w, http.StatusOK, s)
		return nil
	}
	var err error
	s.Draft, err = e.List.SaveText(r.Context(), s.Draft, func(p *edit.Proposal) error {
		s.Questions = takeAnswers(p.Replacements, r.PostForm)
		s.NewErrors, s.Lost, s.Before = addsErrors(p.Before, p.After), lost(p), len(p.Before.Watches)
		unanswered := slices.ContainsFunc(s.Questions, func(q question) bool { return q.Answer == "" })
		if action != "force" && (s.NewErrors || s.Lost > 0 || unanswered) {
			return errAskFirst
		}
		return nil
	})
	switch s.Merged = s.Text != typed; {
	case err == nil && s.Merged:
		access.Redirect(w, "text?saved&merged")
	case err == nil:
		access.Redirect(w, "text?saved")
	case errors.Is(err, edit.ErrClash):
		e.showText(w, http.StatusConflict, s)
	default:
		if !errors.Is(err, errAskFirst) {
			s.Failure = err
		}
		e.showText(w, http.StatusUnprocessableEntity, s)
	}
	return nil
}

// takeAnswers marks the replacements that the form calls the same watch, and returns the questions that it should hold.
func takeAnswers(replacements []edit.Replacement, form url.Values) []question {
	questions := make([]question, min(len(replacements), maxShown))
	for i := range questions {
		r := &replacements[i]
		field := fmt.Sprint("replaces ", r.Old.ID, " ", r.New.Feed)
		r.Same = form.Get(field) == "same"
		questions[i] = question{*r, field, form.Get(field)}
	}
	return questions
}

// settle does what a clash's button says, such as "theirs 0" for the first clash.
func settle(text, action string) string {
	side, number, _ := strings.Cut(action, " ")
	i, err := strconv.Atoi(number)
	clashes := merge.Clashes(text)
	if err != nil || i < 0 || i >= len(clashes) {
		return text
	}
	c := clashes[i]
	switch side {
	case "theirs":
		return c.Settle(text, c.Theirs)
	case "yours":
		return c.Settle(text, c.Yours)
	}
	return c.Settle(text, c.Theirs+c.Yours)
}

// addsErrors reports whether after has a bad line that before did not. Somebody
// else's old mistake should not stop a save.
func addsErrors(before, after *edit.Version) bool {
	known := map[string]bool{}
	for _, p := range problemsOf(before) {
		known[p.Text] = known[p.Text] || !p.Warning
	}
	return slices.ContainsFunc(problemsOf(after), func(p lineProblem) bool { return !p.Warning && !known[p.Text] })
}

// lost counts the watches of which neither the address nor the name is left. One
// alone counts only if it was the last, or if a new problem may be the cause.
func lost(proposal *edit.Proposal) (count int) {
	before, after, left := proposal.Before, proposal.After, map[string]bool{}
	for _, r := range proposal.Replacements {
		if r.Same {
			left[r.Old.Listing.URL] = true
		}
	}
	for _, p := range after.Places {
		left[p.URL], left[p.Feed] = true, true
	}
	for _, w := range before.Watches {
		if !left[w.URL] && !left[w.Feed] {
			count++
		}
	}
	// Watches may share their names, so the totals can say more.
	count = max(count, len(before.Watches)-len(after.Places))
	if count == 1 && len(after.Watches) > 0 && len(after.Findings) <= len(before.Findings) {
		return 0
	}
	return count
}

func problemsOf(v *edit.Version) []lineProblem {
	lines := strings.Split(edit.AsSent(v.Text), "\n")
	problems := make([]lineProblem, len(v.Findings))
	for i, p := range v.Findings {
		problems[i].Problem = p
		if p.Line >= 1 && p.Line <= len(lines) {
			problems[i].Text = lines[p.Line-1]
		}
	}
	return problems
}

func (e *editor) showText(w http.ResponseWriter, status int, s textScreen) {
	const spareRows = 8
	var marked []lineProblem
	clashes := merge.Clashes(s.Text)
	for _, c := range clashes {
		marked = append(marked, lineProblem{Problem: watch.Problem{Line: c.Line, Message: "a clash"}})
	}
	if s.Clashes = clashes[:min(len(clashes), maxShown)]; len(clashes) == 0 {
		list := e.List.Parse(s.Text)
		marked = problemsOf(list)
		s.Watches, s.Problems, s.More = len(list.Watches), marked[:min(len(marked), maxShown)], max(len(marked)-maxShown, 0)
	}
	s.Rows = strings.Count(s.Text, "\n") + spareRows
	s.Gutter = gutter(s.Rows, marked)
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
