package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/config"
	"pagefeed/internal/cli/settings"
	"pagefeed/internal/cli/terminal"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/monitor"
	"pagefeed/internal/output/notify"
	"pagefeed/internal/state/database"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/publish"
	"pagefeed/watch"
)

// app builds from the settings the parts that commands share, and closes them.
type app struct {
	settings.Settings
	file     config.File
	log      zerolog.Logger
	terminal *terminal.Terminal

	store  *hashstore.Store
	client *fetch.Client
	home   http.Handler // if set, it is served in place of the index at /
}

func newApp(s settings.Settings, file config.File) *app {
	a := &app{Settings: s, file: file, terminal: terminal.New()}
	a.log = a.terminal.Logger(s, false)
	return a
}

func (a *app) close() error {
	if a.client != nil {
		a.client.Close()
	}
	if a.store != nil {
		return a.store.Close()
	}
	return nil
}

func (a *app) openStore(ctx context.Context) (store *hashstore.Store, err error) {
	if a.store == nil {
		a.store, err = hashstore.Open(ctx, a.State)
	}
	return a.store, err
}

// readStore is openStore for a command that only reads: where there is no state yet, it makes none.
func (a *app) readStore(ctx context.Context) (*hashstore.Store, error) {
	if a.store == nil && !database.Exists(a.State) {
		a.State = database.Memory
	}
	return a.openStore(ctx)
}

// keepPrivate refuses a state inside --out, where anyone could download it.
func (a *app) keepPrivate(state string) error {
	if !database.IsFile(state) {
		return nil
	}
	within, err := filepath.Rel(kong.ExpandPath(a.Out), kong.ExpandPath(state))
	if err == nil && filepath.IsLocal(within) {
		return fmt.Errorf("the state %s would be published, since it is inside --out %s; give --out a folder of its own", state, a.Out)
	}
	return nil
}

func (a *app) openClient() (*fetch.Client, error) {
	if a.client != nil {
		return a.client, nil
	}
	auth, err := a.file.Auth()
	if err != nil {
		return nil, err
	}
	for name, credentials := range auth {
		if a.PublicState && (credentials.Login != nil || credentials.Private) {
			return nil, fmt.Errorf("the state is public (--public-state), so [auth.%s] cannot have a login or be private", name)
		}
	}
	agent := "pagefeed/" + version()
	if a.BaseURL != "" {
		agent += " (+" + string(a.BaseURL) + ")"
	}
	a.client = fetch.New(fetch.Options{
		Timeout: a.Timeout, MaxSize: int64(a.MaxSize), PerHost: int(a.PerHost),
		AllowPrivate: a.AllowPrivate, UserAgent: agent, Auth: auth, Browser: a.Browser, State: a.readStore,
	})
	return a.client, nil
}

func (a *app) source() watch.Source {
	return watch.Source{Location: a.Watchlist, MinEvery: a.MinEvery, Download: func(ctx context.Context, url string) (document.Page, error) {
		client, err := a.openClient()
		if err != nil {
			return document.Page{}, err
		}
		response, err := client.Get(ctx, fetch.Request{URL: url, Trusted: true, Auth: client.SectionFor(url)})
		if err != nil {
			return document.Page{}, err
		}
		return response.Page, nil
	}}
}

func (a *app) readList(ctx context.Context) (watch.List, error) {
	list, err := a.source().Read(ctx)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w at %s", monitor.ErrNoList, a.Watchlist)
	}
	return list, err
}

func (a *app) groups() []string {
	names := make([]string, len(a.Group))
	for i, group := range a.Group {
		names[i] = watch.Name(group)
	}
	return names
}

// inGroups reports whether --group lets a watch through.
func (a *app) inGroups(line watch.Watch) bool {
	groups := a.groups()
	return len(groups) == 0 || slices.ContainsFunc(line.Groups, func(g watch.Group) bool { return hashstore.Group(g).HasName(groups...) })
}

func (a *app) publishing() publish.Options {
	return publish.Options{Dir: a.Out, BaseURL: string(a.BaseURL), Entries: int(a.Entries)}
}

func (a *app) openMonitor(ctx context.Context) (*monitor.Monitor, error) {
	if err := a.keepPrivate(a.State); err != nil {
		return nil, err
	}
	client, err := a.openClient()
	if err != nil {
		return nil, err
	}
	store, err := a.openStore(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.refuseMovedState(ctx); err != nil {
		return nil, err
	}
	return monitor.New(monitor.Options{
		Store: store, Source: a.source(), Client: client, Publish: a.publishing(), Log: a.log,
		Groups: a.groups(), Every: a.Every, MinEvery: a.MinEvery, Connections: int(a.Connections), PerHost: int(a.PerHost),
		FailAfter: int(a.FailAfter), GiveUpAfter: a.GiveUpAfter, Keep: int(a.Keep), PublicState: a.PublicState, KeepVersions: int(a.KeepVersions),
	}), nil
}

// openService opens a monitor and the notifier that follows it. The notifier
// comes first, so that a new target hears of what the first pass finds.
func (a *app) openService(ctx context.Context) (*monitor.Monitor, *notify.Notifier, error) {
	linter, err := a.linter()
	if err != nil {
		return nil, nil, err
	}
	m, err := a.openMonitor(ctx)
	if err != nil {
		return nil, nil, err
	}
	notifier, err := notify.New(ctx, notify.Options{Store: m.Store, Config: linter.Targets, BaseURL: string(a.BaseURL), Log: a.log})
	if err != nil {
		return nil, nil, err
	}
	m.Lint = func(list watch.List) []string { return linter.TargetProblems(ctx, list) }
	m.Published = notifier.Wake
	return m, notifier, nil
}

// needList fails if there is neither a list nor a state, before anything is left in the wrong folder.
func (a *app) needList(ctx context.Context) error {
	if a.source().Remote() || (a.State != database.Memory && database.Exists(a.State)) {
		return nil
	}
	_, err := a.readList(ctx)
	return err
}

// findFeed opens the state, and returns the feed that the words of a command name.
func (a *app) findFeed(ctx context.Context, words []string) (hashstore.Feed, error) {
	store, err := a.readStore(ctx)
	if err != nil {
		return hashstore.Feed{}, err
	}
	feeds, err := store.AllFeeds(ctx)
	if err != nil {
		return hashstore.Feed{}, err
	}
	if len(feeds) == 0 {
		return hashstore.Feed{}, errors.New("nothing has been checked yet; run `pagefeed check` first")
	}
	return reconcile.FindFeed(feeds, strings.Join(words, " "))
}
