// Package monitor decides when things happen: when the list is read again, when
// each watch is checked, and when the results are published.
package monitor

import (
	"cmp"
	"context"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"pagefeed/hashstore"
	"pagefeed/internal/check"
	"pagefeed/internal/fetch"
	"pagefeed/internal/fetch/browser"
	"pagefeed/publish"
	"pagefeed/watch"
)

const day = 24 * time.Hour

// Options configure a Monitor. A number left at zero gets its documented default.
type Options struct {
	Store   *hashstore.Store
	Source  watch.Source
	Client  *fetch.Client
	Publish publish.Options
	Log     zerolog.Logger

	Groups       []string // check these groups only
	Every        time.Duration
	MinEvery     time.Duration
	Connections  int
	PerHost      int
	FailAfter    int
	GiveUpAfter  time.Duration
	Keep         int
	KeepVersions int  // zero keeps none
	PublicState  bool // anyone can read the state, so it may hold nothing private

	// ReadList, if set, is called in place of Source.Read.
	ReadList func(context.Context) (watch.List, error)
	// Lint, if set, finds faults in the list that only the operator's settings reveal.
	Lint func(watch.List) []string
	// Published, if set, is called whenever Run may have added entries.
	Published func()
	// Dispatch, if set, is called again and again to hand Run's due checks to
	// whoever calls CheckDue. It reports whether any are still pending.
	Dispatch func(ctx context.Context) (pending bool, err error)
}

// Monitor checks the watches of one state. It is safe for concurrent use.
type Monitor struct {
	Options

	checker         *check.Checker
	downloads, tabs *queue

	rescheduled signal      // due times may have moved
	stored      signal      // the published files may be out of date
	postponed   atomic.Bool // stored is about to be sent
	warned      warnings
}

// New returns a Monitor.
func New(o Options) *Monitor {
	o.Every = cmp.Or(o.Every, time.Hour)
	o.MinEvery = cmp.Or(o.MinEvery, 5*time.Minute)
	o.Connections = cmp.Or(o.Connections, 50)
	o.PerHost = cmp.Or(o.PerHost, 6)
	o.FailAfter = cmp.Or(o.FailAfter, 3)
	o.GiveUpAfter = cmp.Or(o.GiveUpAfter, 365*day)
	o.Keep = cmp.Or(o.Keep, 1000)
	o.Publish.Entries = cmp.Or(o.Publish.Entries, 50)
	m := &Monitor{
		Options:     o,
		downloads:   newQueue(o.Connections, o.PerHost),
		tabs:        newQueue(browser.Tabs, o.PerHost),
		rescheduled: make(signal, 1),
		stored:      make(signal, 1),
	}
	m.checker = check.New(check.Options{
		Store: o.Store, Client: o.Client, Log: o.Log,
		Backlog: o.Publish.Entries, Keep: o.Keep, KeepVersions: o.KeepVersions, FailAfter: o.FailAfter, GiveUpAfter: o.GiveUpAfter,
		Interval: m.interval, NextCheck: m.nextCheck,
	})
	return m
}
