package main

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"

	"golang.org/x/sync/errgroup"

	"pagefeed/internal/check"
	"pagefeed/internal/cli/settings"
	"pagefeed/internal/monitor"
	"pagefeed/internal/monitor/cluster"
	"pagefeed/internal/state/database"
	"pagefeed/internal/watchlist/edit"
	"pagefeed/internal/web"
	"pagefeed/internal/web/api"
	"pagefeed/internal/web/editor"
	"pagefeed/watch"
)

type runCommand struct {
	Listen string         `group:"Settings" placeholder:"ADDR" help:"Serve the feeds and the editor here, such as localhost:8080."`
	Checks cluster.Checks `default:"all" enum:"all,plain,browser,none" help:"On PostgreSQL, take these checks and leave the rest to workers: all, plain, browser or none."`
}

var shareOfWork = map[cluster.Checks]string{
	cluster.AllChecks:     "this process does the checks, and shares them with any `pagefeed worker` on the same state",
	cluster.PlainChecks:   "checks with render=browser are left to `pagefeed worker`",
	cluster.BrowserChecks: "checks without render=browser are left to `pagefeed worker`",
	cluster.NoChecks:      "all checks are left to `pagefeed worker`",
}

func (runCommand) Help() string {
	return `An edit of the list takes effect within seconds. The editor is at /edit; beyond loopback it needs PAGEFEED_EDIT_PASSWORD. With PAGEFEED_API_TOKEN there is an API at /api/v1.

Examples:

    pagefeed run
    pagefeed run --listen localhost:8080
    pagefeed run --watchlist https://wiki.example.org/wiki/Watchlist`
}

func (c runCommand) Run(ctx context.Context, a *app) error {
	if c.Checks != cluster.AllChecks && !database.IsPostgres(a.State) {
		return errors.New("--checks needs --state postgres://…; on SQLite there are no workers to do the other checks")
	}
	if c.Listen == "" {
		// With a server, the editor can start the list.
		if err := a.needList(ctx); err != nil {
			return err
		}
		return a.run(ctx, nil, c.Checks)
	}
	listener, err := web.Listen(c.Listen)
	if err != nil {
		return err
	}
	return a.run(ctx, listener, c.Checks)
}

// run keeps checking and notifying, and serves on listener unless that is nil.
func (a *app) run(ctx context.Context, listener net.Listener, checks cluster.Checks) error {
	a.log = a.terminal.Logger(a.Settings, true)
	m, notifier, err := a.openService(ctx)
	if err != nil {
		return err
	}
	var queue *cluster.Cluster
	if database.IsPostgres(a.State) {
		if queue, err = a.openCluster(ctx, m, checks); err != nil {
			return err
		}
		defer queue.Close()
		m.Dispatch = queue.Dispatch
		a.log.Info().Msg(shareOfWork[checks])
	}
	group, ctx := errgroup.WithContext(ctx)
	if queue != nil {
		group.Go(func() error { return queue.Work(ctx) })
	}
	if listener != nil {
		if m.Publish.BaseURL == "" {
			m.Publish.BaseURL = web.SiteURL(listener)
		}
		a.log.Info().Msgf("serving the feeds at %s", web.SiteURL(listener))
		handler, err := a.site(ctx, m, listener)
		if err != nil {
			return err
		}
		group.Go(func() error { return web.Serve(ctx, listener, handler) })
	}
	group.Go(func() error { notifier.Run(ctx); return nil })
	group.Go(func() error { return m.Run(ctx) })
	return group.Wait()
}

func (a *app) site(ctx context.Context, m *monitor.Monitor, listener net.Listener) (http.Handler, error) {
	linter, err := a.linter()
	lint := func(list watch.List) []watch.Problem { return linter.Problems(ctx, list) }
	list := &edit.List{Source: m.Source, Lint: lint, Store: m.Store, Reload: m.Reload, Log: a.log}
	m.ReadList = list.Read
	preview := func(ctx context.Context, line watch.Watch) (check.Preview, error) {
		return check.Look(ctx, m.Client, line)
	}
	return web.Handler(web.Options{
		Store: m.Store, Dir: a.Out, BaseURL: string(a.BaseURL), Entries: int(a.Entries), Log: a.log, Home: a.home,
		Editor: editor.New(editor.Options{
			List: list, Store: m.Store, Log: a.log, Preview: preview, CheckNow: m.CheckNow,
			Password: os.Getenv(settings.Variable("edit-password")), BaseURL: string(a.BaseURL), Listen: listener.Addr().String(),
		}),
		API: api.New(api.Options{
			List: list, Store: m.Store, Log: a.log, Preview: preview, CheckNow: m.CheckNow, Token: os.Getenv(settings.Variable("api-token")),
		}),
	}), err
}
