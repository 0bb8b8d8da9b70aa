package cluster

import (
	"context"
	"maps"
	"slices"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"pagefeed/hashstore"
	"pagefeed/internal/fetch"
	"pagefeed/internal/monitor"
)

const (
	jobSize    = 500  // watches; the rest wait for the host's next job
	insertSize = 1000 // jobs in one statement
)

// A job of many checks fills a host's connections and one of few does not. A
// queue for each lets a worker take just as many jobs as it has room for.
const (
	queueMany    = "many"
	queueFew     = "few"
	queueBrowser = "browser"
)

type hostChecks struct {
	Host    string  `json:"host" river:"unique"`
	Watches []int64 `json:"watches"`
}

func (hostChecks) Kind() string { return "checks" }

// River's default would also count completed jobs, and so check each host once.
var oneLiveJob = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}}

// Dispatch makes a job for each host that has due watches and no live job.
// It may be called again and again, and by several processes.
func (c *Cluster) Dispatch(ctx context.Context, due []hashstore.Watch) error {
	byHost := map[string][]*hashstore.Watch{}
	for i := range due {
		host := fetch.Host(due[i].Listing.URL)
		byHost[host] = append(byHost[host], &due[i])
	}
	// Inserting in one order keeps two dispatchers from deadlocking.
	for hosts := range slices.Chunk(slices.Sorted(maps.Keys(byHost)), insertSize) {
		jobs := make([]river.InsertManyParams, len(hosts))
		for i, host := range hosts {
			jobs[i] = c.job(host, byHost[host])
		}
		if _, err := c.client.InsertMany(ctx, jobs); err != nil {
			return err
		}
	}
	return nil
}

// job takes the watches that have waited longest. The first decides whether they are those for the browser or the others.
func (c *Cluster) job(host string, due []*hashstore.Watch) river.InsertManyParams {
	slices.SortStableFunc(due, func(a, b *hashstore.Watch) int { return a.Due.Compare(b.Due) })
	browser := monitor.NeedsBrowser(due[0])
	args := hostChecks{Host: host}
	for _, w := range due[:min(len(due), jobSize)] {
		if monitor.NeedsBrowser(w) == browser {
			args.Watches = append(args.Watches, w.ID)
		}
	}
	queue := queueFew
	if browser {
		queue = queueBrowser
	} else if len(args.Watches) > c.monitor.PerHost/2 {
		queue = queueMany
	}
	return river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{Queue: queue, UniqueOpts: oneLiveJob, MaxAttempts: 3}}
}
