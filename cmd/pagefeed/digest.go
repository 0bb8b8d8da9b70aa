package main

import (
	"context"
	"errors"
	"os"
	"time"

	"pagefeed/internal/monitor"
	"pagefeed/internal/output/digest"
)

type digestCommand struct {
	Period   time.Duration `default:"1d" help:"The time between editions."`
	Previous int           `placeholder:"N" xor:"edition" help:"Open the edition N before the current period's."`
	Refresh  bool          `xor:"edition" help:"Try failed watches again, into today's edition."`
	Format   *string       `enum:"text,markdown,html" placeholder:"FORMAT" help:"text, markdown or html. By default a terminal gets colour and a pager."`
}

func (digestCommand) Help() string {
	return `The first call of the day checks everything and shows what is new since the last edition. Later calls show the same edition, and make no request.

Examples:

    pagefeed digest
    pagefeed digest --group papers --period 1w
    pagefeed digest --previous 1 --format html > yesterday.html`
}

func (c digestCommand) Validate() error {
	if c.Previous < 0 {
		return errors.New("--previous counts back from 0")
	}
	return nil
}

func (c digestCommand) Run(ctx context.Context, a *app) error {
	if err := a.needList(ctx); err != nil {
		return err
	}
	m, notifier, err := a.openService(ctx)
	if err != nil {
		return err
	}
	edition, err := digest.Open(ctx, m.Store, digest.Options{
		Groups: a.groups(), Period: c.Period, Previous: c.Previous, Refresh: c.Refresh, Now: time.Now(), BaseURL: string(a.BaseURL),
		Check: func(ctx context.Context, failedOnly bool) (bool, error) {
			summary, err := a.pass(ctx, m, monitor.Selection{FailedOnly: failedOnly}, func(monitor.Report, string) {})
			if err != nil {
				return false, err
			}
			return summary.Reached, notifier.Deliver(ctx)
		},
	})
	if err != nil {
		return err
	}
	if c.Format == nil {
		return edition.Show(ctx, os.Stdout, "")
	}
	return edition.Show(ctx, os.Stdout, *c.Format)
}
