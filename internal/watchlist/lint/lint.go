// Package lint finds the problems of a list that only the operator's settings reveal.
package lint

import (
	"context"
	"fmt"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/settings"
	"pagefeed/internal/fetch"
	"pagefeed/internal/output/notify"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

// Linter has the settings that a list must agree with.
type Linter struct {
	Auth    map[string]fetch.Credentials
	Targets notify.Config
	// Store opens the state. It is called only if a target asks for a name that the list lacks.
	Store func(context.Context) (*hashstore.Store, error)
}

// Problems returns those of the list's lines, and those of the targets, which have no line.
func (l Linter) Problems(ctx context.Context, list watch.List) []watch.Problem {
	problems := authProblems(list, l.Auth)
	for _, message := range l.TargetProblems(ctx, list) {
		problems = append(problems, watch.Problem{Message: message})
	}
	return problems
}

// TargetProblems names the groups and feeds that targets ask for in vain. A feed's former name still works.
func (l Linter) TargetProblems(ctx context.Context, list watch.List) []string {
	problems := l.Targets.Problems(list)
	if len(problems) == 0 {
		return nil
	}
	var names []string
	store, err := l.Store(ctx)
	if err == nil {
		names, err = reconcile.StoredNames(ctx, store, list)
	}
	if err != nil {
		return append(problems, "the former names of feeds cannot be read: "+err.Error())
	}
	return l.Targets.Problems(list, names...)
}

// authProblems finds what is wrong with the lines' use of credentials and of privacy.
func authProblems(list watch.List, auth map[string]fetch.Credentials) (problems []watch.Problem) {
	private := map[string]bool{}
	for _, line := range list.Watches {
		name := line.Options.Auth
		if name == "" {
			continue
		}
		credentials, known := auth[name]
		private[name] = credentials.Private
		problem := watch.Problem{Line: line.Line}
		switch err := credentials.CheckClicks(name, line.Options.Click); {
		case !known:
			problem.Message = fmt.Sprintf("auth=%[1]s names no credentials; add [auth.%[1]s] to %s", name, settings.DefaultConfig)
		case err != nil:
			problem.Message = err.Error()
		case (credentials.Login != nil || len(credentials.Headers) > 0) && !reconcile.IsPrivate(line, private):
			problem.Warning = true
			problem.Message = fmt.Sprintf("what auth=%[1]s opens is published for everyone; to keep it private, put private = true under [auth.%[1]s]", name)
		default:
			continue
		}
		problems = append(problems, problem)
	}
	return append(problems, reconcile.Problems(list, private)...)
}
