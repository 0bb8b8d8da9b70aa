package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"pagefeed/hashstore"
)

const (
	scaleGrowth = 1.5 // of the cost of a page, when the list grows tenfold
	scaleMemory = 500e6
)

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
	t := newTable("Pages", "First pass, CPU a page", "Memory", "No news, CPU a page", "Memory", "`index.html`")
	var perPage []time.Duration
	for _, pages := range []int{20 * b.pages, 200 * b.pages} {
		progress("scale: %d pages", pages)
		s, err := b.scaleTo(ctx, pages)
		if err != nil {
			return nil, err
		}
		quiet := s.quiet.cpu / time.Duration(pages)
		perPage = append(perPage, quiet)
		t.add(humanize.Comma(int64(pages)), millis(s.first.cpu/time.Duration(pages)), target(megabytes(s.first.memory), s.first.memory < scaleMemory),
			millis(quiet), target(megabytes(s.quiet.memory), s.quiet.memory < scaleMemory), humanize.Bytes(uint64(s.indexSize)))
	}
	growth := ratio(perPage[1], perPage[0])
	t.note = fmt.Sprintf("With no news, a page of the longer list costs %.2f times as much (%s).",
		growth, target(fmt.Sprint("target: at most ", scaleGrowth), growth <= scaleGrowth))
	return t, nil
}

func (b *bench) scaleTo(ctx context.Context, pages int) (s scaled, err error) {
	f, err := newFarm(pages)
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

const defaultMaxSize = 20 << 20

// size measures the first check of one long page, and the check that finds a paragraph added in its middle.
func (b *bench) size(ctx context.Context) (*table, error) {
	f, err := newFarm(1)
	if err != nil {
		return nil, err
	}
	defer f.close()
	t := newTable("Page", "First check, CPU", "Memory", "A change, CPU", "Memory", "A change, CPU a MiB")
	for _, size := range []int{defaultMaxSize / 16, defaultMaxSize / 4, defaultMaxSize / 2, defaultMaxSize} {
		progress("size: %s", humanize.IBytes(uint64(size)))
		var firsts, changes []cost
		for range b.rounds {
			first, change, err := b.editLongPage(ctx, f, size)
			if err != nil {
				return nil, err
			}
			firsts, changes = append(firsts, first), append(changes, change)
		}
		first, change := typical(firsts), typical(changes)
		t.add(humanize.IBytes(uint64(size)), seconds(first.cpu), megabytes(first.memory), seconds(change.cpu), megabytes(change.memory),
			fmt.Sprintf("%.0f ms", change.cpu.Seconds()*1000/float64(size)*(1<<20)))
	}
	return t, nil
}

func (b *bench) editLongPage(ctx context.Context, f *farm, size int) (first, change cost, err error) {
	p, err := b.newPagefeed(f.urls)
	if err != nil {
		return first, change, err
	}
	edit := []byte("<p>" + announcement(0) + "</p>\n")
	lines := longPage(size - len(edit))
	check := func(want hashstore.Outcome) (cost, error) {
		body := bytes.Join(lines, nil)
		f.serve(func(w http.ResponseWriter, _ *http.Request, _ int) { send(w, htmlType, body) })
		return p.checkAll(ctx, f.urls, want)
	}
	if first, err = check(hashstore.OutcomeStarted); err != nil {
		return first, change, err
	}
	lines = slices.Insert(lines, len(lines)/2, edit)
	if change, err = check(hashstore.OutcomeChanged); err != nil {
		return first, change, err
	}
	return first, change, expectNews(p, 0)
}

// longPage returns the lines of a page of just under size bytes: headings, and paragraphs with a link each.
func longPage(size int) (lines [][]byte) {
	words := strings.Fields("the council shall may not review each permit for a road bridge school harbour within thirty days of notice and report its cost")
	random := rand.New(rand.NewPCG(1, 1))
	phrase := func(length int) string {
		picked := make([]string, length)
		for i := range picked {
			picked[i] = words[random.IntN(len(words))]
		}
		return strings.Join(picked, " ")
	}
	for line := []byte("<!doctype html><title>Bylaws</title>\n"); len(line) <= size; {
		lines, size = append(lines, line), size-len(line)
		if n := len(lines); n%10 == 1 {
			line = fmt.Appendf(nil, "<h2>%d. %s</h2>\n", n, phrase(4))
		} else {
			line = fmt.Appendf(nil, "<p class=\"rule\">%s <a href=\"/rules/%d\">%s</a>.</p>\n", phrase(40), n, phrase(3))
		}
	}
	return lines
}
