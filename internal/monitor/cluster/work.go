package cluster

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"pagefeed/internal/fetch/browser"
	"pagefeed/internal/monitor"
)

const (
	// margin is the time that a job gets beyond its downloads, and again to store its results.
	margin = 5 * time.Second
	// longestTurn is how long a job goes on starting downloads. What is left goes
	// to the back of the queue, so that large or hanging hosts cannot keep others waiting.
	longestTurn = 10 * time.Second
)

// limit is the time for a job. A check downloads twice at most, so the first
// ones always finish. It is no longer because a dead process's jobs are rescued only after it.
func (r Rules) limit() time.Duration { return 2*r.Timeout + margin }

func (c *Cluster) riverConfig() *river.Config {
	workers := river.NewWorkers()
	river.AddWorker(workers, &worker{cluster: c})
	connections := min(c.Monitor.Connections, river.QueueNumWorkersMax)
	queues := map[string]river.QueueConfig{}
	if c.Checks == AllChecks || c.Checks == PlainChecks {
		queues[queueMany] = river.QueueConfig{MaxWorkers: (connections + many - 1) / many}
		queues[queueFew] = river.QueueConfig{MaxWorkers: connections}
	}
	if c.Checks == AllChecks || c.Checks == BrowserChecks {
		queues[queueBrowser] = river.QueueConfig{MaxWorkers: browser.Tabs}
	}
	return &river.Config{
		Workers: workers,
		Queues:  queues,
		// These are lower bounds: River also waits for each job's own Timeout.
		JobTimeout:                  margin,
		RescueStuckJobsAfter:        2 * margin,
		CompletedJobRetentionPeriod: time.Minute,
		DiscardedJobRetentionPeriod: time.Hour,
		Logger:                      c.logger(),
	}
}

// Work takes jobs until ctx ends. With NoChecks it returns at once.
func (c *Cluster) Work(ctx context.Context) error {
	if c.Checks == NoChecks {
		return nil
	}
	if err := c.client.Start(ctx); err != nil && ctx.Err() == nil {
		return fmt.Errorf("starting on the queue: %w", err)
	}
	<-c.client.Stopped()
	return nil
}

type worker struct {
	river.WorkerDefaults[hostChecks]
	cluster *Cluster
}

func (*worker) Timeout(job *river.Job[hostChecks]) time.Duration {
	return job.Args.Rules.limit() + margin
}

func (w *worker) Work(ctx context.Context, job *river.Job[hostChecks]) error {
	rules := job.Args.Rules
	ctx, cancel := context.WithTimeout(ctx, rules.limit())
	defer cancel()
	m, err := w.cluster.monitorFor(ctx, rules)
	if err == nil {
		err = m.CheckDue(ctx, job.Args.Watches, min(longestTurn, rules.Timeout/2))
	}
	if err == nil || ctx.Err() != nil {
		return nil // stopped or out of time: what is left is still due, and goes into the host's next job
	}
	w.cluster.Monitor.Log.Error().Err(err).Str("host", job.Args.Host).Msg("checks could not be stored, and will be done again")
	return err
}

func (c *Cluster) monitorFor(ctx context.Context, rules Rules) (*monitor.Monitor, error) {
	if rules == c.Rules {
		return c.Monitor, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.others[rules] == nil {
		m, err := c.NewMonitor(ctx, rules)
		if err != nil {
			return nil, err
		}
		c.others[rules] = m
	}
	return c.others[rules], nil
}
