package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pagefeed/hashstore"
)

const scaleGrowth = 1.5 // of the cost of a page, when the list grows tenfold

func smallPage(w http.ResponseWriter, _ *http.Request, page int) {
	send(w, htmlType, fmt.Appendf(nil, "<!doctype html><title>Branch %d</title><h1>Branch %[1]d</h1>%s",
		page, strings.Repeat("<p>The desk is open from nine to five, and the garden until dusk.</p>", 12)))
}

// scaled is what a long list costs.
type scaled struct {
	first, quiet cost
	indexSize    int64
}

func (b *bench) scale(ctx context.Context) (*table, error) {
	t := newTable("Pages", "First pass, CPU a page", "Memory", "No news, CPU a page", "Memory", "Elapsed", "`index.html`")
	var firstPerPage, quietPerPage []time.Duration
	for _, pages := range []int{20 * b.pages, 200 * b.pages} {
		progress("scale: %d pages", pages)
		s, err := b.scaleTo(ctx, pages)
		if err != nil {
			return nil, err
		}
		first, quiet := s.first.cpu/time.Duration(pages), s.quiet.cpu/time.Duration(pages)
		firstPerPage, quietPerPage = append(firstPerPage, first), append(quietPerPage, quiet)
		t.add(humanize.Comma(int64(pages)), millis(first), megabytes(s.first.memory),
			millis(quiet), megabytes(s.quiet.memory), s.quiet.elapsed.Round(time.Second).String(), humanize.Bytes(uint64(s.indexSize)))
	}
	first, quiet := ratio(firstPerPage[1], firstPerPage[0]), ratio(quietPerPage[1], quietPerPage[0])
	t.note = fmt.Sprintf("A page of the longer list costs %.2f times as much at first, and %.2f times with no news (%s).",
		first, quiet, target(fmt.Sprint("target: at most ", scaleGrowth), max(first, quiet) <= scaleGrowth))
	return t, nil
}

func (b *bench) scaleTo(ctx context.Context, pages int) (s scaled, err error) {
	f, err := newFarm(pages, maxHosts)
	if err != nil {
		return s, err
	}
	defer f.close()
	p, err := b.newPagefeed(f.urls)
	if err != nil {
		return s, err
	}
	var costs []cost
	for want := hashstore.OutcomeStarted; len(costs) <= b.rounds; want = hashstore.OutcomeUnchanged {
		f.serve(smallPage)
		c, err := p.checkAll(ctx, f.urls, want)
		if err != nil {
			return s, err
		}
		if err := f.expectVisits(); err != nil {
			return s, err
		}
		costs = append(costs, c)
	}
	if _, err := p.news(pages - 1); err != nil {
		return s, err
	}
	index, err := os.Stat(p.path("public/index.html"))
	if err != nil {
		return s, err
	}
	return scaled{first: costs[0], quiet: typical(costs[1:]), indexSize: index.Size()}, nil
}
