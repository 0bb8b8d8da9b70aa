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
	auth, err := a.file.Auth()
	if err != nil {
		return err
	}
	targets, err := a.file.Notify()
	if err != nil {
		return err
	}
	problems := list.Problems
	for _, line := range list.Watches {
		if _, known := auth[line.Options.Auth]; line.Options.Auth != "" && !known {
			message := fmt.Sprintf("auth=%[1]s names no credentials; add [auth.%[1]s] to %s", line.Options.Auth, defaultConfig)
			problems = append(problems, watch.Problem{Line: line.Line, Message: message})
		}
	}
	errors, warnings := 0, 0
	for _, problem := range problems {
		severity, tally := "error", &errors
		if problem.Warning {
			severity, tally = "warning", &warnings
		}
		*tally++
		fmt.Printf("%s:%d: %s: %s\n", a.Watchlist, problem.Line, severity, plain.Line(problem.Message))
	}
	for _, problem := range targets.Problems(list) {
		errors++
		fmt.Printf("%s: error: %s\n", a.file.Path, plain.Line(problem))
	}
	fmt.Printf("%s, %s, %s\n", english.Plural(len(list.Watches), "watch", "watches"), english.Plural(errors, "error", ""), english.Plural(warnings, "warning", ""))
	if errors > 0 {
		return errReported
	}
	return nil
}
