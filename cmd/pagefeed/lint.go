package main

import (
	"context"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"pagefeed/internal/plain"
	"pagefeed/internal/watchlist/lint"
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
	linter, err := a.linter()
	if err != nil {
		return err
	}
	errorCount, warningCount := 0, 0
	for _, problem := range append(list.Problems, linter.Problems(ctx, list)...) {
		severity, tally := "error", &errorCount
		if problem.Warning {
			severity, tally = "warning", &warningCount
		}
		*tally++
		place := a.file.Path
		if problem.Line > 0 {
			place = fmt.Sprintf("%s:%d", a.Watchlist, problem.Line)
		}
		fmt.Printf("%s: %s: %s\n", place, severity, plain.Line(problem.Message))
	}
	fmt.Printf("%s, %s, %s\n", english.Plural(len(list.Watches), "watch", "watches"), english.Plural(errorCount, "error", ""), english.Plural(warningCount, "warning", ""))
	if errorCount > 0 {
		return errReported
	}
	return nil
}

func (a *app) linter() (lint.Linter, error) {
	auth, err := a.file.Auth()
	if err != nil {
		return lint.Linter{}, err
	}
	targets, err := a.file.Notify()
	return lint.Linter{Auth: auth, Targets: targets, Store: a.readStore}, err
}
