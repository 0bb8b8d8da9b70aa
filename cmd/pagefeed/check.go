package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"pagefeed/hashstore"
	"pagefeed/internal/cli/tuning"
	"pagefeed/internal/monitor"
)

type checkCommand struct {
	Names  []string `arg:"" optional:"" name:"name" help:"Check only these feeds, even if they were given up."`
	Due    bool     `help:"Check only the watches that are due, for cron."`
	Strict bool     `help:"Exit with 1 if a page failed."`
	JSON   bool     `help:"Print one object a line for each watch."`
}

func (checkCommand) Help() string {
	return `Examples:

    pagefeed check
    pagefeed check my_page --json
    pagefeed check --due --out /var/www/feeds --base-url https://example.org/feeds/`
}

type checkRow struct {
	Feed    string            `json:"feed"`
	URL     string            `json:"url"`
	Outcome hashstore.Outcome `json:"outcome"`
	Error   string            `json:"error"`
	Unmet   string            `json:"unmet,omitzero"`
}

func (c checkCommand) Run(ctx context.Context, a *app) error {
	began := time.Now()
	if err := a.needList(ctx); err != nil {
		return err
	}
	m, notifier, err := a.openService(ctx)
	if err != nil {
		return err
	}
	tuning.ForOnePass() // after the monitor has counted the processors
	rows := jsonLines()
	var unwritten error
	summary, err := a.pass(ctx, m, monitor.Selection{Feeds: c.Names, Due: c.Due}, func(r monitor.Report, feed string) {
		if c.JSON && unwritten == nil {
			unwritten = rows.Encode(checkRow{Feed: feed, URL: r.Watch.Listing.URL, Outcome: r.Outcome, Error: r.Error, Unmet: monitor.Unmet(r)})
		}
	})
	if ctx.Err() == nil {
		// Entries that are stored go out even if --out could not be written.
		err = errors.Join(err, notifier.Deliver(ctx), unwritten)
	}
	if err != nil {
		return err
	}
	line := fmt.Sprintf("%s (%.1fs). See %s", summary, time.Since(began).Seconds(), filepath.Join(a.Out, "index.html"))
	if c.JSON {
		a.log.Info().Msg(line)
	} else {
		fmt.Println(line)
	}
	if c.Strict && summary.Outcomes[hashstore.OutcomeFailed] > 0 {
		return errReported
	}
	return nil
}

// pass runs one pass under a progress bar.
func (a *app) pass(ctx context.Context, m *monitor.Monitor, selection monitor.Selection, each func(r monitor.Report, feed string)) (monitor.Summary, error) {
	done := 0
	selection.Report = func(r monitor.Report, feed string, total int) {
		a.terminal.Progress(0, 0)
		each(r, feed)
		done++
		a.terminal.Progress(done, total)
	}
	defer a.terminal.Progress(0, 0)
	return m.Pass(ctx, selection)
}

func jsonLines() *json.Encoder {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	return encoder
}
