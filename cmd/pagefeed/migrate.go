package main

import (
	"context"
	"fmt"

	"pagefeed/internal/state/database"
)

type migrateCommand struct {
	To string `required:"" type:"location" placeholder:"STATE" help:"The new state, which must be empty."`
}

func (migrateCommand) Help() string {
	return `A backup can be made while pagefeed runs. To move, stop pagefeed first: what it stores after the copy stays behind. The old state is left as it is.

Examples:

    pagefeed migrate --to postgres://pagefeed@db.example.org/pagefeed
    pagefeed migrate --to backup.db`
}

func (c migrateCommand) Run(ctx context.Context, a *app) error {
	if err := a.keepPrivate(c.To); err != nil {
		return err
	}
	if err := database.Copy(ctx, a.State, c.To); err != nil {
		return err
	}
	fmt.Println("Copied the state. To go on with the copy, give it as --state and put the old one away.")
	return nil
}
