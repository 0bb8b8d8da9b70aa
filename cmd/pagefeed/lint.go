package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/cli/settings"
	"pagefeed/internal/fetch"
	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

type lintCommand struct{}

func (lintCommand) Help() string {
	return `It fetches no watched page, and exits with 1 if it finds an error.

Example:

    pagefeed lint --watchlist watchlist.example.txt`
}

func (lintCommand) Run(ctx context.Context, a *app) error {
	list, err := a.readList(ctx)
	if err != nil {
		return err
	}
	lint, err := a.settingsLint()
	if err != nil {
		return err
	}
	errors, warnings := 0, 0
	for _, problem := range append(list.Problems, lint(list)...) {
		severity, tally := "error", &errors
		if problem.Warning {
			severity, tally = "warning", &warnings
		}
		*tally++
		place := a.file.Path
		if problem.Line > 0 {
			place = fmt.Sprintf("%s:%d", a.Watchlist, problem.Line)
		}
		fmt.Printf("%s: %s: %s\n", place, severity, plain.Line(problem.Message))
	}
	fmt.Printf("%s, %s, %s\n", english.Plural(len(list.Watches), "watch", "watches"), english.Plural(errors, "error", ""), english.Plural(warnings, "warning", ""))
	if errors > 0 {
		return errReported
	}
	return nil
}

// settingsLint returns what finds the problems of a list that only the settings reveal. Those of a target have no line.
func (a *app) settingsLint() (func(watch.List) []watch.Problem, error) {
	auth, err := a.file.Auth()
	if err != nil {
		return nil, err
	}
	targets, err := a.file.Notify()
	return func(list watch.List) []watch.Problem {
		problems := authProblems(list, auth)
		for _, message := range targets.Problems(list) {
			problems = append(problems, watch.Problem{Message: message})
		}
		return problems
	}, err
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
