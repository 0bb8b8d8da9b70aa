// Package cluster spreads checks over worker processes, through River on the
// state's own PostgreSQL database.
//
// A job is the due checks of one host, and a host has one live job at most. So
// the limit on a host's connections, and its rests, hold over the whole cluster.
// Due times stay in the store: a job that is lost leaves its watches due.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
	"github.com/rs/zerolog"

	"pagefeed/internal/monitor"
)

// poolSize is small so that many workers fit under PostgreSQL's limit on connections.
const poolSize = 3

// Cluster is one process's connection to the queue.
type Cluster struct {
	monitor *monitor.Monitor
	pool    *pgxpool.Pool
	client  *river.Client[pgx.Tx] // only inserts
}

// Open connects to the database at url, which holds m's state, and brings River's tables up to date.
func Open(ctx context.Context, url string, m *monitor.Monitor) (*Cluster, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.MaxConns = poolSize
	c := &Cluster{monitor: m}
	if c.pool, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	c.client, err = river.NewClient(riverpgxv5.New(c.pool), &river.Config{Logger: c.logger()})
	if err = errors.Join(err, c.migrate(ctx)); err != nil {
		c.Close()
		return nil, fmt.Errorf("setting up the queue: %w", err)
	}
	return c, nil
}

func (c *Cluster) migrate(ctx context.Context) error {
	release, err := c.monitor.Store.Lock(ctx, "schema")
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
	log := c.monitor.Log
	return slog.New(zerolog.NewSlogHandler(log.Level(max(log.GetLevel(), zerolog.WarnLevel))))
}

// Close closes the connections.
func (c *Cluster) Close() { c.pool.Close() }
