package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"pagefeed/hashstore"
)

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
