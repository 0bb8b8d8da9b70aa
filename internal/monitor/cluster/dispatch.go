package cluster

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
)

const (
	jobSize  = 500  // watches; the rest wait for the host's next job
	readSize = 2000 // watches read, and handed to River, at once
)

// A job of many checks keeps several connections busy and one of few does not.
// A queue for each lets a process take about as many jobs as it has room for.
const (
	queueMany    = "many"
	queueFew     = "few"
	queueBrowser = "browser"

	many = 4
)

type hostChecks struct {
	Host string `json:"host" river:"unique"`
	// Sites are the ways that the URLs spell the host, for unqueuedSites.
	Sites   []string `json:"sites"`
	Watches []int64  `json:"watches"`
	Rules   Rules    `json:"rules"`
}

func (hostChecks) Kind() string { return "checks" }

// River's default would also count completed jobs, and so check each host once.
var oneLiveJob = river.UniqueOpts{ByArgs: true, ByState: []rivertype.JobState{
	rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRetryable, rivertype.JobStateRunning, rivertype.JobStateScheduled,
}}

// unqueuedSites gives, for each site with no live job, the ids of the watches
// that have been due longest. It only saves work: a backlog stays in the
// database, unread, while River's uniqueness is what keeps the limit. It groups
// rather than joins, since a queue changes too fast for the planner to choose a join well.
const unqueuedSites = `
	WITH due AS (SELECT split_part(url, '/', 3) COLLATE "C" AS site, id, due FROM watches WHERE due BETWEEN 1 AND $1),
	queued AS (SELECT jsonb_array_elements_text(args->'sites') COLLATE "C" AS site FROM river_job WHERE finalized_at IS NULL)
	SELECT (array_agg(id ORDER BY due))[1:$2]
	FROM (SELECT * FROM due UNION ALL SELECT site, NULL, NULL FROM queued) AS both_kinds
	GROUP BY site HAVING every(id IS NOT NULL) ORDER BY min(due)`

func site(url string) string {
	_, rest, _ := strings.Cut(url, "//")
	site, _, _ := strings.Cut(rest, "/")
	return site
}

// Dispatch makes a job for each host that has due watches and no live job, and
// reports whether any job is live. Several processes may call it at once, each
// from one goroutine.
func (c *Cluster) Dispatch(ctx context.Context) (live bool, err error) {
	if live, err = c.survey(ctx); err != nil {
		return false, fmt.Errorf("reading the queue: %w", err)
	}
	perSite := jobSize
	if len(c.Monitor.Groups) > 0 {
		perSite = math.MaxInt32 // the watches of other groups stay due, and must not crowd these out
	}
	rows, _ := c.pool.Query(ctx, unqueuedSites, time.Now().UnixMicro(), perSite) // the rows carry the error
	sites, err := pgx.CollectRows(rows, pgx.RowTo[[]int64])
	if err != nil {
		return false, fmt.Errorf("looking for due checks: %w", err)
	}
	for len(sites) > 0 {
		var ids []int64
		for ; len(sites) > 0 && len(ids) < readSize; sites = sites[1:] {
			ids = append(ids, sites[0]...)
		}
		due, err := c.Monitor.Due(ctx, ids)
		if err != nil {
			return false, err
		}
		if len(due) == 0 {
			continue
		}
		if _, err := c.client.InsertMany(ctx, c.jobs(due)); err != nil {
			return false, fmt.Errorf("queueing checks: %w", err)
		}
		live = true
	}
	return live, nil
}

func (c *Cluster) jobs(due []reconcile.Watch) []river.InsertManyParams {
	byHost := map[string][]reconcile.Watch{}
	for _, w := range due {
		host := fetch.Host(w.Listing.URL)
		byHost[host] = append(byHost[host], w)
	}
	var jobs []river.InsertManyParams
	// Inserting in one order keeps two dispatchers from deadlocking.
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		jobs = append(jobs, c.job(host, byHost[host]))
	}
	return jobs
}

// job takes the first of a host's due watches. The very first decides whether they are those for the browser or the others.
func (c *Cluster) job(host string, due []reconcile.Watch) river.InsertManyParams {
	browser := due[0].Line.Options.Browser
	args := hostChecks{Host: host, Rules: c.Rules}
	for _, w := range due[:min(len(due), jobSize)] {
		if site := site(w.Listing.URL); !slices.Contains(args.Sites, site) {
			args.Sites = append(args.Sites, site)
		}
		if w.Line.Options.Browser == browser {
			args.Watches = append(args.Watches, w.ID)
		}
	}
	queue := queueFew
	if browser {
		queue = queueBrowser
	} else if min(len(args.Watches), c.Rules.PerHost) >= many {
		queue = queueMany
	}
	return river.InsertManyParams{Args: args, InsertOpts: &river.InsertOpts{Queue: queue, UniqueOpts: oneLiveJob, MaxAttempts: 3}}
}

// stallLimit is how long a queue may stand still before the operator is told.
const stallLimit = 5 * time.Second

// A stall is a queue with jobs that wait and none that runs.
type stall struct {
	first  int64 // the job at its head
	since  time.Time
	warned bool
}

// survey reports whether any job is live, and warns once of a queue that no process takes from.
func (c *Cluster) survey(ctx context.Context) (live bool, err error) {
	rows, _ := c.pool.Query(ctx, `
		SELECT queue, bool_or(state = 'running'), COALESCE(min(id) FILTER (WHERE state = 'available'), 0)
		FROM river_job WHERE finalized_at IS NULL GROUP BY queue`) // the rows carry the error
	var (
		queue   string
		running bool
		first   int64
		stalls  = map[string]stall{}
	)
	_, err = pgx.ForEachRow(rows, []any{&queue, &running, &first}, func() error {
		if live = true; running || first == 0 {
			return nil
		}
		s := c.stalls[queue]
		if s.first != first {
			s = stall{first: first, since: time.Now()}
		}
		if !s.warned && time.Since(s.since) > stallLimit {
			s.warned = true
			c.warnOfStall(queue)
		}
		stalls[queue] = s
		return nil
	})
	c.stalls = stalls
	return live, err
}

func (c *Cluster) warnOfStall(queue string) {
	checks := PlainChecks
	if queue == queueBrowser {
		checks = BrowserChecks
	}
	c.Monitor.Log.Warn().Msgf("%s checks are due and no process takes them; start `pagefeed worker`", checks)
}
