package main

import (
	"context"
	"errors"

	"pagefeed/internal/cluster"
	"pagefeed/internal/database"
)

type workerCommand struct{}

func (workerCommand) Help() string {
	return `On PostgreSQL, "pagefeed run" hands its checks to any number of workers. A worker needs neither the list nor --out.

Example:

    pagefeed worker --state postgres://pagefeed@db.example.org/pagefeed`
}

func (workerCommand) Run(ctx context.Context, a *app) error {
	if !database.IsPostgres(a.State) {
		return errors.New("a worker needs --state postgres://…; on SQLite, `pagefeed run` does the checks itself")
	}
	a.log = a.terminal.logger(a.settings, true)
	m, err := a.openMonitor(ctx)
	if err != nil {
		return err
	}
	queue, err := cluster.Open(ctx, a.State, m)
	if err != nil {
		return err
	}
	defer queue.Close()
	a.log.Info().Msg("waiting for checks from `pagefeed run`")
	return queue.Work(ctx, a.Timeout)
}
