package cluster

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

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
