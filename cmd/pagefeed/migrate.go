package main

import (
	"context"
	"fmt"

	"pagefeed/internal/database"
)

type migrateCommand struct {
	To string `required:"" type:"location" placeholder:"STATE" help:"The new state, which must be empty."`
}

func (migrateCommand) Help() string {
	return `Stop pagefeed first: what it stores after the copy stays behind. The old state is left as it is.

Examples:

    pagefeed migrate --to postgres://pagefeed@db.example.org/pagefeed
    pagefeed migrate --to backup.db`
}

func (c migrateCommand) Run(ctx context.Context, a *app) error {
	if err := database.Copy(ctx, a.State, c.To); err != nil {
		return err
	}
	fmt.Println("Copied the state. Give the new one as --state from now on.")
	return nil
}
