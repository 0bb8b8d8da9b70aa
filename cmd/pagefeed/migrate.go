package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/output/feedfile"
	"pagefeed/internal/plain"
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
	if database.IsFile(a.State) && database.IsPostgres(c.To) {
		if err := os.WriteFile(a.State+movedSuffix, []byte("This state was copied to PostgreSQL.\n"), 0o644); err != nil {
			a.log.Warn().Err(err).Msg("nothing will stop a pass on the old state")
		}
	}
	if err := reportDamage(ctx, c.To); err != nil {
		return err
	}
	fmt.Println("Copied the state. Keep the copy as a backup, or give it as --state and stop using the old one.")
	return nil
}

// movedSuffix names the note that migrate leaves beside a state that it has copied to PostgreSQL.
const movedSuffix = "-moved"

// refuseMovedState stops a pass on a state whose copy has published newer entries, which
// that pass would take back. If the copy was only a backup, there are none.
func (a *app) refuseMovedState(ctx context.Context) error {
	_, err := os.Stat(a.State + movedSuffix)
	if moved := err == nil; !moved {
		return nil
	}
	newest, err := a.store.Entries(ctx, hashstore.EntryQuery{NewestFirst: true, Limit: 1})
	if err != nil {
		return err
	}
	all, _ := os.ReadFile(filepath.Join(a.Out, "all"+feedfile.AtomExt)) // without it there is nothing to take back
	published, _ := feedfile.Parse(all)
	for _, entry := range published.Entries {
		if len(newest) == 0 || entry.Time.After(newest[0].Time) {
			return fmt.Errorf("%s was copied to PostgreSQL, and %s has newer entries than it; give the copy as --state, or delete %[1]s%[3]s to take the feeds back",
				a.State, a.Out, movedSuffix)
		}
	}
	return nil
}

// reportDamage fails if a copy of the state has a baseline that cannot be read.
func reportDamage(ctx context.Context, location string) error {
	store, err := hashstore.Open(ctx, location)
	if err != nil {
		return err
	}
	damaged, err := check.Damaged(ctx, store)
	if err = errors.Join(err, store.Close()); err != nil || len(damaged) == 0 {
		return err
	}
	var names []string
	for _, w := range damaged {
		names = append(names, plain.Line(cmp.Or(w.Listing.Title, w.Listing.URL)))
	}
	return fmt.Errorf("copied the state, but what it stores of %s is damaged in both; such a watch may start again when its page next changes", strings.Join(names, ", "))
}
