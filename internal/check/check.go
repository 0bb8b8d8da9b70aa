// Package check runs one check of a watch: download, read, decide, commit.
//
// The method run in this file lists the stages, and each stage has a file of its
// own. When to check is for package monitor to say.
package check

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/check/follow"
	"pagefeed/internal/document"
	"pagefeed/internal/fetch"
	"pagefeed/internal/watchlist/reconcile"
	"pagefeed/watch"
)

const day = 24 * time.Hour

// Options configure a Checker.
type Options struct {
	Store  *hashstore.Store
	Client *fetch.Client
	Log    zerolog.Logger

	Backlog      int // how many items a first check may report
	Keep         int // entries to keep of each feed
	KeepVersions int // of each watch, beside its first; zero for none
	FailAfter    int
	GiveUpAfter  time.Duration

	// Interval returns the time between a schedule's checks.
	Interval func(watch.Schedule) time.Duration
	// NextCheck returns when a watch that has just been checked is due again.
	NextCheck func(w *hashstore.Watch, schedules []watch.Schedule, now time.Time) time.Time
}

// Checker checks the watches of one state. It is safe for concurrent use.
type Checker struct {
	Options
	readers    chan struct{} // limits how many pages are parsed at once, and so the memory in use
	rests      rests
	otherHosts turns // of articles that are not on their list's host
}

// New returns a Checker.
func New(o Options) *Checker {
	return &Checker{Options: o, readers: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// A check is the work on one watch. Its stages fill in the Result.
type check struct {
	*Result
	checker   *Checker
	line      watch.Watch
	lineError error
	request   fetch.Request
	began     time.Time
	source    *source
	list      *follow.List // nil unless a list was read

	previous   seen               // the last good download; empty if newRecipe
	newRecipe  bool               // the line or pagefeed has changed since, so the same page may read differently
	beforeEdit seen               // the last good download, if newRecipe
	baseline   *document.Document // what the decision compared with, if anything
	newReading bool               // the price or number has moved, which the pages show
	isReader   bool               // it holds a place in checker.readers
}

// Check checks watches that have the same SharedRequest. The results are for Commit.
func (k *Checker) Check(ctx context.Context, watches []reconcile.Watch) []*Result {
	results := make([]*Result, len(watches))
	var forPage, forData []*check
	for i, w := range watches {
		results[i] = &Result{Result: hashstore.Result{Watch: *w.Watch}}
		c := &check{Result: results[i], checker: k, line: withProduct(w.Line), lineError: w.LineError, began: time.Now()}
		if c.loadPrevious(); c.request.Data {
			forData = append(forData, c)
		} else {
			forPage = append(forPage, c)
		}
	}
	k.runTogether(ctx, forPage)
	k.runTogether(ctx, forData)
	return results
}

// runTogether runs checks that have one request, with one download.
func (k *Checker) runTogether(ctx context.Context, checks []*check) {
	if len(checks) == 0 || k.postponeIfResting(checks) {
		return
	}
	source := k.newSource(ctx, checks)
	defer source.release() // results hold compressed copies
	for _, c := range checks {
		c.source = source
		err := c.lineError
		if err == nil {
			err = k.catchPanic(func() error { return c.run(ctx) })
		}
		if err != nil && ctx.Err() != nil {
			c.Aborted = ctx.Err() // being stopped is no failure of the page
		}
		c.finish(err)
	}
}

// run takes a check through its stages. If one fails, finish drops the parts and
// entries of the others. The status is not restored, so only the last stage moves it.
func (c *check) run(ctx context.Context) error {
	defer c.stopReading()

	latest, err := c.download(ctx) // download.go
	if err != nil {
		return err
	}
	if err := c.readList(ctx, latest); err != nil { // list.go
		return err
	}
	if same, err := c.stopIfSame(latest); same || err != nil { // same.go
		return err
	}
	if err := c.read(latest); err != nil { // read.go
		return err
	}
	decision, latest, err := c.decide(ctx, latest) // decide.go
	if err != nil {
		return err
	}
	if err := c.addEntries(ctx, decision, latest.document); err != nil { // entries.go
		return err
	}
	if err := c.completeItems(ctx, &decision); err != nil { // list.go
		return err
	}
	if err := c.noteWithheld(ctx, decision.Withheld); err != nil { // withheld.go
		return err
	}
	if err := c.archive(ctx, decision, latest); err != nil { // archive.go
		return err
	}
	c.recordReading(decision.Followed) // readings.go
	c.record(decision, latest)         // record.go
	return nil
}

// catchPanic turns a panic into an error, so that it fails one check alone.
func (k *Checker) catchPanic(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			k.Log.Error().Bytes("stack", debug.Stack()).Msg("a check panicked; please report this")
			err = fmt.Errorf("pagefeed has a bug that this page triggers: %v", cause)
		}
	}()
	return work()
}
