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
	"syscall"
	"time"

	"pagefeed/hashstore"
)

// load measures inputs that could cost far more than their size warrants.
func (b *bench) load(ctx context.Context) (*table, error) {
	t := newTable("Load", "Measured", "Target")
	for _, measure := range []func(context.Context, *table) error{b.manyLargePages, b.everyParagraphEdited, b.oneSharedFeed} {
		if err := measure(ctx, t); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func sendToAll(lines [][]byte) pageHandler {
	body := bytes.Join(lines, nil)
	return func(w http.ResponseWriter, _ *http.Request, _ int) { send(w, htmlType, body) }
}

func withAnnouncement(lines [][]byte) [][]byte {
	return slices.Insert(slices.Clone(lines), len(lines)/2, []byte("<p>"+announcement(0)+"</p>\n"))
}

func (b *bench) manyLargePages(ctx context.Context, t *table) error {
	progress("load: 50 large pages")
	f, err := newFarm(50, 10)
	if err != nil {
		return err
	}
	defer f.close()
	p, err := b.newPagefeed(f.urls)
	if err != nil {
		return err
	}
	lines := longPage(15e6)
	f.serve(sendToAll(lines))
	first, err := p.checkAll(ctx, f.urls, hashstore.OutcomeStarted)
	if err != nil {
		return err
	}
	f.serve(sendToAll(withAnnouncement(lines)))
	change, err := p.checkAll(ctx, f.urls, hashstore.OutcomeChanged)
	t.add("50 pages of 15 MB on ten hosts: the first pass, then all changed",
		megabytes(first.memory)+", "+megabytes(change.memory), target("400 MB", max(first.memory, change.memory) < 400e6))
	return err
}

func (b *bench) everyParagraphEdited(ctx context.Context, t *table) error {
	progress("load: a 19 MB page")
	f, err := newFarm(1, 1)
	if err != nil {
		return err
	}
	defer f.close()
	lines := longPage(18.5e6)
	everywhere := make([][]byte, len(lines))
	for i, line := range lines {
		everywhere[i] = bytes.Replace(line, []byte(".</p>"), []byte(" today.</p>"), 1)
	}
	var costs []cost
	var p *pagefeed
	for _, edited := range [][][]byte{withAnnouncement(lines), everywhere} {
		if p, err = b.newPagefeed(f.urls); err != nil {
			return err
		}
		f.serve(sendToAll(lines))
		if _, err := p.checkAll(ctx, f.urls, hashstore.OutcomeStarted); err != nil {
			return err
		}
		f.serve(sendToAll(edited))
		c, err := p.checkAll(ctx, f.urls, hashstore.OutcomeChanged)
		if err != nil {
			return err
		}
		costs = append(costs, c)
	}
	times := ratio(costs[1].cpu, costs[0].cpu)
	t.add("A 19 MB page: every paragraph edited, against one", fmt.Sprintf("%.1f times the CPU", times), target("10", times < 10))

	f.serve(sendToAll(lines))
	took, err := p.stopAfter(ctx, costs[1].elapsed/3)
	t.add("SIGTERM during that check", "ends in "+seconds(took), target("2 s", took < 2*time.Second))
	return err
}

// stopAfter sends SIGTERM to a pass after a delay, and returns how long it then takes to end.
func (p *pagefeed) stopAfter(ctx context.Context, delay time.Duration) (time.Duration, error) {
	pass := p.command(ctx, p.binary, "check", "--allow-private")
	if err := pass.Start(); err != nil {
		return 0, err
	}
	time.Sleep(delay)
	if err := pass.Process.Signal(syscall.SIGTERM); err != nil {
		return 0, err
	}
	began := time.Now()
	if _ = pass.Wait(); pass.ProcessState.ExitCode() != 1 {
		return 0, fmt.Errorf("the pass was not stopped: %s", pass.ProcessState)
	}
	return time.Since(began), nil
}

func (b *bench) oneSharedFeed(ctx context.Context, t *table) error {
	progress("load: 3,000 watches in one feed")
	f, err := newFarm(3000, maxHosts)
	if err != nil {
		return err
	}
	defer f.close()
	f.serve(smallPage)
	var costs []cost
	for _, shared := range []bool{false, true} {
		p, err := b.newPagefeed(f.urls)
		if err == nil && shared {
			err = os.WriteFile(p.path("watchlist.txt"), []byte("["+strings.Join(f.urls, " Shared]\n[")+" Shared]\n"), 0o600)
		}
		if err != nil {
			return err
		}
		c, err := p.checkAll(ctx, f.urls, hashstore.OutcomeStarted)
		if err != nil {
			return err
		}
		costs = append(costs, c)
	}
	times := ratio(costs[1].cpu, costs[0].cpu)
	t.add("The first pass over 3,000 watches: in one feed, against apart", fmt.Sprintf("%.2f times the CPU", times), target("1.5", times <= 1.5))
	return nil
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
