package main

import (
	"context"
	"errors"

	"pagefeed/internal/cli/settings"
	"pagefeed/internal/monitor"
	"pagefeed/internal/monitor/cluster"
	"pagefeed/internal/state/database"
)

type workerCommand struct {
	Checks cluster.Checks `default:"all" enum:"all,plain,browser" help:"Take these checks: all, plain, or those for the browser."`
}

func (workerCommand) Help() string {
	return `On PostgreSQL, "pagefeed run" shares its checks with any number of workers. A worker needs neither the list nor --out, and follows the --every, --min-every, --timeout, --max-size, --per-host, --keep and --keep-versions of "pagefeed run".

Examples:

    pagefeed worker --state postgres://pagefeed@db.example.org/pagefeed
    pagefeed worker --checks browser`
}

func (c workerCommand) Run(ctx context.Context, a *app) error {
	if !database.IsPostgres(a.State) {
		return errors.New("a worker needs --state postgres://…; on SQLite, `pagefeed run` does the checks itself")
	}
	a.log = a.terminal.Logger(a.Settings, true)
	m, err := a.openMonitor(ctx)
	if err != nil {
		return err
	}
	queue, err := a.openCluster(ctx, m, c.Checks)
	if err != nil {
		return err
	}
	defer queue.Close()
	a.log.Info().Msg("waiting for checks from `pagefeed run`")
	return queue.Work(ctx)
}

func (a *app) openCluster(ctx context.Context, m *monitor.Monitor, checks cluster.Checks) (*cluster.Cluster, error) {
	return cluster.Open(ctx, cluster.Options{
		URL: a.State, Monitor: m, Checks: checks,
		Rules: cluster.Rules{
			Every: a.Every, MinEvery: a.MinEvery, Timeout: a.Timeout, MaxSize: int64(a.MaxSize), PerHost: int(a.PerHost), Keep: int(a.Keep),
			KeepVersions: int(a.KeepVersions),
		},
		NewMonitor: func(ctx context.Context, r cluster.Rules) (*monitor.Monitor, error) {
			other := &app{Settings: a.Settings, file: a.file, log: a.log, store: a.store}
			other.Every, other.MinEvery, other.Timeout = r.Every, r.MinEvery, r.Timeout
			other.MaxSize, other.PerHost, other.Keep = settings.ByteSize(r.MaxSize), settings.Count(r.PerHost), settings.Count(r.Keep)
			other.KeepVersions = settings.CountOrZero(r.KeepVersions)
			return other.openMonitor(ctx)
		},
	})
}
