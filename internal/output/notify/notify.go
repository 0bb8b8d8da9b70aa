// Package notify sends the news by mail, by webhook, to chat services and to commands.
//
// Each target is a cursor on the entry log, which moves only after a message
// has gone. A message may therefore arrive twice, with the same id, but a crash
// or an outage loses none. Targets do not wait for each other.
package notify

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sync/errgroup"

	"pagefeed/hashstore"
)

// pollEvery is how soon Run notices an entry from another process, the end of a wait or the start of a target's hours.
const pollEvery = 15 * time.Second

// Options are what a Notifier works with.
type Options struct {
	Store   *hashstore.Store
	Config  Config
	BaseURL string
	Log     zerolog.Logger
}

// Notifier delivers to every target.
type Notifier struct {
	deliverers []*deliverer
}

// New registers the targets. Call it before a pass, since a new target gets only what is found afterwards.
func New(ctx context.Context, o Options) (*Notifier, error) {
	routes, err := o.Config.routes()
	if err != nil {
		return nil, err
	}
	var n Notifier
	for _, r := range routes {
		d := &deliverer{route: r, store: o.Store, baseURL: o.BaseURL, wake: make(chan struct{}, 1),
			log: o.Log.With().Str("target", r.name).Logger()}
		if err := d.locked(ctx, func(*outbox) error { return nil }); err != nil {
			return nil, err
		}
		n.deliverers = append(n.deliverers, d)
	}
	return &n, releaseRemoved(ctx, o.Store, o.Config.Targets)
}

// Deliver sends what each target is due. A target that fails is logged and
// tried again later; only trouble with the state is an error.
func (n *Notifier) Deliver(ctx context.Context) error {
	var running errgroup.Group
	for _, d := range n.deliverers {
		running.Go(func() error { return d.deliverDue(ctx) })
	}
	return running.Wait()
}

// Run keeps delivering until ctx ends.
func (n *Notifier) Run(ctx context.Context) {
	var loops sync.WaitGroup
	for _, d := range n.deliverers {
		loops.Go(func() {
			for ctx.Err() == nil {
				if err := d.deliverDue(ctx); err != nil && ctx.Err() == nil {
					d.log.Error().Err(err).Msg("cannot deliver")
				}
				select {
				case <-d.wake:
				case <-time.After(pollEvery):
				case <-ctx.Done():
				}
			}
		})
	}
	loops.Wait()
	<-ctx.Done()
}

// Wake tells Run that the log has grown. It never blocks.
func (n *Notifier) Wake() {
	for _, d := range n.deliverers {
		select {
		case d.wake <- struct{}{}:
		default:
		}
	}
}

// Test sends a sample to the named target, whatever its hours, and explains a failure.
func Test(ctx context.Context, config Config, name string) error {
	routes, err := config.routes()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(routes, func(r route) bool { return r.name == name })
	switch {
	case len(routes) == 0:
		return fmt.Errorf("there are no targets; add [notify.%s] to pagefeed.toml", name)
	case i < 0:
		return fmt.Errorf("there is no target %q; the settings have %s", name, strings.Join(slices.Sorted(maps.Keys(config.Targets)), ", "))
	}
	if err := routes[i].send(ctx, sample(routes[i])); err != nil {
		return fmt.Errorf("the sample did not reach %s: %w", name, err)
	}
	return nil
}
