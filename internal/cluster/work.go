package cluster

import (
	"context"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"pagefeed/internal/fetch"
)

// margin is the time that a job gets beyond its downloads, and that River then waits for it to end.
const margin = 5 * time.Second

// Work takes jobs until ctx ends. timeout is that of one download.
func (c *Cluster) Work(ctx context.Context, timeout time.Duration) error {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(c.check))
	// A check downloads twice at most, so a job always finishes its first ones. A
	// job is kept this short because a dead worker's is rescued only after that time.
	jobTimeout := 2*timeout + margin
	m := c.monitor
	client, err := river.NewClient(riverpgxv5.New(c.pool), &river.Config{
		Workers: workers,
		Queues: map[string]river.QueueConfig{
			queueMany:    {MaxWorkers: (m.Connections + m.PerHost - 1) / m.PerHost},
			queueFew:     {MaxWorkers: m.Connections},
			queueBrowser: {MaxWorkers: fetch.Tabs},
		},
		JobTimeout:                  jobTimeout,
		RescueStuckJobsAfter:        jobTimeout + margin,
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      c.logger(),
	})
	if err != nil {
		return err
	}
	if err := client.Start(ctx); err != nil {
		return err
	}
	<-client.Stopped()
	return nil
}

func (c *Cluster) check(ctx context.Context, job *river.Job[hostChecks]) error {
	if err := c.monitor.CheckDue(ctx, job.Args.Watches); ctx.Err() == nil {
		return err
	}
	return nil // out of time: what is left is still due, and goes into the host's next job
}
