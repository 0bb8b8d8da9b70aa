package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"pagefeed/internal/cli/config"
	"pagefeed/internal/cli/demo"
	"pagefeed/internal/monitor/cluster"
	"pagefeed/internal/state/database"
	"pagefeed/internal/web"
)

const demoInterval = 2 * time.Second

type demoCommand struct {
	Listen string `placeholder:"ADDR" help:"Serve here, rather than at localhost:8080 or a free port."`
}

func (demoCommand) Help() string {
	return "The demo needs no network, leaves your list and state alone, and keeps nothing."
}

func (c demoCommand) Run(ctx context.Context, a *app) (err error) {
	listener, err := web.Listen(cmp.Or(c.Listen, "localhost:8080"))
	if err != nil && c.Listen == "" {
		listener, err = web.Listen("localhost:0")
	}
	if err != nil {
		return err
	}
	sample, err := web.Listen("localhost:0")
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "pagefeed-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(home)) }()

	a.file, a.Group, a.BaseURL, a.AllowPrivate = config.File{}, nil, "", true
	a.Watchlist, a.Out, a.State = filepath.Join(home, "watchlist.txt"), filepath.Join(home, "public"), database.Memory
	a.Every, a.MinEvery = demoInterval, demoInterval
	if err := os.WriteFile(a.Watchlist, []byte(demo.Watchlist(web.SiteURL(sample))), 0o644); err != nil {
		return err
	}
	store, err := a.openStore(ctx)
	if err != nil {
		return err
	}
	a.home = demo.Tour(store)
	fmt.Printf("Open %s to see it work. The sample site is at %s\nPress Ctrl-C to stop.\n", web.SiteURL(listener), web.SiteURL(sample))

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return web.Serve(ctx, sample, demo.Site(time.Now())) })
	group.Go(func() error { return a.run(ctx, listener, cluster.AllChecks) })
	return group.Wait()
}
