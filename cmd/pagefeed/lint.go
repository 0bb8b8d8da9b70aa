package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/plain"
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
	return func(list watch.List) (problems []watch.Problem) {
		for _, line := range list.Watches {
			if _, known := auth[line.Options.Auth]; line.Options.Auth != "" && !known {
				message := fmt.Sprintf("auth=%[1]s names no credentials; add [auth.%[1]s] to %s", line.Options.Auth, defaultConfig)
				problems = append(problems, watch.Problem{Line: line.Line, Message: message})
			}
		}
		for _, message := range targets.Problems(list) {
			problems = append(problems, watch.Problem{Message: message})
		}
		return problems
	}, err
}
