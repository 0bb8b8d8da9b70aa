package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"pagefeed/hashstore"
)

const (
	// shortInterval stands in for the hour, so that a whole interval can be watched.
	shortInterval = time.Minute
	// settling is longer than `run` takes to start and to publish.
	settling = 5 * time.Second
)

func (b *bench) idle(ctx context.Context) (*table, error) {
	f, err := newFarm(b.pages)
	if err != nil {
		return nil, err
	}
	defer f.close()
	p, err := b.newPagefeed(f.urls)
	if err != nil {
		return nil, err
	}
	t := newTable("`run` for a minute", "Checks", "In the busiest tenth of it", "CPU")
	for _, every := range []time.Duration{shortInterval, 365 * 24 * time.Hour} {
		progress("idle: checks every %s", every)
		want := hashstore.OutcomeUnchanged
		if every == shortInterval {
			want = hashstore.OutcomeStarted
		}
		f.serve(smallPage)
		if _, err := p.checkAll(ctx, f.urls, want); err != nil {
			return nil, err
		}
		cpu, err := watchRun(ctx, f, p, every)
		if err != nil {
			return nil, err
		}
		visits := f.times()
		if every != shortInterval {
			t.add("Nothing due", fmt.Sprint(len(visits)), absent, millis(cpu))
			continue
		}
		if err := f.expectVisits(); err != nil {
			return nil, err
		}
		t.add(fmt.Sprintf("%d pages, each every minute", b.pages), fmt.Sprint(len(visits)), fmt.Sprint(busiest(visits, every/10)), millis(cpu))
	}
	return t, nil
}

// watchRun returns the CPU time of `run` over one short interval, once it has
// settled. The farm is left with the visits of that time.
func watchRun(ctx context.Context, f *farm, p *pagefeed, every time.Duration) (cpu time.Duration, err error) {
	run := p.command(ctx, p.binary, "run", "--allow-private", "--every", every.String(), "--min-every", shortInterval.String())
	if err := run.Start(); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, run.Process.Signal(os.Interrupt), run.Wait()) }()
	// No page's turn comes sooner than a tenth of the interval after its last check.
	wait(ctx, shortInterval/10+settling)
	f.serve(smallPage)
	before, err := cpuSoFar(run.Process.Pid)
	if err != nil {
		return 0, err
	}
	// The extra second lets in a check that was due just before the interval's end.
	wait(ctx, shortInterval+time.Second)
	after, err := cpuSoFar(run.Process.Pid)
	return after - before, err
}

func wait(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// cpuSoFar adds up the time that the threads of a process have run.
func cpuSoFar(pid int) (total time.Duration, err error) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid)) // the pattern is valid
	for _, thread := range threads {
		counters, err := os.ReadFile(thread)
		if err != nil {
			return 0, err
		}
		var ran time.Duration
		if _, err := fmt.Sscan(string(counters), &ran); err != nil {
			return 0, err
		}
		total += ran
	}
	if total == 0 {
		return 0, errors.New("/proc tells no CPU time for pagefeed")
	}
	return total, nil
}

// busiest returns the most times that fall within any one span.
func busiest(times []time.Time, span time.Duration) (most int) {
	slices.SortFunc(times, time.Time.Compare)
	for i, start := range times {
		end, _ := slices.BinarySearchFunc(times, start.Add(span), time.Time.Compare)
		most = max(most, end-i)
	}
	return most
}
