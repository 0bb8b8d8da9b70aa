// Package cluster spreads checks over processes, through River on the state's
// own PostgreSQL database.
//
// A job is the due checks of one host, and a host has one live job at most. So
// the limit on a host's connections, and its rests, hold over the whole cluster.
// Due times stay in the store: a job that is lost leaves its watches due.
package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/rs/zerolog"

	"pagefeed/internal/monitor"
	"pagefeed/internal/state/database"
)

// poolSize is small so that many workers fit under PostgreSQL's limit on connections.
const poolSize = 3

// Rules are the settings that must not depend on which machine does a check.
// They travel with each job, so those of the dispatching process hold.
type Rules struct {
	Every    time.Duration `json:"every"`
	MinEvery time.Duration `json:"min_every"`
	Timeout  time.Duration `json:"timeout"`
	MaxSize  int64         `json:"max_size"`
	PerHost  int           `json:"per_host"`
	Keep     int           `json:"keep"`

	KeepVersions int `json:"keep_versions"`
}

// UnmarshalJSON also reads the jobs of a release that kept no versions. Those must not delete any.
func (r *Rules) UnmarshalJSON(data []byte) error {
	type fields Rules // without this method
	r.KeepVersions = math.MaxInt32
	return json.Unmarshal(data, (*fields)(r))
}

// Checks says which checks a process takes.
type Checks string

// The values of Checks.
const (
	AllChecks     Checks = "all"
	PlainChecks   Checks = "plain"
	BrowserChecks Checks = "browser"
	NoChecks      Checks = "none"
)

// Options describe one process of a cluster.
type Options struct {
	URL     string           // of the database that holds Monitor's state
	Monitor *monitor.Monitor // follows Rules
	Rules   Rules
	Checks  Checks
	// NewMonitor returns one like Monitor, with a client of its own, that follows other rules.
	NewMonitor func(context.Context, Rules) (*monitor.Monitor, error)
}

// Cluster is one process's connection to the queue.
type Cluster struct {
	Options
	pool   *pgxpool.Pool
	client *river.Client[pgx.Tx]

	stalls map[string]stall // by queue; only Dispatch uses it

	mu     sync.Mutex
	others map[Rules]*monitor.Monitor
}

// Open connects to the database and brings River's tables up to date.
func Open(ctx context.Context, o Options) (*Cluster, error) {
	c := &Cluster{Options: o, others: map[Rules]*monitor.Monitor{}}
	config, err := pgxpool.ParseConfig(o.URL)
	if err != nil {
		return nil, errors.New("the queue cannot use the state's URL") // the cause may quote the password
	}
	config.MaxConns, config.AfterConnect = poolSize, database.LimitSession
	if c.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	c.client, err = river.NewClient(riverpgxv5.New(c.pool), c.riverConfig())
	if err = errors.Join(err, c.migrate(ctx)); err != nil {
		c.Close()
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	return c, nil
}

func (c *Cluster) migrate(ctx context.Context) error {
	release, err := c.Monitor.Store.Lock(ctx, "schema")
	if err != nil {
		return err
	}
	defer release()
	migrator, err := rivermigrate.New(riverpgxv5.New(c.pool), &rivermigrate.Config{Logger: c.logger()})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

func (c *Cluster) logger() *slog.Logger {
	log := c.Monitor.Log
	return slog.New(zerolog.NewSlogHandler(log.Level(max(log.GetLevel(), zerolog.WarnLevel))))
}

// Close closes the connections. Call it after Work has returned.
func (c *Cluster) Close() {
	for _, m := range c.others {
		m.Client.Close()
	}
	c.pool.Close()
}
